//! Finds the *tokens*: things of which there is only ever one, such as a ledger that either of two rivals wants.
//!
//! At most one of the transitions that spend a token is ever taken. So what only they write is as it was at the start
//! when one is. That is put into their guards, and shows that the choice between them is final.

use std::collections::BTreeSet;

use super::interval::{Interval, VariableIndex};
use super::system::{System, Transition, TransitionId};
use crate::prove::safeguard::Safeguard;

/// Says whether any guard now asks for more.
pub fn strengthen_guards(system: &mut System) -> bool {
    let mut is_news = false;
    for token in 0..system.variables.all.len() {
        if !system.variables.all[token].is_count() || !is_unique(system, token) && Safeguard::Tokens.holds() {
            continue;
        }
        let spends_it = |&id: &TransitionId| system.possible[id] && spends(&system.transitions[id], token);
        let spenders: BTreeSet<TransitionId> = system.writers[token].iter().copied().filter(spends_it).collect();
        let written: BTreeSet<VariableIndex> =
            spenders.iter().flat_map(|&id| system.transitions[id].updates()).map(|(variable, _)| variable).collect();
        for variable in written {
            let writers: Vec<TransitionId> =
                system.writers[variable].iter().copied().filter(|&id| system.possible[id]).collect();
            if system.is_one_way[variable] || !writers.iter().all(|id| spenders.contains(id)) {
                continue;
            }
            let range = system.variables.all[variable].range;
            for id in writers {
                system.transitions[id].ask(variable, range, Interval::only(system.start.values[variable]));
            }
            is_news = true;
        }
    }
    is_news
}

fn spends(transition: &Transition, token: VariableIndex) -> bool {
    transition.gain(token) < 0 && transition.term(token).is_some_and(|term| term.guard.low >= 1)
}

/// Whether the start and all that gives the count come to no more than one.
fn is_unique(system: &System, count: VariableIndex) -> bool {
    let raises = |way: &&Transition| way.term(count).is_some_and(|term| !term.moved(Interval::ALL, 1).is_empty());
    let possible = system.writers[count].iter().filter(|&&id| system.possible[id]);
    let sources: Vec<&Transition> = possible.map(|&id| &system.transitions[id]).filter(raises).collect();
    let Some(first) = sources.first() else { return system.start.values[count] <= 1 };
    let is_the_one_gift = |source: &&Transition| source.gain(count) == 1 && source.quota == first.quota;
    system.start.values[count] == 0
        && first.quota.is_some_and(|quota| quota.times == 1)
        && sources.iter().all(is_the_one_gift)
}
