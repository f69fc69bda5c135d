//! Which rules, and which of the loader's findings, belong to each command.

use super::{map, rpgmaker, sprite, story, translation};
use crate::diagnostic::{Code, Finding, Findings, Report};
use crate::import::FileKind;
use crate::project::Project;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    /// Maps, collision, warps and reachability.
    Validate,
    /// Conversations, quests and their links.
    Lint,
    /// Every static rule.
    All,
    /// No rules: only the faults that keep part of the game from being played.
    Playable,
}

impl Project {
    /// Runs every static rule: on maps, conversations, quests and sprites.
    pub fn check(&self) -> Report {
        self.report(self.findings_of(Checks::All))
    }

    pub(crate) fn findings_of(&self, checks: Checks) -> Findings {
        let runs = |own| checks == own || checks == Checks::All;
        let mut maps = Findings::default();
        let mut stories = Findings::default();
        let mut translations = Findings::default();
        let mut sprites = Findings::default();
        rayon::in_place_scope(|scope| {
            if runs(Checks::Lint) {
                scope.spawn(|_| story::check(self.world(), &mut stories));
                scope.spawn(|_| translation::check(self, &mut translations));
            }
            if checks == Checks::All {
                scope.spawn(|_| sprite::check(self, &mut sprites));
            }
            if runs(Checks::Validate) {
                map::check(self.world(), &mut maps);
            }
        });
        let in_game = self.rpgmaker().map(|data| rpgmaker::check(self, data, checks)).unwrap_or_default();
        let loading = self.findings.iter().filter(|finding| self.concerns(checks, finding)).cloned();
        loading.chain(maps).chain(stories).chain(translations).chain(sprites).chain(in_game).collect()
    }

    /// Whether a command reports this finding of the loader's.
    ///
    /// Every command reports a content file that cannot be read, because that makes its rules hold findings back.
    fn concerns(&self, checks: Checks, finding: &Finding) -> bool {
        let kind = FileKind::at(finding.span, self.files.sources());
        let in_sprite = matches!(kind, Some(FileKind::RonSprite | FileKind::Aseprite));
        // A missing or misspelt path at a place within a file is nearly always that of an image or a tileset.
        let about_art = in_sprite
            || kind == Some(FileKind::Image)
            || matches!(finding.code, Code::FileMissing | Code::FileCase) && finding.span.end > 0;
        let about_start = self.world.settings.player.start.as_ref().is_some_and(|start| start.span == finding.span);
        match (checks, finding.code.family()) {
            (Checks::All, _) => true,
            (Checks::Validate, "file") => !in_sprite,
            (Checks::Validate, family) => matches!(family, "map" | "warp") || about_start,
            (Checks::Lint | Checks::Playable, "file") => !about_art,
            (Checks::Lint, family) => matches!(family, "ref" | "expr" | "talk" | "text" | "quest"),
            (Checks::Playable, family) => {
                matches!(family, "ref" | "expr" | "talk" | "warp")
                    || matches!(finding.code, Code::MapLayerSize | Code::MapNearMiss)
            }
        }
    }
}
