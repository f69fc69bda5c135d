//! The maps of an RPG Maker game, and the transfers between them.

use super::builder::Builder;
use super::{EdgeKind, Graph, VertexKind};
use crate::diagnostic::{Diagnostic, Report};
use crate::world::rpgmaker::{Data, Op, Owner, Source};

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Map(u32),
    /// A common event or a troop that transfers the player.
    List(Owner),
    ByVariable(u32),
}

pub fn rpgmaker(data: &Data, report: &Report) -> Graph {
    let mut graph = Builder::new();
    for &map in data.maps.keys() {
        let vertex = graph.vertex(Key::Map(map), VertexKind::Map, &data.map_id(map));
        graph.get(vertex).details.extend(data.map_infos.get(map).map(|info| super::builder::shortened(&info.name)));
        graph.get(vertex).is_start = map == data.system.start.map;
    }
    let vertex_of = |graph: &mut Builder<Key>, owner: Owner| match owner.map() {
        Some(map) => graph.vertex(Key::Map(map), VertexKind::Map, ""),
        None => graph.vertex(Key::List(owner), VertexKind::Conversation, &data.describe_owner(owner)),
    };
    for (site, command) in data.all_commands() {
        let Op::Transfer { to, .. } = command.op else { continue };
        let from = vertex_of(&mut graph, site.owner);
        let to = match to.map {
            Source::Constant(map) => graph.vertex(Key::Map(map as u32), VertexKind::Missing, &data.map_id(map as u32)),
            Source::Variable(id) => {
                graph.vertex(Key::ByVariable(id), VertexKind::Variable, &format!("by variable {id}"))
            }
        };
        if from != to {
            graph.edge(from, to, EdgeKind::Leads, "");
        }
    }
    for (site, command) in data.all_commands() {
        if let Op::Call(id) = command.op
            && let Some(to) = graph.find(&Key::List(Owner::CommonEvent(id)))
        {
            let from = vertex_of(&mut graph, site.owner);
            graph.edge(from, to, EdgeKind::Aside, "");
        }
    }
    let owner = |fault: &Diagnostic| match fault.finding.place.first()? {
        ("map", map) => Some(Key::Map(*map)),
        ("common_event", id) => Some(Key::List(Owner::CommonEvent(*id))),
        _ => None,
    };
    graph.finish("world", report, owner)
}
