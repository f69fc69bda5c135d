//! Binds the jumps of a conversation to its nodes.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Findings, did_you_mean};
use crate::script::{NodeId, Ref};
use crate::world::{Conversation, Instruction, World};

pub fn link(world: &World, conversation: &Conversation, findings: &mut Findings) {
    let nodes: FxHashMap<&str, NodeId> =
        conversation.nodes.iter().map(|id| (world.nodes[id].id.as_str(), id)).collect();
    let mut bind = |name: &Ref<NodeId>| {
        name.bind(nodes.get(name.name.as_str()).copied());
        if name.id().is_none() && !conversation.broken {
            findings
                .add(Code::TalkUnknownNode, name.span, format!("this conversation has no node `{}`", name.name))
                .help(did_you_mean(&name.name, nodes.keys().copied(), "add it to `nodes`, or name another"));
        }
    };
    bind(&conversation.start);
    for instruction in conversation.nodes.iter().flat_map(|id| &world.nodes[id].code) {
        if let Instruction::Jump(target) = instruction {
            bind(target);
        }
    }
}
