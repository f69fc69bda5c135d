//! Reaches the verdicts of the goal and of the quests, each with a playthrough that bears it out.

use std::collections::BTreeMap;

use super::diagram::Set;
use super::model::Point;
use super::network::is_state;
use super::script::Script;
use super::search::{Plan, Search, Stop};
use super::spread::Spread;
use super::squander::Squandering;
use super::story::{Story, tell};
use super::turn::Turn;
use crate::engine::{Cell, QuestStatus};
use crate::play::write::{self, Entry};
use crate::script::{Place, QuestId, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Goal,
    Quest(QuestId),
}

#[derive(Clone, Debug)]
pub enum Ruling {
    /// With a playthrough that wins, or completes the quest.
    Proved(String),
    /// With a playthrough that gets stuck. There is no story if the game begins so.
    Softlock(String, Option<Story>),
    Unwinnable,
}

/// What is known so far. It outlives a search that runs out of budget or has to be made finer.
#[derive(Default)]
pub struct Rulings {
    pub of: BTreeMap<Target, Ruling>,
    /// For each quest that is known to be possible, a playthrough that completes it.
    completions: BTreeMap<QuestId, String>,
}

/// A way to get stuck, and what it takes to tell its story.
struct Trap<'a> {
    plan: Plan<'a>,
    hopeful: Vec<Set>,
}

const UNWON: &str = "the game can no longer be won";

enum Safety<'a> {
    Safe,
    Trapped(Trap<'a>),
    Undecided,
}

impl<'a> Search<'a, '_> {
    /// `goal` is the goal's text, for the last line of the playthrough that wins.
    pub fn judge_goal(&mut self, goal: &str, rulings: &mut Rulings) -> Result<(), Stop> {
        let won = self.select(Set::ALL, |point| *point == Point::Won);
        if self.is_ruled_out(&won)? {
            rulings.of.insert(Target::Goal, Ruling::Unwinnable);
            return Ok(());
        }
        let sure = match self.can_readily_reach(&won)? {
            Some(sure) => sure,
            None if self.rule_by_squandering(rulings)? => return Ok(()),
            None => self.can_reach(&won)?,
        };
        let Some(win) = self.plan(&won, Some(&sure))? else { return self.check() };
        let ruling = match self.safety(&won, &sure)? {
            Safety::Safe => self.winning_script(&win, goal).map(Ruling::Proved),
            Safety::Trapped(trap) => self.softlock(&trap, &self.rescue(&trap, &sure), UNWON),
            Safety::Undecided => None,
        };
        rulings.of.extend(ruling.map(|ruling| (Target::Goal, ruling)));
        Ok(())
    }

    fn rule_by_squandering(&mut self, rulings: &mut Rulings) -> Result<bool, Stop> {
        let Some(Squandering { plan, rescue }) = self.squander()? else { return Ok(false) };
        let ruling = self.softlock(&Trap { plan, hopeful: vec![Set::EMPTY; self.reach.len()] }, &rescue, UNWON);
        Ok(ruling.map(|ruling| rulings.of.insert(Target::Goal, ruling)).is_some())
    }

    /// The turns that would have avoided a trap, from just before its step of no return.
    fn rescue(&self, trap: &Trap, sure: &Spread) -> Vec<Turn> {
        self.follow(sure, trap.plan.after(trap.plan.turns.len().saturating_sub(1))).unwrap_or_default()
    }

    fn is_ruled_out(&self, target: &[Set]) -> Result<bool, Stop> {
        self.check().map(|()| target.iter().all(|set| set.is_empty()) && self.halt().is_none())
    }

    /// Whether every live state can reach `target`, given those that surely can.
    fn safety(&mut self, target: &[Set], sure: &Spread) -> Result<Safety<'a>, Stop> {
        if self.live_outside(&sure.sets)?.is_none() {
            return Ok(if self.halt().is_none() { Safety::Safe } else { Safety::Undecided });
        }
        let hopeful = if self.is_exact() { sure.sets.clone() } else { self.may_reach(target)? };
        let Some(stuck) = self.live_outside(&hopeful)? else { return Ok(Safety::Undecided) };
        Ok(self.plan(&stuck, None)?.map_or(Safety::Undecided, |plan| Safety::Trapped(Trap { plan, hopeful })))
    }

    fn winning_script(&self, plan: &Plan, goal: &str) -> Option<String> {
        let mut script = Script::new(self, plan)?;
        plan.turns.iter().try_for_each(|turn| script.approach(turn).and_then(|()| script.take(turn)))?;
        script.expect(goal.to_owned());
        script.replays().then(|| write::playthrough("Wins the game.", &script.setup, &script.entries))
    }

    fn softlock(&self, trap: &Trap, rescue: &[Turn], consequence: &str) -> Option<Ruling> {
        let (mut script, mut story) = (Script::new(self, &trap.plan)?, None);
        if let Some((fatal, earlier)) = trap.plan.turns.split_last() {
            earlier.iter().try_for_each(|turn| script.approach(turn).and_then(|()| script.take(turn)))?;
            let before = trap.plan.after(earlier.len());
            let told = story.insert(tell(self, before, fatal, rescue, &trap.hopeful));
            script.approach(fatal)?;
            script.entries.push(Entry::Comment(format!("The step of no return: {}; {}.", told.step, told.loss)));
            script.take(fatal)?;
        }
        let (world, scene) = (self.sketch.engine().world, &script.position.scene);
        script.expect(format!("at({})", quoted(&world.address_of(Place::Tile(scene.map, scene.tile)))));
        let text = write::playthrough(
            &format!("Ends with the player alive, where {consequence}."),
            &script.setup,
            &script.entries,
        );
        script.replays().then_some(Ruling::Softlock(text, story))
    }

    /// The reachable states in which each of these quests has one of these statuses.
    fn with_status(&mut self, quests: &[QuestId], statuses: &[QuestStatus]) -> Vec<Set> {
        let indices: Vec<u16> = statuses.iter().map(|status| status.number() as u16).collect();
        let levels: Option<Vec<_>> = quests
            .iter()
            .map(|&quest| Some((self.sketch.layout.level_of(Cell::Quest(quest))?, indices.clone())))
            .collect();
        // A quest that nothing writes stays as it began.
        let set = levels.map_or(Set::EMPTY, |levels| self.diagram.product(levels));
        self.select(set, is_state)
    }

    /// Being done, or over, lasts. So if all quests can be at once, each can, and one spread answers for all of them.
    pub fn judge_quests(&mut self, quests: &[QuestId], rulings: &mut Rulings) -> Result<(), Stop> {
        let world = self.sketch.engine().world;
        let ever = self.ever_with_status(self.reach.clone(), quests, &[QuestStatus::Done])?;
        let mut possible = Vec::new();
        for (&quest, is_possible) in quests.iter().zip(ever) {
            if is_possible {
                possible.push(quest);
            } else if self.halt().is_none() {
                rulings.of.insert(Target::Quest(quest), Ruling::Unwinnable);
            }
        }
        self.complete(&possible, rulings)?;
        possible.retain(|quest| rulings.completions.contains_key(quest));
        let (missable, others): (Vec<QuestId>, Vec<QuestId>) =
            possible.iter().partition(|&&quest| world.quests[quest].missable);
        rulings.prove(&missable);
        self.secure(others, rulings)
    }

    /// For each quest, whether it has one of these statuses in some state of `sets`.
    fn ever_with_status(
        &mut self,
        sets: Vec<Set>,
        quests: &[QuestId],
        statuses: &[QuestStatus],
    ) -> Result<Vec<bool>, Stop> {
        let states: Vec<Set> =
            self.model.points.iter().zip(sets).filter(|(point, _)| is_state(point)).map(|(_, set)| set).collect();
        let values = self.diagram.values(&states);
        let has = |level: u32| statuses.iter().any(|status| values[level as usize][status.number() as usize]);
        self.check().map(|()| {
            quests.iter().map(|&quest| self.sketch.layout.level_of(Cell::Quest(quest)).is_some_and(has)).collect()
        })
    }

    /// Finds a playthrough for each quest: one for all of them if there is one, else for each half.
    fn complete(&mut self, quests: &[QuestId], rulings: &mut Rulings) -> Result<(), Stop> {
        let quests: Vec<QuestId> =
            quests.iter().copied().filter(|quest| !rulings.completions.contains_key(quest)).collect();
        if quests.is_empty() {
            return Ok(());
        }
        let done = self.with_status(&quests, &[QuestStatus::Done]);
        match self.plan(&done, None)? {
            Some(plan) => rulings.completions.extend(self.completing_scripts(&plan, &quests).into_iter().flatten()),
            None if quests.len() > 1 => {
                quests.chunks(quests.len().div_ceil(2)).try_for_each(|half| self.complete(half, rulings))?
            }
            None => {}
        }
        self.check()
    }

    /// Each quest's playthrough is the start of one that completes them all, so one replay vouches for each.
    fn completing_scripts(&self, plan: &Plan, quests: &[QuestId]) -> Option<Vec<(QuestId, String)>> {
        let (mut script, mut open, mut scripts) = (Script::new(self, plan)?, quests.to_vec(), Vec::new());
        for turn in &plan.turns {
            script.approach(turn).and_then(|()| script.take(turn))?;
            for quest in open.extract_if(.., |quest| turn.after.facts.quests[*quest] == QuestStatus::Done) {
                let id = &self.sketch.engine().world.quests[quest].id;
                script.expect(format!("done({})", quoted(id)));
                scripts.push((
                    quest,
                    write::playthrough(&format!("Completes the quest `{id}`."), &script.setup, &script.entries),
                ));
            }
        }
        script.replays().then_some(scripts)
    }

    /// Proves that each quest can always still be ended, or finds how it is lost.
    fn secure(&mut self, mut quests: Vec<QuestId>, rulings: &mut Rulings) -> Result<(), Stop> {
        const OVER: [QuestStatus; 2] = [QuestStatus::Done, QuestStatus::Failed];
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
            let ahead = self.reach_from(std::iter::once(trap.plan.end()));
            let halts = self
                .model
                .points
                .iter()
                .zip(&ahead)
                .any(|(point, set)| matches!(point, Point::Halted(..)) && !set.is_empty());
            let mut can_end = self.ever_with_status(ahead, &quests, &OVER)?.into_iter();
            let lost: Vec<QuestId> = quests.extract_if(.., |_| can_end.next() == Some(false) && !halts).collect();
            if lost.is_empty() {
                break;
            }
            let ruling = self.softlock(&trap, &self.rescue(&trap, &sure), "a quest can neither be completed nor fail");
            rulings.of.extend(lost.into_iter().filter_map(|quest| Some((Target::Quest(quest), ruling.clone()?))));
        }
        // They cannot all be ended together, as when each ends the game; or that is not known.
        let halves = quests.chunks(quests.len().div_ceil(2).max(1)).filter(|_| quests.len() > 1);
        halves.map(<[QuestId]>::to_vec).try_for_each(|half| self.secure(half, rulings))
    }
}

impl Rulings {
    fn prove(&mut self, quests: &[QuestId]) {
        self.of.extend(
            quests
                .iter()
                .filter_map(|quest| Some((Target::Quest(*quest), Ruling::Proved(self.completions.remove(quest)?)))),
        );
    }
}
