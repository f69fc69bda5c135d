//! The `ref`, `expr`, `talk`, `text` and `quest` families.
//!
//! They share one [`analysis`]. Where it cannot tell, a rule stays silent.

pub mod analysis;
mod constant;
mod cycle;
mod duplicate_choice;
mod early_start;
mod empty_text;
mod exits;
mod giver;
mod linking;
mod never_ends;
mod never_read;
mod never_set;
mod never_started;
mod no_choice;
mod no_exit;
mod repeatable_reward;
mod shadowed_talk;
mod speaker;
mod trade_circle;
mod unchecked_take;
mod unobtainable_item;
mod unreachable_line;
mod unreachable_node;
mod unused;
mod variable_hints;
mod yarn_reading;

use rayon::prelude::*;

use self::analysis::Analysis;
use super::Rule;
use crate::diagnostic::Findings;
use crate::world::World;

macro_rules! story_rules {
    ($($module:ident),*) => {
        pub const RULES: &[Rule] = &[
            linking::UNKNOWN,
            linking::SYNTAX,
            linking::TYPE,
            linking::UNKNOWN_NODE,
            yarn_reading::MARKUP,
            yarn_reading::STRAY_COMMAND,
            yarn_reading::COMMAND,
            yarn_reading::VERSION,
            $($module::RULE),*
        ];
        const CHECKS: &[fn(&Analysis, &mut Findings)] = &[shadowed_talk::check, trade_circle::check, $($module::check),*];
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
    speaker,
    unchecked_take,
    unobtainable_item,
    unreachable_line,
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
