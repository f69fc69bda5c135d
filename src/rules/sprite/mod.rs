//! The `sprite` family.

use super::Rule;
use crate::diagnostic::Findings;
use crate::project::Project;

pub const RULES: &[Rule] = &[];

pub fn check(_project: &Project, _findings: &mut Findings) {}
