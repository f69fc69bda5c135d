//! Lists the content files and images under a project folder.

use std::ffi::OsStr;
use std::path::Path;

use ignore::WalkBuilder;

use super::PathGlobs;
use super::locate::{Location, is_manifest, relative};
use crate::diagnostic::{Error, Findings};
use crate::import::FileKind;
use crate::world::Settings;

/// Passes over dot-files, what `.gitignore` lists, and linked folders.
pub fn walk(root: &Path) -> WalkBuilder {
    let in_repository = root.ancestors().any(|folder| folder.join(".git").exists());
    let mut walk = WalkBuilder::new(root);
    walk.ignore(false).git_global(false).git_exclude(false).parents(in_repository).require_git(in_repository);
    walk
}

/// The outermost folders whose names start with a dot, but for those of tools.
pub fn dot_folders(root: &Path) -> Vec<String> {
    const TOOLS: [&str; 10] =
        [".git", ".hg", ".svn", ".jj", ".godot", ".import", ".venv", ".cache", ".gradle", ".idea"];
    let mut walk = walk(root);
    walk.hidden(false).filter_entry(|entry| {
        let is_in_dot_folder =
            entry.depth() > 1 && entry.path().parent().and_then(Path::file_name).is_some_and(is_dotted);
        !is_in_dot_folder && TOOLS.iter().all(|tool| entry.file_name() != *tool)
    });
    let entries = walk.build().flatten().filter(|entry| entry.depth() > 0 && is_dotted(entry.file_name()));
    let mut names: Vec<_> =
        entries.filter(|entry| entry.path().is_dir()).map(|entry| relative(root, entry.path())).collect();
    names.sort_unstable();
    names
}

fn is_dotted(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Unity does not import a folder whose name ends in `~`. Like a dot-folder, it is searched only if it is named.
fn search_only_if_named(walk: &mut WalkBuilder, location: &Location, settings: &Settings) {
    let paths = settings.include.iter().map(|glob| &glob.value).chain(&location.part);
    let named: Vec<String> = paths.flat_map(|path| path.split(['/', '\\'])).map(str::to_owned).collect();
    walk.hidden(false).filter_entry(move |entry| {
        let name = entry.file_name();
        let is_unitys = name.as_encoded_bytes().ends_with(b"~") && entry.path().is_dir();
        !(is_dotted(name) || is_unitys) || named.iter().any(|named| name == named.as_str())
    });
}

/// The names of the content files, images and manifests under the project folder, in order.
pub fn files(location: &Location, settings: &Settings, findings: &mut Findings) -> Result<Vec<String>, Error> {
    let root = &location.root;
    std::fs::read_dir(root).map_err(Error::io("list", root))?;
    let include = PathGlobs::new(&settings.include, findings);
    let exclude = PathGlobs::new(&settings.exclude, findings);
    // If an `include` glob is broken, everything is taken. Otherwise the names in the files that it meant would all be
    // reported as unknown.
    let takes_all = settings.include.is_empty() || include.len() < settings.include.len();
    let mut walk = walk(root);
    search_only_if_named(&mut walk, location, settings);
    walk.max_depth(location.shallow.then_some(1));
    let entries = walk.build().flatten().filter(|entry| {
        entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink() && !entry.path().is_dir())
    });
    let mut names: Vec<String> = entries.map(|entry| relative(root, entry.path())).collect();
    // Like a tileset, a Tiled project comes with the maps that are included.
    let serves_maps = |name: &str| FileKind::TiledProject.fits(name);
    names.retain(|name| (takes_all || include.matches(name) || serves_maps(name)) && !exclude.matches(name));
    crate::output::drop_written(root, &mut names);
    // A file that was asked for by name is read even if it is ignored.
    names.extend(location.extra.iter().chain(location.part.iter().filter(|part| root.join(part).is_file())).cloned());
    names.retain(|name| FileKind::of(name).is_some() || is_manifest(name));
    names.sort_unstable();
    names.dedup();
    Ok(names)
}
