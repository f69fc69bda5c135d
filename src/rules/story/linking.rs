//! The manual entries of the codes that are reported while scripts are read and their names resolved.

rule! {
    /// A name stands for nothing in this project.
    ///
    /// It may be the name of an item, quest, stage, faction, actor, conversation, sprite, place, variable,
    /// command or function. The help line gives the nearest name that does exist. If your game's own code
    /// provides it, list it under `host` in the manifest.
    ///
    /// In an RPG Maker game, it may be a common event, an item, an actor, a troop, an event or a label. It
    /// is an error where the game would stop, and a warning where the game would just skip it.
    ///
    /// ### Example
    ///
    /// `world.data.ron`:
    ///
    /// ```ron
    /// (items: {"sword": ()})
    /// ```
    ///
    /// `cave.map.ron`:
    ///
    /// ```ron
    /// (collision: [".."], entities: [Pickup(at: (1, 0), item: "sowrd")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `cave.map.ron`:
    ///
    /// ```ron
    /// (collision: [".."], entities: [Pickup(at: (1, 0), item: "sword")])
    /// ```
    UNKNOWN = RefUnknown
}

rule! {
    /// A condition, an effect or a `{…}` in a text cannot be read.
    ///
    /// The message says what was expected. A condition is written as in Yarn:
    /// `count('gold') >= 5 and not $paid`. An effect is a command followed by its words: `give gold 5`.
    ///
    /// ### Example
    ///
    /// `gate.yarn`:
    ///
    /// ```yarn
    /// title: Gate
    /// ---
    /// Guard: You rolled {dice(6) +}.
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `gate.yarn`:
    ///
    /// ```yarn
    /// title: Gate
    /// ---
    /// Guard: You rolled {dice(6) + 1}.
    /// ===
    /// ```
    SYNTAX = ExprSyntax
}

rule! {
    /// A value is of the wrong type for its place.
    ///
    /// A value is a number, a text, or true or false. In Yarn it may also be a case of an enum. No type
    /// turns into another by itself: use `string(…)`, `number(…)` or `bool(…)`.
    ///
    /// A Yarn variable with no `declare` gets its type from the first use that shows one. If that is the
    /// wrong type, declare the variable.
    ///
    /// ### Example
    ///
    /// `shop.yarn`:
    ///
    /// ```yarn
    /// title: Shop
    /// ---
    /// <<declare $coins = 0>>
    /// <<set $coins = "5">>
    /// Baker: You have {$coins} coins.
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `shop.yarn`:
    ///
    /// ```yarn
    /// title: Shop
    /// ---
    /// <<declare $coins = 0>>
    /// <<set $coins = 5>>
    /// Baker: You have {$coins} coins.
    /// ===
    /// ```
    TYPE = ExprType
}

rule! {
    /// A jump names a node that does not exist.
    ///
    /// Usually the node was renamed, and the jump was not. In RON, a jump stays within its own
    /// conversation. In Yarn, it may name any node of its Yarn project.
    ///
    /// ### Example
    ///
    /// `cellar.yarn`:
    ///
    /// ```yarn
    /// title: Cellar
    /// ---
    /// Innkeeper: Mind the step.
    /// ===
    /// ```
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// <<jump Basement>>
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// <<jump Cellar>>
    /// ===
    /// ```
    UNKNOWN_NODE = TalkUnknownNode
}
