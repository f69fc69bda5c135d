//! The manual entries of the codes that are reported while scripts are read and their names resolved.

rule! {
    /// A name stands for nothing in this project.
    ///
    /// It may be an item, quest, stage, faction, actor, conversation, sprite, address, variable,
    /// command or function. The help line gives the nearest name that does exist. If the game's own
    /// code provides it, list it under `host` in the manifest.
    ///
    /// In an RPG Maker game it may be a common event, an item, an actor, a troop, an event or a label. It is
    /// an error where the game would stop, and a warning where the game passes over it.
    UNKNOWN = RefUnknown
}

rule! {
    /// A condition, an effect or a `{…}` in a text cannot be read.
    ///
    /// Conditions are Yarn expressions, such as `count('gold') >= 5 and not $paid`. An effect is a
    /// command and its words, such as `give gold 5`. The message says what was expected.
    SYNTAX = ExprSyntax
}

rule! {
    /// A value has the wrong type for its place.
    ///
    /// Values are numbers, text, true or false, and in Yarn the cases of an enum. None turns into
    /// another by itself: use `string(…)`, `number(…)` or `bool(…)`. An undeclared Yarn variable
    /// takes its type from its first use that tells one, so declare it if that is the wrong one.
    TYPE = ExprType
}

rule! {
    /// A jump names a node that does not exist.
    ///
    /// Usually the node was renamed and the jump was not. In RON a jump stays within its own
    /// conversation; in Yarn it may name any title of its Yarn project.
    UNKNOWN_NODE = TalkUnknownNode
}
