//! The steps that jump ahead in an RPG Maker game: `Give`, `Set` and `Warp`.

use super::session::Session;
use crate::engine::Halt;
use crate::engine::rpgmaker::{Input, Jump, Medium};
use crate::play::Failure;
use crate::play::jump::nowhere_to_land;
use crate::script::{Address, Tile};
use crate::world::Direction;
use crate::world::rpgmaker::{Cell, Data, Map, MapTile, Op, Spot, is_passable, side_flag};

impl Session<'_> {
    pub(super) fn give(&mut self, name: &str, count: i32) -> Result<(), Failure> {
        match self.data().find_count(name)? {
            Cell::Goods(goods) => self.jump(Jump::Goods(goods, count)),
            _ => self.jump(Jump::Gold(count)),
        }
    }

    pub(super) fn set(&mut self, setting: &str) -> Result<(), Failure> {
        let (cell, value) = self.data().find_setting(setting)?;
        let value =
            i32::try_from(value as i64).map_err(|_| Failure::new(format!("the number in `{setting}` is too large")))?;
        match cell {
            Cell::Switch(id) => self.jump(Jump::Switch(id, value != 0)),
            Cell::Goods(goods) => self.jump(Jump::Goods(goods, value.saturating_sub(self.game.facts.get(cell) as i32))),
            Cell::Variable(id) => self.jump(Jump::Variable(id, value)),
            _ => Err(Failure::new(format!("`{setting}` names no switch or variable"))),
        }
    }

    pub(super) fn warp(&mut self, address: &Address) -> Result<(), Failure> {
        let data = self.data();
        let spot = data.find_spot(address, Some(self.game.state.scene.map))?;
        let map = data.map(spot.map()).ok_or(Halt::Broken)?;
        let tile = match spot {
            Spot::Tile(to) => Some(to.tile),
            Spot::Map(id) => entrance(data, id),
            Spot::Event { map: id, event } => {
                let in_play = self.game.event(id, event).map(|body| body.tile);
                in_play.or(map.event(event).map(|event| event.tile)).and_then(|tile| free_tile_near(data, map, tile))
            }
        };
        let Some(tile) = tile else {
            return Err(nowhere_to_land(address, &data.map_id(spot.map())));
        };
        self.jump(Jump::Warp(MapTile { map: spot.map(), tile }))
    }

    fn jump(&mut self, jump: Jump) -> Result<(), Failure> {
        self.require_no_question()?;
        self.send(Input::Jump(jump))
    }
}

/// Where the game starts, or else where the first transfer from another map lands.
fn entrance(data: &Data, map: u32) -> Option<Tile> {
    let landings = data.all_commands().filter(|(site, _)| site.owner.map() != Some(map)).filter_map(|(_, command)| {
        let Op::Transfer { to, .. } = command.op else { return None };
        to.constant()
    });
    let is_on_map = |to: &MapTile| to.map == map && data.map(map).is_some_and(|map| map.contains(to.tile));
    [data.system.start].into_iter().chain(landings).find(is_on_map).map(|to| to.tile)
}

/// An open tile with no event: next to this one, or else two away, as across a counter.
fn free_tile_near(data: &Data, map: &Map, tile: Tile) -> Option<Tile> {
    let flags = data.tileset_flags(map.tileset);
    let is_open =
        |tile: Tile| Direction::ALL.into_iter().any(|side| is_passable(flags, map.layers_at(tile), side_flag(side)));
    let is_free =
        |&tile: &Tile| map.contains(tile) && is_open(tile) && map.events.iter().all(|event| event.tile != tile);
    // Most events face down, and walls have tops that could be stood on.
    let sides = [Direction::Down, Direction::Left, Direction::Right, Direction::Up];
    let next = sides.map(|side| map.neighbour(tile, side));
    next.into_iter().chain(sides.map(|side| map.neighbour(map.neighbour(tile, side), side))).find(is_free)
}
