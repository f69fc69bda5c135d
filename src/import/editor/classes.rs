//! The classes that an editor's objects may have, and the fields of each.

use self::FieldKind::{Flag, Lines, Number, Point, Text, Whole};

pub struct Class {
    pub name: &'static str,
    /// Beside those that every entity has.
    own: &'static [Field],
    /// The field that it cannot do without.
    pub required: Option<&'static str>,
}

/// A name, and what an editor should offer for it.
pub type Field = (&'static str, FieldKind);

#[derive(Clone, Copy, PartialEq)]
pub enum FieldKind {
    Text,
    /// A list, with one entry a line.
    Lines,
    Flag,
    Whole,
    Number,
    /// A tile.
    Point,
    /// The editor's own tools set this field, so the exported classes leave it out.
    Implied,
}

const COMMON: &[Field] = &[
    ("id", Text),
    ("at", FieldKind::Implied),
    ("size", FieldKind::Implied),
    ("name", Text),
    ("sprite", Text),
    ("info", Text),
    ("when", Text),
];

const CHEST: &[Field] = &[
    ("items", Lines),
    ("key", Text),
    ("keep_key", Flag),
    ("pick", Text),
    ("run", Lines),
    ("opens_when", Text),
    ("locked_text", Text),
];

const NPC: &[Field] = &[
    ("talk", Lines),
    ("quests", Lines),
    ("steal", Lines),
    ("actor", Text),
    ("faction", Text),
    ("names", Text),
    ("gender", Text),
    ("seed", Whole),
    ("patrol", Lines),
    ("patrol.points", FieldKind::Implied),
    ("patrol.speed", Number),
    ("patrol.turn", Number),
    ("patrol.radius", Number),
    ("patrol.looping", Flag),
    ("follow", Text),
    ("follow.target", FieldKind::Implied),
    ("follow.speed", Number),
    ("follow.turn", Number),
];

pub const CLASSES: &[Class] = &[
    Class { name: "Spot", own: &[], required: None },
    Class { name: "Warp", own: &[("to", Text), ("run", Lines)], required: Some("to") },
    Class { name: "Pickup", own: &[("item", Text), ("count", Whole), ("run", Lines)], required: Some("item") },
    Class { name: "Chest", own: CHEST, required: None },
    // A door is a chest with no `items`.
    Class { name: "Door", own: CHEST.split_at(1).1, required: None },
    Class { name: "Npc", own: NPC, required: None },
    Class { name: "Building", own: &[("door", Point), ("to", Text), ("quality", Whole)], required: None },
    Class { name: "Bridge", own: &[], required: None },
    Class { name: "Thing", own: &[("solid", Flag), ("touch", Lines), ("grab", Lines), ("once", Flag)], required: None },
];

impl Class {
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        COMMON.iter().chain(self.own).copied()
    }
}
