//! Turns findings into a report: gives each its level, and drops those that are allowed.

use std::sync::Arc;

use super::{PathGlobs, Project};
use crate::diagnostic::{Code, Finding, Findings, Report, Severity};
use crate::world::{Level, RuleLevel};

impl Project {
    pub(crate) fn report(&self, mut findings: Findings) -> Report {
        let (settings, sources) = (&self.world.settings, self.files.sources());
        let overrides: Vec<_> = settings
            .overrides
            .iter()
            .map(|entry| (PathGlobs::new(&entry.paths, &mut findings), &entry.rules))
            .collect();
        let severity = |finding: &Finding| {
            let source = sources.get(finding.span.file);
            let path = source.as_ref().map_or("", |source| &source.path);
            let in_focus = self
                .focus
                .as_ref()
                .is_none_or(|focus| source.is_none() || focus.binary_search_by(|name| name.as_str().cmp(path)).is_ok());
            if !in_focus || self.allows(finding) {
                return None;
            }
            // The last override that speaks of the code has the last word.
            let own = overrides.iter().rev().filter(|(paths, _)| paths.matches(path)).map(|(_, rules)| *rules);
            match own.chain([&settings.rules]).find_map(|rules| level(rules, finding.code)) {
                None => Some(finding.code.severity()),
                Some(Level::Allow) => None,
                Some(Level::Warning) => Some(Severity::Warning),
                Some(Level::Error) => Some(Severity::Error),
            }
        };
        let weighed = findings.into_iter().filter_map(|finding| severity(&finding).map(|severity| (finding, severity)));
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
