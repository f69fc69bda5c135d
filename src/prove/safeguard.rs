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
    /// Intervals: a gain and a loss in one action add up only if the first does not stop at the end of the range.
    Sums,
    /// Intervals: nothing is proved if play can go where it is not followed, or count back from past the largest number.
    Completeness,
    /// Unrolling: a variable is no local if the goal or a quest watches it between actions.
    Locals,
    /// Capacities: one count stays within another only if every transition keeps it so.
    Capacities,
    /// Tokens: the ways to spend a thing shut one another out only if there is never a second one.
    Tokens,
    /// Quotas: only a variable that moves one way limits how often a transition is taken.
    Quotas,
    /// History: a variable that can come back may have been outside its bounds before.
    Returns,
    /// History: a value may have been passed through if it leads into the bounds, by however many steps.
    Detours,
    /// History: what holds on entering a part of the game is widened by all that the part can change.
    Progress,
    /// History: what a transition has left in a variable lasts only if that variable moves one way.
    Aftermath,
    /// History: a count was lower by all its later gains only if it never falls.
    LateGains,
    /// Counting: one transition is not counted as a sure gain twice.
    Landmarks,
    /// Counting: gains past the end of a count's range are lost.
    Ceilings,
    /// Dead ends: what holds in one state holds in all only for a variable that cannot go back and forth.
    Swings,
    /// Strategies: an action is taken only once it cannot go any way but those that are hoped for.
    Mishaps,
    /// Dead ends: an action is a way out only if the player surely survives it,
    Survival,
    /// with every blow that comes after a cut,
    Blows,
    /// and only if it surely comes to rest,
    Termination,
    /// and, for a quest, only if it does not end the game.
    Endings,
    /// RPG Maker: the player can count on a leap that meets an open condition only if all its outcomes will do.
    OpenConditions,
    /// RPG Maker: an event is cleared away at once only where no route can run into it.
    StillMaps,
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
