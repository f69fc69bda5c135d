//! Finds the *steady* menus: nothing can change their conditions between the offer and the choice.
//!
//! The search tests such a choice only when it is taken. Otherwise each set of choices on offer would be a point of its own.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::links::{Links, Owner, Part};
use super::talks;
use crate::engine::Cell;
use crate::prove::safeguard::Safeguard;
use crate::script::{Callee, ConversationId, Expr, NodeId, Query, QuestId};
use crate::world::{Instruction, Label, VariableRole};

impl Links<'_> {
    /// Each as its node and the label after it, which is where a conversation waits.
    pub(super) fn steady_menus(&self) -> FxHashSet<(NodeId, Label)> {
        let world = self.engine.world;
        let mut steady = FxHashSet::default();
        let mut seen = FxHashSet::default();
        // Such a quest may move on any action, even on a choice that turns out not to be on offer.
        let conversations = world.conversations.ids().iter().filter(|_| self.engine.restless_quests().is_empty());
        let disturbed_by_host = self.disturbed_by(self.watchers_of_host());
        for first in conversations {
            let family = self.family(first, &mut seen);
            let nodes: Vec<NodeId> = family.iter().flat_map(|&id| world.conversations[id].nodes).collect();
            // Anything may have happened before a `talk` effect.
            let is_opened_by_effect =
                family.iter().any(|&id| self.needs(Part::Conversation(id)).contains(&Part::Talks));
            let disturbed_by_effects = LazyCell::new(|| {
                let mut stirred: Vec<Owner> = nodes.iter().map(|&node| Owner::Node(node)).collect();
                stirred.extend(world.quests.ids().iter().map(Owner::Quest).filter(|_| is_opened_by_effect));
                self.disturbed_by(stirred)
            });
            let after_effects = if is_opened_by_effect { None } else { talks::after_effects(world, &nodes) };
            for &node in &nodes {
                for (label, instruction) in world.nodes[node].code.iter().enumerate() {
                    let Instruction::Choose(choices) = instruction else { continue };
                    let mut conditions = choices.iter().filter_map(|choice| choice.when.as_ref());
                    let may_follow_effect = after_effects.as_ref().is_none_or(|places| places.contains(&(node, label)));
                    let is_steady = |when| {
                        self.is_steady(when, &disturbed_by_host)
                            && (!may_follow_effect || self.is_steady(when, &disturbed_by_effects))
                    };
                    steady.extend(
                        (conditions.all(is_steady) || !Safeguard::Steadiness.holds()).then_some((node, label + 1)),
                    );
                }
            }
        }
        steady
    }

    /// The conversations that jumps join to this one, unless they have been `seen`.
    fn family(&self, first: ConversationId, seen: &mut FxHashSet<ConversationId>) -> Vec<ConversationId> {
        let mut family = Vec::new();
        let mut pending = vec![first];
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                family.push(id);
                let tied = self.needs(Part::Conversation(id)).iter();
                pending.extend(
                    tied.filter_map(|part| if let Part::Conversation(other) = *part { Some(other) } else { None }),
                );
            }
        }
        family
    }

    /// The quests that the host can move on, which it may do while a menu waits.
    fn watchers_of_host(&self) -> Vec<Owner> {
        let variables = self.engine.world.variables.iter().filter(|(_, variable)| variable.role == VariableRole::Host);
        let cells = variables.map(|(id, _)| Cell::Variable(id)).chain((0..self.engine.inputs().len()).map(Cell::Input));
        cells.flat_map(|cell| self.engine.watchers(cell)).map(|&quest| Owner::Quest(quest)).collect()
    }

    /// The cells that quests may change as they settle, after these owners have run their effects.
    fn disturbed_by(&self, stirred: Vec<Owner>) -> FxHashSet<Cell> {
        let quests = &self.engine.world.quests;
        let moves_by_itself = |&owner: &Owner| {
            matches!(owner, Owner::Quest(id)
                if quests[id].fail_when.is_some() || quests[id].stages.values().any(|stage| stage.until.is_some()))
        };
        let settling = self.aftermath(stirred).into_iter().filter(moves_by_itself).collect();
        self.aftermath(settling).into_iter().flat_map(|owner| self.changes(owner)).collect()
    }

    /// These owners, and every quest that they can set in motion, directly or through other quests.
    fn aftermath(&self, mut pending: Vec<Owner>) -> FxHashSet<Owner> {
        let mut owners = FxHashSet::default();
        while let Some(owner) = pending.pop() {
            if !owners.insert(owner) {
                continue;
            }
            let mut quests: Vec<QuestId> = Vec::new();
            quests.extend(self.engine.world.quests.ids().iter().filter(|_| self.landings.contains_key(&owner)));
            for cell in self.changes(owner) {
                quests.extend(self.engine.watchers(cell));
                quests.extend(if let Cell::Quest(quest) = cell { Some(quest) } else { None });
            }
            pending.extend(quests.into_iter().map(Owner::Quest));
        }
        owners
    }

    fn changes(&self, owner: Owner) -> impl Iterator<Item = Cell> {
        let status = if let Owner::Quest(quest) = owner { Some(Cell::Quest(quest)) } else { None };
        self.writings.get(&owner).into_iter().flatten().copied().chain(status)
    }

    fn is_steady(&self, condition: &Expr, disturbed: &FxHashSet<Cell>) -> bool {
        let mut is_steady = true;
        condition.walk(&mut |part| {
            is_steady &= match self.engine.cell_read_by(part) {
                Some(Cell::Input(_)) => false,
                Some(Cell::Variable(id)) if self.engine.world.variables[id].role == VariableRole::Host => false,
                Some(cell) => !disturbed.contains(&cell),
                None => !matches!(part.callee(), Some(Callee::Chance(_) | Callee::Query(Query::At(_)))),
            }
        });
        is_steady
    }
}
