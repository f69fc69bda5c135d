//! The `ref`, `expr`, `talk` and `quest` families.

use super::Rule;
use crate::diagnostic::Findings;
use crate::world::World;

pub const RULES: &[Rule] = &[];

pub fn check(_world: &World, _findings: &mut Findings) {}
