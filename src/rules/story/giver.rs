//! `quest::giver`.

use rustc_hash::FxHashSet;

use super::analysis::{Analysis, Subject, action};
use crate::diagnostic::{Code, Findings};
use crate::script::{ConversationId, Effect, EffectKind, NodeId, QuestId};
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
            if story.ledger.is_complete(Subject::Quest(quest)) && !may_start(story, npc, quest) {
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

/// Whether something that the NPC sets off starts the quest. Whatever cannot be followed might.
fn may_start(story: &Analysis, npc: &Npc, quest: QuestId) -> bool {
    let world = story.world;
    let first_node = |talk: Option<ConversationId>| world.conversations[talk?].start.id();
    // `None` stands for a node that is not known.
    let mut nodes: Vec<Option<NodeId>> = npc.talk.iter().map(|talk| first_node(talk.id())).collect();
    let mut effects: Vec<&Effect> = npc.steal.iter().collect();
    let mut seen_nodes = FxHashSet::default();
    let mut seen_quests = FxHashSet::default();
    loop {
        while let Some(effect) = effects.pop() {
            match action(effect) {
                EffectKind::Start(started) if started.id() == Some(quest) => return true,
                EffectKind::Talk(talk) => nodes.push(first_node(talk.id())),
                // Handing one quest in may start the next, by its stages or its reward.
                EffectKind::Start(other) | EffectKind::Advance { quest: other, .. } | EffectKind::Complete(other) => {
                    if let Some(other) = other.id()
                        && seen_quests.insert(other)
                    {
                        let other = &world.quests[other];
                        effects.extend(other.stages.values().flat_map(|stage| &stage.run).chain(&other.reward));
                    }
                }
                _ => {}
            }
        }
        let node = match nodes.pop() {
            None => return false,
            Some(None) => return true,
            Some(Some(node)) => node,
        };
        if !seen_nodes.insert(node) {
            continue;
        }
        for instruction in &world.nodes[node].code {
            match instruction {
                Instruction::Run(effect) => effects.push(effect),
                Instruction::Jump(target) | Instruction::Detour(target) => nodes.push(target.id()),
                Instruction::Computed { .. } => return true,
                _ => {}
            }
        }
    }
}
