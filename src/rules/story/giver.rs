//! `quest::giver`.

use rustc_hash::FxHashSet;

use super::analysis::{Analysis, Subject, action};
use crate::diagnostic::{Code, Findings};
use crate::script::{Effect, EffectKind, NodeId, QuestId};
use crate::world::{Instruction, Npc};

rule! {
    /// An NPC lists a quest that its conversations never start.
    ///
    /// The `quests` list only says who gives which quest. A `start` effect must do the giving.
    ///
    /// Add a `start` to the NPC's dialogue. Or add the conversation that has one to the NPC's `talk`. Or
    /// take the quest off the list.
    ///
    /// ### Example
    ///
    /// `beacon.quest.ron`:
    ///
    /// ```ron
    /// (stages: [(id: "light", until: "true")])
    /// ```
    ///
    /// `mara.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "Light the beacon!", run: ["start beacon"])})
    /// ```
    ///
    /// `quay.map.ron`:
    ///
    /// ```ron
    /// (collision: [".."], entities: [Npc(id: "mara", at: (1, 0), quests: ["beacon"])])
    /// ```
    ///
    /// ### Mended
    ///
    /// `quay.map.ron`:
    ///
    /// ```ron
    /// (collision: [".."], entities: [Npc(id: "mara", at: (1, 0), quests: ["beacon"], talk: ["mara"])])
    /// ```
    QuestGiver
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    for (entity, npc) in story.world.entities.values().filter_map(|entity| Some((entity, entity.npc()?))) {
        for (listed, quest) in npc.quests.iter().filter_map(|listed| Some((listed, listed.id()?))) {
            if story.ledger.is_complete(Subject::Quest(quest)) && never_starts(story, npc, quest).is_some() {
                findings
                    .add(
                        Code::QuestGiver,
                        listed.span,
                        format!("{} never starts its quest `{}`", entity.describe(), listed.name),
                    )
                    .help(format!("run `start {}` in one of the conversations under its `talk`", listed.name));
            }
        }
    }
}

/// `None` as soon as something that the NPC sets off starts the quest, or cannot be followed.
fn never_starts(story: &Analysis, npc: &Npc, quest: QuestId) -> Option<()> {
    let world = story.world;
    let mut nodes: Vec<NodeId> =
        npc.talk.iter().map(|talk| world.conversations[talk.id()?].start.id()).collect::<Option<_>>()?;
    let mut effects: Vec<&Effect> = npc.steal.iter().collect();
    let (mut seen_nodes, mut seen_quests) = (FxHashSet::default(), FxHashSet::default());
    loop {
        while let Some(effect) = effects.pop() {
            match action(effect) {
                EffectKind::Start(started) if started.id() == Some(quest) => return None,
                EffectKind::Talk(talk) => nodes.push(world.conversations[talk.id()?].start.id()?),
                // Handing one quest in may start the next, by its stages or its reward.
                EffectKind::Start(other) | EffectKind::Advance { quest: other, .. } | EffectKind::Complete(other) => {
                    let other = other.id().filter(|&id| seen_quests.insert(id)).map(|id| &world.quests[id]);
                    effects.extend(
                        other.iter().flat_map(|other| other.stages.values().flat_map(|s| &s.run).chain(&other.reward)),
                    );
                }
                _ => {}
            }
        }
        let Some(node) = nodes.pop() else { return Some(()) };
        for instruction in seen_nodes.insert(node).then_some(&world.nodes[node].code).into_iter().flatten() {
            match instruction {
                Instruction::Run(effect) => effects.push(effect),
                Instruction::Jump(target) | Instruction::Detour(target) => nodes.push(target.id()?),
                Instruction::Computed { .. } => return None,
                _ => {}
            }
        }
    }
}
