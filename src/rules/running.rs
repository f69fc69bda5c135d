//! The manual entries of the codes that `simulate` and `prove` report.

use super::Rule;

pub const RULES: &[Rule] = &[FAILED, RUNAWAY, CRASH, SOFTLOCK, UNWINNABLE, QUEST_UNWINNABLE, QUEST_LOST, UNKNOWN];

rule! {
    /// A step of a playthrough did not go as written.
    ///
    /// The playthrough stops at that step. The diagnostic says what was expected and what was so,
    /// with the last events and a text map around the player. Mend the game, or the step if the
    /// game changed on purpose.
    FAILED = PlayFailed
}

rule! {
    /// One action never comes to rest.
    ///
    /// A conversation passed through more than 10,000 nodes without offering a choice, or quests
    /// kept moving one another on for more than 10,000 passes. A real game would freeze here.
    /// Give the loop a condition that ends it.
    RUNAWAY = PlayRunaway
}

rule! {
    /// In play, RPG Maker's engine would stop with an error.
    ///
    /// An event led to a map that does not exist, or common events called one another more than 100 deep,
    /// or an actor has no class. The diagnostic names the command. Mend that, and play again.
    CRASH = PlayCrash
}

rule! {
    /// The player can be left alive with no way to win.
    ///
    /// The diagnostic points at the step of no return and says what is lost there. `prove -o DIR`
    /// writes a playthrough that gets stuck. Guard that step, or give the player a way to get back
    /// what it costs.
    SOFTLOCK = ProveSoftlock
}

rule! {
    /// No sequence of actions meets the manifest's `goal`.
    ///
    /// Something that the goal needs cannot be had, such as a key behind its own door. The
    /// diagnostic lists what never happens in any state.
    UNWINNABLE = ProveUnwinnable
}

rule! {
    /// No sequence of actions completes a quest.
    ///
    /// Play stops once the goal is met, so a quest that can only end after that counts too.
    QUEST_UNWINNABLE = ProveQuestUnwinnable
}

rule! {
    /// A quest can be left so that it can neither be completed nor fail.
    ///
    /// It would stay in the journal, or out of reach, for ever. Guard the step of no return, give
    /// the quest a `fail_when`, or mark it `missable: true` if it is meant to be losable.
    QUEST_LOST = ProveQuestLost
}

rule! {
    /// `prove` reached no verdict.
    ///
    /// The budget ran out, or the verdict hangs on an input of the host's that cannot be
    /// enumerated. The diagnostic says what was covered and what made the game large. Raise
    /// `--budget`, or list the values of the host's functions in the manifest.
    UNKNOWN = ProveUnknown
}
