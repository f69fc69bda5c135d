//! `talk::unreachable-node`.

use fixedbitset::FixedBitSet;

use super::analysis::Analysis;
use crate::diagnostic::{Code, Findings};

rule! {
    /// Nothing leads from the start of a conversation to one of its nodes.
    ///
    /// Players never see the node. Point a `goto` or a `next` at it, or delete it.
    ///
    /// Each Yarn node is a conversation of its own. One that nothing leads to is reported as
    /// `talk::unused`.
    ///
    /// ### Example
    ///
    /// `mara.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {
    ///     "start": (text: "The beacon is out."),
    ///     "plea": (text: "Will you light it?"),
    /// })
    /// ```
    ///
    /// ### Mended
    ///
    /// `mara.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {
    ///     "start": (text: "The beacon is out.", next: "plea"),
    ///     "plea": (text: "Will you light it?"),
    /// })
    /// ```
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
