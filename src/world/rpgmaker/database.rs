//! The tables of the editor's database, as far as play outside battle needs them.

use super::{CharacterImage, Command, Data, Goods, GoodsKind, Trigger};
use crate::diagnostic::Span;
use crate::script::Tile;

/// An image or a sound.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Asset {
    /// Such as `img/faces`.
    pub folder: &'static str,
    /// With no ending.
    pub name: Box<str>,
}

impl Asset {
    /// A character sheet whose name starts with `!` shows objects, which are not drawn raised.
    pub fn is_object(&self) -> bool {
        self.starts_with_sign('!')
    }

    /// A character sheet whose name starts with `$` holds one character, not eight.
    pub fn has_one_character(&self) -> bool {
        self.starts_with_sign('$')
    }

    fn starts_with_sign(&self, wanted: char) -> bool {
        let file = self.name.rsplit('/').next().unwrap_or_default();
        file.chars().take_while(|sign| matches!(sign, '!' | '$')).any(|sign| sign == wanted)
    }
}

/// A tile of some map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MapTile {
    pub map: u32,
    pub tile: Tile,
}

#[derive(Debug, Default)]
pub struct System {
    pub span: Span,
    pub broken: bool,
    pub title: String,
    pub start: MapTile,
    pub start_span: Span,
    pub party: Vec<u32>,
    /// Their names, by number. The engine ignores a change to one past the end.
    pub switches: Vec<String>,
    pub variables: Vec<String>,
    /// The boat, the ship and the airship.
    pub vehicles: [MapTile; 3],
    pub vehicle_images: [Option<CharacterImage>; 3],
    pub starts_transparent: bool,
    pub shows_followers: bool,
    pub floors_can_kill: bool,
    pub poison_can_kill: bool,
    pub equipment_slots: u32,
    /// In pixels.
    pub screen: (f64, f64),
    pub tile_size: f64,
    pub text: super::TextSettings,
    pub level_word: String,
    /// With `%1` for the actor, `%2` for [`System::level_word`] and `%3` for the level.
    pub level_up_message: String,
    pub new_skill_message: String,
    /// Those that every game loads.
    pub assets: Vec<Asset>,
    /// Those that are loaded only when something happens that may never happen, such as an escape from a battle.
    pub occasional_assets: Vec<Asset>,
    pub is_side_view: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Trait {
    pub code: u32,
    pub id: u32,
    pub value: f64,
}

#[derive(Debug)]
pub struct Actor {
    pub class: u32,
    pub level: u32,
    pub max_level: u32,
    pub equipment: Vec<u32>,
    pub traits: Vec<Trait>,
    pub character_image: Option<Asset>,
    pub character_index: i32,
    pub face: Option<Asset>,
}

#[derive(Debug)]
pub struct Class {
    /// The base value, the extra value, and the two accelerations.
    pub experience_curve: [f64; 4],
    /// Each of the eight parameters, by level.
    pub parameters: Vec<Vec<f64>>,
    /// A level, and the skill that comes with it.
    pub learnings: Vec<(u32, u32)>,
    pub traits: Vec<Trait>,
}

/// An item or a skill.
#[derive(Debug)]
pub struct Usable {
    pub item_type: u32,
    pub price: f64,
    pub is_consumed: bool,
    pub works_from_menu: bool,
    pub common_events: Vec<u32>,
    /// Its damage formula, which is a script.
    pub formula: String,
}

/// A weapon or an armor.
#[derive(Debug)]
pub struct Equipment {
    pub price: f64,
    pub slot_type: u32,
    /// Its weapon type or armor type.
    pub category: u32,
    pub parameters: Vec<f64>,
    pub traits: Vec<Trait>,
}

#[derive(Debug)]
pub struct Enemy {
    pub experience: f64,
    pub gold: f64,
    pub parameters: Vec<f64>,
    /// What it may drop, one time in so many.
    pub drops: Vec<(Goods, f64)>,
    pub battler: String,
}

#[derive(Debug)]
pub struct Troop {
    pub members: Vec<TroopMember>,
    pub pages: Vec<TroopPage>,
}

#[derive(Debug)]
pub struct TroopMember {
    pub enemy: u32,
    pub is_hidden: bool,
}

#[derive(Debug)]
pub struct TroopPage {
    pub span: Span,
    pub commands: Vec<Command>,
}

/// A state that an actor can be in, such as poison.
#[derive(Debug)]
pub struct StateKind {
    pub priority: i32,
    /// 0 for none, and 4 if the actor cannot move.
    pub restriction: u32,
    pub ends_by_restriction: bool,
    /// Its turns run out at the end of a turn, which also comes every 20 steps on the map.
    pub ends_with_turn: bool,
    pub turns: (i32, i32),
    pub ends_after_steps: Option<u32>,
    pub added_message: String,
    pub removed_message: String,
    pub traits: Vec<Trait>,
}

#[derive(Debug)]
pub struct Animation {
    /// `None` for an Effekseer effect.
    pub frames: Option<u32>,
    pub assets: Vec<Asset>,
}

#[derive(Debug)]
pub struct Tileset {
    /// By tile: see [`super::flag`].
    pub flags: Vec<u16>,
    /// A1 to A5, then B to E.
    pub sheets: Vec<Option<Asset>>,
}

#[derive(Debug)]
pub struct CommonEvent {
    /// Autorun or parallel, while [`CommonEvent::switch`] is on. With `None`, it only runs when it is called.
    pub trigger: Option<Trigger>,
    pub switch: u32,
    pub commands: Vec<Command>,
}

impl Data {
    pub fn equipment(&self, goods: Goods) -> Option<&Equipment> {
        match goods.kind {
            GoodsKind::Item => None,
            GoodsKind::Weapon => self.weapons.get(goods.id).map(|row| &row.fields),
            GoodsKind::Armor => self.armors.get(goods.id).map(|row| &row.fields),
        }
    }

    /// `None` if there is no such thing.
    pub fn price(&self, goods: Goods) -> Option<f64> {
        match goods.kind {
            GoodsKind::Item => self.items.get(goods.id).map(|item| item.price),
            GoodsKind::Weapon | GoodsKind::Armor => self.equipment(goods).map(|equipment| equipment.price),
        }
    }

    pub fn goods_note(&self, goods: Goods) -> &str {
        let note = match goods.kind {
            GoodsKind::Item => self.items.get(goods.id).map(|row| &row.note),
            GoodsKind::Weapon => self.weapons.get(goods.id).map(|row| &row.note),
            GoodsKind::Armor => self.armors.get(goods.id).map(|row| &row.note),
        };
        note.map_or("", String::as_str)
    }

    pub fn lacks_goods(&self, goods: Goods) -> bool {
        match goods.kind {
            GoodsKind::Item => self.items.lacks(goods.id),
            GoodsKind::Weapon => self.weapons.lacks(goods.id),
            GoodsKind::Armor => self.armors.lacks(goods.id),
        }
    }
}
