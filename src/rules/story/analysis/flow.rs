//! Every conversation as one graph: a point for each instruction and for each node's end.

use fixedbitset::FixedBitSet;

use super::ledger::{Ledger, UseKind};
use super::logic::{Fact, Logic};
use super::subject::Subject;
use crate::script::{ConversationId, Effect, EntityId, Expr, Id, NodeId};
use crate::world::{Choice, Instruction, Label, List, Site, World};

pub type FlowPoint = usize;

#[derive(Clone, Copy)]
pub enum Way<'w> {
    Straight,
    /// Taken if the condition comes out so.
    When(&'w Expr, bool),
    /// The player's pick, and its condition.
    Chosen(Option<&'w Expr>),
    /// Taken if none of these is on offer.
    NoChoice(&'w [Choice]),
    Jump,
    /// Into a detour.
    Call,
    /// From a detour to the instruction after it, past all that the detour does.
    Resume,
}

#[derive(Clone, Copy)]
pub struct Edge<'w> {
    pub from: FlowPoint,
    pub to: FlowPoint,
    pub way: Way<'w>,
}

impl<'w> Edge<'w> {
    /// What must be so for play to go this way.
    pub fn facts(&self) -> Vec<Fact<'w>> {
        match self.way {
            Way::When(condition, truth) => vec![Fact::Holds(condition, truth)],
            Way::Chosen(Some(condition)) => vec![Fact::Holds(condition, true)],
            Way::NoChoice(choices) => Flow::all_hidden(choices).unwrap_or_default(),
            _ => Vec::new(),
        }
    }
}

/// What opens a conversation.
#[derive(Clone, Copy)]
pub enum Opener<'w> {
    Npc(EntityId),
    Effect(Site, &'w Effect),
    /// The game's own code, a test plan or a computed jump.
    Outside,
}

pub struct Flow<'w> {
    world: &'w World,
    first_point: List<NodeId, FlowPoint>,
    node_at: Vec<NodeId>,
    /// Ordered by where they start; and again, by where they end.
    forward: Adjacency<'w>,
    backward: Adjacency<'w>,
    pub openers: List<ConversationId, Vec<Opener<'w>>>,
    /// The points that play can reach from something that opens a conversation.
    pub live: FixedBitSet,
}

#[derive(Default)]
struct Adjacency<'w> {
    edges: Vec<Edge<'w>>,
    starts: Vec<usize>,
}

impl<'w> Adjacency<'w> {
    fn new(mut edges: Vec<Edge<'w>>, points: usize, key: fn(&Edge) -> FlowPoint) -> Adjacency<'w> {
        edges.sort_by_key(key);
        let mut starts = vec![0; points + 1];
        edges.iter().for_each(|edge| starts[key(edge) + 1] += 1);
        (0..points).for_each(|point| starts[point + 1] += starts[point]);
        Adjacency { edges, starts }
    }

    fn at(&self, point: FlowPoint) -> &[Edge<'w>] {
        &self.edges[self.starts[point]..self.starts[point + 1]]
    }
}

impl<'w> Flow<'w> {
    pub fn new(world: &'w World, ledger: &Ledger<'w>, logic: &Logic) -> Flow<'w> {
        let (mut first_point, mut node_at) = (List::default(), Vec::new());
        for (id, node) in world.nodes.iter() {
            first_point.push(node_at.len());
            node_at.extend(std::iter::repeat_n(id, node.code.len() + 1));
        }
        let (points, openers) = (node_at.len(), openers(world, ledger));
        let (forward, backward) = Default::default();
        let mut flow =
            Flow { world, first_point, node_at, forward, backward, openers, live: FixedBitSet::with_capacity(points) };
        let mut edges = Vec::with_capacity(points + points / 4);
        (0..points).for_each(|point| flow.add_edges(point, logic, &mut edges));
        flow.backward = Adjacency::new(edges.clone(), points, |edge| edge.to);
        flow.forward = Adjacency::new(edges, points, |edge| edge.from);
        flow.find_live_points();
        flow
    }

    /// The facts under which no choice is on offer. `None` if one always is.
    pub fn all_hidden(choices: &[Choice]) -> Option<Vec<Fact<'_>>> {
        choices.iter().map(|choice| Some(Fact::Holds(choice.when.as_ref()?, false))).collect()
    }

    pub fn points(&self) -> std::ops::Range<FlowPoint> {
        0..self.node_at.len()
    }

    pub fn point(&self, node: NodeId, label: Label) -> FlowPoint {
        self.first_point[node] + label
    }

    pub fn node(&self, point: FlowPoint) -> NodeId {
        self.node_at[point]
    }

    /// `None` at a node's end.
    pub fn instruction(&self, point: FlowPoint) -> Option<&'w Instruction> {
        let node = self.node(point);
        self.world.nodes[node].code.get(point - self.first_point[node])
    }

    pub fn effect(&self, point: FlowPoint) -> Option<&'w Effect> {
        if let Instruction::Run(effect) = self.instruction(point)? { Some(effect) } else { None }
    }

    pub fn start(&self, conversation: ConversationId) -> Option<FlowPoint> {
        Some(self.point(self.world.conversations[conversation].start.id()?, 0))
    }

    /// The conversation that starts at this point, if one does.
    pub fn starting_at(&self, point: FlowPoint) -> Option<ConversationId> {
        Some(self.world.nodes[self.node(point)].conversation).filter(|&id| self.start(id) == Some(point))
    }

    pub fn out_of(&self, point: FlowPoint) -> &[Edge<'w>] {
        self.forward.at(point)
    }

    pub fn leading_to(&self, point: FlowPoint) -> &[Edge<'w>] {
        self.backward.at(point)
    }

    /// Marks all that can be reached from a point.
    pub fn spread(&self, from: FlowPoint, reached: &mut FixedBitSet) {
        let mut pending = vec![from];
        while let Some(point) = pending.pop() {
            if !reached.put(point) {
                pending.extend(self.out_of(point).iter().map(|edge| edge.to));
            }
        }
    }

    /// What is so whenever this opener opens the conversation.
    pub fn facts_on_opening(&self, id: ConversationId, opener: Opener<'w>) -> Vec<Fact<'w>> {
        let world = self.world;
        let holds = |condition| Fact::Holds(condition, true);
        let Opener::Npc(entity) = opener else { return Vec::new() };
        let entity = &world.entities[entity];
        let listed = entity.npc().into_iter().flat_map(|npc| &npc.talk).filter_map(|talk| talk.id());
        let passed_over =
            listed.take_while(|&other| other != id).filter_map(|other| world.conversations[other].when.as_ref());
        let own = entity.when.iter().chain(&world.conversations[id].when).map(holds);
        own.chain(passed_over.map(|when| Fact::Holds(when, false))).collect()
    }

    /// Where play ends, or goes on at a node that is not known, a point has no edges.
    fn add_edges(&self, from: FlowPoint, logic: &Logic, edges: &mut Vec<Edge<'w>>) {
        let Some(instruction) = self.instruction(from) else { return };
        let (first, next) = (self.point(self.node(from), 0), from + 1);
        let mut add = |to, way| edges.push(Edge { from, to, way });
        match instruction {
            Instruction::Line(_) | Instruction::Run(_) | Instruction::Evaluate(_) => add(next, Way::Straight),
            Instruction::Goto(label) => add(first + label, Way::Straight),
            Instruction::Test { condition, otherwise } => {
                add(next, Way::When(condition, true));
                add(first + otherwise, Way::When(condition, false));
            }
            Instruction::Choose(choices) => {
                choices.iter().for_each(|choice| add(first + choice.body, Way::Chosen(choice.when.as_ref())));
                if Flow::all_hidden(choices).is_some_and(|hidden| !logic.refutes(&hidden)) {
                    add(next, Way::NoChoice(choices));
                }
            }
            Instruction::Pick(candidates) => {
                for candidate in candidates {
                    add(
                        first + candidate.body,
                        candidate.when.as_ref().map_or(Way::Straight, |when| Way::When(when, true)),
                    );
                }
                if candidates.iter().all(|candidate| candidate.when.is_some()) {
                    add(next, Way::Straight);
                }
            }
            Instruction::Jump(target) => target.id().into_iter().for_each(|node| add(self.point(node, 0), Way::Jump)),
            Instruction::Detour(target) => {
                target.id().into_iter().for_each(|node| add(self.point(node, 0), Way::Call));
                add(next, Way::Resume);
            }
            Instruction::Computed { returns: true, .. } => add(next, Way::Resume),
            Instruction::Computed { .. } | Instruction::Stop => {}
        }
    }

    /// With no manifest the game may open anything, but is taken to open only what no jump leads to.
    fn find_live_points(&mut self) {
        let mut live = std::mem::take(&mut self.live);
        let starts: Vec<_> =
            self.world.conversations.ids().iter().filter_map(|id| Some((id, self.start(id)?))).collect();
        starts
            .iter()
            .filter(|(id, _)| !self.openers[*id].is_empty())
            .for_each(|&(_, start)| self.spread(start, &mut live));
        if self.world.settings.host.owns_everything {
            let (roots, others): (Vec<_>, Vec<_>) =
                starts.into_iter().partition(|&(_, start)| self.leading_to(start).is_empty());
            for (id, start) in roots.into_iter().chain(others) {
                if !live[start] {
                    self.openers[id].push(Opener::Outside);
                    self.spread(start, &mut live);
                }
            }
        }
        self.live = live;
    }
}

fn openers<'w>(world: &'w World, ledger: &Ledger<'w>) -> List<ConversationId, Vec<Opener<'w>>> {
    let hosts = &world.settings.host.conversations;
    let mut computes = FixedBitSet::with_capacity(world.namespaces.len());
    for node in
        world.nodes.values().filter(|node| node.code.iter().any(|step| matches!(step, Instruction::Computed { .. })))
    {
        computes.extend(world.conversations[node.conversation].namespace.map(Id::index));
    }
    let of_conversation = |(id, conversation): (ConversationId, &crate::world::Conversation)| {
        let inside = ledger.doing(UseKind::Opens, Subject::Conversation(id)).filter_map(|found| {
            match (found.site, found.effect) {
                (site, Some(effect)) => Some(Opener::Effect(site, effect)),
                (Site::Entity(npc), None) => Some(Opener::Npc(npc)),
                _ => None,
            }
        });
        let outside = hosts.matches(&conversation.id)
            || conversation.namespace.is_some_and(|namespace| {
                let title = &conversation.start.name;
                computes[namespace.index()]
                    || hosts.matches(title)
                    || world.namespaces[namespace].standalone.contains(title)
            });
        inside.chain(outside.then_some(Opener::Outside)).collect()
    };
    world.conversations.iter().map(of_conversation).collect()
}
