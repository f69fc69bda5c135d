//! `talk::no-exit`.

use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::analysis::{Analysis, FlowPoint, Way};
use crate::diagnostic::{Code, Findings, listed};
use crate::script::EffectKind;
use crate::world::Instruction;

rule! {
    /// A conversation has a loop that the player can never leave.
    ///
    /// The player cannot walk away from a conversation, so the game is over for them. Add a choice that
    /// ends it. In RON, that is a choice with no `goto`. In Yarn, it is an option that runs `<<stop>>`,
    /// because an option with no jump just goes on to whatever follows the options.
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
    let flow = story.flow;
    let free = points_with_a_way_out(story);
    let mut reached = FixedBitSet::with_capacity(flow.points().len());
    story
        .world
        .conversations
        .ids()
        .iter()
        .filter_map(|id| flow.start(id))
        .for_each(|start| flow.spread(start, &mut reached));
    let trapped: Vec<FlowPoint> = reached.difference(&free).collect();
    let mut graph = DiGraph::<FlowPoint, ()>::new();
    let vertices: FxHashMap<FlowPoint, _> = trapped.iter().map(|&point| (point, graph.add_node(point))).collect();
    for edge in trapped.iter().flat_map(|&point| flow.out_of(point)).filter(|edge| !matches!(edge.way, Way::Call)) {
        vertices.get(&edge.to).into_iter().for_each(|&to| _ = graph.add_edge(vertices[&edge.from], to, ()));
    }
    // What only leads into a loop shares its cause, so each loop that leads nowhere else is one finding.
    for mut part in kosaraju_scc(&graph) {
        part.sort_unstable();
        if part.iter().flat_map(|&vertex| graph.neighbors(vertex)).all(|next| part.binary_search(&next).is_ok()) {
            report(story, &part.iter().map(|&vertex| graph[vertex]).collect::<Vec<_>>(), findings);
        }
    }
}

fn points_with_a_way_out(story: &Analysis) -> FixedBitSet {
    let Analysis { world, flow, .. } = story;
    let may_end = |point: FlowPoint| match flow.instruction(point) {
        _ if world.conversations[world.nodes[flow.node(point)].conversation].broken => true,
        Some(Instruction::Run(effect)) => match &effect.kind {
            EffectKind::Host { meaning: Some(meaning), .. } => meaning.kind == EffectKind::Invalid,
            EffectKind::Host { command, .. } => {
                world.settings.host.owns_everything && !command.outline().starts_with("wait ")
            }
            _ => false,
        },
        Some(Instruction::Detour(target)) => {
            target.id().is_none_or(|id| !world.nodes[id].code.iter().all(stays_inside))
        }
        Some(Instruction::Computed { .. }) => true,
        _ => flow.out_of(point).is_empty(),
    };
    let mut free = FixedBitSet::with_capacity(flow.points().len());
    let mut pending: Vec<FlowPoint> = flow.points().filter(|&point| may_end(point)).collect();
    while let Some(point) = pending.pop() {
        if !free.put(point) {
            pending.extend(
                flow.leading_to(point).iter().filter(|edge| !matches!(edge.way, Way::Call)).map(|edge| edge.from),
            );
        }
    }
    free
}

/// A detour to a node that has only such instructions always comes back.
fn stays_inside(instruction: &Instruction) -> bool {
    match instruction {
        Instruction::Run(effect) => !matches!(effect.kind, EffectKind::Host { .. }),
        Instruction::Stop | Instruction::Jump(_) | Instruction::Detour(_) | Instruction::Computed { .. } => false,
        _ => true,
    }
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
    back.into_iter().for_each(|span| _ = finding.related(span, "leads back here"));
}
