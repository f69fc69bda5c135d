//! What the shape of a conversation says, whatever its conditions come to.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::prove::safeguard::Safeguard;
use crate::script::{Dialect, Effect, EffectKind, NodeId};
use crate::world::{Instruction, Label, List, VariableRole, World};

/// For each node, whether it may hold a place from which the player cannot leave the conversation.
pub fn may_trap(world: &World) -> List<NodeId, bool> {
    let mut callers = world.nodes.map(|_| Vec::new());
    for (id, node) in world.nodes.iter() {
        for instruction in &node.code {
            if let Instruction::Jump(target) | Instruction::Detour(target) = instruction
                && let Some(target) = target.id()
            {
                callers[target].push(id);
            }
        }
    }
    let mut ends: List<NodeId, bool> = world.nodes.map(|_| false);
    let mut stack: Vec<NodeId> = world.nodes.ids().iter().collect();
    while let Some(id) = stack.pop() {
        if !ends[id] && ways_out(&world.nodes[id].code, &ends)[0] {
            ends[id] = true;
            stack.extend(&callers[id]);
        }
    }
    world.nodes.map(|node| ways_out(&node.code, &ends).contains(&false))
}

/// For each label, whether the player can surely end the conversation from there. `ends` says that for the start of each node.
fn ways_out(code: &[Instruction], ends: &List<NodeId, bool>) -> Vec<bool> {
    let mut out = vec![true; code.len() + 1];
    // Labels only lead forward.
    for (label, instruction) in code.iter().enumerate().rev() {
        let next = out[label + 1];
        out[label] = match instruction {
            Instruction::Line(_) | Instruction::Run(_) | Instruction::Evaluate(_) => next,
            Instruction::Goto(to) => out[*to],
            Instruction::Test { otherwise, .. } => next && out[*otherwise],
            Instruction::Pick(candidates) => next && candidates.iter().all(|candidate| out[candidate.body]),
            Instruction::Choose(choices) => {
                choices.iter().any(|choice| choice.when.is_none() && out[choice.body])
                    || next && choices.iter().all(|choice| out[choice.body])
            }
            Instruction::Jump(target) => target.id().is_some_and(|target| ends[target]),
            Instruction::Detour(target) => next && target.id().is_some_and(|target| ends[target]),
            Instruction::Computed { .. } => false,
            Instruction::Stop => true,
        };
    }
    out
}

/// The instructions of these nodes that may be run after an effect, within one action. `None` if detours hide that.
pub fn after_effects(world: &World, nodes: &[NodeId]) -> Option<FxHashSet<(NodeId, Label)>> {
    let mut pending: Vec<(NodeId, Label)> = Vec::new();
    for &node in nodes {
        for (label, instruction) in world.nodes[node].code.iter().enumerate() {
            let has_effect = match instruction {
                Instruction::Detour(_) | Instruction::Computed { .. } => return None,
                Instruction::Run(effect) => !only_shows(world, effect),
                Instruction::Jump(_) => !world.nodes[node].leave.is_empty(),
                Instruction::Pick(_) => true,
                _ => false,
            };
            pending.extend(has_effect.then_some((node, label)));
        }
    }
    let mut places = FxHashSet::default();
    while let Some((node, label)) = pending.pop() {
        let Some(instruction) = world.nodes[node].code.get(label).filter(|_| places.insert((node, label))) else {
            continue;
        };
        let next = (node, label + 1);
        match instruction {
            Instruction::Goto(to) => pending.push((node, *to)),
            Instruction::Test { otherwise, .. } => pending.extend([next, (node, *otherwise)]),
            Instruction::Pick(candidates) => {
                pending.extend(candidates.iter().map(|candidate| (node, candidate.body)).chain([next]))
            }
            Instruction::Jump(target) => pending.extend(target.id().map(|target| (target, 0))),
            Instruction::Stop => {}
            // A choice begins a new action. Only a menu with none on offer is passed within this one.
            Instruction::Choose(choices) if choices.iter().any(|choice| choice.when.is_none()) => {}
            _ => pending.push(next),
        }
    }
    Some(places)
}

/// The first instruction from some point on that does more than show lines.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Next {
    At(NodeId, Label),
    Stop,
}

/// Tells the forks of a conversation that only change its wording from those that change what happens.
pub struct Forks {
    next: FxHashMap<NodeId, Vec<Next>>,
}

impl Forks {
    pub fn new(world: &World) -> Forks {
        let mut forks = Forks { next: FxHashMap::default() };
        // Jumps mostly lead to later nodes; one that does not simply counts as mattering.
        for (id, node) in world.nodes.iter().rev() {
            let mut next = vec![Next::At(id, node.code.len()); node.code.len() + 1];
            // Leaving a Yarn node counts as a visit, and drops its callers.
            let jumps_freely = world.conversations[node.conversation].dialect == Dialect::Native;
            for (label, instruction) in node.code.iter().enumerate().rev() {
                let (here, after) = (Next::At(id, label), next[label + 1]);
                let rejoins = |others: &mut dyn Iterator<Item = Label>| {
                    if others.map(|other| next[other]).any(|other| other != after) { here } else { after }
                };
                next[label] = match instruction {
                    Instruction::Line(_) | Instruction::Evaluate(_) => after,
                    Instruction::Run(effect) if only_shows(world, effect) => after,
                    Instruction::Goto(to) => next[*to],
                    Instruction::Test { otherwise, .. } => rejoins(&mut std::iter::once(*otherwise)),
                    Instruction::Pick(candidates) => rejoins(&mut candidates.iter().map(|candidate| candidate.body)),
                    Instruction::Jump(target) if jumps_freely => {
                        target.id().and_then(|target| forks.next.get(&target)).map_or(here, |next| next[0])
                    }
                    Instruction::Stop => Next::Stop,
                    _ => here,
                };
            }
            forks.next.insert(id, next);
        }
        forks
    }

    pub fn matters(&self, node: NodeId, label: Label) -> bool {
        self.next[&node][label] == Next::At(node, label) && Safeguard::Forks.holds()
    }
}

fn only_shows(world: &World, effect: &Effect) -> bool {
    match &effect.kind {
        EffectKind::Say(_) | EffectKind::Host { meaning: None, .. } => true,
        EffectKind::Set { variable, .. } => {
            variable.id().is_some_and(|id| world.variables[id].role == VariableRole::Wording)
        }
        _ => false,
    }
}
