//! The facts that events test and change, each under a name of its own.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GoodsKind {
    Item,
    Weapon,
    Armor,
}

impl GoodsKind {
    /// In the order in which the editor numbers them.
    pub const ALL: [GoodsKind; 3] = [GoodsKind::Item, GoodsKind::Weapon, GoodsKind::Armor];

    pub fn noun(self) -> &'static str {
        match self {
            GoodsKind::Item => "item",
            GoodsKind::Weapon => "weapon",
            GoodsKind::Armor => "armor",
        }
    }
}

/// An item, a weapon or an armor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Goods {
    pub kind: GoodsKind,
    pub id: u32,
}

impl Goods {
    pub fn item(id: u32) -> Goods {
        Goods { kind: GoodsKind::Item, id }
    }
}

/// One fact. Each holds a number, which is 0 in a new game; what is on or off holds 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Switch(u32),
    Variable(u32),
    SelfSwitch {
        map: u32,
        event: u32,
        letter: u8,
    },
    /// How many the party carries.
    Goods(Goods),
    Gold,
    /// Whether an actor is in the party.
    Member(u32),
}
