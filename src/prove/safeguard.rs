//! The conditions that make each reduction sound.
//!
//! The code asks for each by name, so that the tests can take them away one at a time and see the
//! comparison with the plain search fail. Outside the tests all of them always hold.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safeguard {
    /// Slicing: whatever decides whether a tracked cell is written is tracked too.
    Guards,
    /// Slicing: a conversation is left out only if the player can always leave it.
    Exits,
    /// Slicing: a test in a conversation is left out only if both ways go on alike.
    Forks,
    /// Zones: `at` gives one answer all over a zone.
    Places,
    /// Zones: a tile joins a zone only if the zone offers all that the tile does.
    Offers,
    /// Counted pickups: nothing else tells them apart.
    Likeness,
    /// Menus: a choice is tested only as it is taken if nothing can have changed its condition since it was offered.
    Steadiness,
    /// Large counts: every count that "many" may stand for is allowed for.
    Representatives,
}

#[cfg(test)]
thread_local! {
    pub static DROPPED: std::cell::Cell<Option<Safeguard>> = const { std::cell::Cell::new(None) };
}

impl Safeguard {
    pub fn holds(self) -> bool {
        #[cfg(test)]
        if DROPPED.get() == Some(self) {
            return false;
        }
        true
    }
}
