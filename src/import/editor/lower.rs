//! Turns levels into maps and entities, by the manifest's conventions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::Capture;
use super::reading::{first_fit, read, read_map};
use super::{Level, Levels, Object, custom, custom_data, native, notes, painted_objects, terrain};
use crate::diagnostic::{Code, Findings, Span, Spanned};
use crate::import::{Content, Context};
use crate::script::{Glob, Target, normalized};
use crate::world::{Allowance, Area, Convention, Conventions, Entity, EntityKind, Gaps, Map, MapExtras, edge_of};

pub fn lower(mut file: Levels, context: &Context, findings: &mut Findings) -> Content {
    let conventions = &context.settings.conventions;
    let hides_id = conventions.map_id.is_some() && file.levels.iter().any(|level| level.broken);
    let gaps = Gaps { maps: file.gap || hides_id, ..Gaps::default() };
    let mut content = Content { gaps, foreign: file.foreign, ..Content::default() };
    let entities: Vec<_> = file.levels.iter_mut().map(|level| entities(level, context, findings)).collect();
    let landings = referenced(&entities);
    for (mut level, mut entities) in file.levels.into_iter().zip(entities) {
        entities.extend(referenced_spots(&level, &landings, &entities));
        content.allowances.extend(allowances(&level));
        let extras = match context.settings.skips_custom_data {
            true => MapExtras::default(),
            false => custom::extras(&mut level, &entities, conventions),
        };
        content.maps.push((map(level, &entities, extras, conventions), entities));
    }
    content
}

/// The value of the level's `id_property`, if it has one; else its name.
pub fn map_id(level: &Level, id_property: Option<&Spanned<Glob>>) -> String {
    let names_map = |name: &str| id_property.is_some_and(|property| property.value.matches(name));
    let property = level.properties.iter().find(|property| names_map(&property.name) && !property.value.is_empty());
    normalized(property.map_or(&level.name, |property| &property.value)).into_owned()
}

fn map(level: Level, entities: &[Entity], extras: MapExtras, conventions: &Conventions) -> Map {
    let terrain = terrain(&level, conventions);
    Map {
        editor: notes::of(&level, entities, conventions),
        id: map_id(&level, conventions.map_id.as_ref()),
        folder: level.folder,
        span: level.span,
        broken: level.broken,
        tile_size: level.tile_size,
        orientation: level.orientation,
        terrain,
        terrain_unsure: false,
        rows: Vec::new(),
        objects_unsure: level.objects_unsure,
        entities: Default::default(),
        by_id: Default::default(),
        speller: Default::default(),
        art: level.art,
        extras,
    }
}

fn entities(level: &mut Level, context: &Context, findings: &mut Findings) -> Vec<Entity> {
    let conventions = &context.settings.conventions;
    let home = map_id(level, conventions.map_id.as_ref());
    add_painted_objects(level, conventions, findings);
    let mut entities = Vec::new();
    let mut ids = FxHashMap::default();
    let mut lacks_entity = false;
    for object in &level.objects {
        let class = native::claim(object, level, context.settings);
        if let Some(class) = class {
            match native::entity(object, class, level, context, findings) {
                Some(entity) => {
                    refuse_repeat(&entity, object, &mut ids, findings);
                    entities.push(entity);
                }
                None => lacks_entity = true,
            }
            if native::is_plain(object, class) || class.name == "Warp" {
                continue;
            }
        }
        // One object is often both ends of a door: a warp, and the spot that the way back leads to.
        if let Some((rule, reading)) = first_fit(&conventions.warps, object, level) {
            let kind = EntityKind::Warp { to: reading.destination(rule, object.span, &home), run: Vec::new() };
            let convention = Convention { step_on: rule.step_on, ..Convention::default() };
            entities.push(conventional(kind, object, level, convention));
        }
        if let Some((_, reading)) = first_fit(&conventions.spots, object, level).filter(|_| class.is_none()) {
            let convention = Convention { from: reading.map(Capture::From), ..Convention::default() };
            let name = Some(reading.spot().unwrap_or(&object.name)).filter(|name| !name.is_empty());
            let id = name.map(|name| Spanned { value: normalized(name).into_owned(), span: object.span });
            entities.push(Entity { id, ..conventional(EntityKind::Spot, object, level, convention) });
        }
    }
    level.objects_unsure |= lacks_entity;
    entities.extend(warps_of_map(level, conventions, &home));
    entities
}

fn add_painted_objects(level: &mut Level, conventions: &Conventions, findings: &mut Findings) {
    const MOST: usize = 100_000;
    let rules: Vec<_> = conventions.warps.iter().chain(&conventions.spots).filter(|rule| rule.tiles).collect();
    if rules.is_empty() {
        return;
    }
    match painted_objects(level, MOST, |tile| rules.iter().any(|rule| read(rule, tile, level).is_some())) {
        Some(painted) => level.objects.extend(painted),
        None => {
            level.objects_unsure = true;
            findings
                .add(Code::FileLimit, level.span, format!("over {MOST} places on this map are painted warps or spots"))
                .help("narrow the rules that have `tiles: true`, with a `layer` or a `read`");
        }
    }
}

/// The warps that the map's own properties state. One with no `edge` may be anywhere on the map.
fn warps_of_map(level: &Level, conventions: &Conventions, home: &str) -> Vec<Entity> {
    let mut warps: Vec<Entity> = Vec::new();
    let mut taken = FxHashSet::default();
    for rule in &conventions.warps {
        for (span, reading) in read_map(rule, level).into_iter().filter(|(span, _)| taken.insert(*span)) {
            let kind = EntityKind::Warp { to: reading.destination(rule, span, home), run: Vec::new() };
            let area = rule.edge.map_or(level.bounds, |side| edge_of(level.bounds, side));
            let convention = Convention { edge: rule.edge, ..Convention::default() };
            warps.push(Entity { convention: Some(convention), ..Entity::new(kind, area, span) });
        }
    }
    warps
}

/// A game's own `Door` or `Chest` with no properties is an entity by chance, and may share its name.
/// So may the instances of a template.
fn refuse_repeat(entity: &Entity, object: &Object, ids: &mut FxHashMap<String, Span>, findings: &mut Findings) {
    let has_fields = object.properties.given().count() > entity.properties.len();
    let is_meant = !object.inherits_name && (entity.kind == EntityKind::Spot || has_fields);
    let Some(id) = entity.id.as_ref().filter(|_| is_meant) else { return };
    let first = *ids.entry(id.value.clone()).or_insert(id.span);
    if first != id.span {
        findings
            .add(Code::FileDuplicateId, id.span, format!("another entity already has the id `{}`", id.value))
            .related(first, "the first is here")
            .help("rename one of them: an object's name is its id");
    }
}

fn conventional(kind: EntityKind, object: &Object, level: &Level, convention: Convention) -> Entity {
    let name = Some(object.name.clone()).filter(|name| !name.is_empty());
    let area = object.shape.footprint(level.geometry());
    Entity {
        name,
        convention: Some(convention),
        data: custom_data(&object.properties.0),
        editor_id: object.reference.clone(),
        ..Entity::new(kind, area, object.span)
    }
}

/// The references that warps lead to.
fn referenced(entities: &[Vec<Entity>]) -> FxHashSet<String> {
    let reference = |entity: &Entity| match &entity.destination()?.target {
        Target::Reference(reference) => Some(reference.clone()),
        _ => None,
    };
    entities.iter().flatten().filter_map(reference).collect()
}

/// Whatever a warp refers to is a place to land, also if no rule makes it a spot.
fn referenced_spots(level: &Level, landings: &FxHashSet<String>, entities: &[Entity]) -> Vec<Entity> {
    let objects = level.objects.iter().filter(|object| object.reference.as_ref().is_some_and(|r| landings.contains(r)));
    let spot = |object: &Object| {
        let convention = Convention { reference: object.reference.clone(), ..Convention::default() };
        let spot = conventional(EntityKind::Spot, object, level, convention);
        // One of this tool's own entities stands for its `at`.
        let own = entities.iter().find(|entity| entity.span == object.span && entity.convention.is_none());
        Entity { area: own.map_or(spot.area, |own| Area::of(own.area.at)), ..spot }
    };
    objects.map(spot).collect()
}

fn allowances(level: &Level) -> impl Iterator<Item = Allowance> {
    let written = level.allowed.iter().chain(level.tilesets.iter().flat_map(|(_, tileset)| &tileset.allowed));
    written.flat_map(|(codes, within)| {
        let codes = codes.split(|c: char| c == ',' || c.is_whitespace()).filter(|code| !code.is_empty());
        codes.map(|code| Allowance { codes: Glob::new(code), within: *within })
    })
}
