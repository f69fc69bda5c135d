//! What the rules know of where the player can get to, for pictures of maps.

use super::survey::Survey;
use crate::project::Project;
use crate::script::Tile;
use crate::world::rpgmaker::{Data, MapTile};

pub struct Access<'a>(Survey<'a>);

impl<'a> Access<'a> {
    pub fn of(project: &'a Project, data: &'a Data) -> Access<'a> {
        Access(Survey::of(project, data))
    }

    pub fn start(&self) -> MapTile {
        self.0.start
    }

    /// The tiles of a map to which a transfer leads.
    pub fn landings(&self, map: u32) -> impl Iterator<Item = Tile> {
        self.0.routes.landings.iter().filter(move |(_, to)| to.map == map).map(|(_, to)| to.tile)
    }

    /// Whether a tile of the map could be stood on, but no way leads there. Never so on a map that no way enters.
    pub fn cut_off(&self, map: u32) -> impl Fn(Tile) -> bool {
        let routes = &self.0.routes;
        let id = routes.ground().id(map).filter(|_| routes.enters(map));
        move |tile| id.is_some_and(|id| routes.reach.is_cut_off(id, tile))
    }
}
