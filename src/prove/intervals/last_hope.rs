//! Finds the step of no return in a play that ends out of reach of its target.
//!
//! The relaxation may notice late, so that step is the one after the last state from which a play is still found.
//! A search can fail by bad luck, so the first state without one gets several more tries.

use fixedbitset::FixedBitSet;

use super::planner::{Objective, PLANS_FOR_EXPLANATION, PLANS_FOR_WITNESS, Planner, Play};
use super::spoiler::is_hopeless;
use crate::prove::turn::Plan;

const MOST_RETRIES: usize = 10;
const SHARES_TO_RETRY: u64 = 1;

/// How many of the plan's first `turns` come before that step, and a play from there to a `wanted` transition if one is known.
pub fn last_hope(
    planner: &mut Planner,
    plan: &Plan,
    turns: usize,
    wanted: &FixedBitSet,
) -> Option<(usize, Option<Play>)> {
    let system = planner.system;
    let objective = Objective { wanted, allowed: &system.possible, may_end: true };
    let after = |turn: usize| system.state_of(plan.after(turn)).map(|state| Play::from(&state));
    let last = turns.checked_sub(1)?;
    let mut hopeful = 0;
    let mut rescue = None;
    loop {
        let mut lost = turns;
        let mut tried = last;
        while lost - hopeful > 1 {
            match planner.reach(&after(tried)?, &objective, PLANS_FOR_EXPLANATION) {
                Some(found) => (hopeful, rescue) = (tried, Some(found)),
                None => lost = tried,
            }
            tried = hopeful.midpoint(lost);
        }
        rescue = rescue.or_else(|| planner.reach(&after(0)?, &objective, PLANS_FOR_WITNESS));
        let first_lost = after(lost)?;
        if is_hopeless(system, &first_lost.state, wanted) {
            return Some((hopeful, rescue));
        }
        match retry(planner, &first_lost, rescue.as_ref(), &objective) {
            Some(found) => (hopeful, rescue) = (lost, Some(found)),
            // A search that was cut short shows nothing. The last step is surely past the point of no return.
            None if system.is_out_of_time() => return Some((last, None)),
            None => return Some((hopeful, rescue)),
        }
    }
}

fn retry(planner: &mut Planner, origin: &Play, guide: Option<&Play>, objective: &Objective) -> Option<Play> {
    let system = planner.system;
    system.grant_effort(SHARES_TO_RETRY);
    let mut found = guide.and_then(|guide| planner.reach_like(origin, guide, objective, PLANS_FOR_EXPLANATION));
    for _ in 0..MOST_RETRIES {
        if found.is_some() || system.is_spent() {
            break;
        }
        found = planner.reach(origin, objective, PLANS_FOR_EXPLANATION);
    }
    found
}
