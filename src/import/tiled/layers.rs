//! Walks a map's layers and groups, and adds their cells, objects and pictures to the level.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cells::Decoder;
use super::classes::Classes;
use super::element::Element;
use super::map::{first_gap, is_known, unknown_tile};
use super::object::{Draft, template};
use super::{Reader, properties, tileset};
use crate::diagnostic::{Code, Span, counted};
use crate::import::editor::{CellBudget, CellLayer, Fatal, Level, Object, colour, custom_data, fatal, wrong_size};
use crate::world::{Area, DataLayer, Gid, Layer, Paint, Patch, Point, Stamp};

/// What a layer takes from itself and from the groups around it.
#[derive(Clone, Copy)]
struct Setting {
    offset: Point,
    tint: [f32; 4],
    visible: bool,
}

impl Setting {
    fn within(self, layer: &Element) -> Result<Setting, Fatal> {
        let offset = layer.point("offsetx", "offsety")?;
        let mut own = colour(layer.string("tintcolor")).unwrap_or([255; 4]).map(|part| f32::from(part) / 255.0);
        own[3] *= layer.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0) as f32;
        Ok(Setting {
            offset: (self.offset.0 + offset.0, self.offset.1 + offset.1),
            tint: std::array::from_fn(|part| self.tint[part] * own[part]),
            visible: self.visible && layer.flag("visible").unwrap_or(true),
        })
    }
}

pub struct Layers<'a, 'r> {
    level: &'a mut Level,
    reader: &'a mut Reader<'r>,
    budget: CellBudget,
    infinite: bool,
    decoder: Decoder,
    classes: Arc<Classes>,
    object_ids: FxHashMap<String, Span>,
}

impl<'a, 'r> Layers<'a, 'r> {
    pub fn new(level: &'a mut Level, reader: &'a mut Reader<'r>, budget: CellBudget, infinite: bool) -> Self {
        let classes = reader.classes();
        Layers {
            level,
            reader,
            budget,
            infinite,
            decoder: Decoder::default(),
            classes,
            object_ids: FxHashMap::default(),
        }
    }

    pub fn read(mut self, map: &Element) -> Result<(), Fatal> {
        self.group(map, Setting { offset: (0.0, 0.0), tint: [1.0; 4], visible: true })
    }

    fn group(&mut self, group: &Element, outer: Setting) -> Result<(), Fatal> {
        let is_layer = |child: &&Element| matches!(child.name, "layer" | "objectgroup" | "imagelayer" | "group");
        for layer in group.children.iter().filter(is_layer) {
            let setting = outer.within(layer)?;
            let properties = properties::read(layer, self.reader.source);
            self.level.allowed.extend(properties.allowed(layer.extent));
            let name = layer.string("name").to_owned();
            let data = custom_data(&properties.0);
            if !properties.0.is_empty() {
                self.level.layer_properties.push((name.clone(), properties));
            }
            let paint = match layer.name {
                "layer" => self.tile_layer(layer, setting.visible)?.map(Paint::Tiles),
                "objectgroup" => Some(Paint::Stamps(self.object_layer(layer, setting)?)),
                "imagelayer" => self.image_layer(layer)?.map(|stamp| Paint::Stamps(vec![stamp])),
                _ => {
                    self.group(layer, setting)?;
                    None
                }
            };
            match paint {
                Some(paint) if setting.visible => {
                    let Setting { offset, tint, .. } = setting;
                    self.level.art.layers.push(Layer { name, properties: data, offset, tint, paint });
                }
                undrawn => {
                    let tiles = if let Some(Paint::Tiles(patches)) = undrawn { patches } else { Arc::default() };
                    self.level.data_layers.push(DataLayer { name, properties: data, tiles, ..DataLayer::default() });
                }
            }
        }
        Ok(())
    }

    /// A fault in one layer's data leaves the rest of the map readable.
    fn tile_layer(&mut self, layer: &Element, visible: bool) -> Result<Option<Arc<[Patch]>>, Fatal> {
        let patches: Option<Arc<[Patch]>> = match self.patches(layer) {
            Ok(patches) => Some(patches.into()),
            Err(fault) if fault.code == Code::FileLimit => return Err(fault),
            Err(fault) => {
                self.reader.findings.push(*fault);
                None
            }
        };
        self.check_tiles(layer, patches.as_deref().unwrap_or_default());
        let name = layer.string("name").to_owned();
        let cells = CellLayer { name, visible, patches: patches.clone().unwrap_or_default(), ..CellLayer::default() };
        self.level.layers.push(cells);
        Ok(patches)
    }

    fn patches(&mut self, layer: &Element) -> Result<Vec<Patch>, Fatal> {
        let no_data = Element::default();
        let data = layer.child("data").unwrap_or(&no_data);
        let is_blank = data.text.text.trim_ascii().is_empty() && data.tiles.len() == 0;
        let holders: Vec<_> = match data.child("chunk") {
            None if self.infinite && is_blank => Vec::new(),
            None => vec![(data, self.layer_area(layer)?)],
            Some(_) => {
                data.all("chunk").map(|chunk| Ok((chunk, self.chunk_area(chunk)?))).collect::<Result<_, Fatal>>()?
            }
        };
        if self.infinite {
            self.level.parts.extend(holders.iter().map(|(_, area)| area));
        }
        let decode = |(holder, area): (&Element, Area)| {
            let span = if holder.name == "chunk" { holder.span } else { layer.span };
            let (cells, count) = self.decoder.cells(data, holder, area.cells(), span)?;
            wrong_size(layer.string("name"), count, area, span).map(|()| Patch { area, cells })
        };
        holders.into_iter().map(decode).collect()
    }

    fn layer_area(&mut self, layer: &Element) -> Result<Area, Fatal> {
        let map = self.level.bounds;
        let (width, height) =
            (layer.count("width")?.unwrap_or(map.width), layer.count("height")?.unwrap_or(map.height));
        let area = Area::between((0, 0), (width.into(), height.into()));
        if self.infinite || area != map {
            self.budget.spend(area.cells(), layer.span)?;
        }
        if self.infinite || area == map {
            return Ok(area);
        }
        let name = layer.string("name");
        let message = format!("the layer `{name}` is {width}x{height}, but its map is {}x{}", map.width, map.height);
        Err(fatal(
            Code::MapLayerSize,
            layer.span,
            message,
            "resize the map in Tiled, which resizes every layer with it",
        ))
    }

    fn chunk_area(&mut self, chunk: &Element) -> Result<Area, Fatal> {
        let ((x, y), (width, height)) = (chunk.point("x", "y")?, chunk.size("width", "height")?);
        // Terrain is stored in square blocks, so a very thin chunk counts for more than its cells.
        self.budget.spend(u64::from(width.max(4)) * u64::from(height.max(4)), chunk.span)?;
        let area = Area::between((x as i64, y as i64), ((x + f64::from(width)) as i64, (y + f64::from(height)) as i64));
        if (area.width, area.height) == (width, height) {
            return Ok(area);
        }
        let message = format!("this chunk lies more than {} tiles from the map's origin", i32::MAX);
        Err(fatal(Code::FileLimit, chunk.span, message, "move it nearer, or delete it"))
    }

    /// One finding a layer, however many of its cells are at fault.
    fn check_tiles(&mut self, layer: &Element, patches: &[Patch]) {
        let tilesets = &self.level.tilesets;
        let known_below = first_gap(tilesets);
        let is_unknown = |gid: Gid| gid.number() >= known_below && !is_known(tilesets, gid);
        let mut strips = patches.iter().flat_map(|patch| patch.strips(is_unknown));
        let Some((first, gid)) = strips.next() else { return };
        let cells = first.cells() + strips.map(|(strip, _)| strip.cells()).sum::<u64>();
        let user = format!("the layer `{}` uses", layer.string("name"));
        if let Some(finding) = unknown_tile(tilesets, gid, layer.span, &user) {
            let others = if cells > 1 {
                format!(", and {}", counted(cells as usize - 1, "more unknown tile"))
            } else {
                String::new()
            };
            self.reader.findings.push(finding).label(format!("at {}{others}", first.at));
        }
    }

    fn image_layer(&mut self, layer: &Element) -> Result<Option<Stamp>, Fatal> {
        let at = layer.point("x", "y")?;
        Ok(tileset::picture(layer, self.reader)?.map(|picture| Stamp::new(picture, at)))
    }

    fn object_layer(&mut self, layer: &Element, setting: Setting) -> Result<Vec<Stamp>, Fatal> {
        let geometry = self.level.geometry();
        let name = Arc::<str>::from(layer.string("name"));
        let offset = geometry.to_map(setting.offset);
        let mut stamps = Vec::new();
        for element in layer.all("object") {
            let draft = self.draft(element)?;
            let at = element.point("x", "y")?;
            stamps.extend(draft.stamp(at, geometry));
            self.level.allowed.extend(draft.properties.allowed(element.extent));
            let at = (at.0 + offset.0, at.1 + offset.1);
            let object = Object {
                shape: draft.shape(at, geometry),
                tile_shapes: draft.tile_shapes(at, geometry),
                is_tile: draft.gid.is_some(),
                is_painted: false,
                hidden: !setting.visible,
                inherits_name: draft.name.is_some() && element.attribute("name").is_none(),
                name: draft.name.unwrap_or_default(),
                class: draft.class,
                layer: Arc::clone(&name),
                span: element.span,
                properties: draft.properties,
                reference: self.claim_id(element),
            };
            self.level.objects.push(object);
        }
        if layer.string("draworder") != "index" {
            stamps.sort_by(|a, b| a.at.1.total_cmp(&b.at.1));
        }
        Ok(stamps)
    }

    fn draft(&mut self, object: &Element) -> Result<Draft, Fatal> {
        let tilesets = &self.level.tilesets;
        let mut draft = Draft::read(object, self.reader.source)?;
        draft.find_tile(tilesets);
        self.reader
            .findings
            .extend(draft.gid.and_then(|gid| unknown_tile(tilesets, gid, object.span, "this object shows")));
        if let Some(written) = Some(object.string("template")).filter(|written| !written.is_empty()) {
            match template(object, written, self.reader) {
                Some(template) => draft.inherit(&template),
                None => self.level.objects_unsure = true,
            }
        }
        self.level.objects_unsure |= draft.tile.as_ref().is_some_and(|(table, _)| table.broken);
        draft.inherit_from_tile();
        self.level.objects_unsure |= self.classes.broken;
        self.classes.complete(&mut draft.properties, "object", &draft.class);
        properties::resolve_references(&mut draft.properties, self.reader.source);
        Ok(draft)
    }

    /// What references call the object. Old files have no ids, or 0 for all.
    fn claim_id(&mut self, object: &Element) -> Option<String> {
        let id = Some(object.string("id")).filter(|id| !matches!(*id, "" | "0"))?;
        match self.object_ids.entry(id.to_owned()) {
            Entry::Vacant(free) => {
                free.insert(object.span);
                Some(properties::reference(self.reader.source, id))
            }
            Entry::Occupied(first) => {
                self.reader
                    .findings
                    .add(Code::MapDuplicateObjectId, object.span, format!("another object already has the id {id}"))
                    .related(*first.get(), "the first one")
                    .help("cut the object and paste it in place in Tiled, which gives it a new id");
                None
            }
        }
    }
}
