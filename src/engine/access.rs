//! Declares what each effect and entity reads and writes, for whoever reasons about a game without playing it.
//!
//! The story rules, the route finder and the prover all ask here. The test below plays every kind of
//! effect and entity, and fails if the machine touches a cell that is not declared. What a condition
//! reads is [`Engine::cell_read_by`](super::Engine::cell_read_by).

use super::Cell;
use crate::script::{Address, ConversationId, EffectKind, EntityId, FactionId, ItemId, QuestId, Ref, VariableId};
use crate::world::{Entity, EntityKind, World};

/// One thing that an effect or entity does by itself, leaving aside its expressions and the effects that it runs.
/// Names are as they were written, so that a rule can point at them.
#[derive(Clone, Copy, Debug)]
pub enum Access<'w> {
    Gives(&'w Ref<ItemId>),
    Takes(&'w Ref<ItemId>),
    /// Works only if the player holds enough of it: a key, or the currency of a price.
    Needs(&'w Ref<ItemId>),
    /// Works only if the player holds less of it than its `max`.
    NeedsRoomFor(&'w Ref<ItemId>),
    Sets(&'w Ref<VariableId>),
    Starts(&'w Ref<QuestId>),
    Advances(&'w Ref<QuestId>),
    Completes(&'w Ref<QuestId>),
    Fails(&'w Ref<QuestId>),
    Opens(&'w Ref<ConversationId>),
    /// Changes the reputation with this faction, its allies and its enemies.
    ChangesRep(&'w Ref<FactionId>),
    Hurts,
    Heals,
    /// Works only if this entity is still there.
    NeedsPresence(EntityId),
    /// Removes this entity, or marks it as used.
    UsesUp(EntityId),
    Warps(&'w Address),
}

impl<'w> Access<'w> {
    /// For an `if` or a command of the host's this is empty: ask about the effect inside it.
    pub fn of_effect(effect: &'w EffectKind) -> Vec<Access<'w>> {
        match effect {
            EffectKind::Give { item, .. } => vec![Access::Gives(item)],
            EffectKind::Take { item, .. } => vec![Access::Takes(item)],
            EffectKind::Buy { item, currency, .. } => {
                vec![Access::NeedsRoomFor(item), Access::Gives(item), Access::Needs(currency), Access::Takes(currency)]
            }
            EffectKind::Set { variable, .. } => vec![Access::Sets(variable)],
            EffectKind::Start(quest) => vec![Access::Starts(quest)],
            EffectKind::Advance { quest, .. } => vec![Access::Advances(quest)],
            EffectKind::Complete(quest) => vec![Access::Completes(quest)],
            EffectKind::Fail(quest) => vec![Access::Fails(quest)],
            EffectKind::Talk(conversation) => vec![Access::Opens(conversation)],
            EffectKind::Rep { faction, .. } => vec![Access::ChangesRep(faction)],
            EffectKind::Hurt(_) => vec![Access::Hurts],
            EffectKind::Heal(_) => vec![Access::Heals],
            EffectKind::Remove(address) => address.entity().map(Access::UsesUp).into_iter().collect(),
            EffectKind::Warp(address) => vec![Access::Warps(address)],
            EffectKind::If { .. } | EffectKind::Host { .. } | EffectKind::Say(_) | EffectKind::Invalid => Vec::new(),
        }
    }

    /// What touching the entity, or using any verb on it, may do.
    pub fn of_entity(id: EntityId, entity: &'w Entity) -> Vec<Access<'w>> {
        let mut accesses = vec![Access::NeedsPresence(id)];
        match &entity.kind {
            EntityKind::Pickup { item, .. } => accesses.extend([Access::Gives(item), Access::UsesUp(id)]),
            EntityKind::Chest(lock) | EntityKind::Door(lock) => {
                accesses.extend(lock.items.iter().map(|held| Access::Gives(&held.item)));
                if let Some(key) = &lock.key {
                    accesses.push(Access::Needs(key));
                    if !lock.keep_key {
                        accesses.push(Access::Takes(key));
                    }
                }
                accesses.push(Access::UsesUp(id));
            }
            EntityKind::Npc(npc) => {
                accesses.extend(npc.talk.iter().map(Access::Opens));
                if !npc.steal.is_empty() {
                    accesses.push(Access::UsesUp(id));
                }
            }
            EntityKind::Thing(thing) if thing.once => accesses.push(Access::UsesUp(id)),
            EntityKind::Warp { .. } | EntityKind::Building(_) => {
                accesses.extend(entity.destination().map(Access::Warps))
            }
            EntityKind::Thing(_) | EntityKind::Spot | EntityKind::Bridge => {}
        }
        accesses
    }

    /// Whether it only looks at its cells. Any other access may both read and write them.
    pub fn only_reads(self) -> bool {
        matches!(self, Access::Needs(_) | Access::NeedsRoomFor(_) | Access::NeedsPresence(_))
    }

    /// The cells that it concerns. A name that is not bound has none.
    pub fn cells(self, world: &World) -> Vec<Cell> {
        let cell = match self {
            Access::Gives(item) | Access::Takes(item) | Access::Needs(item) | Access::NeedsRoomFor(item) => {
                item.id().map(Cell::Item)
            }
            Access::Sets(variable) => variable.id().map(Cell::Variable),
            Access::Starts(quest) | Access::Advances(quest) | Access::Completes(quest) | Access::Fails(quest) => {
                quest.id().map(Cell::Quest)
            }
            Access::ChangesRep(faction) => {
                let Some(id) = faction.id() else { return Vec::new() };
                let others = world.factions[id].allies.iter().chain(&world.factions[id].enemies);
                return others.filter_map(Ref::id).chain([id]).map(Cell::Rep).collect();
            }
            Access::Hurts | Access::Heals => Some(Cell::Health),
            Access::NeedsPresence(entity) | Access::UsesUp(entity) => Some(Cell::Entity(entity)),
            Access::Opens(_) | Access::Warps(_) => None,
        };
        cell.into_iter().collect()
    }
}

#[cfg(test)]
mod tests;
