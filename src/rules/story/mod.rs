//! The `ref`, `expr`, `talk` and `quest` families.
//!
//! They share one [`analysis`]. Where it cannot tell, a rule stays silent.

pub mod analysis;
mod constant;
mod cycle;
mod duplicate_choice;
mod early_start;
mod empty_text;
mod giver;
mod linking;
mod never_ends;
mod never_read;
mod never_set;
mod never_started;
mod no_choice;
mod no_exit;
mod repeatable_reward;
mod unchecked_take;
mod unobtainable_item;
mod unreachable_node;
mod unused;

use rayon::prelude::*;

use self::analysis::Analysis;
use super::Rule;
use crate::diagnostic::Findings;
use crate::world::World;

macro_rules! story_rules {
    ($($module:ident),*) => {
        pub const RULES: &[Rule] =
            &[linking::UNKNOWN, linking::SYNTAX, linking::TYPE, linking::UNKNOWN_NODE, $($module::RULE),*];
        const CHECKS: &[fn(&Analysis, &mut Findings)] = &[$($module::check),*];
    };
}

story_rules!(
    constant,
    cycle,
    duplicate_choice,
    early_start,
    empty_text,
    giver,
    never_ends,
    never_read,
    never_set,
    never_started,
    no_choice,
    no_exit,
    repeatable_reward,
    unchecked_take,
    unobtainable_item,
    unreachable_node,
    unused
);

pub fn check(world: &World, findings: &mut Findings) {
    Analysis::with(world, |story| {
        let run = |check: &fn(&Analysis, &mut Findings)| {
            let mut found = Findings::default();
            check(story, &mut found);
            found
        };
        findings.extend(CHECKS.par_iter().map(run).collect::<Vec<_>>().into_iter().flatten());
    });
}
