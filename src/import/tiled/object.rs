//! Reads objects, with what they inherit from their templates and tiles.

use std::sync::Arc;

use super::element::Element;
use super::{Reader, properties, tileset};
use crate::diagnostic::{Code, SourceFile};
use crate::import::editor::measure;
use crate::import::editor::{Fatal, Outline, Properties, Shape, TileTable, fatal};
use crate::world::{Geometry, Gid, Orientation, Point, Stamp, tileset_of};

/// What an object or a template says; the rest is inherited.
#[derive(Debug, Default)]
pub struct Draft {
    pub name: Option<String>,
    pub class: String,
    pub visible: Option<bool>,
    pub properties: Properties,
    pub gid: Option<Gid>,
    /// What `gid` names among the tilesets of the file that it was written in.
    pub tile: Option<(Arc<TileTable>, u32)>,
    width: Option<f64>,
    height: Option<f64>,
    rotation: Option<f64>,
    outline: Option<Outline>,
}

impl Draft {
    pub fn read(object: &Element, source: &SourceFile) -> Result<Draft, Fatal> {
        Ok(Draft {
            name: object.attribute("name").map(|name| name.text.to_string()),
            class: object.class().to_owned(),
            visible: object.flag("visible"),
            properties: properties::read(object, source),
            gid: object.gid()?.map(Gid).filter(|gid| gid.number() != 0),
            tile: None,
            width: object.number("width")?,
            height: object.number("height")?,
            rotation: object.number("rotation")?,
            outline: object.children.iter().find_map(outline).transpose()?,
        })
    }

    pub fn find_tile(&mut self, tilesets: &[(u32, Arc<TileTable>)]) {
        let found = self.gid.and_then(|gid| tileset_of(tilesets, gid.number()));
        self.tile = found.map(|(table, tile)| (Arc::clone(table), tile));
    }

    pub fn inherit(&mut self, template: &Draft) {
        self.name = self.name.take().or_else(|| template.name.clone());
        self.inherit_meaning(&template.class, &template.properties);
        if self.gid.is_none() {
            self.gid = template.gid;
            self.tile = template.tile.clone();
        }
        self.visible = self.visible.or(template.visible);
        self.width = self.width.or(template.width);
        self.height = self.height.or(template.height);
        self.rotation = self.rotation.or(template.rotation);
        self.outline = self.outline.take().or_else(|| template.outline.clone());
    }

    pub fn inherit_from_tile(&mut self) {
        if let Some((table, tile)) = self.tile.clone()
            && let Some(info) = table.tiles.get(&tile)
        {
            self.inherit_meaning(&info.class, &info.properties);
        }
    }

    fn inherit_meaning(&mut self, class: &str, properties: &Properties) {
        if self.class.is_empty() {
            self.class = class.to_owned();
        }
        self.properties.inherit_whole(properties);
    }

    /// The shape of an object that is no tile.
    pub fn plain_shape(&self, at: Point) -> Shape {
        let size = (self.width.unwrap_or(0.0), self.height.unwrap_or(0.0));
        let shape = Shape { at, size, outline: self.outline.clone().unwrap_or_default() };
        shape.turned(self.rotation.unwrap_or(0.0), at)
    }

    /// A tile object's size, and the point of it that its position names.
    fn frame(&self, geometry: Geometry) -> (Point, Point) {
        let natural = self.tile.as_ref().map(|(table, tile)| table.size_of(*tile)).filter(|size| size.0 > 0.0);
        let natural = natural.unwrap_or(geometry.tile());
        let given = |length: Option<f64>| length.filter(|&length| length != 0.0);
        let usual = (if geometry.orientation == Orientation::Isometric { 0.5 } else { 0.0 }, 1.0);
        let anchor = self.tile.as_ref().and_then(|(table, _)| table.anchor).unwrap_or(usual);
        ((given(self.width).unwrap_or(natural.0), given(self.height).unwrap_or(natural.1)), anchor)
    }

    /// In map space, as is `at`.
    pub fn shape(&self, at: Point, geometry: Geometry) -> Shape {
        if self.gid.is_none() {
            return self.plain_shape(at);
        }
        let (size, anchor) = self.frame(geometry);
        let shape = if geometry.orientation == Orientation::Isometric {
            // The picture stands upright on a diamond as wide as itself, whose near corner is its foot.
            let foot = geometry.to_map(((0.5 - anchor.0) * size.0, (1.0 - anchor.1) * size.1));
            let side = size.0 / geometry.tile().0 * geometry.tile().1;
            Shape::rectangle((at.0 + foot.0 - side, at.1 + foot.1 - side), (side, side))
        } else {
            Shape::rectangle((at.0 - anchor.0 * size.0, at.1 - anchor.1 * size.1), size)
        };
        shape.turned(self.rotation.unwrap_or(0.0), at)
    }

    /// A tile object's collision shapes, stretched, flipped and turned with it. In map space, as is `at`.
    pub fn tile_shapes(&self, at: Point, geometry: Geometry) -> Vec<Shape> {
        let (Some((table, tile)), Some(gid)) = (&self.tile, self.gid) else { return Vec::new() };
        let Some(info) = table.tiles.get(tile).filter(|info| !info.shapes.is_empty()) else { return Vec::new() };
        let (size, anchor) = self.frame(geometry);
        let flips = gid.flips();
        let offset = table.art.offset;
        let natural = Some(table.size_of(*tile)).filter(|size| size.0 > 0.0 && size.1 > 0.0).unwrap_or(size);
        let stretched = |(x, y): Point| {
            let (across, down) = (x / natural.0, y / natural.1);
            let across = if flips.horizontal { 1.0 - across } else { across };
            let down = if flips.vertical { 1.0 - down } else { down };
            ((across - anchor.0) * size.0 + offset.0, (down - anchor.1) * size.1 + offset.1)
        };
        let placed = |point: Point| {
            let (x, y) = geometry.to_map(point);
            (at.0 + x, at.1 + y)
        };
        let rotation = self.rotation.unwrap_or(0.0);
        info.shapes.iter().map(|shape| shape.mapped(stretched).turned(rotation, (0.0, 0.0)).mapped(placed)).collect()
    }

    /// How a visible tile object looks.
    pub fn stamp(&self, at: Point, geometry: Geometry) -> Option<Stamp> {
        let (table, tile) = self.tile.as_ref().filter(|_| self.visible != Some(false))?;
        let (size, anchor) = self.frame(geometry);
        let at = geometry.to_picture(at);
        let offset = table.art.offset;
        let stamp = Stamp::new(table.art.picture(*tile)?, (at.0 + offset.0, at.1 + offset.1));
        Some(Stamp { size, anchor, rotation: self.rotation.unwrap_or(0.0), flips: self.gid?.flips(), ..stamp })
    }
}

fn outline(child: &Element) -> Option<Result<Outline, Fatal>> {
    Some(match child.name {
        "ellipse" => Ok(Outline::Ellipse),
        "capsule" => Ok(Outline::Capsule),
        "point" => Ok(Outline::Point),
        "polygon" => points(child).map(Outline::Polygon),
        "polyline" => points(child).map(Outline::Polyline),
        _ => return None,
    })
}

/// XML has them in one attribute, and JSON in a list.
fn points(shape: &Element) -> Result<Vec<Point>, Fatal> {
    let point = |text: &str| {
        let fault =
            || fatal(Code::FileSyntax, shape.span, format!("`{text}` is no point"), "write each point as `x,y`");
        text.split_once(',').and_then(|(x, y)| measure(x).zip(measure(y))).ok_or_else(fault)
    };
    let written = shape.string("points").split_ascii_whitespace().map(point);
    written.chain(shape.all("point").map(|point| point.point("x", "y"))).collect()
}

/// The template that `object` refers to by the path `written`; `None` if it cannot be read.
pub fn template(object: &Element, written: &str, reader: &mut Reader) -> Option<Arc<Draft>> {
    let name = reader.locate(written, object.span)?;
    reader.shared.templates.get(&name, || reader.read_shared(&name, "template", read_template).map(Arc::new))
}

fn read_template(template: &Element, reader: &mut Reader) -> Result<Draft, Fatal> {
    let empty = || fatal(Code::FileSyntax, template.span, "this template has no object", "save it again from Tiled");
    let object = template.child("object").ok_or_else(empty)?;
    let tilesets = template.all("tileset").map(|used| tileset::used(used, reader)).collect::<Result<Vec<_>, _>>()?;
    let mut draft = Draft::read(object, reader.source)?;
    draft.find_tile(&tilesets);
    reader
        .findings
        .extend(draft.gid.and_then(|gid| super::map::unknown_tile(&tilesets, gid, object.span, "this object shows")));
    Ok(draft)
}
