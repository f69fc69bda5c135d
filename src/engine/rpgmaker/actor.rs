//! One actor outside battle: level, health, states, skills and equipment.
//!
//! Events test all of these, a party that dies of poison ends the game, and each new state draws a random number.

use std::sync::Arc;

use super::Machine;
use super::message::filled;
use crate::world::rpgmaker::*;

/// The editor's numbers for the kinds of trait.
pub mod traits {
    pub const STATE_RESIST: u32 = 14;
    pub const PARAMETER: u32 = 21;
    pub const EX_PARAMETER: u32 = 22;
    pub const SP_PARAMETER: u32 = 23;
    pub const ADD_SKILL: u32 = 43;
    pub const EQUIP_WEAPON: u32 = 51;
    pub const EQUIP_ARMOR: u32 = 52;
    pub const SEAL_EQUIP: u32 = 54;
    pub const SLOT_TYPE: u32 = 55;
    pub const PARTY_ABILITY: u32 = 64;
}

pub const MAX_HP: usize = 0;
const MAX_MP: usize = 1;
const MAX_TP: i64 = 100;
const WEAPON_SLOT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ActorState {
    pub id: u32,
    pub name: Arc<str>,
    pub class: u32,
    pub level: u32,
    /// For each class that it has had.
    experience: Vec<(u32, i64)>,
    pub hp: i64,
    pub mp: i64,
    pub tp: i64,
    bonuses: [i64; 8],
    /// The highest priority first.
    pub states: Vec<Affliction>,
    /// Since the last step, which tells the player of them.
    pub states_added: Vec<u32>,
    pub states_removed: Vec<u32>,
    skills: Vec<u32>,
    pub equipment: Vec<Option<Goods>>,
    pub is_object: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Affliction {
    pub state: u32,
    pub turns: i32,
    pub steps: u32,
}

/// Rounds halves up, as JavaScript does.
pub fn rounded(number: f64) -> i64 {
    (number + 0.5).floor() as i64
}

impl ActorState {
    pub fn has_state(&self, state: u32) -> bool {
        self.states.iter().any(|own| own.state == state)
    }

    pub fn is_dead(&self) -> bool {
        self.has_state(DEATH)
    }

    pub fn restriction(&self, data: &Data) -> u32 {
        self.states
            .iter()
            .filter_map(|own| data.states.get(own.state))
            .map(|state| state.restriction)
            .max()
            .unwrap_or(0)
    }

    pub fn traits<'d>(&self, data: &'d Data, code: u32) -> impl Iterator<Item = &'d Trait> {
        let states = self.states.iter().filter_map(|own| data.states.get(own.state)).map(|state| &state.traits);
        let own =
            [data.actors.get(self.id).map(|row| &row.traits), data.classes.get(self.class).map(|row| &row.traits)];
        let worn = self.equipment.iter().flatten().filter_map(|&goods| data.equipment(goods)).map(|row| &row.traits);
        states.chain(own.into_iter().flatten()).chain(worn).flatten().filter(move |each| each.code == code)
    }

    pub fn has_trait(&self, data: &Data, code: u32, id: u32) -> bool {
        self.traits(data, code).any(|each| each.id == id)
    }

    pub fn trait_values(&self, data: &Data, code: u32, id: u32) -> impl Iterator<Item = f64> {
        self.traits(data, code).filter(move |each| each.id == id).map(|each| each.value)
    }

    pub fn has_skill(&self, data: &Data, skill: u32) -> bool {
        self.skills.contains(&skill) || self.has_trait(data, traits::ADD_SKILL, skill)
    }

    pub fn learn(&mut self, skill: u32, learns: bool) {
        match (self.skills.binary_search(&skill), learns) {
            (Err(index), true) => self.skills.insert(index, skill),
            (Ok(index), false) => _ = self.skills.remove(index),
            _ => {}
        }
    }

    pub fn parameter(&self, data: &Data, parameter: usize) -> i64 {
        let by_level = data.classes.get(self.class).and_then(|class| class.parameters.get(parameter));
        let base =
            by_level.and_then(|values| values.get(self.level as usize).or(values.last())).copied().unwrap_or(0.0);
        let worn =
            self.equipment.iter().flatten().filter_map(|&goods| data.equipment(goods)?.parameters.get(parameter));
        let sum = base + self.bonuses[parameter] as f64 + worn.sum::<f64>();
        let rate: f64 = self.trait_values(data, traits::PARAMETER, parameter as u32).product();
        // MV has upper limits, and MZ has none.
        rounded(match (data.version.edition, parameter) {
            (Edition::Mv, MAX_HP) => (sum * rate).clamp(1.0, 9999.0),
            (Edition::Mv, MAX_MP) => (sum * rate).clamp(0.0, 9999.0),
            (Edition::Mv, _) => (sum * rate).clamp(1.0, 999.0),
            (Edition::Mz, MAX_HP) => (sum.max(0.0) * rate).max(1.0),
            (Edition::Mz, _) => (sum.max(0.0) * rate).max(0.0),
        })
    }

    pub fn add_bonus(&mut self, parameter: usize, amount: i64) {
        self.bonuses[parameter] = self.bonuses[parameter].saturating_add(amount);
    }

    pub fn experience(&self) -> i64 {
        self.experience.iter().find(|entry| entry.0 == self.class).map_or(0, |entry| entry.1)
    }

    fn set_experience(&mut self, experience: i64) {
        self.experience.retain(|entry| entry.0 != self.class);
        self.experience.push((self.class, experience.max(0)));
    }

    pub fn experience_for(&self, data: &Data, level: u32) -> i64 {
        let Some(class) = data.classes.get(self.class) else { return 0 };
        let ([base, extra, early, late], level) = (class.experience_curve, f64::from(level));
        let growth = base * libm::pow(level - 1.0, 0.9 + early / 250.0) * level * (level + 1.0);
        rounded(growth / (6.0 + level * level / 50.0 / late) + (level - 1.0) * extra)
    }

    /// An actor who wields two weapons has a second weapon slot in place of the shield's.
    fn slot_type(&self, data: &Data, slot: usize) -> u32 {
        let wields_two = || self.traits(data, traits::SLOT_TYPE).map(|each| each.id).max() == Some(1);
        if slot == 1 && wields_two() { WEAPON_SLOT } else { slot as u32 + 1 }
    }

    /// What a number means in a slot. `None` if that is nothing.
    fn goods_for_slot(&self, data: &Data, slot: usize, id: u32) -> Option<Goods> {
        let kind = if self.slot_type(data, slot) == WEAPON_SLOT { GoodsKind::Weapon } else { GoodsKind::Armor };
        Some(Goods { kind, id }).filter(|&goods| data.equipment(goods).is_some())
    }

    /// Takes off the first thing that it may not wear.
    fn take_off_unfit(&mut self, data: &Data) -> Option<Goods> {
        let is_unfit = |slot: usize, goods: Goods| {
            let permit = if goods.kind == GoodsKind::Weapon { traits::EQUIP_WEAPON } else { traits::EQUIP_ARMOR };
            data.equipment(goods).is_some_and(|row| {
                row.slot_type != self.slot_type(data, slot)
                    || !self.has_trait(data, permit, row.category)
                    || self.has_trait(data, traits::SEAL_EQUIP, row.slot_type)
            })
        };
        let slot =
            (0..self.equipment.len()).find(|&slot| self.equipment[slot].is_some_and(|goods| is_unfit(slot, goods)))?;
        self.equipment[slot].take()
    }

    pub fn recover(&mut self, data: &Data) {
        self.states.clear();
        self.hp = self.parameter(data, MAX_HP);
        self.mp = self.parameter(data, MAX_MP);
    }

    /// As the database has it. What it may not wear is lost.
    pub fn initial(data: &Data, id: u32, row: &Row<Actor>, class: &Class) -> ActorState {
        let mut actor = ActorState {
            id,
            name: row.name.as_str().into(),
            class: row.class,
            level: row.level,
            is_object: row.character_image.as_ref().is_some_and(Asset::is_object),
            ..ActorState::default()
        };
        actor.set_experience(actor.experience_for(data, actor.level));
        class
            .learnings
            .iter()
            .filter(|learning| learning.0 <= row.level)
            .for_each(|learning| actor.learn(learning.1, true));
        let in_slot = |slot: usize| actor.goods_for_slot(data, slot, *row.equipment.get(slot)?);
        actor.equipment = (0..data.system.equipment_slots as usize).map(in_slot).collect();
        while actor.take_off_unfit(data).is_some() {}
        actor.recover(data);
        actor
    }
}

impl Machine<'_> {
    /// Brings an actor back within its limits after any change. With no HP it dies, and with some it lives.
    pub(super) fn refresh_actor(&mut self, actor: &mut ActorState) {
        let data = self.data;
        while let Some(goods) = actor.take_off_unfit(data) {
            self.gain(goods, 1.0, false);
        }
        let resisted: Vec<u32> = actor.traits(data, traits::STATE_RESIST).map(|each| each.id).collect();
        actor.states.retain(|own| !resisted.contains(&own.state));
        actor.hp = actor.hp.clamp(0, actor.parameter(data, MAX_HP));
        actor.mp = actor.mp.clamp(0, actor.parameter(data, MAX_MP));
        actor.tp = actor.tp.clamp(0, MAX_TP);
        if actor.hp == 0 { self.add_state(actor, DEATH) } else { self.remove_state(actor, DEATH) }
    }

    pub(super) fn gain_hp(&mut self, actor: &mut ActorState, amount: i64) {
        actor.hp = actor.hp.saturating_add(amount);
        self.refresh_actor(actor);
    }

    pub(super) fn add_state(&mut self, actor: &mut ActorState, id: u32) {
        let data = self.data;
        let Some(state) = data.states.get(id) else { return };
        let was_restricted = actor.restriction(data) > 0;
        // MV does not add a state again before the step after it was removed.
        let was_just_removed = !self.is_mz() && actor.states_removed.contains(&id);
        let is_immune = actor.has_trait(data, traits::STATE_RESIST, id) || state.ends_by_restriction && was_restricted;
        // A death that resists itself would be added and erased without end.
        let undoes_itself =
            id == DEATH && state.traits.iter().any(|own| (own.code, own.id) == (traits::STATE_RESIST, DEATH));
        if actor.is_dead() || was_just_removed || is_immune || undoes_itself {
            return;
        }
        if !actor.has_state(id) {
            if id == DEATH {
                actor.hp = 0;
                actor.states.clear();
            }
            actor.states.push(Affliction { state: id, turns: 0, steps: 0 });
            actor
                .states
                .sort_by_key(|own| (std::cmp::Reverse(data.states.get(own.state).map(|row| row.priority)), own.state));
            if !was_restricted && actor.restriction(data) > 0 {
                self.remove_states(actor, |kind, _| kind.ends_by_restriction);
            }
            self.refresh_actor(actor);
        }
        let (least, most) = (f64::from(state.turns.0), f64::from(state.turns.1));
        let turns = (least + self.tally.random_below(1.0 + (most - least).max(0.0))) as i32;
        if let Some(own) = actor.states.iter_mut().find(|own| own.state == id) {
            (own.turns, own.steps) = (turns, state.ends_after_steps.unwrap_or(0));
        }
        if !actor.states_added.contains(&id) {
            actor.states_added.push(id);
        }
    }

    pub(super) fn remove_state(&mut self, actor: &mut ActorState, id: u32) {
        if !actor.has_state(id) {
            return;
        }
        if id == DEATH {
            actor.hp = actor.hp.max(1);
        }
        actor.states.retain(|own| own.state != id);
        self.refresh_actor(actor);
        if !actor.states_removed.contains(&id) {
            actor.states_removed.push(id);
        }
    }

    pub(super) fn remove_states(&mut self, actor: &mut ActorState, ends: impl Fn(&StateKind, Affliction) -> bool) {
        for own in actor.states.clone() {
            if self.data.states.get(own.state).is_some_and(|kind| ends(kind, own)) {
                self.remove_state(actor, own.state);
            }
        }
    }

    pub(super) fn set_experience(&mut self, actor: &mut ActorState, experience: i64, announces: bool) {
        let (data, before) = (self.data, actor.clone());
        actor.set_experience(experience);
        let highest = data.actors.get(actor.id).map_or(1, |row| row.max_level);
        while actor.level < highest && actor.experience() >= actor.experience_for(data, actor.level + 1) {
            actor.level += 1;
            for &(level, skill) in data.classes.get(actor.class).iter().flat_map(|class| &class.learnings) {
                if level == actor.level {
                    actor.learn(skill, true);
                }
            }
        }
        while actor.level > 1 && actor.experience() < actor.experience_for(data, actor.level) {
            actor.level -= 1;
        }
        if announces && actor.level > before.level {
            let (system, message) = (&data.system, &mut self.scene.message);
            message.break_page();
            message.add(filled(&system.level_up_message, &[&actor.name, &system.level_word, &actor.level.to_string()]));
            for &skill in actor.skills.iter().filter(|&&skill| !before.has_skill(data, skill)) {
                message.add(filled(&system.new_skill_message, &[data.skills.name(skill)]));
            }
        }
        self.refresh_actor(actor);
    }

    pub(super) fn change_class(&mut self, actor: &mut ActorState, class: u32, keeps_experience: bool) {
        let old = actor.experience();
        actor.class = class;
        // MZ climbs from the first level again, and so learns all the new class's skills on the way.
        if self.is_mz() {
            actor.level = 0;
        }
        self.set_experience(actor, if keeps_experience { old } else { actor.experience() }, false);
    }

    /// The party must have the thing. One that is for another slot is used up, and is not put on.
    pub(super) fn equip(&mut self, actor: &mut ActorState, slot: usize, id: u32) {
        let (data, new) = (self.data, actor.goods_for_slot(self.data, slot, id));
        let Some(&old) = actor.equipment.get(slot) else { return };
        if new.is_some_and(|goods| !self.is_on(Cell::Goods(goods))) {
            return;
        }
        old.into_iter().for_each(|goods| self.gain(goods, 1.0, false));
        new.into_iter().for_each(|goods| self.gain(goods, -1.0, false));
        if new.and_then(|goods| data.equipment(goods)).is_none_or(|row| row.slot_type == actor.slot_type(data, slot)) {
            actor.equipment[slot] = new;
            self.refresh_actor(actor);
        }
    }
}
