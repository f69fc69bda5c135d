//! Each map's picture, with its faults marked.

use rayon::prelude::*;

use super::html::{Html, html};
use super::map_card::{self, Fault, Illustrated, LONGEST_SIDE, MOST_NAMED, placed};
use super::{Section, Subject};
use crate::diagnostic::Error;
use crate::draw::figures::{Cast, Figure, Pose};
use crate::draw::map::{FaultTiles, Painter, View, annotate};
use crate::engine::{Engine, corner};
use crate::output::OutputFile;
use crate::rules::map::{Ground, Reachability};
use crate::script::{EntityId, Id, MapId, Tile};
use crate::world::Map;

struct Gallery<'a> {
    subject: &'a Subject<'a>,
    engine: Engine<'a>,
    marks: FaultTiles<'a>,
    reach: Option<Reachability<Ground<'a>>>,
}

/// The maps that have faults come first.
pub fn section(subject: &Subject) -> Result<Section, Error> {
    let world = subject.project.world();
    let gallery = Gallery {
        subject,
        engine: Engine::new(world),
        marks: FaultTiles::of(world),
        reach: Reachability::from_start(world),
    };
    let mut maps: Vec<_> = world.maps.ids().iter().map(|id| (id, gallery.faults_of(id))).collect();
    maps.sort_by_key(|(id, faults)| (faults.is_empty(), &world.maps[*id].id));
    let tools = || (Painter::default(), Cast::new(world));
    let cards =
        maps.par_iter().map_init(tools, |(painter, cast), (id, faults)| gallery.card(*id, faults, painter, cast));
    let (cards, files): (Vec<Html>, Vec<Vec<OutputFile>>) = cards.collect::<Result<_, _>>()?;
    let cards: Html = cards.into_iter().collect();
    Ok(Section {
        id: "maps",
        title: "Maps",
        switch: Some(html!(r#"<label><input type="checkbox" id="overlays"> Collision and entities</label>"#)),
        body: if cards.is_empty() { cards } else { html!(r#"<div class="maps">{}</div>"#, cards) },
        files: files.into_iter().flatten().collect(),
    })
}

impl<'a> Gallery<'a> {
    fn faults_of(&self, id: MapId) -> Vec<Fault<'a>> {
        (1..).zip(self.subject.report.diagnostics()).filter(|fault| self.marks.concerns(&fault.1.finding, id)).collect()
    }

    fn card(&self, id: MapId, faults: &[Fault], painter: &mut Painter, cast: &mut Cast) -> Result<Illustrated, Error> {
        let map = &self.engine.world.maps[id];
        let bounds = map.terrain.bounds();
        let stage = (!map.broken && bounds.cells() > 0).then(|| self.stage(id, faults, painter, cast)).transpose()?;
        let path = self.subject.report.sources.get(map.span.file).map(|source| html!("{}", source.path));
        let heading = html!("{} <small>{} · {}×{}</small>", map.id, path, bounds.width, bounds.height);
        Ok(map_card::card(heading, faults, stage))
    }

    /// The art with every entity on it, the overlay that a checkbox shows, and the marks.
    fn stage(&self, id: MapId, faults: &[Fault], painter: &mut Painter, cast: &mut Cast) -> Result<Illustrated, Error> {
        let (world, map) = (self.engine.world, &self.engine.world.maps[id]);
        let view = View::whole(map, 1.0, LONGEST_SIDE);
        let mut figures: Vec<_> =
            map.entities.iter().map(|entity| standing(map, world.entities[entity].area.at, Some(entity))).collect();
        let names: Html = figures.iter().take(MOST_NAMED).filter_map(|figure| self.name(map, view, figure)).collect();
        figures.extend(world.start().filter(|start| start.0 == id).map(|start| standing(map, start.1, None)));
        let mut art = painter.paint(map, view);
        cast.draw(&mut art, view, map, &figures, 0);

        let mut overlay = image::RgbaImage::new(view.size.0, view.size.1);
        let local = self.reach.is_none().then(|| Reachability::from_landings(world, id)).flatten();
        annotate(&mut overlay, view, world, id, self.reach.as_ref().or(local.as_ref()), &[]);
        let marked = faults.iter().filter_map(|&fault| Some((self.marks.tile(&fault.1.finding, id)?, fault)));
        let pins = map_card::pins(view, map.geometry().tile(), marked, |tile| view.centre(map.geometry(), tile));
        map_card::stage(id.index() + 1, &map.id, &art, &overlay, html!("{}{}", names, pins))
    }

    fn name(&self, map: &Map, view: View, figure: &Figure) -> Option<Html> {
        let (id, (centre, size)) = (figure.entity?, figure.place(self.engine.world, map));
        let entity = &self.engine.world.entities[id];
        let name = Some(self.engine.name_of(id)).filter(|name| Some(name.as_str()) != entity.id_text());
        let name = name.filter(|_| entity.name.is_some() || entity.npc().is_some()).map(|name| format!("{name}: "));
        let target = entity.destination().map(|address| format!(", to {address}"));
        let title = format!("{}{}{}", name.unwrap_or_default(), entity.describe(), target.unwrap_or_default());
        Some(html!(
            r#"<span class="entity" title="{}" style="{}"></span>"#,
            title,
            placed(view, view.project(centre), size)
        ))
    }
}

fn standing(map: &Map, tile: Tile, entity: Option<EntityId>) -> Figure {
    Figure { entity, at: corner(map, tile), pose: Pose::Idle }
}
