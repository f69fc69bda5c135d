//! `talk::no-exit`.

use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::analysis::{Analysis, FlowPoint};
use super::exits::Exits;
use crate::diagnostic::{Code, Findings, listed};
use crate::world::Instruction;

rule! {
    /// A conversation has a loop that the player can never leave.
    ///
    /// The player cannot walk away from a conversation, so the game is over for them. Add a choice that
    /// ends it. In RON, that is a choice with no `goto`. In Yarn, it is an option that runs `<<stop>>`,
    /// because an option with no jump just goes on to whatever follows the options.
    ///
    /// A loop is also reported if its conditions cover every case, so that one of them always leads back.
    ///
    /// If the project has no manifest, any command of your game's own counts as a possible way out.
    ///
    /// ### Example
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// -> Any news?
    ///     Innkeeper: None.
    /// -> Goodbye.
    /// <<jump Inn>>
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// -> Any news?
    ///     Innkeeper: None.
    /// -> Goodbye.
    ///     <<stop>>
    /// <<jump Inn>>
    /// ===
    /// ```
    TalkNoExit
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let exits = Exits::of(story);
    let trapped: Vec<FlowPoint> =
        reached_points(story, &exits).ones().filter(|&point| !exits.has_exit(point)).collect();
    let mut graph = DiGraph::<FlowPoint, ()>::new();
    let vertices: FxHashMap<FlowPoint, _> = trapped.iter().map(|&point| (point, graph.add_node(point))).collect();
    for edge in trapped.iter().flat_map(|&point| exits.ways_from(point)) {
        if let Some(&to) = vertices.get(&edge.to) {
            graph.add_edge(vertices[&edge.from], to, ());
        }
    }
    // A point that only leads into a loop has the same cause. So report each loop that leads nowhere else, once.
    for mut part in kosaraju_scc(&graph) {
        part.sort_unstable();
        if part.iter().flat_map(|&vertex| graph.neighbors(vertex)).all(|next| part.binary_search(&next).is_ok()) {
            report(story, &part.iter().map(|&vertex| graph[vertex]).collect::<Vec<_>>(), findings);
        }
    }
}

/// From the start of any conversation, whether or not something opens it.
fn reached_points(story: &Analysis, exits: &Exits) -> FixedBitSet {
    let flow = story.flow;
    let mut reached = FixedBitSet::with_capacity(flow.points().len());
    let mut pending: Vec<FlowPoint> = story.world.conversations.ids().iter().filter_map(|id| flow.start(id)).collect();
    while let Some(point) = pending.pop() {
        if !reached.put(point) {
            pending.extend(exits.ways_from(point).map(|edge| edge.to));
        }
    }
    reached
}

fn report(story: &Analysis, points: &[FlowPoint], findings: &mut Findings) {
    let mut nodes: Vec<_> = points.iter().map(|&point| story.flow.node(point)).collect();
    nodes.dedup();
    let first = &story.world.nodes[nodes[0]];
    let names = listed(nodes.iter().map(|&node| &story.world.nodes[node].id), "and");
    let finding = findings
        .add(Code::TalkNoExit, first.span, format!("the conversation can never end once it reaches `{}`", first.id))
        .label(format!("every path stays within {names}"))
        .help("add a choice that ends the conversation, or that leads to a node which does");
    let back = points.iter().rev().find_map(|&point| match story.flow.instruction(point)? {
        Instruction::Jump(target) => (target.id() == Some(nodes[0])).then_some(target.span),
        _ => None,
    });
    if let Some(span) = back {
        finding.related(span, "leads back here");
    }
}
