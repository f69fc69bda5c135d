//! `talk::unreachable-node`.

use fixedbitset::FixedBitSet;

use super::analysis::Analysis;
use crate::diagnostic::{Code, Findings};

rule! {
    /// No path from the start of a conversation leads to a node.
    ///
    /// Players never see it. Point a `goto` or `next` at it, or delete it. (A Yarn node is a
    /// conversation by itself, so one that nothing leads to is `talk::unused`.)
    TalkUnreachableNode
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let Analysis { world, flow, .. } = story;
    let mut reached = FixedBitSet::with_capacity(flow.points().len());
    for (id, conversation) in world.conversations.iter().filter(|(_, conversation)| !conversation.broken) {
        let Some(start) = flow.start(id) else { continue };
        flow.spread(start, &mut reached);
        for node in
            conversation.nodes.iter().filter(|&node| !reached[flow.point(node, 0)]).map(|node| &world.nodes[node])
        {
            findings
                .add(Code::TalkUnreachableNode, node.span, format!("no path leads to the node `{}`", node.id))
                .help("point a `goto` or `next` at it, or delete it");
        }
    }
}
