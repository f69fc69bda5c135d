//! `file::unused-convention`.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Findings, Span, nearest};
use crate::world::{CollisionSource, World};

rule! {
    /// A convention in the manifest fits nothing in the project.
    ///
    /// The checks that need it are switched off. A misspelt layer gives no walls, and a misspelt property
    /// gives no warps, so their faults go unseen.
    ///
    /// Mend the name, or delete the convention. `questwright inspect` lists each map's layers, and the
    /// objects that no convention read.
    ///
    /// ### Example
    ///
    /// `field.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
    ///   <objectgroup><object id="1" type="wall" x="0" y="0" width="16" height="16"/></objectgroup>
    /// </map>
    /// ```
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (conventions: (collision: [Objects(class: "walls")]))
    /// ```
    ///
    /// ### Mended
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (conventions: (collision: [Objects(class: "wall")]))
    /// ```
    FileUnusedConvention
}

pub fn check(world: &World, findings: &mut Findings) {
    if world.maps.is_empty() || world.gaps.maps || world.maps.values().any(|map| map.broken || map.objects_unsure) {
        return;
    }
    let fitted: FxHashSet<&Span> = world.maps.values().flat_map(|map| &map.editor.fitted).collect();
    for (span, field) in world.settings.conventions.written.iter().filter(|(span, _)| !fitted.contains(span)) {
        let message = match *field {
            "map_id" => "no map has the property that `map_id` names".to_owned(),
            "neighbours" => "no map lies in an LDtk world or a `.world` file, so `neighbours` joins none".to_owned(),
            _ => format!("this entry of `{field}` fits nothing on any map"),
        };
        let help = match meant_name(world, *span) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "mend its names, or delete it; `questwright inspect` shows what the maps hold".to_owned(),
        };
        findings.add(Code::FileUnusedConvention, *span, message).help(help);
    }
}

/// The layer or class that the convention at `span` probably means, if it names one that no map has.
fn meant_name(world: &World, span: Span) -> Option<&str> {
    let conventions = &world.settings.conventions;
    let terrain = conventions.collision.iter().find(|rule| rule.span == span).map(|rule| &rule.source);
    let objects = conventions.warps.iter().chain(&conventions.spots).find(|rule| rule.span == Some(span));
    let written = match (terrain, objects) {
        (Some(CollisionSource::Objects(rule)), _) | (None, Some(rule)) => {
            rule.layer.iter().chain([&rule.class]).collect()
        }
        (Some(CollisionSource::Tiles { layer, .. } | CollisionSource::IntGrid { layer, .. }), _) => vec![layer],
        _ => return None,
    };
    let mut known = BTreeSet::new();
    for notes in world.maps.values().map(|map| &map.editor) {
        known.extend(notes.layers.iter().map(String::as_str));
        known.extend(notes.unread.keys().flat_map(|(layer, class)| [layer.as_str(), class]));
    }
    let in_vain = written.into_iter().filter(|names| !known.iter().any(|name| names.matches(name)));
    in_vain.flat_map(|names| names.patterns()).find_map(|name| nearest(name, known.iter().copied()))
}
