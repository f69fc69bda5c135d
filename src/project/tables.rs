//! Which tables of strings a report is about. They are read only when they are needed.

use std::collections::BTreeSet;

use crate::diagnostic::Spanned;
use crate::import::Files;
use crate::import::files::join;
use crate::world::World;

/// The name of the file or folder at a path that a manifest or a Yarn project holds.
pub fn name_of(files: &Files, path: &Spanned<String>) -> String {
    join(files.sources().get(path.span.file).as_deref().map_or("", |source| source.folder()), &path.value)
}

/// A table is in focus if the file that lists it is. Gives the number of those that exist.
pub(super) fn count_and_focus(world: &World, files: &Files, focus: &mut Option<Vec<String>>) -> usize {
    let is_listed_in_focus = |path: &&Spanned<String>| {
        let lister = files.sources().get(path.span.file);
        focus.as_ref().is_none_or(|focus| lister.is_some_and(|source| focus.contains(&source.path)))
    };
    let paths = world.localisations().filter_map(|(_, each)| each.strings.as_ref()).filter(is_listed_in_focus);
    let names: BTreeSet<String> = paths.map(|path| name_of(files, path)).collect();
    if let Some(focus) = focus {
        focus.extend(names.iter().cloned());
        focus.sort_unstable();
    }
    names.iter().filter(|name| files.path(name).is_file()).count()
}
