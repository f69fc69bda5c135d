//! The quests, with the items and flags that link them and whatever gives, takes and sets those.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Territories, shortened};
use super::{EdgeKind, Graph, VertexKind};
use crate::diagnostic::{Code, Report};
use crate::rules::story::analysis::{Ledger, Subject, UseKind};
use crate::world::{Site, VariableRole, World};

pub fn quests(world: &World, report: &Report) -> Graph {
    let ledger = Ledger::new(world);
    let quests: Vec<_> = world.quests.ids().iter().map(Subject::Quest).collect();
    let actors = |subject| ledger.uses(subject).iter().filter_map(|found| actor(world, found.site));
    let involved: FxHashSet<_> = quests.iter().flat_map(|&quest| actors(quest).chain([quest])).collect();
    let flags = world
        .variables
        .iter()
        .filter(|(_, variable)| matches!(variable.role, VariableRole::Story | VariableRole::Host));
    let things = world.items.ids().iter().map(Subject::Item).chain(flags.map(|(id, _)| Subject::Variable(id)));
    // A flag that one conversation keeps for itself links nothing.
    let is_link = |&thing: &Subject| {
        let first = actors(thing).next();
        actors(thing).any(|actor| involved.contains(&actor))
            && (!matches!(thing, Subject::Variable(_))
                || actors(thing).any(|actor| Some(actor) != first || matches!(actor, Subject::Quest(_))))
    };

    let mut graph = Builder::new();
    let mut used_at = FxHashMap::default();
    for subject in quests.iter().copied().chain(things.filter(is_link)) {
        let thing = vertex(world, subject, &mut graph);
        let mut verbs_by_edge: IndexMap<_, IndexSet<&str>> = IndexMap::new();
        for found in ledger.uses(subject) {
            used_at.insert(found.span, subject);
            let Some(actor) = actor(world, found.site).filter(|&actor| actor != subject) else { continue };
            let actor = vertex(world, actor, &mut graph);
            let (verb, kind) = wording(found.kind);
            let ends = if kind == EdgeKind::Aside { (thing, actor) } else { (actor, thing) };
            verbs_by_edge.entry((ends, kind)).or_default().insert(verb);
        }
        for (((from, to), kind), verbs) in verbs_by_edge {
            graph.edge(from, to, kind, Vec::from_iter(verbs).join(", "));
        }
    }
    let nodes = world.nodes.values().map(|node| (node.span, Subject::Conversation(node.conversation)));
    let entities = world.entities.iter().map(|(id, entity)| (entity.span, Subject::Entity(id)));
    let territories = Territories::new(
        world.quests.iter().map(|(id, quest)| (quest.span, Subject::Quest(id))).chain(nodes).chain(entities),
    );
    graph.finish("quests", report, |fault| match fault.finding.code {
        Code::ExprNeverSet | Code::ExprNeverRead | Code::QuestUnobtainableItem => {
            used_at.get(&fault.finding.span).copied()
        }
        code if matches!(code.family(), "map" | "warp" | "sprite") => None,
        _ => territories.owner(fault),
    })
}

fn actor(world: &World, site: Site) -> Option<Subject> {
    match site {
        Site::Entity(entity) => Some(Subject::Entity(entity)),
        Site::Conversation(conversation) => Some(Subject::Conversation(conversation)),
        Site::Node(node, _) => Some(Subject::Conversation(world.nodes[node].conversation)),
        Site::Quest(quest) | Site::Stage(quest, _) => Some(Subject::Quest(quest)),
        Site::Goal | Site::Declaration(_) => None,
    }
}

fn vertex(world: &World, subject: Subject, graph: &mut Builder<Subject>) -> usize {
    if let Some(known) = graph.find(&subject) {
        return known;
    }
    let (kind, details) = match subject {
        Subject::Quest(id) => {
            let stages: Vec<_> = world.quests[id].stages.values().map(|stage| stage.id.as_str()).collect();
            (VertexKind::Quest, vec![shortened(&stages.join(" → "))])
        }
        Subject::Entity(id) => {
            let entity = &world.entities[id];
            let address = world.address_of(crate::script::Place::Entity(id));
            return graph.vertex(subject, VertexKind::Entity, &format!("{} {address}", entity.kind.name()));
        }
        Subject::Item(_) => (VertexKind::Item, Vec::new()),
        Subject::Conversation(_) => (VertexKind::Conversation, Vec::new()),
        _ => (VertexKind::Variable, Vec::new()),
    };
    let vertex = graph.vertex(subject, kind, subject.name(world));
    graph.get(vertex).details = details;
    vertex
}

fn wording(used: UseKind) -> (&'static str, EdgeKind) {
    match used {
        UseKind::Tests | UseKind::Reads => ("tested", EdgeKind::Aside),
        UseKind::Needs => ("needed", EdgeKind::Aside),
        UseKind::Takes => ("taken", EdgeKind::Aside),
        UseKind::Sets => ("sets", EdgeKind::Leads),
        UseKind::Gives => ("gives", EdgeKind::Leads),
        UseKind::Starts => ("starts", EdgeKind::Leads),
        UseKind::Advances => ("advances", EdgeKind::Leads),
        UseKind::Completes => ("completes", EdgeKind::Leads),
        UseKind::Fails => ("fails", EdgeKind::Leads),
        UseKind::Opens => ("opens", EdgeKind::Leads),
    }
}
