//! Each map's picture, with its faults marked.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::html::{Html, html, prose};
use super::{Section, Subject, badge, fault_badges, png};
use crate::diagnostic::{Diagnostic, Error};
use crate::draw::figures::{Cast, Figure, Pose};
use crate::draw::map::{FaultTiles, Painter, View, annotate};
use crate::engine::{Engine, corner};
use crate::output::OutputFile;
use crate::rules::map::{Ground, Reach};
use crate::script::{EntityId, Id, MapId, Tile};
use crate::world::{Map, Point};

/// A larger map is scaled down to this many pixels a side.
const LONGEST_SIDE: u32 = 2048;
/// In the page's pixels.
const TALLEST: f32 = 520.0;
const USUAL_WIDTH: u32 = 560;
const MOST_ZOOM: f32 = 3.0;
/// Of one map's entities, those that are named when pointed at.
const MOST_NAMED: usize = 500;

struct Gallery<'a> {
    subject: &'a Subject<'a>,
    engine: Engine<'a>,
    marks: FaultTiles<'a>,
    reach: Option<Reach<Ground<'a>>>,
}

/// With its number in the report.
type Fault<'a> = (usize, &'a Diagnostic);

/// The maps that have faults come first.
pub fn section(subject: &Subject) -> Result<Section, Error> {
    let world = subject.project.world();
    let gallery =
        Gallery { subject, engine: Engine::new(world), marks: FaultTiles::of(world), reach: Reach::from_start(world) };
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

    fn card(
        &self,
        id: MapId,
        faults: &[Fault],
        painter: &mut Painter,
        cast: &mut Cast,
    ) -> Result<(Html, Vec<OutputFile>), Error> {
        let map = &self.engine.world.maps[id];
        let (view, files) = match map.broken || map.terrain.bounds().cells() == 0 {
            true => (html!("<p>It has no picture: its file is broken, or it has no tiles.</p>"), Vec::new()),
            false => self.stage(id, faults, painter, cast)?,
        };
        let item = |&(number, fault): &Fault| {
            let number_badge = badge(fault.severity(), number);
            html!(r##"<li><a href="#fault-{}">{}</a> {}</li>"##, number, number_badge, prose(fault.message()))
        };
        let bounds = map.terrain.bounds();
        let card = html!(
            "<figure class=\"card\"><figcaption>{} <small>{} · {}×{}</small>{}</figcaption>{}{}</figure>\n",
            map.id,
            self.subject.report.sources.get(map.span.file).map(|source| html!("{}", source.path)),
            bounds.width,
            bounds.height,
            fault_badges(faults.iter().map(|fault| fault.1.severity())),
            view,
            (!faults.is_empty()).then(|| html!("<ul>{}</ul>", faults.iter().map(item).collect::<Html>()))
        );
        Ok((card, files))
    }

    /// The art with every entity on it, the overlay that a checkbox shows, and the marks.
    fn stage(
        &self,
        id: MapId,
        faults: &[Fault],
        painter: &mut Painter,
        cast: &mut Cast,
    ) -> Result<(Html, Vec<OutputFile>), Error> {
        let (world, map) = (self.engine.world, &self.engine.world.maps[id]);
        let view = View::whole(map, 1.0, LONGEST_SIDE);
        let mut figures: Vec<_> =
            map.entities.iter().map(|entity| standing(map, world.entities[entity].area.at, Some(entity))).collect();
        let names: Html = figures.iter().take(MOST_NAMED).filter_map(|figure| self.name(map, view, figure)).collect();
        figures.extend(world.start().filter(|start| start.0 == id).map(|start| standing(map, start.1, None)));
        let mut art = painter.paint(map, view);
        cast.draw(&mut art, view, map, &figures, 0);

        let mut overlay = image::RgbaImage::new(view.size.0, view.size.1);
        let local = self.reach.is_none().then(|| Reach::from_landings(world, id)).flatten();
        annotate(&mut overlay, view, world, id, self.reach.as_ref().or(local.as_ref()), &[]);
        let number = id.index() + 1;
        let files =
            vec![png(format!("maps/{number}.png"), &art)?, png(format!("maps/{number}-overlay.png"), &overlay)?];

        let (width, height) = view.size;
        let markup = html!(
            r#"<div class="view"><div class="stage{0}" style="max-width:{1}px">
<a href="{2}"><img src="{2}" width="{3}" height="{4}" loading="lazy" alt="The map {5}"></a>
<img class="overlay" src="{6}" loading="lazy" alt="">{7}{8}</div></div>"#,
            if width <= USUAL_WIDTH { " crisp" } else { "" },
            width as f32 * MOST_ZOOM.min(TALLEST / height as f32),
            files[0].name,
            width,
            height,
            map.id,
            files[1].name,
            names,
            self.pins(id, view, faults)
        );
        Ok((markup, files))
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

    /// Faults of one tile share a mark. One off the map is marked at the nearest edge.
    fn pins(&self, id: MapId, view: View, faults: &[Fault]) -> Html {
        let (geometry, mut tiles) = (self.engine.world.maps[id].geometry(), IndexMap::<Tile, Vec<Fault>>::new());
        for &fault in faults {
            self.marks.tile(&fault.1.finding, id).inspect(|&tile| tiles.entry(tile).or_default().push(fault));
        }
        let pin = |(tile, faults): (Tile, Vec<Fault>)| {
            let (centre, (number, first)) = (view.centre(geometry, tile), faults[0]);
            let messages: Vec<_> = faults.iter().map(|fault| fault.1.message()).collect();
            html!(
                r##"<a class="mark {0}{1}" href="#fault-{2}" title="{3}" style="{4}"><b>{2}{5}</b></a>"##,
                first.severity(),
                if centre.1 < f64::from(view.size.1) / 8.0 { " high" } else { "" },
                number,
                messages.join("\n"),
                placed(view, centre, geometry.tile()),
                if faults.len() > 1 { "+" } else { "" }
            )
        };
        tiles.into_iter().map(pin).collect()
    }
}

/// The style of a box around a point of the image, whose size is in the map's pixels.
fn placed(view: View, centre: Point, size: Point) -> String {
    let percent = |length: f64, whole: u32| (length / f64::from(whole) * 100.0).clamp(0.0, 100.0);
    let (left, top) = (percent(centre.0, view.size.0), percent(centre.1, view.size.1));
    let (width, height) = (percent(size.0 * view.scale, view.size.0), percent(size.1 * view.scale, view.size.1));
    format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%")
}

fn standing(map: &Map, tile: Tile, entity: Option<EntityId>) -> Figure {
    Figure { entity, at: corner(map, tile), pose: Pose::Idle }
}
