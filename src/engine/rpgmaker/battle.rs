//! Encounters, and what stands in for a battle: a choice of its outcome, in which nobody is hurt.

use super::interpreter::Awaited;
use super::state::NextScreen;
use super::{Machine, Status};
use crate::world::rpgmaker::{BattleOutcome, Cell, DEATH, Enemy, Row, flag};

/// The editor's numbers for the party's abilities.
const ENCOUNTER_HALF: u32 = 0;
const ENCOUNTER_NONE: u32 = 1;
const GOLD_DOUBLE: u32 = 4;
const DROP_ITEM_DOUBLE: u32 = 5;
const QUARTERS_A_STEP: i64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Battle {
    pub troop: u32,
    /// An encounter has neither, as it is always won.
    pub can_escape: bool,
    pub can_lose: bool,
    is_won: bool,
}

impl<'a> Machine<'a> {
    /// It draws its two random numbers even on a map with no encounters.
    pub(super) fn restart_encounter_countdown(&mut self) {
        let steps =
            self.tally.random_below(self.map.encounter_steps) + self.tally.random_below(self.map.encounter_steps);
        self.scene.encounter_countdown = (steps as i64 + 1) * QUARTERS_A_STEP;
    }

    pub(super) fn approach_encounter(&mut self) {
        let is_safe = self.scene.encounters_are_off || self.is_in_airship() || self.scene.player.routes.is_forced;
        if is_safe || self.has_ability(ENCOUNTER_NONE) {
            return;
        }
        let in_bush = self.map.has_flag(self.flags, self.scene.player.tile, flag::BUSH);
        let halvings = u32::from(self.has_ability(ENCOUNTER_HALF)) + u32::from(self.is_in_ship());
        self.scene.encounter_countdown -= QUARTERS_A_STEP << u32::from(in_bush) >> halvings;
    }

    pub(super) fn meet_encounter(&mut self) {
        if self.scene.encounter_countdown > 0 || self.is_event_running() {
            return;
        }
        self.restart_encounter_countdown();
        let troop = self.pick_troop();
        if self.prepare_battle(troop, None) {
            // One for a first strike, and one for a surprise.
            self.tally.random();
            self.tally.random();
        }
    }

    /// 0 if none lives in the player's region.
    pub(super) fn pick_troop(&mut self) -> u32 {
        let region = self.map.region_at(self.scene.player.tile);
        let nearby =
            self.map.encounters.iter().filter(|each| each.regions.is_empty() || each.regions.contains(&region));
        let total: f64 = nearby.clone().map(|each| f64::from(each.weight)).sum();
        if total == 0.0 {
            return 0;
        }
        let mut drawn = self.tally.random_below(total);
        for encounter in nearby {
            drawn -= f64::from(encounter.weight);
            if drawn < 0.0 {
                return encounter.troop;
            }
        }
        0
    }

    /// `terms` is whether an event's battle can be escaped and lost. Says whether there is such a troop.
    pub(super) fn prepare_battle(&mut self, troop: u32, terms: Option<(bool, bool)>) -> bool {
        if self.data.troops.get(troop).is_none() {
            return false;
        }
        let (can_escape, can_lose) = terms.unwrap_or_default();
        self.scene.battle = Some(Battle { troop, can_escape, can_lose, is_won: false });
        self.next_screen = Some(NextScreen::Battle);
        true
    }

    pub(super) fn open_battle(&mut self) {
        match self.scene.battle {
            Some(battle) if battle.can_escape || battle.can_lose => self.scene.status = Status::Battle,
            _ => self.end_battle(BattleOutcome::Win),
        }
    }

    pub(super) fn end_battle(&mut self, outcome: BattleOutcome) {
        if outcome == BattleOutcome::Lose && !self.scene.battle.is_some_and(|battle| battle.can_lose) {
            self.scene.status = Status::GameOver;
            return;
        }
        if outcome == BattleOutcome::Win {
            self.scene.battle = self.scene.battle.map(|battle| Battle { is_won: true, ..battle });
            self.take_spoils();
        }
        self.tally.battles += 1;
        self.tally.wins += u32::from(outcome == BattleOutcome::Win);
        self.tally.escapes += u32::from(outcome == BattleOutcome::Escape);
        self.scene.answer(Awaited::Battle, outcome as i32);
    }

    /// The enemies of the last battle, each with whether it appeared. Events can still ask about them.
    fn enemies(&self) -> impl Iterator<Item = (&'a Row<Enemy>, bool)> + use<'a> {
        let data = self.data;
        let members = self
            .scene
            .battle
            .and_then(|battle| data.troops.get(battle.troop))
            .into_iter()
            .flat_map(|troop| &troop.members);
        members.filter_map(|member| Some((data.enemies.get(member.enemy)?, !member.is_hidden)))
    }

    /// An enemy that never appeared gives nothing.
    fn take_spoils(&mut self) {
        let beaten: Vec<&Row<Enemy>> =
            self.enemies().filter_map(|(enemy, appeared)| appeared.then_some(enemy)).collect();
        let rate = |ability| if self.has_ability(ability) { 2.0 } else { 1.0 };
        let (gold_rate, drop_rate) = (rate(GOLD_DOUBLE), rate(DROP_ITEM_DOUBLE));
        self.gain_gold(beaten.iter().map(|enemy| enemy.gold).sum::<f64>() * gold_rate);
        for &(goods, one_in) in beaten.iter().flat_map(|enemy| &enemy.drops) {
            let mut is_dropped = self.tally.random() * one_in < drop_rate;
            if one_in > drop_rate {
                is_dropped = self.medium.settle_chance(Cell::Goods(goods), 2.0).map_or(is_dropped, |drawn| drawn > 0.0);
            }
            if is_dropped {
                self.gain(goods, 1.0, false);
            }
        }
        let experience = beaten.iter().map(|enemy| enemy.experience).sum::<f64>() as i64;
        self.change_members(|machine, actor| {
            machine.set_experience(actor, actor.experience().saturating_add(experience), false)
        });
    }

    fn has_won(&self) -> bool {
        self.scene.battle.is_some_and(|battle| battle.is_won)
    }

    pub(super) fn test_enemy(&self, index: u32, state: Option<u32>) -> bool {
        self.enemies().nth(index as usize).is_some_and(|(_, appeared)| match state {
            Some(state) => state == DEATH && self.has_won(),
            None => appeared && !self.has_won(),
        })
    }

    pub(super) fn enemy_stat(&self, index: u32, stat: u32) -> f64 {
        let parameter = match stat {
            0 if self.has_won() => return 0.0,
            0 | 1 => stat,
            _ => stat - 2,
        };
        let enemy = self.enemies().nth(index as usize);
        enemy.and_then(|(enemy, _)| enemy.parameters.get(parameter as usize)).copied().unwrap_or(0.0)
    }
}
