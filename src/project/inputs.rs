//! The files and folders that a project depends on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Project;

impl Project {
    /// The paths for a build script's `cargo::rerun-if-changed` lines: all that the project reads, and
    /// the folders in which new content would be found.
    ///
    /// Cargo looks at everything under a folder. So a folder that holds one that is not searched, such
    /// as an ignored `target`, is listed by its parts, and a new file directly in it goes unnoticed.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let searched = self.folders_searched();
        let is_unsearched = |entry: std::fs::DirEntry| {
            entry.file_type().is_ok_and(|kind| kind.is_dir()) && !searched.contains(&entry.path())
        };
        let holds_unsearched = |folder: &&PathBuf| folder.read_dir().into_iter().flatten().flatten().any(is_unsearched);
        let mixed: BTreeSet<&Path> =
            searched.iter().filter(holds_unsearched).flat_map(|folder| folder.ancestors()).collect();
        let is_whole = |folder: &Path| searched.contains(folder) && !mixed.contains(folder);

        let mut paths = self.files_read();
        paths.extend(self.found.iter().map(|name| self.files.root().join(name)));
        paths.extend(searched.iter().filter(|folder| is_whole(folder)).cloned());
        let is_covered = |path: &PathBuf| path.parent().is_some_and(is_whole) && !path.is_symlink();
        paths.into_iter().filter(|path| !is_covered(path)).collect()
    }

    /// The files that have been read so far, wherever they are.
    pub(super) fn files_read(&self) -> BTreeSet<PathBuf> {
        self.files.sources().all().iter().map(|source| self.files.root().join(&source.path)).collect()
    }

    /// The folders in which new content would be found, but for caches such as Cargo's `target`.
    pub(super) fn folders_searched(&self) -> BTreeSet<PathBuf> {
        let mut walk = super::discover::walk(self.files.root());
        walk.filter_entry(|entry| {
            entry.file_type().is_some_and(|kind| kind.is_dir()) && !entry.path().join("CACHEDIR.TAG").exists()
        });
        walk.build().flatten().map(ignore::DirEntry::into_path).collect()
    }
}
