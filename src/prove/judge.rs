//! Reads verdicts off a search on diagrams, each with a witness that bears it out.

use super::diagram::Set;
use super::explanation::{Misstep, WhatIf};
use super::fixpoint::Fixpoint;
use super::model::{ControlPoint, Sketch, WON};
use super::network::is_alive;
use super::search::{Search, Stop};
use super::target::{Ruling, Rulings, Target};
use super::turn::{Plan, Position};
use super::witness::{self, Trail};
use crate::engine::{Cell, QuestStatus};
use crate::script::QuestId;

const OVER: [QuestStatus; 2] = [QuestStatus::Done, QuestStatus::Failed];

/// Whether every live state can reach a target.
enum Safety<'a> {
    Safe,
    /// This plan ends in a state that cannot.
    Trapped(Plan<'a>),
    Undecided,
}

impl<'a> Search<'a, '_> {
    /// `goal` is the goal's text, for the last line of the playthrough that wins.
    pub fn judge_goal(&mut self, goal: &str, rulings: &mut Rulings) -> Result<(), Stop> {
        let won = self.select(Set::ALL, |point| *point == ControlPoint::Won);
        if self.is_ruled_out(&won)? {
            rulings.of.insert(Target::Goal, Ruling::Unreachable);
            return Ok(());
        }
        let sure = self.can_reach(&won)?;
        let Some(win) = self.plan(&won, Some(&sure))? else { return self.check() };
        let ruling = match self.safety(&won, &sure)? {
            Safety::Safe => witness::winning(&self.sketch, &win, goal).map(Ruling::Proved),
            Safety::Trapped(trap) => self.softlock(Target::Goal, &trap, &won, &sure),
            Safety::Undecided => None,
        };
        rulings.of.extend(ruling.map(|ruling| (Target::Goal, ruling)));
        Ok(())
    }

    pub fn judge_invariant(&mut self, target: Target, rulings: &mut Rulings) -> Result<(), Stop> {
        let breached = self.select(Set::ALL, |point| *point == ControlPoint::Breached);
        let ruling = if self.is_ruled_out(&breached)? {
            Some(Ruling::Unreachable)
        } else {
            self.plan(&breached, None)?.and_then(|plan| witness::breaching(&self.sketch, &plan))
        };
        rulings.of.extend(ruling.map(|ruling| (target, ruling)));
        self.check()
    }

    /// `trap` ends with its step of no return. From just before that, `sure` leads into `wanted`.
    fn softlock(&mut self, target: Target, trap: &Plan, wanted: &[Set], sure: &Fixpoint) -> Option<Ruling> {
        let misstep = trap.turns.last().map(|fatal| {
            let before = trap.after(trap.turns.len() - 1);
            let shortest = self.shortest(&[before], wanted).map(|(_, turns)| turns);
            let rescue = shortest.or_else(|| self.follow(sure, before)).unwrap_or_default();
            (trap.turns.len() - 1, Misstep { target, before, fatal, rescue: &rescue }.explain(self))
        });
        Some(Trail::of(&self.sketch, trap)?.stuck(&self.sketch, trap.turns.len(), target, misstep))
    }

    fn is_ruled_out(&self, target: &[Set]) -> Result<bool, Stop> {
        self.check()?;
        Ok(target.iter().all(|set| set.is_empty()) && self.halt().is_none())
    }

    /// `sure` holds the states that can surely reach `target`.
    fn safety(&mut self, target: &[Set], sure: &Fixpoint) -> Result<Safety<'a>, Stop> {
        if self.live_outside(&sure.sets)?.is_none() {
            return Ok(if self.halt().is_none() { Safety::Safe } else { Safety::Undecided });
        }
        let hopeful = if self.is_exact() { sure.sets.clone() } else { self.may_reach(target)? };
        let Some(stuck) = self.live_outside(&hopeful)? else { return Ok(Safety::Undecided) };
        Ok(self.plan(&stuck, None)?.map_or(Safety::Undecided, Safety::Trapped))
    }

    /// The reachable states in which the player is alive, and each of these quests has one of these statuses.
    fn with_status(&mut self, quests: &[QuestId], statuses: &[QuestStatus]) -> Vec<Set> {
        let indices: Vec<u16> = statuses.iter().map(|status| status.number() as u16).collect();
        let levels: Option<Vec<_>> = quests
            .iter()
            .map(|&quest| Some((self.sketch.layout.level_of(Cell::Quest(quest))?, indices.clone())))
            .collect();
        // A quest that nothing writes stays as it began.
        let set = levels.map_or(Set::EMPTY, |levels| self.diagram.product(levels));
        self.select(set, is_alive)
    }

    /// A quest that is done or failed stays so. So if all can be over at once, each can, and one fixpoint answers for all.
    pub fn judge_quests(&mut self, quests: &[QuestId], rulings: &mut Rulings) -> Result<(), Stop> {
        let world = self.sketch.engine().world;
        let ever = self.ever_with_status(self.reach.clone(), quests, &[QuestStatus::Done])?;
        let mut possible = Vec::new();
        for (&quest, is_possible) in quests.iter().zip(ever) {
            if is_possible {
                possible.push(quest);
            } else if self.halt().is_none() {
                rulings.of.insert(Target::Quest(quest), Ruling::Unreachable);
            }
        }
        self.complete(&possible, rulings)?;
        possible.retain(|quest| rulings.completions.contains_key(quest));
        let (missable, others): (Vec<QuestId>, Vec<QuestId>) =
            possible.iter().partition(|&&quest| world.quests[quest].missable);
        rulings.prove(&missable);
        self.secure(others, rulings)
    }

    /// For each quest, whether it has one of these statuses in some state of `sets` in which the player is alive.
    fn ever_with_status(
        &mut self,
        sets: Vec<Set>,
        quests: &[QuestId],
        statuses: &[QuestStatus],
    ) -> Result<Vec<bool>, Stop> {
        let states: Vec<Set> =
            self.model.points.iter().zip(sets).filter(|(point, _)| is_alive(point)).map(|(_, set)| set).collect();
        let values = self.diagram.values(&states);
        let has = |level: u32| statuses.iter().any(|status| values[level as usize][status.number() as usize]);
        self.check()?;
        Ok(quests.iter().map(|&quest| self.sketch.layout.level_of(Cell::Quest(quest)).is_some_and(has)).collect())
    }

    /// Finds a playthrough for each quest: one for all of them if there is one, else for each half.
    fn complete(&mut self, quests: &[QuestId], rulings: &mut Rulings) -> Result<(), Stop> {
        let quests: Vec<QuestId> =
            quests.iter().copied().filter(|quest| !rulings.completions.contains_key(quest)).collect();
        if quests.is_empty() {
            return Ok(());
        }
        let done = self.with_status(&quests, &[QuestStatus::Done]);
        if let Some(plan) = self.plan(&done, None)? {
            rulings.completions.extend(witness::completing(&self.sketch, &plan, &quests).unwrap_or_default());
        } else if quests.len() > 1 {
            for half in quests.chunks(quests.len().div_ceil(2)) {
                self.complete(half, rulings)?;
            }
        }
        self.check()
    }

    /// Proves that each quest can always still be ended, or finds how it is lost.
    fn secure(&mut self, mut quests: Vec<QuestId>, rulings: &mut Rulings) -> Result<(), Stop> {
        while !quests.is_empty() {
            let over = self.with_status(&quests, &OVER);
            let sure = self.can_reach(&over)?;
            let trap = match self.safety(&over, &sure)? {
                Safety::Safe => {
                    rulings.prove(&quests);
                    return Ok(());
                }
                Safety::Undecided => break,
                Safety::Trapped(trap) => trap,
            };
            let ahead = self.reach_from(std::iter::once(trap.end()));
            if self.halts_in(&ahead) {
                break;
            }
            let mut can_end = self.ever_with_status(ahead, &quests, &OVER)?.into_iter();
            let lost: Vec<QuestId> = quests.extract_if(.., |_| can_end.next() == Some(false)).collect();
            if lost.is_empty() {
                break;
            }
            for target in lost.into_iter().map(Target::Quest) {
                let ruling = self.softlock(target, &trap, &over, &sure);
                rulings.of.extend(ruling.map(|ruling| (target, ruling)));
            }
        }
        // They cannot all be ended together, as when each ends the game; or that is not known.
        if quests.len() > 1 {
            for half in quests.chunks(quests.len().div_ceil(2)) {
                self.secure(half.to_vec(), rulings)?;
            }
        }
        Ok(())
    }

    fn halts_in(&self, sets: &[Set]) -> bool {
        let mut points = self.model.points.iter().zip(sets);
        points.any(|(point, set)| matches!(point, ControlPoint::Halted(..)) && !set.is_empty())
    }
}

impl WhatIf for Search<'_, '_> {
    fn sketch(&self) -> &Sketch<'_, '_> {
        &self.sketch
    }

    fn can_reach_from(&mut self, position: &Position, target: Target) -> Option<bool> {
        self.locate(position)?;
        let ahead = self.readily_reached_from(position)?;
        match target {
            Target::Quest(quest) => Some(self.ever_with_status(ahead, &[quest], &OVER).ok()?[0]),
            Target::Goal | Target::Invariant(_) => Some(!ahead[WON].is_empty()),
        }
    }
}
