//! Binds the jumps of a conversation to its nodes, or to the titles of its Yarn project.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Findings, Speller, did_you_mean};
use crate::script::{NodeId, Ref, Type};
use crate::world::{Conversation, Instruction, World};

/// The conversation's scripts must have been checked first.
pub fn link(world: &World, conversation: &Conversation, findings: &mut Findings) {
    let nodes: FxHashMap<&str, NodeId> =
        conversation.nodes.iter().map(|id| (world.nodes[id].id.as_str(), id)).collect();
    let namespace = conversation.namespace.map(|namespace| &world.namespaces[namespace]);
    let speller = Speller::default();
    let bind = |target: &Ref<NodeId>, findings: &mut Findings| {
        let name = target.name.as_str();
        target.bind(nodes.get(name).or_else(|| namespace?.titles.get(name)).copied());
        let (message, help) = match namespace {
            _ if target.id().is_some() => return,
            Some(namespace) if !namespace.lacks_titles => (
                format!("no node has the title `{name}`"),
                did_you_mean(name, namespace.titles_like(name), "add the node to this Yarn project"),
            ),
            None if !conversation.broken => (
                format!("this conversation has no node `{name}`"),
                did_you_mean(
                    name,
                    speller.names_like(name, nodes.keys().copied()),
                    "add it to `nodes`, or name another",
                ),
            ),
            _ => return,
        };
        findings.add(Code::TalkUnknownNode, target.span, message).help(help);
    };
    bind(&conversation.start, findings);
    for instruction in conversation.nodes.iter().flat_map(|id| &world.nodes[id].code) {
        match instruction {
            Instruction::Jump(target) | Instruction::Detour(target) => bind(target, findings),
            Instruction::Computed { title, .. } => {
                if let Some(kind) = title.checked_type().filter(|kind| !kind.fits(Type::Text)) {
                    findings
                        .add(Code::ExprType, title.span, format!("a node's title must be text, but this is {kind}"))
                        .help("convert it with `string(…)`");
                }
            }
            _ => {}
        }
    }
}
