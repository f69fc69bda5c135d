//! Works out, for `talk::no-exit`, from which points of a conversation play can still get out.

use fixedbitset::FixedBitSet;

use super::analysis::{Analysis, Edge, Fact, FlowPoint, Way, subjects_of};
use crate::script::EffectKind;
use crate::world::Instruction;

/// How far back the tests before a branch are gathered.
const MOST_STEPS_BACK: usize = 64;

pub struct Exits<'a, 'w> {
    story: &'a Analysis<'w>,
    /// The tests and groups whose last way is never taken, because the ways before it cover every case.
    covered: FixedBitSet,
    /// The points from which play can reach the end of their node. In a detour, it then goes on in the caller.
    returns: FixedBitSet,
    /// The points from which play can end the conversation, even from inside a detour.
    escapes: FixedBitSet,
}

impl<'a, 'w> Exits<'a, 'w> {
    pub fn of(story: &'a Analysis<'w>) -> Exits<'a, 'w> {
        let flow = story.flow;
        let none = FixedBitSet::with_capacity(flow.points().len());
        let mut exits = Exits { story, covered: none.clone(), returns: none.clone(), escapes: none };
        for point in flow.points() {
            exits.covered.set(point, is_covered(story, point));
            exits.returns.set(point, flow.instruction(point).is_none());
            exits.escapes.set(point, may_end_here(story, point));
        }
        // Going backwards, most points are settled on their first visit.
        let mut pending: Vec<FlowPoint> = flow.points().collect();
        while let Some(point) = pending.pop() {
            if exits.update(point) {
                pending.extend(flow.leading_to(point).iter().map(|edge| edge.from));
            }
        }
        exits
    }

    pub fn has_exit(&self, point: FlowPoint) -> bool {
        self.returns[point] || self.escapes[point]
    }

    /// The edges that play can really take.
    pub fn ways_from(&self, point: FlowPoint) -> impl Iterator<Item = &Edge<'w>> {
        let edges = self.story.flow.out_of(point);
        let detour_returns = edges.iter().all(|edge| !matches!(edge.way, Way::Call) || self.returns[edge.to]);
        let open = &edges[..edges.len() - usize::from(self.covered[point])];
        open.iter().filter(move |edge| detour_returns || !matches!(edge.way, Way::Resume))
    }

    /// Whether anything new was learned of the point.
    fn update(&mut self, point: FlowPoint) -> bool {
        let mut returns = self.returns[point];
        let mut escapes = self.escapes[point];
        for edge in self.ways_from(point) {
            match edge.way {
                // A jump abandons every detour, so the end of its node is the end of the conversation.
                Way::Jump => escapes |= self.has_exit(edge.to),
                Way::Call => escapes |= self.escapes[edge.to],
                _ => {
                    returns |= self.returns[edge.to];
                    escapes |= self.escapes[edge.to];
                }
            }
        }
        let is_new = returns != self.returns[point] || escapes != self.escapes[point];
        self.returns.set(point, returns);
        self.escapes.set(point, escapes);
        is_new
    }
}

/// Whatever cannot be followed counts as a way out.
fn may_end_here(story: &Analysis, point: FlowPoint) -> bool {
    let Analysis { world, flow, .. } = story;
    if world.conversations[world.nodes[flow.node(point)].conversation].broken {
        return true;
    }
    match flow.instruction(point) {
        Some(Instruction::Run(effect)) => match &effect.kind {
            EffectKind::Host { meaning: Some(meaning), .. } => meaning.kind == EffectKind::Invalid,
            EffectKind::Host { command, .. } => {
                world.settings.host.owns_everything && !command.outline().starts_with("wait ")
            }
            _ => false,
        },
        Some(Instruction::Jump(target) | Instruction::Detour(target)) => target.id().is_none(),
        Some(Instruction::Computed { .. } | Instruction::Stop) => true,
        _ => false,
    }
}

/// Whether this is a test that cannot fail after the tests before it, or a group that always has a member to pick.
/// The edge that is then never taken is the point's last.
fn is_covered(story: &Analysis, point: FlowPoint) -> bool {
    let facts = match story.flow.instruction(point) {
        Some(Instruction::Test { condition, .. }) => {
            let mut facts = facts_just_before(story, point);
            // Most chains test unrelated things, which is quicker to see than to ask the logic.
            let subjects = subjects_of(condition);
            let is_related = |fact: &Fact| fact.subjects().iter().any(|subject| subjects.contains(subject));
            if !subjects.is_empty() && !facts.iter().any(is_related) {
                return false;
            }
            facts.push(Fact::Holds(condition, false));
            facts
        }
        Some(Instruction::Pick(candidates)) => {
            let unmet = candidates.iter().map(|candidate| Some(Fact::Holds(candidate.when.as_ref()?, false)));
            unmet.collect::<Option<Vec<_>>>().unwrap_or_default()
        }
        _ => return false,
    };
    // A condition that has one outcome by itself is a fault of its own, which other rules report.
    facts.len() > 1
        && story.logic.refutes(&facts)
        && !facts.iter().any(|fact| story.logic.refutes(std::slice::from_ref(fact)))
}

/// The outcomes of the tests on the only way to a point, back to the last thing that may have changed them.
fn facts_just_before<'w>(story: &Analysis<'w>, mut point: FlowPoint) -> Vec<Fact<'w>> {
    let flow = story.flow;
    let mut facts = Vec::new();
    for _ in 0..MOST_STEPS_BACK {
        let mut ways_in = flow.leading_to(point).iter().filter(|edge| flow.live[edge.from]);
        let (Some(edge), None) = (ways_in.next(), ways_in.next()) else { break };
        let changes_nothing = matches!(
            flow.instruction(edge.from),
            Some(Instruction::Test { .. } | Instruction::Line(_) | Instruction::Goto(_))
        );
        if !changes_nothing {
            break;
        }
        facts.extend(edge.facts());
        point = edge.from;
    }
    facts
}
