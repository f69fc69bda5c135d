//! Turns findings into a report: gives each its severity, and drops those that the author has silenced.
//!
//! A finding is silenced by the manifest's `rules` and `overrides`, by an `allow` comment ([`comments`]), or by a
//! [`baseline`]. The last two need to know which item of a file a position lies in, which [`outline`] tells them.

mod baseline;
mod comments;
mod outline;

use std::sync::Arc;

use self::comments::AllowComments;
use crate::diagnostic::{Code, Finding, Findings, Report, Severity, SourceFile};
use crate::project::{PathGlobs, Project};
use crate::world::{Level, RuleLevel};

impl Project {
    pub(crate) fn report(&self, mut findings: Findings) -> Report {
        let settings = &self.world.settings;
        let sources = self.files.sources();
        let overrides: Vec<_> = settings
            .overrides
            .iter()
            .map(|entry| (PathGlobs::new(&entry.paths, &mut findings), &entry.rules))
            .collect();
        let mut comments = AllowComments::default();
        let mut severity = |finding: &mut Finding| {
            let source = sources.get(finding.span.file);
            let path = source.as_ref().map_or("", |source| &source.path);
            // A failure in play is reported even if it lies outside the part that was asked about.
            let is_elsewhere = !self.is_in_focus(path) && finding.code.family() != "play";
            let is_left_out = |source: &Arc<SourceFile>| {
                // A finding with a listing is in an RPG Maker event. The reader has made that event's comments into
                // allowances.
                is_elsewhere || finding.listing.is_none() && comments.silence(source, finding)
            };
            if source.as_ref().is_some_and(is_left_out) || self.allows(finding) {
                return None;
            }
            // The last override that matches the file and the code wins, and then the manifest's `rules`.
            let own = overrides.iter().rev().filter(|(paths, _)| paths.matches(path)).map(|(_, rules)| *rules);
            match own.chain([&settings.rules]).find_map(|rules| level(rules, finding.code)) {
                None => Some(finding.severity()),
                Some(Level::Allow) => None,
                Some(Level::Warning) => Some(Severity::Warning),
                Some(Level::Error) => Some(Severity::Error),
            }
        };
        let weighed =
            findings.into_iter().filter_map(|mut finding| severity(&mut finding).map(|severity| (finding, severity)));
        Report::new(weighed, Arc::clone(sources), self.content_files)
    }

    fn allows(&self, finding: &Finding) -> bool {
        self.world
            .allowances
            .iter()
            .any(|allowance| allowance.within.contains(finding.span) && allowance.codes.matches(finding.code.name()))
    }
}

/// The most specific entry wins, whatever the order: an exact code, else the longest glob.
fn level(rules: &[RuleLevel], code: Code) -> Option<Level> {
    let specific = |rule: &&RuleLevel| (!rule.codes.pattern().contains('*'), rule.codes.pattern().len());
    rules.iter().filter(|rule| rule.codes.matches(code.name())).max_by_key(specific).map(|rule| rule.level)
}
