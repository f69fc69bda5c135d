//! The table of codes. A code keeps its name and meaning in every release.

/// How much a diagnostic weighs: errors fail a run, warnings only under `--deny-warnings`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Likely a slip, but the game can run.
    Warning,
    /// The content is wrong.
    Error,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(self.name())
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident,)*) => {
        /// A kind of fault.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// The level that holds unless the manifest changes it.
            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    FileSyntax "file::syntax" Error,
    FileMissing "file::missing" Error,
    FileCase "file::case" Error,
    FileDuplicateId "file::duplicate-id" Error,
    FileLimit "file::limit" Error,
    FileUnusedConvention "file::unused-convention" Warning,
    FileDraft "file::draft" Warning,
    FileYarnVersion "file::yarn-version" Warning,

    MapLayerSize "map::layer-size" Error,
    MapUnknownTile "map::unknown-tile" Error,
    MapOutOfBounds "map::out-of-bounds" Error,
    MapBlockedStart "map::blocked-start" Error,
    MapTilesetOverlap "map::tileset-overlap" Warning,
    MapImageSize "map::image-size" Warning,
    MapAnimationTile "map::animation-tile" Warning,
    MapDuplicateObjectId "map::duplicate-object-id" Warning,
    MapNearMiss "map::near-miss" Warning,
    MapUnreachable "map::unreachable" Warning,
    MapUnreachableMap "map::unreachable-map" Warning,
    MapOneWayTrap "map::one-way-trap" Warning,
    MapPatrolOrbit "map::patrol-orbit" Warning,
    MapPatrolBlocked "map::patrol-blocked" Warning,

    WarpUnknownMap "warp::unknown-map" Error,
    WarpUnknownSpot "warp::unknown-spot" Error,
    WarpOutOfBounds "warp::out-of-bounds" Error,
    WarpBlockedLanding "warp::blocked-landing" Error,
    WarpBlockedTrigger "warp::blocked-trigger" Warning,

    SpriteFrameOutOfRange "sprite::frame-out-of-range" Error,
    SpriteTooLarge "sprite::too-large" Error,
    SpriteSheetSize "sprite::sheet-size" Warning,
    SpriteEmptyFrame "sprite::empty-frame" Warning,
    SpriteMissingAnimation "sprite::missing-animation" Warning,
    SpriteEmptyGroup "sprite::empty-group" Warning,
    SpriteExport "sprite::export" Warning,

    RefUnknown "ref::unknown" Error,

    EventMalformed "event::malformed" Error,
    EventEndlessAutorun "event::endless-autorun" Error,
    EventBlockedRoute "event::blocked-route" Error,
    EventShadowedPage "event::shadowed-page" Warning,

    ExprSyntax "expr::syntax" Error,
    ExprType "expr::type" Error,
    ExprNeverSet "expr::never-set" Warning,
    ExprNeverRead "expr::never-read" Warning,
    ExprConstant "expr::constant" Warning,
    ExprCommand "expr::command" Warning,

    TalkUnknownNode "talk::unknown-node" Error,
    TalkNoExit "talk::no-exit" Error,
    TalkUnreachableNode "talk::unreachable-node" Warning,
    TalkUnreachableLine "talk::unreachable-line" Warning,
    TalkNoChoice "talk::no-choice" Warning,
    TalkEmptyText "talk::empty-text" Warning,
    TalkDuplicateChoice "talk::duplicate-choice" Warning,
    TalkUnused "talk::unused" Warning,

    TextMarkup "text::markup" Warning,
    TextStrayCommand "text::stray-command" Warning,
    TextSpeaker "text::speaker" Warning,
    TextEscape "text::escape" Warning,
    TextTooWide "text::too-wide" Warning,
    TextPlaceholder "text::placeholder" Error,
    TextStale "text::stale" Warning,
    TextUnknownLine "text::unknown-line" Warning,
    TextUntranslated "text::untranslated" Warning,
    TextMissingVoice "text::missing-voice" Warning,
    TextFormula "text::formula" Warning,

    QuestNeverStarted "quest::never-started" Error,
    QuestNeverEnds "quest::never-ends" Error,
    QuestCycle "quest::cycle" Error,
    QuestUnobtainableItem "quest::unobtainable-item" Error,
    QuestGiver "quest::giver" Warning,
    QuestRepeatableReward "quest::repeatable-reward" Warning,
    QuestEarlyStart "quest::early-start" Warning,
    QuestUncheckedTake "quest::unchecked-take" Warning,

    PlayFailed "play::failed" Error,
    PlayRunaway "play::runaway" Error,
    PlayCrash "play::crash" Error,
    PlayFrozen "play::frozen" Error,
    PlayTrapped "play::trapped" Warning,

    ProveSoftlock "prove::softlock" Error,
    ProveUnwinnable "prove::unwinnable" Error,
    ProveQuestUnwinnable "prove::quest-unwinnable" Error,
    ProveQuestLost "prove::quest-lost" Warning,
    ProveInvariant "prove::invariant" Error,
    ProveUnknown "prove::unknown" Warning,
}

impl Code {
    pub fn from_name(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// The part of the name before `::`.
    pub fn family(self) -> &'static str {
        self.name().split("::").next().unwrap_or_default()
    }
}
