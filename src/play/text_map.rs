//! The map around the player, in characters.

use crate::engine::{Game, Mark};
use crate::script::{EntityId, Tile};
use crate::world::{Area, EntityKind, Terrain};

/// At most `columns` tiles to each side of the player and `rows` above and below, and then a key to the signs used.
pub fn text_map(game: &mut Game, columns: u32, rows: u32) -> String {
    let (map, player) = (game.map(), game.state.scene.tile);
    let corner = Tile::new(player.x.saturating_sub_unsigned(columns), player.y.saturating_sub_unsigned(rows));
    let view = Area::new(corner, 2 * columns + 1, 2 * rows + 1).clipped(map.terrain.bounds());
    let mut signs = crate::world::Grid::new(view, Vec::new(), ' ');
    for tile in view.tiles() {
        signs.set(tile, game.ask(|machine| machine.ground(tile)).unwrap_or_default().map_or(' ', Terrain::sign));
    }
    let mut key = vec![('@', "player")];
    for entity in map.entities {
        for tile in game.area_of(entity).clipped(view).tiles() {
            let Some(entry) = sign_of(game, entity, tile) else { continue };
            signs.set(tile, entry.0);
            key.extend(Some(entry).filter(|entry| !key.contains(entry)));
        }
    }
    signs.set(player, '@');
    let all: Vec<char> = view.tiles().filter_map(|tile| signs.get(tile)).collect();
    let mut text: String = all.chunks(view.width.max(1) as usize).flat_map(|row| row.iter().chain(&['\n'])).collect();
    text += &key.iter().map(|(sign, meaning)| format!("{sign} {meaning}")).collect::<Vec<_>>().join("  ");
    text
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
