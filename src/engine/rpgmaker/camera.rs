//! The part of the map that is on the screen. It bears on play, as only events near it move by themselves.

use super::Machine;
use super::character::{Character, Coordinates, pace};
use crate::script::Tile;
use crate::world::Direction;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Camera {
    /// The top left corner.
    corner: Coordinates,
    scroll: Option<Scroll>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Scroll {
    direction: Option<Direction>,
    /// In 256ths of a tile.
    left: i64,
    speed: i32,
}

/// The map and the screen along one direction, in tiles.
#[derive(Clone, Copy)]
struct Axis {
    map: f64,
    screen: f64,
    loops: bool,
}

impl Axis {
    fn middle(self) -> f64 {
        (self.screen - 1.0) / 2.0
    }

    fn corner_around(self, tile: i32) -> f64 {
        let (corner, last) = (f64::from(tile) - self.middle(), self.map - self.screen);
        if self.loops {
            corner.rem_euclid(self.map)
        } else if last < 0.0 {
            last / 2.0
        } else {
            corner.clamp(0.0, last)
        }
    }

    fn on_screen(self, place: f64, corner: f64) -> f64 {
        let is_past_seam = self.loops && place < corner - (self.map - self.screen) / 2.0;
        if is_past_seam { place - corner + self.map } else { place - corner }
    }

    fn scrolled(self, corner: f64, distance: f64) -> f64 {
        match (self.loops, distance < 0.0) {
            (true, true) => (corner + (self.map + distance)) % self.map,
            (true, false) => (corner + distance) % self.map,
            _ if self.map < self.screen => corner,
            (false, true) => (corner + distance).max(0.0),
            (false, false) => (corner + distance).min(self.map - self.screen),
        }
    }

    /// The screen follows a player who moves away from its middle.
    fn following(self, corner: f64, before: f64, now: f64) -> f64 {
        let moves_out = now > before && now > self.middle() || now < before && now < self.middle();
        if moves_out { self.scrolled(corner, now - before) } else { corner }
    }
}

impl Camera {
    pub fn is_scrolling(&self) -> bool {
        self.scroll.is_some()
    }

    pub fn start_scroll(&mut self, direction: Option<Direction>, distance: f64, speed: i32) {
        self.scroll =
            Some(Scroll { direction, left: (distance * 256.0) as i64, speed }).filter(|scroll| scroll.left > 0);
    }
}

/// The screen's width and height in tiles, which MZ rounds to sixteenths.
pub fn screen_in_tiles(system: &crate::world::rpgmaker::System) -> Coordinates {
    let tiles = |pixels: f64| (pixels / system.tile_size * 16.0).round() / 16.0;
    Coordinates { x: tiles(system.screen.0), y: tiles(system.screen.1) }
}

impl Machine<'_> {
    fn across(&self) -> Axis {
        Axis { map: self.map.width.into(), screen: self.engine.screen.x, loops: self.map.loops_across }
    }

    fn down(&self) -> Axis {
        Axis { map: self.map.height.into(), screen: self.engine.screen.y, loops: self.map.loops_down }
    }

    pub(super) fn centre_camera(&mut self, tile: Tile) {
        self.scene.camera.corner =
            Coordinates { x: self.across().corner_around(tile.x), y: self.down().corner_around(tile.y) };
    }

    /// In tiles from the screen's corner.
    pub(super) fn on_screen(&self, character: &Character) -> Coordinates {
        let (place, corner) = (character.drawn_at, self.scene.camera.corner);
        Coordinates { x: self.across().on_screen(place.x, corner.x), y: self.down().on_screen(place.y, corner.y) }
    }

    /// Whether it is at most a screen's length from the middle of the screen.
    pub(super) fn is_near_screen(&self, character: &Character) -> bool {
        let (place, system) = (self.on_screen(character), &self.data.system);
        let is_near = |tiles: f64, screen: f64| {
            (tiles * system.tile_size + system.tile_size / 2.0 - screen / 2.0).abs() <= screen
        };
        is_near(place.x, system.screen.0) && is_near(place.y, system.screen.1)
    }

    /// Where its feet are drawn, in pixels.
    pub(super) fn screen_pixel(&self, character: &Character) -> Coordinates {
        let (place, size) = (self.on_screen(character), self.data.system.tile_size);
        let raised = if character.is_object { 0.0 } else { 6.0 };
        let whole = |pixel: f64| if self.is_mz() { pixel.floor() } else { (pixel + 0.5).floor() };
        Coordinates {
            x: whole(place.x * size + size / 2.0),
            y: whole(place.y * size + size - raised - character.jump_height()),
        }
    }

    pub(super) fn follow_player(&mut self, before: Coordinates) {
        let (now, corner) = (self.on_screen(&self.scene.player), self.scene.camera.corner);
        let x = self.across().following(corner.x, before.x, now.x);
        self.scene.camera.corner = Coordinates { x, y: self.down().following(corner.y, before.y, now.y) };
    }

    /// A scroll ends early at the map's edge.
    pub(super) fn update_scroll(&mut self) {
        let Some(scroll) = self.scene.camera.scroll else { return };
        let (before, distance) = (self.scene.camera.corner, pace(scroll.speed));
        let mut corner = before;
        match scroll.direction {
            Some(Direction::Left) => corner.x = self.across().scrolled(corner.x, -distance),
            Some(Direction::Right) => corner.x = self.across().scrolled(corner.x, distance),
            Some(Direction::Up) => corner.y = self.down().scrolled(corner.y, -distance),
            Some(Direction::Down) => corner.y = self.down().scrolled(corner.y, distance),
            None => {}
        }
        let left = scroll.left - (distance * 256.0) as i64;
        self.scene.camera =
            Camera { corner, scroll: (corner != before && left > 0).then_some(Scroll { left, ..scroll }) };
    }
}
