//! An RPG Maker MV or MZ game, as its `data/` folder describes it.
//!
//! It is a model of its own, as its rules of play have little in common with the native ones. Everything keeps
//! the number that the editor gave it. A number may stand for nothing, so each look-up gives an `Option`.

mod access;
mod cell;
mod command;
mod database;
mod formula;
mod listing;
mod look;
mod lookup;
mod map;
mod message_window;
mod names;
mod reading;
mod route;
mod site;

pub use access::*;
pub use cell::*;
pub use command::*;
pub use database::*;
pub use formula::*;
pub use look::*;
pub use lookup::*;
pub use map::*;
pub use message_window::*;
pub use reading::*;
pub use route::*;
pub use site::*;

use std::collections::BTreeMap;

use crate::diagnostic::Span;

#[derive(Debug, Default)]
pub struct Data {
    /// The game's folder within the project: empty, or a path that ends in `/`.
    pub folder: String,
    pub version: Version,
    pub system: System,
    pub actors: Rows<Actor>,
    pub classes: Rows<Class>,
    pub skills: Rows<Usable>,
    pub items: Rows<Usable>,
    pub weapons: Rows<Equipment>,
    pub armors: Rows<Equipment>,
    pub enemies: Rows<Enemy>,
    pub troops: Rows<Troop>,
    pub states: Rows<StateKind>,
    pub animations: Rows<Animation>,
    pub tilesets: Rows<Tileset>,
    pub common_events: Rows<CommonEvent>,
    /// The editor's list of maps. The engine never reads it, and loads any map that has a file.
    pub map_infos: Rows<()>,
    pub maps: BTreeMap<u32, Map>,
    /// Those that are switched on.
    pub plugins: Vec<Plugin>,
    /// The list of plugins could not be read.
    pub plugins_unknown: bool,
    /// `None` if its size cannot be known.
    pub message_window: Option<MessageWindow>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edition {
    #[default]
    Mv,
    Mz,
}

/// The release of the engine that the game carries.
#[derive(Clone, Copy, Debug, Default)]
pub struct Version {
    pub edition: Edition,
    /// `None` if the engine's files are not there, and then the latest is assumed.
    pub release: Option<[u32; 3]>,
}

impl Version {
    pub fn is_mz(self) -> bool {
        self.edition == Edition::Mz
    }

    /// Whether it is this edition, in a release before `release`.
    pub fn is_before(self, edition: Edition, release: [u32; 3]) -> bool {
        self.edition == edition && self.release.is_some_and(|own| own < release)
    }

    pub fn name(self) -> &'static str {
        if self.is_mz() { "MZ" } else { "MV" }
    }
}

#[derive(Debug, Default)]
pub struct Plugin {
    pub name: String,
    pub description: String,
    pub parameters: Vec<(String, String)>,
    /// Its JavaScript, which is searched but never run. Empty if the file is not there.
    pub code: String,
}

impl Plugin {
    /// Whether its code holds one of the words. If its file is not there, it might.
    pub fn may_mention(&self, words: &[&str]) -> bool {
        self.code.is_empty() || words.iter().any(|word| self.code.contains(word))
    }
}

/// One table of the database, by the editor's numbers.
#[derive(Debug)]
pub struct Rows<T> {
    pub rows: Vec<Option<Row<T>>>,
    /// Its file could not be read, so a number that is not found is no fault.
    pub broken: bool,
}

#[derive(Debug)]
pub struct Row<T> {
    pub name: String,
    pub note: String,
    pub span: Span,
    pub fields: T,
}

impl<T> std::ops::Deref for Row<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Rows<T> {
        Rows { rows: Vec::new(), broken: false }
    }
}

impl<T> Rows<T> {
    pub fn get(&self, id: u32) -> Option<&Row<T>> {
        self.rows.get(id as usize)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Row<T>)> {
        (0..).zip(&self.rows).filter_map(|(id, row)| Some((id, row.as_ref()?)))
    }

    pub fn names(&self) -> impl Iterator<Item = (u32, &str)> {
        self.iter().map(|(id, row)| (id, row.name.as_str()))
    }

    /// Each with its row's place.
    pub fn notes(&self) -> impl Iterator<Item = (&str, Span)> {
        self.iter().map(|(_, row)| (row.note.as_str(), row.span))
    }

    /// Whether it is certain that there is no such row.
    pub fn lacks(&self, id: u32) -> bool {
        !self.broken && self.get(id).is_none()
    }
}

impl Data {
    /// `None` also for a map whose file is broken.
    pub fn map(&self, id: u32) -> Option<&Map> {
        self.maps.get(&id).filter(|map| !map.broken)
    }

    pub fn event(&self, map: u32, event: u32) -> Option<&Event> {
        self.maps.get(&map)?.event(event)
    }

    pub fn tileset_flags(&self, tileset: u32) -> &[u16] {
        self.tilesets.get(tileset).map_or(&[], |tileset| &tileset.flags)
    }

    pub fn has_plugins(&self) -> bool {
        self.plugins_unknown || !self.plugins.is_empty()
    }

    pub fn may_have_plugin_with(&self, words: &[&str]) -> bool {
        self.plugins_unknown || self.plugins.iter().any(|plugin| plugin.may_mention(words))
    }

    /// Whether every command of the game was read. Only then can a rule say that nothing does something.
    pub fn has_all_commands(&self) -> bool {
        !(self.common_events.broken || self.troops.broken || self.items.broken || self.skills.broken)
            && self.maps.values().all(|map| !map.broken)
            && self.map_infos.iter().all(|(id, _)| self.maps.contains_key(&id))
    }

    /// Whether the tables that play needs on every map were read.
    pub fn can_be_played(&self) -> bool {
        let tables = [
            self.system.broken,
            self.actors.broken,
            self.classes.broken,
            self.skills.broken,
            self.items.broken,
            self.weapons.broken,
            self.armors.broken,
            self.enemies.broken,
            self.troops.broken,
            self.states.broken,
            self.animations.broken,
            self.tilesets.broken,
            self.common_events.broken,
        ];
        !tables.contains(&true)
    }
}
