//! Finds the maps, events, items, switches and variables that a playthrough or a manifest names.

use super::{Cell, Data, Goods, GoodsKind, MapTile};
use crate::diagnostic::{Code, Finding, Span, did_you_mean, listed};
use crate::script::{Address, Target, normalized};

/// What an address turned out to name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Map(u32),
    Tile(MapTile),
    Event { map: u32, event: u32 },
}

impl Spot {
    pub fn map(self) -> u32 {
        match self {
            Spot::Map(map) | Spot::Tile(MapTile { map, .. }) | Spot::Event { map, .. } => map,
        }
    }
}

/// Why a name stands for no one thing.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub message: String,
    pub help: String,
}

impl Unknown {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Unknown {
        Unknown { message: message.into(), help: help.into() }
    }

    pub fn at(self, span: Span) -> Finding {
        Finding::with_help(Code::RefUnknown, span, self.message, self.help)
    }
}

/// The one candidate with this name. `unique` says how to name each beyond doubt.
fn the_one<'a, T: Copy>(
    noun: &str,
    name: &str,
    candidates: impl IntoIterator<Item = (T, &'a str)>,
    unique: impl Fn(T) -> String,
) -> Result<T, Unknown> {
    let candidates: Vec<(T, &str)> = candidates.into_iter().filter(|(_, own)| !own.is_empty()).collect();
    let wanted = normalized(name.trim());
    let found: Vec<T> =
        candidates.iter().filter(|(_, own)| normalized(own.trim()) == wanted).map(|each| each.0).collect();
    match found[..] {
        [only] => Ok(only),
        [] => {
            let help =
                did_you_mean(name, candidates.iter().map(|each| each.1), "write its name in the editor, or its number");
            Err(Unknown::new(format!("there is no {noun} `{name}`"), help))
        }
        _ => {
            let help = format!("write {}", listed(found.iter().map(|&each| unique(each)), "or"));
            Err(Unknown::new(format!("more than one {noun} is named `{name}`"), help))
        }
    }
}

/// The 12 of `Map012`.
fn number_after(prefix: &str, text: &str) -> Option<u32> {
    let (head, digits) = text.split_at_checked(prefix.len())?;
    (head.eq_ignore_ascii_case(prefix) && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().ok())?
}

impl Data {
    pub fn find_map(&self, name: &str) -> Result<u32, Unknown> {
        match number_after("Map", name).filter(|id| self.maps.contains_key(id)) {
            Some(id) => Ok(id),
            None => {
                let maps = self.map_infos.names().filter(|(id, _)| self.maps.contains_key(id));
                the_one("map", name, maps, |id| self.map_id(id))
            }
        }
    }

    fn find_event(&self, maps: impl Iterator<Item = u32>, name: &str) -> Result<Spot, Unknown> {
        let events =
            maps.flat_map(|map| self.maps[&map].events.iter().map(move |event| ((map, event.id), &*event.name)));
        let (map, event) = the_one("event", name, events, |(map, event)| self.event_address(map, event))?;
        Ok(Spot::Event { map, event })
    }

    fn find_event_on(&self, map: u32, name: &str) -> Result<Spot, Unknown> {
        match number_after("EV", name).filter(|&event| self.event(map, event).is_some()) {
            Some(event) => Ok(Spot::Event { map, event }),
            None => self.find_event([map].into_iter().filter(|map| self.maps.contains_key(map)), name),
        }
    }

    /// A bare name is an event of the map `here`, else a map, else an event of any map.
    pub fn find_spot(&self, address: &Address, here: Option<u32>) -> Result<Spot, Unknown> {
        let map = match &address.map {
            Some(name) => Some(self.find_map(name)?),
            None => here,
        };
        match (&address.target, map) {
            (Target::Tile(tile), Some(map)) if self.map(map).is_none_or(|map| map.contains(*tile)) => {
                Ok(Spot::Tile(MapTile { map, tile: *tile }))
            }
            (Target::Tile(tile), Some(map)) => {
                let (width, height) = (self.maps[&map].width, self.maps[&map].height);
                let help = format!("choose a tile from 0,0 to {},{}", width - 1, height - 1);
                Err(Unknown::new(format!("{tile} is outside {}", self.describe_map(map)), help))
            }
            (Target::Name(name), Some(map)) if address.map.is_some() => self.find_event_on(map, name),
            (Target::Name(name), _) => {
                let is_here = |map: &u32| self.maps[map].events.iter().any(|event| normalized(&event.name) == *name);
                if let Some(map) = map.filter(|map| is_here(map) || number_after("EV", name).is_some()) {
                    return self.find_event_on(map, name);
                }
                self.find_map(name).map(Spot::Map).or_else(|no_map| {
                    let is_map_meant = number_after("Map", name).is_some() || no_map.message.starts_with("more");
                    if is_map_meant { Err(no_map) } else { self.find_event(self.maps.keys().copied(), name) }
                })
            }
            _ => Err(Unknown::new(format!("`{address}` names no map"), "write an address such as `Map001:4,7`")),
        }
    }

    /// Where a game may begin: a tile, or the tile of an event.
    pub fn find_tile(&self, address: &Address) -> Result<MapTile, Unknown> {
        match self.find_spot(address, None)? {
            Spot::Tile(tile) => Ok(tile),
            Spot::Event { map, event } => {
                Ok(MapTile { map, tile: self.event(map, event).map(|event| event.tile).unwrap_or_default() })
            }
            Spot::Map(map) => Err(Unknown::new(
                format!("`{address}` is a whole map"),
                format!("add a tile: `{}:4,7`", self.map_id(map)),
            )),
        }
    }

    pub fn all_goods(&self) -> impl Iterator<Item = (Goods, &str)> {
        let of_kind = |kind| move |(id, name)| (Goods { kind, id }, name);
        let items = self.items.names().map(of_kind(GoodsKind::Item));
        items
            .chain(self.weapons.names().map(of_kind(GoodsKind::Weapon)))
            .chain(self.armors.names().map(of_kind(GoodsKind::Armor)))
    }

    /// A name, the number of an item, or `weapon 3` or `armor 3`.
    pub fn find_goods(&self, name: &str) -> Result<Goods, Unknown> {
        let of_kind = |kind: GoodsKind| Some(Goods { kind, id: number_after(&format!("{} ", kind.noun()), name)? });
        let numbered = name.parse().ok().map(Goods::item).or_else(|| GoodsKind::ALL.into_iter().find_map(of_kind));
        match numbered.filter(|&goods| self.price(goods).is_some()) {
            Some(goods) => Ok(goods),
            None => the_one("item", name, self.all_goods(), |goods| format!("{} {}", goods.kind.noun(), goods.id)),
        }
    }

    /// The shortest name that [`Data::find_goods`] takes for it.
    pub fn goods_address(&self, goods: Goods) -> String {
        let name = self.goods_name(goods);
        let is_clear = self.find_count(name).is_ok_and(|found| found == Cell::Goods(goods));
        if is_clear { name.to_owned() } else { format!("{} {}", goods.kind.noun(), goods.id) }
    }

    /// `gold`, or what [`Data::find_goods`] takes.
    pub fn find_count(&self, name: &str) -> Result<Cell, Unknown> {
        if name == "gold" { Ok(Cell::Gold) } else { self.find_goods(name).map(Cell::Goods) }
    }

    pub fn find_switch(&self, name: &str) -> Result<Cell, Unknown> {
        find_numbered("switch", &self.system.switches, name).map(Cell::Switch)
    }

    pub fn find_variable(&self, name: &str) -> Result<Cell, Unknown> {
        find_numbered("variable", &self.system.variables, name).map(Cell::Variable)
    }

    /// `S12`, `V3`, `I7` for an item, or the name of a switch or a variable.
    pub fn find_cell(&self, name: &str) -> Result<Cell, Unknown> {
        if let Some(id) = number_after("S", name) {
            self.find_switch(&id.to_string())
        } else if let Some(id) = number_after("V", name) {
            self.find_variable(&id.to_string())
        } else if let Some(id) = number_after("I", name) {
            self.find_count(&id.to_string())
        } else {
            let help = "write `S12` for a switch, `V3=2` for a variable, or the name that it has in the editor";
            let found = self.find_switch(name).or_else(|_| self.find_variable(name));
            found.map_err(|_| Unknown::new(format!("no one switch or variable is named `{name}`"), help))
        }
    }

    /// An entry of a playthrough's `set`: `S12`, `S12=false` or `V3=2`.
    pub fn find_setting(&self, text: &str) -> Result<(Cell, f64), Unknown> {
        let (name, value) = text.rsplit_once('=').unwrap_or((text, ""));
        let cell = self.find_cell(name.trim())?;
        let value = match (cell, value.trim().to_ascii_lowercase().as_str()) {
            (Cell::Switch(_), "" | "true" | "on" | "1") | (Cell::Goods(_), "") => Some(1.0),
            (Cell::Switch(_), "false" | "off" | "0") => Some(0.0),
            (Cell::Switch(_), _) => None,
            (_, number) => number.parse::<i64>().ok().map(|number| number as f64),
        };
        let help = "write `S12`, `S12=false` or `V3=2`";
        value.map(|value| (cell, value)).ok_or_else(|| Unknown::new(format!("`{text}` lacks a value that fits"), help))
    }
}

fn find_numbered(noun: &str, names: &[String], name: &str) -> Result<u32, Unknown> {
    match name.parse::<u32>() {
        Ok(id) if (1..names.len()).contains(&(id as usize)) => Ok(id),
        Ok(id) => {
            let help = format!("the highest number in this game is {}", names.len().saturating_sub(1));
            Err(Unknown::new(format!("there is no {noun} {id}"), help))
        }
        Err(_) => the_one(noun, name, (0..).zip(names.iter().map(String::as_str)), |id: u32| id.to_string()),
    }
}
