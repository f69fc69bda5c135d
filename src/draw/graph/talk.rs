//! One conversation passage by passage, or all of them node by node.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::builder::{Builder, Territories, shortened};
use super::{EdgeKind, Graph, VertexKind};
use crate::diagnostic::{Report, Span};
use crate::rules::story::analysis::{Analysis, Flow, Way};
use crate::script::{ConversationId, Effect, EffectKind, NodeId, Ref};
use crate::world::{Instruction, Label, Line, World};

const MOST_DETAILS: usize = 4;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Passage(NodeId, Label),
    End(NodeId),
    Missing(String),
}

/// Every node of every conversation, and the jumps between them.
pub fn conversations(world: &World, report: &Report) -> Graph {
    let mut drawing = Drawing::new(world, report);
    world.nodes.ids().iter().for_each(|node| _ = drawing.passage(node, 0));
    for (id, node) in world.nodes.iter() {
        let from = drawing.passage(id, 0);
        for instruction in &node.code {
            let (target, kind) = match instruction {
                Instruction::Jump(target) => (target, EdgeKind::Leads),
                Instruction::Detour(target) => (target, EdgeKind::Aside),
                _ => continue,
            };
            let to = drawing.target(target);
            drawing.graph.edge(from, to, kind, "");
        }
        let conversation = &world.conversations[node.conversation];
        drawing
            .graph
            .get(from)
            .details
            .extend(conversation.namespace.is_none().then(|| format!("in {}", conversation.id)));
    }
    drawing.finish("conversations")
}

/// A conversation's nodes, and in Yarn all that they lead to.
pub fn conversation(world: &World, id: ConversationId, report: &Report) -> Graph {
    let conversation = &world.conversations[id];
    let mut drawing = Drawing::new(world, report);
    let start = drawing.target(&conversation.start);
    drawing.graph.get(start).is_start = true;
    conversation.nodes.iter().for_each(|node| _ = drawing.passage(node, 0));
    let mut joins = FxHashMap::default();
    Analysis::with(world, |story| {
        while let Some((node, label)) = drawing.pending.pop_front() {
            let joins = joins.entry(node).or_insert_with(|| find_joins(story.flow, node, &world.nodes[node].code));
            drawing.draw_passage(story.flow, node, label, joins);
        }
    });
    drawing.finish(&conversation.id)
}

struct Drawing<'w> {
    world: &'w World,
    report: &'w Report,
    graph: Builder<Key>,
    pending: VecDeque<(NodeId, Label)>,
}

/// One way out of a passage, followed so far.
#[derive(Clone)]
struct Trail {
    at: Label,
    /// The choices, tests and effects since the passage's last line.
    steps: Vec<String>,
    kind: EdgeKind,
}

impl Trail {
    fn then(&self, at: Label, step: Option<String>) -> Trail {
        // Of a run of tests that fail, only the last tells anything.
        let kept = self.steps.iter().filter(|earlier| step.is_none() || *earlier != "otherwise").take(MOST_DETAILS);
        Trail { at, steps: kept.cloned().chain(step.clone()).collect(), kind: self.kind }
    }
}

impl<'w> Drawing<'w> {
    fn new(world: &'w World, report: &'w Report) -> Drawing<'w> {
        Drawing { world, report, graph: Builder::new(), pending: VecDeque::new() }
    }

    fn finish(self, title: &str) -> Graph {
        let territories = Territories::new(self.world.nodes.iter().map(|(id, node)| (node.span, id)));
        self.graph.finish(title, self.report, |fault| territories.owner(fault).map(|node| Key::Passage(node, 0)))
    }

    fn passage(&mut self, node: NodeId, label: Label) -> usize {
        let key = Key::Passage(node, label);
        self.pending.extend(self.graph.find(&key).is_none().then_some((node, label)));
        match label {
            0 => self.graph.vertex(key, VertexKind::Node, &self.world.nodes[node].id),
            _ => self.graph.vertex(key, VertexKind::Passage, ""),
        }
    }

    fn target(&mut self, target: &Ref<NodeId>) -> usize {
        match target.id() {
            Some(node) => self.passage(node, 0),
            None => self.graph.vertex(Key::Missing(target.name.clone()), VertexKind::Missing, &target.name),
        }
    }

    fn written(&self, span: Span) -> String {
        self.report.sources.get(span.file).map_or_else(String::new, |file| shortened(file.slice(span)))
    }

    /// `None` for Yarn's own bookkeeping, and for the game's commands that mean nothing to the story.
    fn effect(&self, effect: &Effect) -> Option<String> {
        match &effect.kind {
            EffectKind::Set { variable, .. } if !variable.name.starts_with('$') => None,
            EffectKind::Host { meaning: None, .. } => None,
            _ => Some(self.written(effect.span).trim_matches('"').to_owned()),
        }
    }

    fn draw_passage(&mut self, flow: &Flow, node: NodeId, start: Label, joins: &[bool]) {
        let code = &self.world.nodes[node].code;
        let (from, mut at, mut lines) = (self.passage(node, start), start, Vec::new());
        while at == start || !joins[at] {
            match code.get(at) {
                Some(Instruction::Line(line)) => lines.push(spoken(line)),
                Some(Instruction::Run(effect)) => lines.extend(self.effect(effect)),
                _ => break,
            }
            at += 1;
        }
        if lines.len() > MOST_DETAILS {
            let more = lines.split_off(MOST_DETAILS - 1).len();
            lines.push(format!("… and {more} more"));
        }
        let vertex = self.graph.get(from);
        if start > 0 {
            vertex.label = if lines.is_empty() { "…".to_owned() } else { lines.remove(0) };
        }
        vertex.details = lines;
        let mut trails = vec![Trail { at, steps: Vec::new(), kind: EdgeKind::Leads }];
        while let Some(trail) = trails.pop() {
            let is_menu = matches!(code.get(trail.at), Some(Instruction::Choose(_))) && trail.at != at;
            let is_passage = trail.at != start
                && (joins[trail.at] || is_menu || matches!(code.get(trail.at), Some(Instruction::Line(_))));
            let to = if is_passage {
                Some(self.passage(node, trail.at))
            } else {
                self.follow(flow, node, from, &trail, &mut trails)
            };
            to.into_iter().for_each(|to| self.graph.edge(from, to, trail.kind, trail.steps.join("\n")));
        }
    }

    /// Gives the vertex at which the trail ends, or else adds the trails that it goes on as.
    fn follow(
        &mut self,
        flow: &Flow,
        node: NodeId,
        from: usize,
        trail: &Trail,
        trails: &mut Vec<Trail>,
    ) -> Option<usize> {
        let (next, first_added) = (trail.at + 1, trails.len());
        let may_be_empty = flow.out_of(flow.point(node, trail.at)).iter().any(|edge| edge.to == edge.from + 1);
        let test = |when: &crate::script::Expr| format!("if {}", self.written(when.span));
        match self.world.nodes[node].code.get(trail.at) {
            None | Some(Instruction::Stop) => return Some(self.graph.vertex(Key::End(node), VertexKind::End, "end")),
            Some(Instruction::Jump(target)) => return Some(self.target(target)),
            Some(Instruction::Computed { title, returns }) => {
                trails.extend(returns.then(|| trail.then(next, None)));
                let name = format!("{{{}}}", self.written(title.span));
                return Some(self.graph.vertex(Key::Missing(name.clone()), VertexKind::Missing, &name));
            }
            Some(Instruction::Detour(target)) => {
                let to = self.target(target);
                self.graph.edge(from, to, EdgeKind::Aside, trail.then(next, Some("detour".into())).steps.join("\n"));
                trails.push(trail.then(next, None));
            }
            Some(Instruction::Line(_) | Instruction::Evaluate(_)) => trails.push(trail.then(next, None)),
            Some(Instruction::Run(effect)) => trails.push(trail.then(next, self.effect(effect))),
            Some(Instruction::Goto(label)) => trails.push(trail.then(*label, None)),
            Some(Instruction::Test { condition, otherwise }) => {
                trails.extend([
                    trail.then(next, Some(test(condition))),
                    trail.then(*otherwise, Some("otherwise".into())),
                ]);
            }
            Some(Instruction::Choose(choices)) => {
                for choice in choices {
                    let chosen =
                        Trail { kind: EdgeKind::Choice, ..trail.then(choice.body, Some(spoken(&choice.line))) };
                    trails.push(chosen.then(choice.body, choice.when.as_ref().map(test)));
                }
                trails.extend(may_be_empty.then(|| trail.then(next, Some("with no choice".into()))));
            }
            Some(Instruction::Pick(candidates)) => {
                trails.extend(candidates.iter().map(|each| trail.then(each.body, each.when.as_ref().map(test))));
                trails.extend(may_be_empty.then(|| trail.then(next, Some("otherwise".into()))));
            }
        }
        trails[first_added..].reverse();
        None
    }
}

fn spoken(line: &Line) -> String {
    let speaker = line.speaker.iter().map(|speaker| speaker.outline() + ": ");
    shortened(&speaker.chain([line.text.outline()]).collect::<String>())
}

/// For each label of a node, whether several ways meet there and more than a jump or an end follows.
fn find_joins(flow: &Flow, node: NodeId, code: &[Instruction]) -> Vec<bool> {
    let first = flow.point(node, 0);
    let mut ways_in = vec![0_usize; code.len() + 1];
    ways_in[0] = 1;
    for (label, instruction) in code.iter().enumerate() {
        let ways = if matches!(instruction, Instruction::Goto(_)) { ways_in[label] } else { ways_in[label].min(1) };
        let inside = flow.out_of(first + label).iter().filter(|edge| !matches!(edge.way, Way::Jump | Way::Call));
        inside.for_each(|edge| ways_in[edge.to - first] += ways);
    }
    let only_leaves =
        |label| matches!(code.get(label), None | Some(Instruction::Goto(_) | Instruction::Jump(_) | Instruction::Stop));
    ways_in.iter().enumerate().map(|(label, &ways)| ways > 1 && !only_leaves(label)).collect()
}
