//! The maps of an RPG Maker game, each with its faults and with what play reached.

use image::RgbaImage;
use rayon::prelude::*;

use super::html::{Html, html, prose};
use super::map_card::{self, Fault, Illustrated, LONGEST_SIDE, MOST_NAMED, placed};
use super::{Section, Subject, badge};
use crate::diagnostic::Error;
use crate::draw::map::View;
use crate::draw::rpgmaker::render::whole_map;
use crate::draw::rpgmaker::{Images, Viewport, fault_tiles, overlay};
use crate::output::OutputFile;
use crate::play::coverage::{Part, Touched};
use crate::rules::rpgmaker::access::Access;
use crate::world::rpgmaker::{Data, Event, Owner};

/// The side of a tile, in pixels. At their own size, the maps of a game would take hundreds of megabytes.
const CELL: f64 = 24.0;

struct Gallery<'a> {
    data: &'a Data,
    images: Images<'a>,
    access: Access<'a>,
    /// `None` if nothing was played.
    touched: Option<&'a Touched>,
}

/// The maps that have faults come first.
pub fn maps(subject: &Subject, data: &Data) -> Result<Section, Error> {
    let project = subject.project;
    let touched = Some(subject.touched).filter(|touched| !touched.is_empty());
    let gallery =
        Gallery { data, images: Images::new(data, &project.files), access: Access::of(project, data), touched };
    let faults_of = |id: u32| -> Vec<Fault> {
        let numbered = (1..).zip(subject.report.diagnostics());
        numbered.filter(|fault| fault_tiles::concerns(data, &fault.1.finding, id)).collect()
    };
    let mut maps: Vec<_> = data.maps.keys().map(|&id| (id, faults_of(id))).collect();
    maps.sort_by_key(|(id, faults)| (faults.is_empty(), *id));
    let cards = maps.par_iter().map(|(id, faults)| gallery.card(*id, faults));
    let (cards, files): (Vec<Html>, Vec<Vec<OutputFile>>) = cards.collect::<Result<_, _>>()?;
    let key = touched.map(|_| {
        html!(
            r#"<p class="note">The frame of an event shows how many of its pages ran: {} {} {}</p>"#,
            badge("good", "all"),
            badge("warning", "some (dashed)"),
            badge("error", "none (dotted)")
        )
    });
    let remark = gallery.images.remark().map(|remark| html!(r#"<p class="note">{}</p>"#, prose(&remark)));
    Ok(Section {
        id: "maps",
        title: "Maps",
        switch: Some(html!(r#"<label><input type="checkbox" id="overlays"> Walls and event numbers</label>"#)),
        body: html!(r#"{}{}<div class="maps">{}</div>"#, key, remark, cards.into_iter().collect::<Html>()),
        files: files.into_iter().flatten().collect(),
    })
}

impl Gallery<'_> {
    fn card(&self, id: u32, faults: &[Fault]) -> Result<Illustrated, Error> {
        let data = self.data;
        let map = &self.data.maps[&id];
        let reached = self.touched.map(|touched| {
            let counts = map.events.iter().filter_map(|event| self.pages_run(id, event));
            let (run, total) = counts.fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
            match touched.has(Part::Map(id)) {
                false => badge("neutral", "not reached"),
                true if total == 0 => badge("good", "reached"),
                true => badge("good", format!("reached: {run} of {total} pages ran")),
            }
        });
        let name = data.map_infos.name(id);
        let (width, height) = (map.width as u32, map.height as u32);
        let heading = html!("{} <small>{} · {}×{}</small> {}", name, data.map_id(id), width, height, reached);
        Ok(map_card::card(heading, faults, (!map.broken).then(|| self.stage(id, faults)).transpose()?))
    }

    fn stage(&self, id: u32, faults: &[Fault]) -> Result<Illustrated, Error> {
        let data = self.data;
        let map = &self.data.maps[&id];
        let viewport = Viewport::whole(data, map, CELL / data.system.tile_size, LONGEST_SIDE);
        let (art, has_art) = whole_map(&self.images, id, viewport, self.access.start());
        let mut overlay = RgbaImage::new(art.width(), art.height());
        overlay::annotate(&mut overlay, viewport, data, id, &self.access, has_art);

        let view = View { origin: (0.0, 0.0), scale: 1.0, size: viewport.size() };
        let cell = (viewport.cell.into(), viewport.cell.into());
        let frame = |event: &Event| {
            let (class, pages) = match self.pages_run(id, event) {
                None => ("", String::new()),
                Some((0, _)) => (" ran-none", ": it never ran".to_owned()),
                Some((run, total)) if run < total => (" ran-some", format!(": {run} of {total} pages ran")),
                Some(_) => (" ran-all", ": every page ran".to_owned()),
            };
            let title = format!("{} at {}{pages}", data.describe_event(id, event.id), event.tile);
            let style = placed(view, viewport.centre(event.tile), cell);
            html!(r#"<span class="entity{}" title="{}" style="{}"></span>"#, class, title, style)
        };
        let frames: Html = map.events.iter().take(MOST_NAMED).map(frame).collect();
        let marked = faults.iter().filter_map(|&fault| Some((fault_tiles::tile(data, &fault.1.finding, id)?, fault)));
        let pins = map_card::pins(view, cell, marked, |tile| viewport.centre(tile));
        map_card::stage(id as usize, &data.map_id(id), &art, &overlay, html!("{}{}", frames, pins))
    }

    /// How many of an event's pages ran, and how many do anything. `None` if none does, or nothing was played.
    fn pages_run(&self, map: u32, event: &Event) -> Option<(usize, usize)> {
        let touched = self.touched?;
        let pages = (0..).zip(&event.pages).filter(|(_, page)| page.has_content());
        let ran: Vec<bool> =
            pages.map(|(page, _)| touched.has(Part::List(Owner::Page { map, event: event.id, page }))).collect();
        (!ran.is_empty()).then(|| (ran.iter().filter(|&&ran| ran).count(), ran.len()))
    }
}
