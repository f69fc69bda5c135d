//! Shares sprites and loose images out among the groups that get pages of their own.

use super::{FrameSet, Options};
use crate::diagnostic::Findings;
use crate::project::{PathGlobs, Project};

/// Gives each set to the first group with a glob that matches its name or its file.
pub fn assign(sets: &mut [FrameSet], project: &Project, options: &Options, findings: &mut Findings) {
    for (number, group) in options.settings.groups.iter().enumerate() {
        let globs = PathGlobs::new(&group.members, findings);
        for set in sets.iter_mut().filter(|set| set.group.is_none()) {
            let file = project.files.sources().get(set.span.file);
            if globs.matches(&set.name) || file.is_some_and(|file| globs.matches(&file.path)) {
                set.group = Some(number);
            }
        }
    }
}
