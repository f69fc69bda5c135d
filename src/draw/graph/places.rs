//! The maps, and the warps between them.

use super::builder::{Builder, Territories};
use super::{EdgeKind, Graph, VertexKind};
use crate::diagnostic::Report;
use crate::script::{ConversationId, MapId, QuestId};
use crate::world::{Site, World};

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Map(MapId),
    Conversation(ConversationId),
    Quest(QuestId),
    Missing(String),
}

pub fn world(world: &World, report: &Report) -> Graph {
    let mut graph = Builder::new();
    let maps: Vec<usize> =
        world.maps.iter().map(|(id, map)| graph.vertex(Key::Map(id), VertexKind::Map, &map.id)).collect();
    let vertex_of = |map: MapId| maps[crate::script::Id::index(map)];
    if let Some((map, _)) = world.start() {
        graph.get(vertex_of(map)).is_start = true;
    }
    for (site, address) in world.warps() {
        let from = match site {
            Site::Entity(entity) => vertex_of(world.entities[entity].map),
            Site::Node(node, _) => {
                let id = world.nodes[node].conversation;
                graph.vertex(Key::Conversation(id), VertexKind::Conversation, &world.conversations[id].id)
            }
            Site::Quest(id) | Site::Stage(id, _) => {
                graph.vertex(Key::Quest(id), VertexKind::Quest, &world.quests[id].id)
            }
            Site::Goal | Site::Conversation(_) | Site::Declaration(_) => continue,
        };
        let to = address.place().map(|place| vertex_of(world.map_of(place))).unwrap_or_else(|| {
            let name = address.to_string();
            graph.vertex(Key::Missing(name.clone()), VertexKind::Missing, &name)
        });
        if from != to {
            graph.edge(from, to, EdgeKind::Leads, "");
        }
    }
    for entity in world.entities.values() {
        for talk in entity.npc().iter().flat_map(|npc| &npc.talk).filter_map(|talk| talk.id()) {
            if let Some(to) = graph.find(&Key::Conversation(talk)) {
                graph.edge(vertex_of(entity.map), to, EdgeKind::Aside, entity.id_text().unwrap_or_default());
            }
        }
    }
    let territories = Territories::new(world.maps.iter().map(|(id, map)| (map.span, id)));
    graph.finish("world", report, |fault| territories.owner(fault).map(Key::Map))
}
