use super::{Checks, Rule};
pub const RULES: &[Rule] = &[];
pub fn check(_: &crate::project::Project, _: &crate::world::rpgmaker::Data, _: Checks) -> crate::diagnostic::Findings {
    Default::default()
}
