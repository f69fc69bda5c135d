//! The manual entries of the codes that `simulate` and `prove` report.

use super::Rule;

pub const RULES: &[Rule] =
    &[FAILED, RUNAWAY, CRASH, FROZEN, TRAPPED, SOFTLOCK, UNWINNABLE, QUEST_UNWINNABLE, QUEST_LOST, INVARIANT, UNKNOWN];

rule! {
    /// A step of a playthrough did not go as written.
    ///
    /// The playthrough stops at that step. The report says what was expected and what happened instead. It
    /// also shows the last events, and the map around the player.
    ///
    /// Mend the game. If you changed the game on purpose, mend the step.
    ///
    /// ### Example
    ///
    /// `questwright simulate` finds this one.
    ///
    /// `walk.play.ron`:
    ///
    /// ```ron
    /// (start: "yard:0,0", steps: [Move(Right, 2), Expect("at('yard:2,0')")])
    /// ```
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: [".#."])
    /// ```
    ///
    /// ### Mended
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."])
    /// ```
    FAILED = PlayFailed
}

rule! {
    /// One action of the player's never ends.
    ///
    /// A conversation went through more than 10,000 nodes without offering a choice. Or quests moved one
    /// another on more than 10,000 times. A real game would freeze here.
    ///
    /// Give the loop a condition that ends it.
    ///
    /// ### Example
    ///
    /// `questwright simulate` finds this one.
    ///
    /// `talk.play.ron`:
    ///
    /// ```ron
    /// (start: "cave:0,0", steps: [Talk("echo")])
    /// ```
    ///
    /// `cave.map.ron`:
    ///
    /// ```ron
    /// (collision: [".."], entities: [Npc(id: "echo", at: (1, 0), talk: ["echo"])])
    /// ```
    ///
    /// `echo.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "Hello!", next: "start")})
    /// ```
    ///
    /// ### Mended
    ///
    /// `echo.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "Hello!")})
    /// ```
    RUNAWAY = PlayRunaway
}

rule! {
    /// RPG Maker would stop with an error in play.
    ///
    /// An event led to a map that does not exist, or common events called one another more than 100 deep,
    /// or an actor has no class. The report names the command. Mend that, and play again.
    ///
    /// ### Example
    ///
    /// `questwright simulate` finds this one.
    ///
    /// `door.play.ron`:
    ///
    /// ```ron
    /// (steps: [Move(Right, 1)])
    /// ```
    ///
    /// The event at 2,1 leads to a map that was deleted:
    ///
    /// ```text
    /// Page 1: Player Touch
    /// ◆Transfer Player : #0009 (4,2)
    /// ```
    ///
    /// ### Mended
    ///
    /// The event at 2,1:
    ///
    /// ```text
    /// Page 1: Player Touch
    /// ◆Transfer Player : #0001 (4,2)
    /// ```
    CRASH = PlayCrash
}

rule! {
    /// After some way of playing, the player never gets control back, whatever is pressed.
    ///
    /// Most often an event waits for a move route that runs into something, or an autorun page never turns itself off.
    /// Clear the route's way or tick its "Skip If Cannot Move", or end the page by turning on the switch of a later page.
    /// `playtest -o DIR` writes the way there as a playthrough.
    ///
    /// ### Example
    ///
    /// `questwright playtest --actions 200` finds this one.
    ///
    /// The event at 3,2 goes on for ever, once it is spoken to:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Control Self Switch : A = ON
    /// Page 2: Autorun, if self switch A
    /// ◆Text : Thank you!
    /// ```
    ///
    /// ### Mended
    ///
    /// The event at 3,2:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Control Self Switch : A = ON
    /// Page 2: Action Button, if self switch A
    /// ◆Text : Thank you!
    /// ```
    FROZEN = PlayFrozen
}

rule! {
    /// After some way of playing, nothing leads off the map, to an ending or to a game over.
    ///
    /// Most often a transfer lands in a wall or behind a counter, or a map lacks its exit.
    /// `playtest -o DIR` writes the way there as a playthrough.
    ///
    /// Land the player elsewhere, or add a way out. If the game is meant to end there, return to the title or set a `goal`.
    ///
    /// ### Example
    ///
    /// `questwright playtest --actions 200` finds this one. The player lands on the wrong side of the cellar's wall.
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "hall:0,0"))
    /// ```
    ///
    /// `cellar.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..#.."], entities: [Warp(at: (0, 0), to: "hall:0,0")])
    /// ```
    ///
    /// `hall.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:3,0")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `hall.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:1,0")])
    /// ```
    TRAPPED = PlayTrapped
}

rule! {
    /// The player can get stuck: alive, but with no way left to win.
    ///
    /// The report points at the step of no return, and says what is lost there. `prove -o DIR` writes a
    /// playthrough that gets stuck.
    ///
    /// Put a condition on that step, or give the player a way to get back what it costs.
    ///
    /// ### Example
    ///
    /// `questwright prove` finds this one. The player can waste the only key on the wrong door.
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "hall:2,0", items: {"key": 1}), goal: "at('hall:4,0')")
    /// ```
    ///
    /// `world.data.ron`:
    ///
    /// ```ron
    /// (items: {"key": ()})
    /// ```
    ///
    /// `hall.map.ron`:
    ///
    /// ```ron
    /// (collision: ["....."], entities: [
    ///     Door(id: "cupboard", at: (1, 0), key: "key"),
    ///     Door(id: "exit", at: (3, 0), key: "key"),
    /// ])
    /// ```
    ///
    /// ### Mended
    ///
    /// `hall.map.ron`:
    ///
    /// ```ron
    /// (collision: ["....."], entities: [
    ///     Door(id: "cupboard", at: (1, 0), key: "key", keep_key: true),
    ///     Door(id: "exit", at: (3, 0), key: "key"),
    /// ])
    /// ```
    SOFTLOCK = ProveSoftlock
}

rule! {
    /// No way of playing meets the manifest's `goal`.
    ///
    /// The player cannot get something that the goal needs, such as a key that lies behind its own door.
    /// The report names the first obstacle on the way.
    ///
    /// ### Example
    ///
    /// `questwright prove` finds this one.
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "hall:0,0"), goal: "at('hall:4,0')")
    /// ```
    ///
    /// `world.data.ron`:
    ///
    /// ```ron
    /// (items: {"key": ()})
    /// ```
    ///
    /// `hall.map.ron`:
    ///
    /// ```ron
    /// (collision: ["....."], entities: [Door(at: (2, 0), key: "key"), Pickup(at: (3, 0), item: "key")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `hall.map.ron`:
    ///
    /// ```ron
    /// (collision: ["....."], entities: [Door(at: (2, 0), key: "key"), Pickup(at: (1, 0), item: "key")])
    /// ```
    UNWINNABLE = ProveUnwinnable
}

rule! {
    /// No way of playing completes a quest.
    ///
    /// Play stops when the goal is met. So this also reports a quest that could only end after the game is
    /// won. A quest that is only done as the player dies does not count as done.
    ///
    /// ### Example
    ///
    /// `questwright prove` finds this one. The bell lies beyond the place where the game ends.
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "road:0,0"), goal: "at('road:2,0')")
    /// ```
    ///
    /// `bell.quest.ron`:
    ///
    /// ```ron
    /// (stages: [(id: "ring")])
    /// ```
    ///
    /// `road.map.ron`:
    ///
    /// ```ron
    /// (collision: ["....."], entities: [Thing(at: (4, 0), touch: ["start bell", "complete bell"])])
    /// ```
    ///
    /// ### Mended
    ///
    /// `road.map.ron`:
    ///
    /// ```ron
    /// (collision: ["....."], entities: [Thing(at: (1, 0), touch: ["start bell", "complete bell"])])
    /// ```
    QUEST_UNWINNABLE = ProveQuestUnwinnable
}

rule! {
    /// The player can leave a quest so that it can neither be completed nor fail.
    ///
    /// It would stay in the journal, or out of reach, for ever. Put a condition on the step of no return,
    /// or give the quest a `fail_when`. If the player is allowed to miss the quest, mark it
    /// `missable: true`.
    ///
    /// ### Example
    ///
    /// `questwright prove` finds this one. The player can jump down the ledge before ringing the bell.
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "hill:1,0"), goal: "at('hill:4,0')")
    /// ```
    ///
    /// `hill.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..>.."], entities: [Thing(at: (0, 0), touch: ["start bell", "complete bell"])])
    /// ```
    ///
    /// `bell.quest.ron`:
    ///
    /// ```ron
    /// (stages: [(id: "ring")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `bell.quest.ron`:
    ///
    /// ```ron
    /// (stages: [(id: "ring")], missable: true)
    /// ```
    QUEST_LOST = ProveQuestLost
}

rule! {
    /// The player can break a condition in the manifest's `always` list.
    ///
    /// `always` says what must be true whenever the player is alive. `prove` looks for a way to break each
    /// condition, and every playthrough checks them after each action.
    ///
    /// Close the way that breaks it, or change the condition.
    ///
    /// ### Example
    ///
    /// `questwright prove` finds this one. The player can walk round the boss.
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "crypt:0,0"), goal: "at('crypt:2,0')", always: ["gone('crypt:boss') or not at('crypt:2,0')"])
    /// ```
    ///
    /// `crypt.map.ron`:
    ///
    /// ```ron
    /// (collision: ["...", "..."], entities: [Thing(id: "boss", at: (1, 0), solid: true, once: true, grab: ["say Argh!"])])
    /// ```
    ///
    /// ### Mended
    ///
    /// `crypt.map.ron`:
    ///
    /// ```ron
    /// (collision: ["...", ".#."], entities: [Thing(id: "boss", at: (1, 0), solid: true, once: true, grab: ["say Argh!"])])
    /// ```
    INVARIANT = ProveInvariant
}

rule! {
    /// `prove` could not reach a verdict.
    ///
    /// It may have run out of time or memory. The report then says how far it got, and what made the game
    /// so large. Raise `--budget`.
    ///
    /// Or the verdict depends on a value that your game's own code sets, and that could be anything. List
    /// the values that it can have in the manifest's `host.values`.
    ///
    /// ### Example
    ///
    /// `questwright prove` finds this one.
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "gate:0,0"), goal: "at('gate:2,0')", host: (variables: ["$hour"]))
    /// ```
    ///
    /// `gate.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Door(at: (1, 0), opens_when: "$hour > 20")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "gate:0,0"), goal: "at('gate:2,0')", host: (values: {"$hour": [12, 22]}))
    /// ```
    UNKNOWN = ProveUnknown
}
