//! The rules for RPG Maker games.
//!
//! They share one [`Survey`]: what sets each cell, what opaque code may do, and where the player can get to. Some
//! also make *local runs*, which play one page in the engine from each tile that sets it off (`local_run.rs`).
//!
//! An error claims that a player who gets there is hurt. So a fault that no known way leads to is a warning, and
//! one that opaque code could make untrue is a warning that says so, or is withheld.

pub mod access;
mod assets;
mod bad_escape;
mod blocked_route;
mod endless_autorun;
mod escapes;
mod ground;
mod influence;
mod landing;
mod local_run;
mod malformed;
mod never_set;
mod reach;
mod references;
mod repeatable_reward;
mod shadowed_page;
mod survey;
mod too_wide;
mod trials;
mod ways;
mod witnesses;

use rayon::prelude::*;

pub use self::blocked_route::describe_block;
pub use self::survey::{Survey, doubt};
use super::{Checks, Rule};
use crate::diagnostic::Findings;
use crate::project::Project;
use crate::world::rpgmaker::Data;

pub const RULES: &[Rule] = &[
    malformed::RULE,
    endless_autorun::RULE,
    blocked_route::RULE,
    shadowed_page::RULE,
    bad_escape::RULE,
    too_wide::RULE,
];

type Check = fn(&Survey, &mut Findings);

/// Each with the command that runs it, beside `check`.
const CHECKS: &[(Checks, Check)] = &[
    (Checks::Validate, check_by_trials),
    (Checks::Validate, assets::check),
    (Checks::Validate, landing::check),
    (Checks::Validate, reach::check),
    (Checks::Lint, endless_autorun::check),
    (Checks::Lint, malformed::check),
    (Checks::Lint, references::check),
    (Checks::Lint, shadowed_page::check),
    (Checks::Lint, never_set::check),
    (Checks::Lint, repeatable_reward::check),
    (Checks::Lint, bad_escape::check),
    (Checks::Lint, too_wide::check),
];

pub fn check(project: &Project, data: &Data, checks: Checks) -> Findings {
    if checks == Checks::Playable {
        return Findings::default();
    }
    let survey = Survey::of(project, data);
    let run = |(_, check): &(Checks, Check)| {
        let mut findings = Findings::default();
        check(&survey, &mut findings);
        findings
    };
    let chosen = CHECKS.par_iter().with_max_len(1).filter(|(own, _)| checks == *own || checks == Checks::All);
    chosen.map(run).collect::<Vec<_>>().into_iter().flatten().collect()
}

/// Two rules share the same local runs.
fn check_by_trials(survey: &Survey, findings: &mut Findings) {
    let trials = trials::run_all(survey);
    blocked_route::check(survey, &trials, findings);
    landing::check_by_variables(survey, &trials, findings);
}
