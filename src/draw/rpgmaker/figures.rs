//! Paints the characters, and the tiles that lie over them.

use image::RgbaImage;

use super::images::Images;
use super::pixels::{cut, paste, scaled};
use super::tiles::Tiles;
use super::viewport::{Viewport, tile_side};
use crate::draw::map::canvas::{Colour, ring};
use crate::draw::map::overlay::BLACK;
use crate::script::Tile;
use crate::world::rpgmaker::{CharacterImage, Map, Op, Page, Priority, key_of_direction};
use crate::world::{Direction, Point};

/// In the game's pixels. People stand this much above the foot of their tile, and objects do not.
const RAISED: f64 = 6.0;
/// The middle one of a character's three pictures.
pub const STANDING: u8 = 1;

/// A character, as one picture shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub picture: Picture,
    pub role: Role,
    /// In tiles.
    pub at: Point,
    /// In the game's pixels above the ground.
    pub height: f64,
    pub direction: Direction,
    pub pattern: u8,
    pub opacity: u8,
    pub priority: Priority,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    None,
    Tile(u16),
    Character(CharacterImage),
}

/// What a character is to the player, which gives it its colour where it has no picture, and in an overlay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Player,
    Follower,
    Vehicle,
    Transfer,
    /// An event that the player sets off.
    Responds,
    /// An autorun or a parallel event.
    Runs,
    Scenery,
}

impl Role {
    pub fn of(page: &Page) -> Role {
        match (page.has_content(), page.trigger.is_by_player()) {
            (false, _) => Role::Scenery,
            (true, false) => Role::Runs,
            _ if page.commands.iter().any(|command| matches!(command.op, Op::Transfer { .. })) => Role::Transfer,
            _ => Role::Responds,
        }
    }

    pub fn colour(self) -> Colour {
        match self {
            Role::Player => [40, 230, 90, 255],
            Role::Follower => [170, 225, 180, 255],
            Role::Vehicle => [215, 160, 110, 255],
            Role::Transfer => [255, 110, 255, 255],
            Role::Responds => [70, 220, 255, 255],
            Role::Runs => [255, 225, 60, 255],
            Role::Scenery => [240, 240, 240, 255],
        }
    }
}

impl From<Option<CharacterImage>> for Picture {
    fn from(image: Option<CharacterImage>) -> Picture {
        image.map_or(Picture::None, Picture::Character)
    }
}

impl Figure {
    pub fn standing(picture: Picture, role: Role, tile: Tile) -> Figure {
        let at = (tile.x.into(), tile.y.into());
        let priority = Priority::SameAsCharacters;
        Figure { picture, role, at, height: 0.0, direction: Direction::Down, pattern: STANDING, opacity: 255, priority }
    }

    /// An event as its page sets it up.
    pub fn of_page(page: &Page, tile: Tile) -> Figure {
        let picture = match page.tile_image {
            0 => CharacterImage::new(page.character_image.clone(), page.character_index).into(),
            id => Picture::Tile(id),
        };
        let standing = Figure::standing(picture, Role::of(page), tile);
        Figure { direction: page.direction, pattern: page.pattern, priority: page.priority, ..standing }
    }
}

/// Finishes a picture that has the tiles under the characters. Of figures on one row, the later is in front.
pub fn paint(image: &mut RgbaImage, images: &Images, tiles: &mut Tiles, map: &Map, view: Viewport, all: &[Figure]) {
    let mut placed: Vec<(Point, &Figure)> = all.iter().map(|figure| (view.nearest(map, figure.at), figure)).collect();
    placed.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
    for priority in [Priority::Below, Priority::SameAsCharacters, Priority::Above] {
        if priority == Priority::Above {
            tiles.paint_above(image, map, view);
        }
        for (at, figure) in placed.iter().filter(|(_, figure)| figure.priority == priority && figure.opacity > 0) {
            paint_one(image, images, tiles, view, *at, figure);
        }
    }
}

fn paint_one(image: &mut RgbaImage, images: &Images, tiles: &mut Tiles, view: Viewport, at: Point, figure: &Figure) {
    let cell = f64::from(view.cell);
    let side = f64::from(tile_side(images.data));
    let foot = view.project((at.0 + 0.5, at.1 + 1.0 - figure.height / side));
    let scale = cell / side;
    let mut stand = |picture: &RgbaImage, raised: f64| {
        let corner = (foot.0 - f64::from(picture.width()) / 2.0, foot.1 - f64::from(picture.height()) - raised * scale);
        paste(image, picture, corner, figure.opacity);
    };
    let is_done = match &figure.picture {
        Picture::Tile(id) => {
            let picture = tiles.picture(*id);
            if let Some(picture) = picture {
                stand(picture, 0.0);
            }
            picture.is_some()
        }
        Picture::Character(character) => {
            let sheet = images.sheet(&character.sheet);
            if let Some(sheet) = &sheet {
                let raised = if character.sheet.is_object() { 0.0 } else { RAISED };
                stand(&scaled(frame_of(sheet, character, figure), scale), raised);
            }
            sheet.is_some()
        }
        // With no art, an event is often all there is to tell a door from a wall.
        Picture::None => match figure.role {
            Role::Player | Role::Follower | Role::Vehicle | Role::Transfer | Role::Responds => tiles.has_art(),
            Role::Runs | Role::Scenery => true,
        },
    };
    if !is_done {
        token(image, (foot.0, foot.1 - cell / 2.0), cell, figure);
    }
}

/// A character has three pictures across, and four directions down.
fn frame_of(sheet: &RgbaImage, character: &CharacterImage, figure: &Figure) -> RgbaImage {
    let (characters, index) = if character.sheet.has_one_character() { ((1, 1), 0) } else { ((4, 2), character.index) };
    let size = (sheet.width() / (3 * characters.0), sheet.height() / (4 * characters.1));
    let column = u32::from(index % 4 * 3 + figure.pattern);
    let row = u32::from(index / 4 * 4) + key_of_direction(figure.direction) as u32 / 2 - 1;
    cut(sheet, (column * size.0, row * size.1), size)
}

/// A disc. If it stands up, a dot shows which way it faces.
fn token(image: &mut RgbaImage, centre: Point, cell: f64, figure: &Figure) {
    let stands = figure.priority == Priority::SameAsCharacters;
    let radius = cell * if stands { 0.38 } else { 0.24 };
    ring(image, centre, 0.0..radius + (cell / 24.0).max(1.0), BLACK);
    ring(image, centre, 0.0..radius, figure.role.colour());
    if stands {
        let ahead = figure.direction.from(Tile::default());
        let eye = (centre.0 + f64::from(ahead.x) * radius * 0.55, centre.1 + f64::from(ahead.y) * radius * 0.55);
        ring(image, eye, 0.0..radius * 0.25, BLACK);
    }
}
