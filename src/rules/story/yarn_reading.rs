//! The manual entries of the slips that the Yarn reader reports.

rule! {
    /// A line's Yarn markup is broken.
    ///
    /// A marker such as `[wave]` must be closed on the same line, with `[/wave]` or `[/]`. One that
    /// stands alone ends in `/]`, as in `[pause/]`. Otherwise the game shows the brackets, loses the
    /// words inside them, or stops with an error.
    ///
    /// To show a square bracket, write `\[` or `\]`. A line is not checked if a `{…}` stands for the
    /// name of one of its markers.
    ///
    /// ### Example
    ///
    /// `mill.yarn`:
    ///
    /// ```yarn
    /// title: Mill
    /// ---
    /// Miller: That is [wave]my flour!
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `mill.yarn`:
    ///
    /// ```yarn
    /// title: Mill
    /// ---
    /// Miller: That is [wave]my[/wave] flour!
    /// ===
    /// ```
    MARKUP = TextMarkup
}

rule! {
    /// A Yarn command has the wrong brackets, or shares its line with text.
    ///
    /// A command starts with `<<` and ends with `>>`. With too few brackets it does not run, and the
    /// player sees it as a line of dialogue. Whatever follows a command on its line is shown too.
    ///
    /// Rich text such as `<i>Hm</i>` is not reported. To show a line in angle brackets, write `\<` and `\>`.
    ///
    /// ### Example
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// <fade_in 2>
    /// Maud: Good morning.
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
    /// <<fade_in 2>>
    /// Maud: Good morning.
    /// ===
    /// ```
    STRAY_COMMAND = TextStrayCommand
}

rule! {
    /// A Yarn command does not fit its definition.
    ///
    /// It has too many or too few arguments, or a word where a number or `true` belongs. The game would
    /// log an error and skip it. The definitions come from your `.ysls.json` files; `wait` needs none.
    ///
    /// In a project with no manifest, this rule also reports a command that is one letter away from a
    /// defined one. With a manifest, every unknown command is `ref::unknown`.
    ///
    /// ### Example
    ///
    /// `game.ysls.json`:
    ///
    /// ```json
    /// {"commands": [{"yarnName": "fade_in", "parameters": [{"name": "seconds", "type": "number"}]}]}
    /// ```
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// <<fade_in slow>>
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
    /// <<fade_in 3>>
    /// ===
    /// ```
    COMMAND = ExprCommand
}

rule! {
    /// A script uses Yarn 3, but its project file says version 2.
    ///
    /// Line groups, `once`, enums and smart variables need `projectFileVersion` 3 or later. Yarn Spinner
    /// refuses the script otherwise. Only the first such place in each script is reported.
    ///
    /// ### Example
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// Maud: Welcome, stranger. <<once>>
    /// ===
    /// ```
    ///
    /// `game.yarnproject`:
    ///
    /// ```json
    /// {"projectFileVersion": 2, "sourceFiles": ["*.yarn"]}
    /// ```
    ///
    /// ### Mended
    ///
    /// `game.yarnproject`:
    ///
    /// ```json
    /// {"projectFileVersion": 3, "sourceFiles": ["*.yarn"]}
    /// ```
    VERSION = FileYarnVersion
}
