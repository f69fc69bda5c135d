//! The map around the player, in characters.

use crate::engine::{Game, Mark};
use crate::script::{EntityId, Tile};
use crate::world::{Area, EntityKind, Grid, Terrain};

/// Draws up to `columns` tiles to each side of the player, and `rows` above and below. A key to the signs follows.
pub fn text_map(game: &mut Game, columns: u32, rows: u32) -> String {
    let map = game.map();
    let player = game.state.scene.tile;
    let ground = |tile| game.ask(|machine| machine.ground(tile)).unwrap_or_default().map_or(' ', Terrain::sign);
    let mut drawing = Drawing::around(player, (columns, rows), map.terrain.bounds(), ground);
    for entity in map.entities {
        for tile in game.area_of(entity).clipped(drawing.signs.bounds()).tiles() {
            if let Some(entry) = sign_of(game, entity, tile) {
                drawing.mark(tile, entry);
            }
        }
    }
    drawing.finish()
}

pub struct Drawing {
    player: Tile,
    signs: Grid<char>,
    key: Vec<(char, &'static str)>,
}

impl Drawing {
    pub fn around(
        player: Tile,
        (columns, rows): (u32, u32),
        map: Area,
        mut ground: impl FnMut(Tile) -> char,
    ) -> Drawing {
        let corner = Tile::new(player.x.saturating_sub_unsigned(columns), player.y.saturating_sub_unsigned(rows));
        let view = Area::new(corner, 2 * columns + 1, 2 * rows + 1).clipped(map);
        let mut signs = Grid::new(view, Vec::new(), ' ');
        for tile in view.tiles() {
            signs.set(tile, ground(tile));
        }
        Drawing { player, signs, key: vec![('@', "player")] }
    }

    /// `entry` is a sign and its meaning.
    pub fn mark(&mut self, tile: Tile, entry: (char, &'static str)) {
        if self.signs.bounds().contains(tile) {
            self.signs.set(tile, entry.0);
            if !self.key.contains(&entry) {
                self.key.push(entry);
            }
        }
    }

    pub fn finish(mut self) -> String {
        self.mark(self.player, self.key[0]);
        let view = self.signs.bounds();
        let all: Vec<char> = view.tiles().filter_map(|tile| self.signs.get(tile)).collect();
        let rows: String = all.chunks(view.width.max(1) as usize).flat_map(|row| row.iter().chain(&['\n'])).collect();
        rows + &self.key.iter().map(|(sign, meaning)| format!("{sign} {meaning}")).collect::<Vec<_>>().join("  ")
    }
}

fn sign_of(game: &mut Game, id: EntityId, tile: Tile) -> Option<(char, &'static str)> {
    let entry = match game.world().entities[id].kind {
        EntityKind::Spot => return None,
        EntityKind::Warp { .. } => ('O', "warp"),
        EntityKind::Pickup { .. } => ('*', "pickup"),
        EntityKind::Chest(_) if game.state.facts.marks[id] == Mark::Used => ('c', "open chest"),
        EntityKind::Chest(_) => ('C', "chest"),
        EntityKind::Door(_) => ('D', "door"),
        EntityKind::Npc(_) => ('N', "NPC"),
        EntityKind::Building(_) if game.engine.is_door_of(id, tile) => ('+', "entrance"),
        EntityKind::Building(_) => ('B', "building"),
        EntityKind::Bridge => ('=', "bridge"),
        EntityKind::Thing(_) => ('T', "thing"),
    };
    game.is_present(id).then_some(entry)
}
