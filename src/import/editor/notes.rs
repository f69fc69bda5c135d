//! Notes which conventions fit a level, and which of its objects nothing read.

use rustc_hash::FxHashSet;

use super::walls::{finds_cells, shapes_of};
use super::{Level, ValueKind, reading};
use crate::world::{Conventions, EditorNotes, Entity};

pub fn of(level: &Level, entities: &[Entity], conventions: &Conventions) -> EditorNotes {
    let mut notes = EditorNotes {
        is_read: !level.broken,
        layers: level.layers.iter().map(|layer| layer.name.clone()).collect(),
        placement: level.placement.clone(),
        ..EditorNotes::default()
    };
    let mut read: FxHashSet<_> = entities.iter().map(|entity| entity.span).collect();
    for rule in &conventions.collision {
        let shaped =
            level.objects.iter().filter(|object| !shapes_of(&rule.source, object, level, conventions).is_empty());
        let spans: Vec<_> = shaped.map(|object| object.span).collect();
        if !spans.is_empty() || !conventions.written.is_empty() && finds_cells(&rule.source, level) {
            notes.fitted.push(rule.span);
        }
        read.extend(spans);
    }
    for rule in conventions.warps.iter().chain(&conventions.spots) {
        let fits = |_: &_| {
            level.objects.iter().any(|object| reading::read(rule, object, level).is_some())
                || !reading::read_map(rule, level).is_empty()
        };
        notes.fitted.extend(rule.span.filter(fits));
    }
    if let Some(name) = &conventions.map_id
        && level.properties.iter().any(|property| name.value.matches(&property.name))
    {
        notes.fitted.push(name.span);
    }
    notes.fitted.extend(level.placement.as_ref().map(|_| conventions.neighbours.span));
    // An entity's patrol may be a line that it refers to.
    let owners = level.objects.iter().filter(|object| read.contains(&object.span));
    let patrols = owners.flat_map(|object| object.properties.iter());
    let routes: FxHashSet<_> = patrols
        .filter(|property| property.kind == ValueKind::Reference && property.name.starts_with("patrol"))
        .map(|property| &property.value)
        .collect();
    for object in &level.objects {
        if !read.contains(&object.span) && object.reference.as_ref().is_none_or(|own| !routes.contains(own)) {
            *notes.unread.entry((object.layer.to_string(), object.class.clone())).or_default() += 1;
        }
    }
    notes
}
