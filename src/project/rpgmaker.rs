//! Finds the RPG Maker game in a project folder, and says what was read of it.

use std::collections::BTreeSet;
use std::path::Path;

use super::Project;
use crate::diagnostic::format::Results;
use crate::diagnostic::{Error, counted, listed};
use crate::import::rpgmaker::{is_editors_folder, is_game};
use crate::import::{FileKind, Files};
use crate::world::rpgmaker::Data;

/// A game's own folders, whose files are no maps, sprites or scripts of ours.
const OWN_FOLDERS: [&str; 3] = ["data/", "img/", "js/"];

/// The games under a project folder, each by its folder: empty, or ending in `/`.
#[derive(Debug, Default)]
pub struct Games {
    /// The one that is read.
    pub chosen: Option<String>,
    pub others: Vec<String>,
}

impl Games {
    /// Takes the games' own files out of `found`.
    pub fn among(root: &Path, found: &mut Vec<String>, has_manifest: bool, part: Option<&str>) -> Games {
        let tables = ["data/System.json", "data/MapInfos.json"];
        let named = found.iter().filter_map(|name| tables.iter().find_map(|table| name.strip_suffix(table)));
        // These two count even where `.gitignore` lists them.
        let candidates: BTreeSet<&str> = named.chain(["", "www/"]).collect();
        let is_folder = |folder: &&str| folder.is_empty() || folder.ends_with('/');
        let games = candidates.into_iter().filter(is_folder).filter(|folder| is_game(&root.join(folder)));
        let mut folders: Vec<String> = games.map(str::to_owned).collect();

        let is_own = |name: &str, folder: &str| {
            name.strip_prefix(folder).is_some_and(|rest| OWN_FOLDERS.iter().any(|own| rest.starts_with(own)))
        };
        // A project of maps in another format stays one, even if someone's game lies in a folder of it.
        let has_other_maps =
            found.iter().any(|name| is_map(name) && !folders.iter().any(|folder| is_own(name, folder)));
        if has_manifest && has_other_maps && !folders.iter().any(|folder| matches!(folder.as_str(), "" | "www/")) {
            return Games { chosen: None, others: folders };
        }
        found.retain(|name| FileKind::RonPlaythrough.fits(name) || !folders.iter().any(|folder| is_own(name, folder)));
        let is_asked_for = |folder: &str| part.is_some_and(|part| format!("{part}/").starts_with(folder));
        folders.sort_by_cached_key(|folder| {
            let is_named = folder.is_empty() || is_asked_for(folder);
            (!is_named, !is_editors_folder(&root.join(folder)), folder.matches('/').count())
        });
        let chosen = (!folders.is_empty()).then(|| folders.remove(0));
        let games = Games { chosen, others: folders };
        found.retain(|name| !FileKind::RonPlaythrough.fits(name) || !games.is_in_unread_game(name));
        games
    }

    /// Whether the innermost game around a file is one that is not read. The project folder itself does not count.
    fn is_in_unread_game(&self, name: &str) -> bool {
        let around = self.chosen.iter().chain(&self.others).filter(|folder| name.starts_with(*folder));
        let innermost = around.max_by_key(|folder| folder.len());
        innermost.is_some_and(|folder| !folder.is_empty() && self.others.contains(folder))
    }
}

fn is_map(name: &str) -> bool {
    [FileKind::RonMap, FileKind::TiledXml, FileKind::TiledJson, FileKind::Ldtk].iter().any(|kind| kind.fits(name))
}

/// The folder of the game that a playthrough, or its `data/` folder or a file there, belongs to.
pub fn game_around(path: &Path) -> Option<&Path> {
    let is_playthrough = FileKind::RonPlaythrough.fits(&path.to_string_lossy());
    path.ancestors().skip(1).find(|folder| (is_playthrough || path.starts_with(folder.join("data"))) && is_game(folder))
}

/// Whether the game has its `img` or its `audio` folder. Many repositories leave them out.
pub fn has_assets(data: &Data, files: &Files, folder: &str) -> bool {
    files.listing(&format!("{}{folder}", data.folder)).iter().any(|name| !name.starts_with('.'))
}

/// What the JSON report says of an RPG Maker game.
#[derive(serde::Serialize, schemars::JsonSchema)]
#[serde(rename = "RpgMakerSummary")]
pub struct Summary {
    /// `MV` or `MZ`.
    edition: &'static str,
    /// Relative to the project folder.
    folder: String,
    maps: usize,
    events: usize,
    /// Those that are switched on.
    plugins: usize,
    /// How many scripts and plugin commands there are, whose effects are not known.
    opaque: usize,
    images_checked: bool,
    sounds_checked: bool,
}

impl Project {
    pub(crate) fn rpgmaker(&self) -> Option<&Data> {
        self.world.rpgmaker.as_deref()
    }

    /// Fails for an RPG Maker game. `refusal` says what does not apply to one, and what to do instead.
    pub(crate) fn refuse_rpgmaker(&self, refusal: &str) -> Result<(), Error> {
        match self.rpgmaker() {
            Some(_) => Err(Error::Usage(format!("this is an RPG Maker game, and {refusal}"))),
            None => Ok(()),
        }
    }

    pub(crate) fn refuse_pack(&self) -> Result<(), Error> {
        self.refuse_rpgmaker("`pack` does not apply to it: its engine loads each image by itself, and reads no atlas")
    }

    pub(crate) fn refuse_build(&self) -> Result<(), Error> {
        self.refuse_rpgmaker("`build` does not apply to it: run `check`, and then deploy it from the editor")
    }

    /// Says what was read of the game and what was not, so that "no faults" claims no more than it should.
    pub(crate) fn extent(&self) -> Results {
        let mut results = Results::default();
        if !self.other_games.is_empty() {
            let folders = listed(&self.other_games, "and");
            results.lines.push(format!("Did not read the RPG Maker data in {folders}: name a folder to check that."));
        }
        let Some(data) = self.rpgmaker() else { return results };
        let maps = || data.maps.values().filter(|map| !map.broken);
        let summary = Summary {
            edition: data.version.name(),
            folder: data.folder.trim_end_matches('/').to_owned(),
            maps: maps().count(),
            events: maps().map(|map| map.events.len()).sum(),
            plugins: data.plugins.len(),
            opaque: data.all_commands().map(|(_, command)| command.opaque_code().count()).sum(),
            images_checked: has_assets(data, &self.files, "img"),
            sounds_checked: has_assets(data, &self.files, "audio"),
        };
        results.lines.extend(summary.lines());
        results.add("rpgmaker", &summary);
        results
    }
}

impl Summary {
    fn lines(&self) -> Vec<String> {
        let place = if self.folder.is_empty() { String::new() } else { format!(" in `{}`", self.folder) };
        let (maps, events) = (counted(self.maps, "map"), counted(self.events, "event"));
        let mut lines = vec![format!("Read an RPG Maker {} game{place}: {maps}, {events}.", self.edition)];
        let scripts = match self.opaque {
            0 => None,
            1 => Some("1 script or plugin command".to_owned()),
            count => Some(format!("{count} scripts or plugin commands")),
        };
        let unrun: Vec<String> =
            (self.plugins > 0).then(|| counted(self.plugins, "plugin")).into_iter().chain(scripts).collect();
        if !unrun.is_empty() {
            lines.push(format!("Did not run its {}.", unrun.join(" and ")));
        }
        match (self.images_checked, self.sounds_checked) {
            (true, true) => {}
            (true, false) => lines.push("Did not check its sounds: there is no `audio` folder.".to_owned()),
            (false, true) => lines.push("Did not check its images: there is no `img` folder.".to_owned()),
            (false, false) => {
                lines.push("Did not check its images and sounds: there is no `img` or `audio` folder.".to_owned());
            }
        }
        lines
    }
}
