//! The ways that events open, and what the player can get to by them.
//!
//! Each list of commands is a node of the graph that the native rules use too. The tiles that set it off lead to
//! it, and it leads to where it transfers the player and to the lists that it starts.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::ground::Ground;
use super::survey::Causes;
use crate::rules::map::Reachability;
use crate::rules::map::passability::{Along, Passability};
use crate::rules::map::ways::{Node, TravelGraph};
use crate::script::{MapId, Tile};
use crate::world::Direction;
use crate::world::rpgmaker::*;

pub struct Routes<'a> {
    data: &'a Data,
    pub reach: Reachability<Ground<'a>>,
    nodes: FxHashMap<Owner, Node>,
    /// In the order of their nodes.
    owners: Vec<Owner>,
    /// Every transfer to a tile that is written out.
    pub landings: Vec<(Site, MapTile)>,
    /// The lists with a transfer that may lead to any map.
    pub transfers_anywhere: Vec<Owner>,
    /// The lists that end with the player's Through on.
    leave_through_on: Vec<Owner>,
}

/// Where the player stands, and which way they face, when they set off a page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub tile: Tile,
    pub facing: Direction,
    /// The tile that they stood on just before. For any event but one that is stepped on, that is the same.
    pub from: Tile,
}

impl<'a> Routes<'a> {
    pub fn of(data: &'a Data, causes: &Causes, start: MapTile) -> Routes<'a> {
        let mut ways = TravelGraph::new(Ground::of(data, causes));
        let owners: Vec<Owner> =
            data.lists().filter(|(_, commands)| commands.len() > 1).map(|(owner, _)| owner).collect();
        let nodes = owners.iter().map(|&owner| (owner, ways.add_warp(data.span_of(owner)))).collect();
        let mut builder = Builder { data, causes, ways, nodes, landings: Vec::new(), transfers_anywhere: Vec::new() };
        for &owner in &owners {
            builder.connect_trigger(owner);
            builder.connect_commands(owner);
        }
        builder.connect_database();
        let start = builder.arrivals(start);
        let Builder { ways, nodes, landings, transfers_anywhere, .. } = builder;
        let last_through = |owner: Owner| {
            data.commands(owner).iter().rev().find_map(|command| command.op.player_route()?.leaves_through())
        };
        let leave_through_on = owners.iter().copied().filter(|&owner| last_through(owner) == Some(true)).collect();
        Routes {
            data,
            reach: Reachability::new(ways, start),
            nodes,
            owners,
            landings,
            transfers_anywhere,
            leave_through_on,
        }
    }

    pub fn ways(&self) -> &TravelGraph<Ground<'a>> {
        &self.reach.ways
    }

    pub fn ground(&self) -> &Ground<'a> {
        &self.reach.ways.ground
    }

    pub fn node(&self, owner: Owner) -> Option<Node> {
        self.nodes.get(&owner).copied()
    }

    pub fn owner(&self, node: Node) -> Option<Owner> {
        self.owners.get(node.checked_sub(self.ways().scripts() + 1)?).copied()
    }

    /// Those of the lists that hold anything.
    pub fn owners(&self) -> impl Iterator<Item = Owner> {
        self.owners.iter().copied()
    }

    /// Whether a list on this map, one that leads here, or a common event may have left the player's Through on.
    pub fn may_have_through(&self, map: u32) -> bool {
        let leads_here = |owner: Owner| self.landings.iter().any(|(site, to)| site.owner == owner && to.map == map);
        self.leave_through_on.iter().any(|&owner| owner.map().is_none_or(|own| own == map) || leads_here(owner))
    }

    pub fn reaches(&self, owner: Owner) -> bool {
        self.node(owner).is_some_and(|node| self.reach.possible.contains(node))
    }

    pub fn enters(&self, map: u32) -> bool {
        self.ground().id(map).is_some_and(|map| self.reach.enters(map))
    }

    /// Those that a player could take: on a map that can be entered, only from tiles that can be reached.
    pub fn stances(&self, owner: Owner) -> Vec<Stance> {
        let Some(map) = owner.map().and_then(|map| self.ground().id(map)) else { return Vec::new() };
        let is_entered = self.reach.enters(map);
        let mut stances = stances(self.data, self.ground(), owner);
        stances.retain(|each| {
            self.ways().node(map, each.tile).is_some_and(|node| !is_entered || self.reach.possible.contains(node))
        });
        stances
    }

    /// Adds to `seen` all that `seeds` lead to, with every tile of each map that is entered at an unknown place.
    pub fn spread(&self, seen: &mut FixedBitSet, mut seeds: Vec<Node>) {
        let ways = self.ways();
        let mut waiting: Vec<MapId> = ways.maps().filter(|&map| !seen.contains(ways.whole(map))).collect();
        while !seeds.is_empty() {
            ways.flood(seen, seeds, Along::Forward);
            let entered = waiting.extract_if(.., |&mut map| seen.contains(ways.whole(map)));
            seeds = entered.flat_map(|map| ways.open_tiles(map, ways.ground.bounds(map))).collect();
        }
    }

    /// The lists that can run before the player has ever been on `map`. A door that needs something from there is not among them.
    pub fn before_first_visit(&self, causes: &Causes, map: u32) -> BTreeSet<Owner> {
        let ways = self.ways();
        let mut barred = FixedBitSet::with_capacity(ways.len());
        if let Some(map) = self.ground().id(map) {
            barred.insert_range(ways.tiles(map));
            barred.extend([ways.whole(map), ways.anywhere(map)]);
        }
        let mut locked: Vec<Owner> =
            self.owners.iter().copied().filter(|&owner| !self.data.requirements(owner).is_empty()).collect();
        barred.extend(locked.iter().map(|owner| self.nodes[owner]));
        let mut seen = barred.clone();
        let mut seeds: Vec<Node> = self.reach.start.iter().copied().chain([ways.scripts()]).collect();
        while !seeds.is_empty() {
            self.spread(&mut seen, seeds);
            let is_reached = |node: Node| seen.contains(node) && !barred.contains(node);
            let has_run = |site: Site| self.node(site.owner).is_some_and(is_reached);
            let opens = |owner: &mut Owner| {
                let mut is_met = false;
                ways.neighbours(self.nodes[owner], Along::Backward, |before| is_met |= is_reached(before));
                is_met
                    && self
                        .data
                        .requirements(*owner)
                        .into_iter()
                        .all(|each| causes.fulfillers(each).any(has_run) || causes.may_hold_by_itself(each))
            };
            seeds = locked.extract_if(.., opens).map(|owner| self.nodes[&owner]).collect();
            for &node in &seeds {
                barred.remove(node);
                seen.remove(node);
            }
        }
        seen.difference(&barred).filter_map(|node| self.owner(node)).filter(|owner| owner.map() != Some(map)).collect()
    }
}

/// Of an event that stands where the editor put it. Some may be from tiles that nobody can stand on.
pub fn stances(data: &Data, ground: &Ground, owner: Owner) -> Vec<Stance> {
    let (Some((number, event)), Some(page)) = (owner.event(), data.page(owner)) else { return Vec::new() };
    let (Some(id), Some(event), map) = (ground.id(number), data.event(number, event), &data.maps[&number]) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for facing in Direction::ALL.into_iter().filter(|_| page.trigger.is_by_player()) {
        let beside = map.neighbour(event.tile, facing.opposite());
        if page.priority == Priority::SameAsCharacters {
            found.push(Stance { tile: beside, facing, from: beside });
            if map.has_flag(data.tileset_flags(map.tileset), beside, flag::COUNTER) {
                let across = map.neighbour(beside, facing.opposite());
                found.push(Stance { tile: across, facing, from: across });
            }
        } else if !page.trigger.is_touch() {
            found.push(Stance { tile: event.tile, facing, from: event.tile });
        } else if map.contains(beside) && ground.step(id, beside, facing).is_some() {
            found.push(Stance { tile: event.tile, facing, from: beside });
        }
    }
    found
}

struct Builder<'a, 'b> {
    data: &'a Data,
    causes: &'b Causes<'b>,
    ways: TravelGraph<Ground<'a>>,
    nodes: FxHashMap<Owner, Node>,
    landings: Vec<(Site, MapTile)>,
    transfers_anywhere: Vec<Owner>,
}

impl Builder<'_, '_> {
    fn connect_to_list(&mut self, from: &[Node], owner: Owner) {
        if let Some(&node) = self.nodes.get(&owner) {
            self.ways.connect(from, &[node]);
        }
    }

    fn connect_trigger(&mut self, owner: Owner) {
        let from = match owner {
            _ if self.data.trigger(owner).is_none() || !self.causes.may_start(owner) => return,
            Owner::Page { map, event, .. } => self.departures(owner, map, event),
            _ => {
                let switches = self.data.requirements(owner);
                let setters = switches
                    .iter()
                    .flat_map(|&each| self.causes.fulfillers(each))
                    .filter_map(|site| self.nodes.get(&site.owner).copied());
                let by_itself = switches.iter().any(|&each| self.causes.may_hold_by_itself(each));
                setters.chain(by_itself.then(|| self.ways.scripts())).collect()
            }
        };
        self.connect_to_list(&from, owner);
    }

    fn departures(&self, owner: Owner, number: u32, event: u32) -> Vec<Node> {
        let Some(map) = self.ways.ground.id(number) else { return Vec::new() };
        let wanders = self.data.event(number, event).is_some_and(|event| event.pages.iter().any(Page::wanders));
        // A door that opens by turning Through on stays where it is.
        let is_moved = self.causes.movers(number, event).iter().any(|mover| mover.event() != Some((number, event)));
        let is_by_player = self.data.trigger(owner).is_some_and(Trigger::is_by_player);
        if !is_by_player || wanders || is_moved || self.causes.influence.is_governed(number, event) {
            return vec![self.ways.whole(map), self.ways.anywhere(map)];
        }
        stances(self.data, &self.ways.ground, owner)
            .into_iter()
            .filter_map(|each| self.ways.node(map, each.tile))
            .collect()
    }

    fn connect_commands(&mut self, owner: Owner) {
        let (commands, node) = (self.data.commands(owner), self.nodes[&owner]);
        let mut current_map = owner.map();
        for (index, command) in commands.iter().enumerate() {
            match command.op {
                Op::Call(id) => self.connect_to_list(&[node], Owner::CommonEvent(id)),
                Op::Battle { troop: Some(Source::Constant(troop)), .. } => self.connect_troop(node, troop as u32),
                Op::Transfer { to, .. } => {
                    let arrivals = self.transfer_arrivals(owner.at(index), to);
                    self.ways.connect(&[node], &arrivals);
                    current_map = to.map.constant().map(|map| map as u32);
                }
                // A jump, or a walk through walls, may end anywhere, unless it only leads up to a transfer.
                Op::Route { who: Subject::Player, ref route } if crosses_walls(route) => {
                    let leaves =
                        |later: &usize| commands[*later].op.leaves() && commands[*later].indent <= command.indent;
                    if let Some(map) = current_map.and_then(|map| self.ways.ground.id(map))
                        && !following(commands, index).iter().any(leaves)
                    {
                        self.ways.connect(&[node], &[self.ways.whole(map)]);
                    }
                }
                _ => {}
            }
        }
    }

    fn connect_troop(&mut self, from: Node, troop: u32) {
        for page in 0..self.data.troops.get(troop).map_or(0, |troop| troop.pages.len() as u16) {
            self.connect_to_list(&[from], Owner::Troop { troop, page });
        }
    }

    fn connect_database(&mut self) {
        for (_, row) in self.data.items.iter().chain(self.data.skills.iter()) {
            row.common_events
                .iter()
                .for_each(|&id| self.connect_to_list(&[self.ways.scripts()], Owner::CommonEvent(id)));
        }
        for (index, map) in self.ways.maps().zip(self.data.maps.values()) {
            map.encounters.iter().for_each(|encounter| self.connect_troop(self.ways.anywhere(index), encounter.troop));
        }
    }

    fn transfer_arrivals(&mut self, site: Site, to: Location) -> Vec<Node> {
        if let (Some(map), Some(x), Some(y)) = (to.map.constant(), to.x.constant(), to.y.constant()) {
            let place = MapTile { map: map as u32, tile: Tile::new(x as i32, y as i32) };
            self.landings.push((site, place));
            return self.arrivals(place);
        }
        let Some(maps) = self.causes.maps_of_transfer(site, to) else {
            self.transfers_anywhere.push(site.owner);
            return Vec::new();
        };
        maps.into_iter().filter_map(|map| self.ways.ground.id(map)).map(|map| self.ways.whole(map)).collect()
    }

    /// A landing with no step to take has its own rule, and is taken to lead wherever it may have been meant to.
    fn arrivals(&self, place: MapTile) -> Vec<Node> {
        let Some(map) = self.ways.ground.id(place.map) else { return Vec::new() };
        if let Some(node) = self.ways.node(map, place.tile) {
            return vec![node];
        }
        let is_within_reach =
            |owner: &Owner| stances(self.data, &self.ways.ground, *owner).iter().any(|each| each.tile == place.tile);
        let beside = self.data.pages_of_map(place.map).map(|(owner, _)| owner).filter(is_within_reach);
        beside.filter_map(|owner| self.nodes.get(&owner).copied()).chain([self.ways.whole(map)]).collect()
    }
}

fn crosses_walls(route: &Route) -> bool {
    route.steps.iter().any(|step| matches!(step, RouteStep::Through(true)) || step.displaces() && !step.walks())
}
