//! Takes stock of a folder: its content files, and the maps in them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::folders::{self, File, is_in};
use super::survey::Survey;
use super::words::goes;
use super::{Guess, sources};
use crate::diagnostic::{Code, Error, Findings, Spanned, listed};
use crate::import::editor::{Level, Levels, Property, painted_objects};
use crate::import::{FileKind, Files, ldtk, tiled};
use crate::project::{Request, copies, discover, read};
use crate::world::Settings;

/// If more places than this on one map are painted with door-like tiles, those tiles are not taken for doors.
const MOST_PAINTED_DOORS: usize = 500;

pub struct Stock {
    pub root: PathBuf,
    /// The names of the content files and images.
    pub found: Vec<String>,
    /// The names of the content files alone.
    pub content: Vec<String>,
    pub levels: Vec<Level>,
    /// Each file of maps or of Yarn, with how many of `levels` are its own, and whether it is faulty.
    files: Vec<(String, usize, bool)>,
}

impl Stock {
    /// Dot-folders are looked into only where there is nothing else.
    pub(super) fn take(root: &Path, guess: &mut Guess) -> Result<Stock, Error> {
        let stock = Stock::of(root, &[])?;
        if !stock.content.is_empty() {
            return Ok(stock);
        }
        let mut include = vec!["**".to_owned()];
        include.extend(discover::dot_folders(&stock.root).iter().map(|folder| path_glob(folder)));
        let wider = Stock::of(root, &include)?;
        if wider.content.is_empty() {
            return Ok(stock);
        }
        let mut hidden = discover::dot_folders(&stock.root);
        hidden.retain(|folder| wider.content.iter().any(|name| is_in(name, folder)));
        guess.notes.push(format!("include: the content is in {}, which would be passed over", listed(&hidden, "and")));
        guess.include = ["**".to_owned()].into_iter().chain(hidden.iter().map(|folder| path_glob(folder))).collect();
        Ok(wider)
    }

    fn of(root: &Path, include: &[String]) -> Result<Stock, Error> {
        let location = Request { path: Some(root.to_owned()), folder_alone: true, ..Request::default() }.locate()?;
        let files = Files::new(location.root.clone());
        let settings = Settings { include: unplaced(include), ..Settings::default() };
        let mut found = discover::files(&location, &settings, &mut Findings::default())?;
        copies::pass_over(&mut found, &files, None);
        let shared = tiled::SharedFiles::among(&found);
        let read: Vec<_> =
            found.par_iter().filter_map(|name| Some((name.clone(), levels(name, &files, &shared)?))).collect();
        let content = read.iter().map(|(name, _)| name.clone()).collect();
        let mut stock = Stock { root: location.root, found, content, levels: Vec::new(), files: Vec::new() };
        for (name, (file, is_faulty)) in read {
            if !file.levels.is_empty() || FileKind::Yarn.fits(&name) {
                stock.files.push((name, file.levels.len(), is_faulty));
                stock.levels.extend(file.levels);
            }
        }
        Ok(stock)
    }

    pub(super) fn leave_out_dead_folders(&mut self, guess: &mut Guess) {
        let mut files = Vec::new();
        let mut start = 0;
        for (name, count, is_faulty) in &self.files {
            files.push(File { name, levels: start..start + count, is_faulty: *is_faulty });
            start += count;
        }
        let dead = folders::dead(&files, &Survey::new(&self.levels));
        let is_dead = |name: &str| dead.iter().any(|(folder, _)| is_in(name, folder));
        let mut keep = files.iter().flat_map(|file| file.levels.clone().map(|_| !is_dead(file.name)));
        self.levels.retain(|_| keep.next() == Some(true));
        for (folder, reason) in &dead {
            guess.notes.push(format!("exclude: the content of `{folder}`, as {reason}"));
            guess.exclude.extend(self.globs_of_content(folder));
        }
    }

    /// A folder's art stays in the project, so that `pack` takes what it did before.
    fn globs_of_content(&self, folder: &str) -> BTreeSet<String> {
        let is_art = |name: &&String| {
            matches!(FileKind::of(name), Some((FileKind::Image | FileKind::Aseprite | FileKind::RonSprite, _)))
        };
        if !self.found.iter().filter(is_art).any(|name| is_in(name, folder)) {
            return BTreeSet::from([path_glob(folder)]);
        }
        let content = self.content.iter().filter(|name| is_in(name, folder) && !is_art(name));
        let ending = |name: &String| Some(name.rsplit_once('.')?.1.to_owned()).filter(|ending| ending != "ron");
        content.filter_map(ending).map(|ending| format!("{}/**/*.{ending}", path_glob(folder))).collect()
    }
}

/// The glob that matches just this path.
fn path_glob(name: &str) -> String {
    format!("{}{}", if name.contains('/') { "" } else { "./" }, globset::escape(name))
}

pub fn unplaced(globs: &[String]) -> Vec<Spanned<String>> {
    globs.iter().map(|glob| Spanned { value: glob.clone(), ..Spanned::default() }).collect()
}

/// The maps of a content file, and whether it is broken or lacks a file. Its faults are left for `validate` to report.
fn levels(name: &str, files: &Files, shared: &tiled::SharedFiles) -> Option<(Levels, bool)> {
    let (kind, id) = FileKind::of(name)?;
    let mut findings = Findings::default();
    let mut file = match kind {
        FileKind::Image | FileKind::TiledProject => return None,
        FileKind::TiledXml | FileKind::TiledJson | FileKind::Json | FileKind::TiledWorld | FileKind::Ldtk => {
            match read::input(name, kind, id, files)? {
                input if input.kind == FileKind::Ldtk => {
                    ldtk::levels(&input, files, &sources::marks_walls, &mut findings)
                }
                input => tiled::levels(&input, files, shared, &mut findings),
            }
        }
        _ => Levels::default(),
    };
    for level in &mut file.levels {
        let may_name_map = |property: &Property| {
            goes(&property.name) && property.value.parse::<f64>().is_err() && property.value.parse::<bool>().is_err()
        };
        let doors = painted_objects(level, MOST_PAINTED_DOORS, |tile| tile.properties.iter().any(may_name_map));
        level.objects.extend(doors.unwrap_or_default());
    }
    let is_faulty =
        findings.iter().any(|fault| matches!(fault.code, Code::FileMissing | Code::FileCase | Code::FileSyntax));
    (!file.foreign).then_some((file, is_faulty))
}
