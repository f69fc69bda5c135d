//! The party: its gold and things, its members, and what walking does to them.

use std::sync::Arc;

use super::actor::{ActorState, MAX_HP, traits};
use super::message::filled;
use super::{Crash, Machine, Played};
use crate::world::rpgmaker::*;

const MOST_GOLD: f64 = 99_999_999.0;
pub const MOST_OF_A_KIND: f64 = 99.0;
const BATTLE_MEMBERS: usize = 4;
const STEPS_A_TURN: u64 = 20;
const FLOOR_DAMAGE: f64 = 10.0;
/// The editor's numbers among the ex-parameters, and among the sp-parameters.
const HP_REGENERATION: u32 = 7;
const MP_REGENERATION: u32 = 8;
const TP_REGENERATION: u32 = 9;
const FLOOR_DAMAGE_RATE: u32 = 8;
const CANNOT_MOVE: u32 = 4;

impl Machine<'_> {
    pub(super) fn gain_gold(&mut self, amount: f64) {
        self.medium.set(Cell::Gold, (self.get(Cell::Gold) + amount).clamp(0.0, MOST_GOLD));
    }

    /// With `with_equipped`, what is lost beyond the party's stock is taken off its members.
    pub(super) fn gain(&mut self, goods: Goods, amount: f64, with_equipped: bool) {
        if self.data.price(goods).is_none() {
            return;
        }
        let mut count = self.get(Cell::Goods(goods)) + amount;
        self.set(Cell::Goods(goods), count.clamp(0.0, MOST_OF_A_KIND));
        for index in self.member_indices().into_iter().filter(|_| with_equipped) {
            while count < 0.0
                && let Some(slot) = self.scene.actors[index].equipment.iter().position(|&worn| worn == Some(goods))
            {
                Arc::make_mut(&mut self.scene.actors[index]).equipment[slot] = None;
                self.steady.note_change();
                count += 1.0;
            }
        }
    }

    pub(super) fn is_worn(&self, goods: Goods) -> bool {
        self.members().any(|actor| actor.equipment.contains(&Some(goods)))
    }

    fn index_of_actor(&self, id: u32) -> Option<usize> {
        self.scene.actors.iter().position(|actor| actor.id == id)
    }

    fn members(&self) -> impl Iterator<Item = &ActorState> {
        self.scene.party.iter().filter_map(|&id| self.index_of_actor(id)).map(|index| &*self.scene.actors[index])
    }

    fn member_indices(&self) -> Vec<usize> {
        self.scene.party.iter().filter_map(|&id| self.index_of_actor(id)).collect()
    }

    /// A party with nobody in it is not dead.
    pub(super) fn is_party_dead(&self) -> bool {
        !self.scene.party.is_empty() && self.members().all(ActorState::is_dead)
    }

    pub(super) fn can_use_items(&self) -> bool {
        self.members().any(|actor| actor.restriction(self.data) < CANNOT_MOVE)
    }

    /// Only those who would fight count.
    pub(super) fn has_ability(&self, ability: u32) -> bool {
        self.members().take(BATTLE_MEMBERS).any(|actor| actor.has_trait(self.data, traits::PARTY_ABILITY, ability))
    }

    /// `None` if the database has no such actor.
    fn initial_actor(&self, id: u32) -> Played<Option<ActorState>> {
        let Some(row) = self.data.actors.get(id) else { return Ok(None) };
        let no_class =
            || Crash::new(format!("{} has a class that does not exist", self.data.actors.describe("actor", id)), None);
        Ok(Some(ActorState::initial(self.data, id, row, self.data.classes.get(row.class).ok_or_else(no_class)?)))
    }

    /// An actor comes into play when something first asks for it.
    fn summon(&mut self, id: u32) -> Played<Option<usize>> {
        if self.index_of_actor(id).is_none()
            && let Some(actor) = self.initial_actor(id)?
        {
            self.steady.note_change();
            self.scene.actors.insert(self.scene.actors.partition_point(|other| other.id < id), Arc::new(actor));
        }
        Ok(self.index_of_actor(id))
    }

    fn change_actor_at(&mut self, index: usize, change: impl FnOnce(&mut Self, &mut ActorState)) {
        let mut actor = ActorState::clone(&self.scene.actors[index]);
        change(self, &mut actor);
        if *self.scene.actors[index] != actor {
            self.steady.note_change();
            self.scene.actors[index] = Arc::new(actor);
        }
    }

    pub(super) fn change_members(&mut self, change: impl Fn(&mut Self, &mut ActorState)) {
        self.member_indices().into_iter().for_each(|index| self.change_actor_at(index, &change));
    }

    /// The editor lets a game start with the same actor twice.
    pub(super) fn gather_first_party(&mut self) -> Played {
        for &id in &self.data.system.party {
            if self.summon(id)?.is_some() {
                self.scene.party.push(id);
                self.set(Cell::Member(id), 1.0);
            }
        }
        Ok(())
    }

    pub(super) fn change_party(&mut self, id: u32, joins: bool, resets: bool) -> Played {
        let Some(index) = self.summon(id)? else { return Ok(()) };
        if joins
            && resets
            && let Some(actor) = self.initial_actor(id)?
        {
            self.scene.actors[index] = Arc::new(actor);
        }
        match (self.scene.party.iter().position(|&member| member == id), joins) {
            (None, true) => self.scene.party.push(id),
            (Some(place), false) => _ = self.scene.party.remove(place),
            _ => return Ok(()),
        }
        self.steady.note_change();
        self.set(Cell::Member(id), f64::from(self.scene.party.contains(&id)));
        self.refresh_player_image();
        Ok(())
    }

    pub(super) fn refresh_player_image(&mut self) {
        let is_object = self.members().next().is_some_and(|leader| leader.is_object);
        self.scene.player.is_object = is_object;
    }

    pub(super) fn test_actor(&mut self, id: u32, test: &ActorTest) -> Played<bool> {
        let Some(index) = self.summon(id)? else { return Ok(false) };
        let actor = &self.scene.actors[index];
        Ok(match *test {
            ActorTest::InParty => self.is_on(Cell::Member(id)),
            ActorTest::Name(ref name) => *actor.name == **name,
            ActorTest::Class(class) => actor.class == class,
            ActorTest::Skill(skill) => actor.has_skill(self.data, skill),
            ActorTest::Wears(goods) => actor.equipment.contains(&Some(goods)),
            ActorTest::State(state) => actor.has_state(state),
        })
    }

    pub(super) fn actor_stat(&mut self, id: u32, stat: u32) -> Played<f64> {
        let Some(index) = self.summon(id)? else { return Ok(0.0) };
        let actor = &self.scene.actors[index];
        Ok(match stat {
            0 => actor.level.into(),
            1 => actor.experience(),
            2 => actor.hp,
            3 => actor.mp,
            4..=11 => actor.parameter(self.data, stat as usize - 4),
            12 if self.is_mz() => actor.tp,
            _ => 0,
        } as f64)
    }

    /// The number 0 is the whole party, even if it comes from a variable that was never set.
    pub(super) fn change_actors(&mut self, id: f64, change: &ActorChange) -> Played {
        if id == 0.0 {
            self.change_members(|machine, actor| machine.apply(actor, change));
        } else if let Some(index) = self.summon(if id < 0.0 { u32::MAX } else { id as u32 })? {
            self.change_actor_at(index, |machine, actor| machine.apply(actor, change));
        }
        if matches!(change, ActorChange::Image { .. }) {
            self.refresh_player_image();
        }
        Ok(())
    }

    fn apply(&mut self, actor: &mut ActorState, change: &ActorChange) {
        let data = self.data;
        let plus = |number: i64, amount: Amount| number.saturating_add(self.amount(amount) as i64);
        match *change {
            ActorChange::Hp { .. } if actor.is_dead() => return,
            ActorChange::Hp { amount, can_kill } => actor.hp = plus(actor.hp, amount).max((!can_kill).into()),
            ActorChange::Mp(amount) => actor.mp = plus(actor.mp, amount),
            ActorChange::Tp(amount) => actor.tp = plus(actor.tp, amount),
            ActorChange::Parameter { parameter, amount } => actor.add_bonus(parameter, plus(0, amount)),
            ActorChange::State { state, adds } => {
                if adds {
                    self.add_state(actor, state)
                } else {
                    self.remove_state(actor, state)
                }
                actor.states_added.clear();
                return actor.states_removed.clear();
            }
            ActorChange::RecoverAll => return actor.recover(data),
            ActorChange::Experience { amount, announces } => {
                return self.set_experience(actor, plus(actor.experience(), amount), announces);
            }
            ActorChange::Level { amount, announces } => {
                let highest = data.actors.get(actor.id).map_or(1, |row| row.max_level);
                let level = plus(actor.level.into(), amount).min(highest.into()).max(1) as u32;
                return self.set_experience(actor, actor.experience_for(data, level), announces);
            }
            ActorChange::Class { class, .. } if data.classes.get(class).is_none() => return,
            ActorChange::Class { class, keeps_experience } => return self.change_class(actor, class, keeps_experience),
            ActorChange::Skill { skill, learns } => return actor.learn(skill, learns),
            ActorChange::Equip { slot, id } => return self.equip(actor, (slot as usize).wrapping_sub(1), id),
            ActorChange::Name(ref name) => return actor.name = Arc::clone(name),
            ActorChange::Image { is_object } => return actor.is_object = is_object,
        }
        self.refresh_actor(actor);
    }

    /// The player has ended a step, with no event running.
    pub(super) fn walk_party(&mut self) {
        let hurts = self.map.has_flag(self.flags, self.scene.player.tile, flag::DAMAGE) && !self.is_in_airship();
        let ends_turn = self.walks_freely() && self.tally.steps.is_multiple_of(STEPS_A_TURN);
        let has_states =
            |actor: &ActorState| actor.states.len() + actor.states_added.len() + actor.states_removed.len() > 0;
        if hurts || ends_turn || self.members().any(has_states) {
            self.change_members(|machine, actor| machine.walk(actor, hurts, ends_turn));
        }
    }

    fn walk(&mut self, actor: &mut ActorState, floor_hurts: bool, ends_turn: bool) {
        let data = self.data;
        let forget_changes =
            |actor: &mut ActorState| (actor.states_added, actor.states_removed) = (Vec::new(), Vec::new());
        forget_changes(actor);
        if floor_hurts {
            let rate: f64 = actor.trait_values(data, traits::SP_PARAMETER, FLOOR_DAMAGE_RATE).product();
            let damage = ((FLOOR_DAMAGE * rate).floor() as i64).min(bearable(actor, data.system.floors_can_kill));
            self.gain_hp(actor, damage.saturating_neg());
        }
        if !self.walks_freely() {
            return;
        }
        if ends_turn {
            forget_changes(actor);
            self.end_turn(actor);
        }
        self.remove_states(actor, |kind, own| kind.ends_after_steps.is_some() && own.steps == 1);
        actor.states.iter_mut().for_each(|own| own.steps = own.steps.saturating_sub(1));
        let added = actor.states_added.iter().filter_map(|&id| data.states.get(id)).map(|state| &state.added_message);
        let removed =
            actor.states_removed.iter().filter_map(|&id| data.states.get(id)).map(|state| &state.removed_message);
        for text in added.chain(removed).filter(|text| !text.is_empty()) {
            let line = if self.is_mz() { filled(text, &[&actor.name]) } else { format!("{}{text}", actor.name) };
            self.scene.message.add(line);
        }
    }

    fn end_turn(&mut self, actor: &mut ActorState) {
        let data = self.data;
        let regained = |actor: &ActorState, most: i64, kind: u32| {
            (most as f64 * actor.trait_values(data, traits::EX_PARAMETER, kind).sum::<f64>()).floor() as i64
        };
        if !actor.is_dead() {
            let hp = regained(actor, actor.parameter(data, MAX_HP), HP_REGENERATION);
            self.gain_hp(actor, hp.max(-bearable(actor, data.system.poison_can_kill)));
            actor.mp = actor.mp.saturating_add(regained(actor, actor.parameter(data, 1), MP_REGENERATION));
            actor.tp = actor.tp.saturating_add(regained(actor, 100, TP_REGENERATION));
            self.refresh_actor(actor);
        }
        actor.states.iter_mut().filter(|own| own.turns > 0).for_each(|own| own.turns -= 1);
        self.remove_states(actor, |kind, own| kind.ends_with_turn && own.turns == 0);
    }
}

/// The most damage that the map may do.
fn bearable(actor: &ActorState, can_kill: bool) -> i64 {
    if can_kill { actor.hp } else { (actor.hp - 1).max(0) }
}
