//! Inputs that no player has: they jump ahead in a game that is being tried out.

use std::fmt;

use super::state::Transfer;
use super::{Machine, Status};
use crate::script::Tile;
use crate::world::rpgmaker::{Goods, GoodsKind, MapTile};

/// Each does what the event command for it would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Jump {
    Switch(u32, bool),
    Variable(u32, i32),
    /// A negative count takes away.
    Goods(Goods, i32),
    Gold(i32),
    Warp(MapTile),
}

impl Jump {
    /// Reads what `Display` writes.
    pub(super) fn parse(line: &str) -> Option<Jump> {
        Some(match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["set", "switch", id, on] => Jump::Switch(id.parse().ok()?, on.parse().ok()?),
            ["set", "variable", id, value] => Jump::Variable(id.parse().ok()?, value.parse().ok()?),
            ["give", "gold", amount] => Jump::Gold(amount.parse().ok()?),
            ["give", noun, id, count] => {
                let kind = GoodsKind::ALL.into_iter().find(|kind| kind.noun() == noun)?;
                Jump::Goods(Goods { kind, id: id.parse().ok()? }, count.parse().ok()?)
            }
            ["warp", map, x, y] => {
                Jump::Warp(MapTile { map: map.parse().ok()?, tile: Tile::new(x.parse().ok()?, y.parse().ok()?) })
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Jump::Switch(id, on) => write!(f, "set switch {id} {on}"),
            Jump::Variable(id, value) => write!(f, "set variable {id} {value}"),
            Jump::Goods(goods, count) => write!(f, "give {} {} {count}", goods.kind.noun(), goods.id),
            Jump::Gold(amount) => write!(f, "give gold {amount}"),
            Jump::Warp(to) => write!(f, "warp {} {} {}", to.map, to.tile.x, to.tile.y),
        }
    }
}

impl Machine<'_> {
    /// It takes no frame.
    pub(super) fn jump_ahead(&mut self, jump: Jump) {
        self.scene.status = Status::Ready;
        match jump {
            Jump::Switch(id, on) => self.set_switch(id, on),
            Jump::Variable(id, value) => self.set_variable(id, value.into()),
            Jump::Goods(goods, count) => self.gain(goods, count.into(), false),
            Jump::Gold(amount) => self.gain_gold(amount.into()),
            Jump::Warp(to) => {
                if let Err(crash) = self.transfer(Transfer { to, facing: None, site: None }) {
                    self.scene.status = Status::Crash(crash);
                }
            }
        }
    }
}
