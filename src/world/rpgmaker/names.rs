//! Names things and places as the editor shows them, since authors never see the JSON.

use super::{Cell, Data, Goods, GoodsKind, MapTile, Owner, Rows, Site};
use crate::diagnostic::{Code, Finding, Span};

/// `switch 12 "Door open"`, or `switch 12` if it has no name.
fn numbered(noun: &str, id: u32, name: &str) -> String {
    if name.trim().is_empty() { format!("{noun} {id}") } else { format!("{noun} {id} \"{name}\"") }
}

impl<T> Rows<T> {
    /// Empty if there is no such row.
    pub fn name(&self, id: u32) -> &str {
        self.get(id).map_or("", |row| &row.name)
    }

    pub fn describe(&self, noun: &str, id: u32) -> String {
        numbered(noun, id, self.name(id))
    }
}

/// A map's id, which is the name of its file.
pub(super) fn map_id(map: u32) -> String {
    format!("Map{map:03}")
}

/// An address: `Map012:4,7`.
impl std::fmt::Display for MapTile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", map_id(self.map), self.tile)
    }
}

impl Owner {
    /// The keys of `place` in the JSON report.
    fn place(self) -> Vec<(&'static str, u32)> {
        match self {
            Owner::Page { map, event, page } => vec![("map", map), ("event", event), ("page", u32::from(page) + 1)],
            Owner::CommonEvent(id) => vec![("common_event", id)],
            Owner::Troop { troop, page } => vec![("troop", troop), ("page", u32::from(page) + 1)],
        }
    }
}

impl Data {
    pub fn map_id(&self, map: u32) -> String {
        map_id(map)
    }

    pub fn event_address(&self, map: u32, event: u32) -> String {
        format!("{}:EV{event:03}", map_id(map))
    }

    pub fn goods_name(&self, goods: Goods) -> &str {
        match goods.kind {
            GoodsKind::Item => self.items.name(goods.id),
            GoodsKind::Weapon => self.weapons.name(goods.id),
            GoodsKind::Armor => self.armors.name(goods.id),
        }
    }

    /// Empty if it has none.
    pub fn cell_name(&self, cell: Cell) -> &str {
        match cell {
            Cell::Switch(id) => self.system.switches.get(id as usize).map_or("", String::as_str),
            Cell::Variable(id) => self.system.variables.get(id as usize).map_or("", String::as_str),
            Cell::Goods(goods) => self.goods_name(goods),
            Cell::Member(actor) => self.actors.name(actor),
            Cell::SelfSwitch { .. } | Cell::Gold => "",
        }
    }

    pub fn describe_cell(&self, cell: Cell) -> String {
        let name = self.cell_name(cell);
        match cell {
            Cell::Switch(id) => numbered("switch", id, name),
            Cell::Variable(id) => numbered("variable", id, name),
            Cell::SelfSwitch { letter, .. } => format!("self switch {}", char::from(letter)),
            Cell::Goods(goods) => numbered(goods.kind.noun(), goods.id, name),
            Cell::Gold => "gold".to_owned(),
            Cell::Member(actor) => numbered("actor", actor, name),
        }
    }

    pub fn describe_map(&self, map: u32) -> String {
        self.map_infos.describe("map", map)
    }

    /// The name that the editor makes up for an event, such as `EV005`, is left out.
    pub fn describe_event(&self, map: u32, id: u32) -> String {
        let name = self.event(map, id).map_or("", |event| &event.name);
        numbered("event", id, if name == format!("EV{id:03}") { "" } else { name })
    }

    /// `map 12 "Cave", event 5 "Guard" at 4,7, page 2`.
    pub fn describe_owner(&self, owner: Owner) -> String {
        match owner {
            Owner::Page { map, event, page } => {
                let tile = self.event(map, event).map(|event| event.tile).unwrap_or_default();
                format!("{}, {} at {tile}, page {}", self.describe_map(map), self.describe_event(map, event), page + 1)
            }
            Owner::CommonEvent(id) => self.common_events.describe("common event", id),
            Owner::Troop { troop, page } => format!("{}, page {}", self.troops.describe("troop", troop), page + 1),
        }
    }

    /// A fault of one command. A baseline knows it by its page and `subject`, so it may move within the page.
    pub fn finding_at(&self, code: Code, site: Site, subject: &str, fault: &str) -> Finding {
        let mut finding = self.finding_on(code, site.owner, subject, fault);
        finding.span = self.command(site).span;
        finding.place.push(("command", site.index as u32));
        finding.listing = Some(self.listing(site.owner, Some(site.index)));
        finding
    }

    /// A fault of a page or a common event as a whole.
    pub fn finding_on(&self, code: Code, owner: Owner, subject: &str, fault: &str) -> Finding {
        let mut finding = Finding::new(code, self.span_of(owner), format!("{}: {fault}", self.describe_owner(owner)));
        finding.place = owner.place();
        let within_file = finding.place.iter().filter(|(key, _)| *key != "map");
        let parts: Vec<String> = within_file.map(|(key, number)| format!("{key} {number}")).collect();
        finding.item = Some(format!("{}: {subject}", parts.join("/")));
        finding.listing = Some(self.listing(owner, None));
        finding
    }

    /// A fault of a map as a whole.
    pub fn finding_on_map(&self, code: Code, map: u32, subject: &str, message: String) -> Finding {
        let span = self.maps.get(&map).map_or(Span::NOWHERE, |map| map.span);
        Finding { place: vec![("map", map)], ..self.finding_in_database(code, span, subject, message) }
    }

    /// A fault of a row of the database. Its JSON would tell an author nothing, so it has no excerpt.
    pub fn finding_in_database(&self, code: Code, span: Span, subject: &str, message: String) -> Finding {
        Finding { item: Some(subject.to_owned()), listing: Some(String::new()), ..Finding::new(code, span, message) }
    }
}
