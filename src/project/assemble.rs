//! Gathers what the files hold into the world's tables.

use crate::diagnostic::{Code, Findings, Sources, Span};
use crate::import::{Content, FileKind};
use crate::script::{ConversationId, Id, MapId, NodeId};
use crate::world::*;

/// The world, with its names still unbound.
pub fn world(
    settings: Settings,
    gaps: Gaps,
    contents: Vec<Content>,
    sources: &Sources,
    findings: &mut Findings,
) -> World {
    let mut world = World { settings, gaps, ..World::default() };
    let mut quests = Vec::new();
    for mut content in contents {
        for variable in content.variables.iter_mut().filter(|each| world.settings.host.has_variable(&each.id)) {
            variable.role = VariableRole::Host;
        }
        macro_rules! define {
            ($($table:ident $noun:literal),*) => {$(
                for value in content.$table {
                    refuse_repeat(&world.$table, &value.id, value.span, |first| first.span, $noun, findings);
                    world.$table.insert(value.id.clone(), value);
                }
            )*};
        }
        define!(items "item", variables "variable", factions "faction", actors "actor", name_banks "name bank");
        define!(animation_tables "animation table", sprites "sprite");
        for (map, _) in content.maps.iter_mut().filter(|_| gaps.settings) {
            // Only the conventions can tell which of an editor's objects are spots and warps.
            map.objects_unsure |= FileKind::at(map.span, sources) != Some(FileKind::RonMap);
        }
        for (map, entities) in content.maps {
            add_map(&mut world, map, entities, sources, findings);
        }
        for namespace in content.namespaces {
            world.namespaces.push(namespace);
        }
        for (conversation, nodes) in content.conversations {
            add_conversation(&mut world, conversation, nodes, findings);
        }
        quests.extend(content.quests);
        world.playthroughs.extend(content.playthroughs);
        world.test_plans.extend(content.test_plans);
        world.allowances.extend(content.allowances);
        world.gaps.data |= content.gaps.data;
        world.gaps.maps |= content.gaps.maps;
        world.gaps.conversations |= content.gaps.conversations;
    }
    quests.sort_by(|a, b| a.id.cmp(&b.id));
    for mut quest in quests {
        // No script can name the second quest with an id. Marking it broken keeps it from also being reported as never
        // started.
        quest.broken |= refuse_repeat(&world.quests, &quest.id, quest.span, |first| first.span, "quest", findings);
        world.quests.insert(quest.id.clone(), quest);
    }
    world
}

/// Reports an id that the table already has, and says whether it did.
fn refuse_repeat<I: Id, T>(
    table: &Table<I, T>,
    id: &str,
    span: Span,
    span_of: fn(&T) -> Span,
    noun: &str,
    findings: &mut Findings,
) -> bool {
    let Some(first) = table.find(id) else { return false };
    report_repeat(id, span, span_of(&table[first]), noun, findings);
    true
}

fn report_repeat(id: &str, span: Span, first: Span, noun: &str, findings: &mut Findings) {
    findings
        .add(Code::FileDuplicateId, span, format!("another {noun} already has the id `{id}`"))
        .related(first, "the first is here")
        .help("rename or delete one of them");
}

/// Maps in one folder may share an id, as a Tiled map and its export do. With a RON map that is a fault, as no editor
/// exports one.
fn add_map(world: &mut World, mut map: Map, entities: Vec<Entity>, sources: &Sources, findings: &mut Findings) {
    let is_ron = |map: &Map| FileKind::at(map.span, sources) == Some(FileKind::RonMap);
    let mut namesakes = world.maps.find_all(&map.id).iter().map(|&other| &world.maps[other]);
    if let Some(first) = namesakes.find(|other| other.folder == map.folder && (is_ron(other) || is_ron(&map))) {
        report_repeat(&map.id, map.span, first.span, "map in this folder", findings);
    }
    let id = MapId::new(world.maps.len());
    map.entities = Ids::new(world.entities.len()..world.entities.len() + entities.len());
    for entity in entities {
        world.entities.push(Entity { map: id, ..entity });
    }
    world.maps.insert(map.id.clone(), map);
}

fn add_conversation(world: &mut World, mut conversation: Conversation, nodes: Vec<Node>, findings: &mut Findings) {
    conversation.broken |= refuse_repeat(
        &world.conversations,
        &conversation.id,
        conversation.span,
        |first| first.span,
        "conversation",
        findings,
    );
    let id = ConversationId::new(world.conversations.len());
    conversation.nodes = Ids::new(world.nodes.len()..world.nodes.len() + nodes.len());
    if let Some(namespace) = conversation.namespace {
        world.namespaces[namespace].titles.insert(conversation.start.name.clone(), NodeId::new(world.nodes.len()));
    }
    for node in nodes {
        world.nodes.push(Node { conversation: id, ..node });
    }
    world.conversations.insert(conversation.id.clone(), conversation);
}
