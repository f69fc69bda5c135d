//! Waits for a change that could alter a project's report.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::diagnostic::Error;
use crate::import::FileKind;
use crate::project::{MANIFEST, Project};

/// Editors save in several steps, and a checkout changes many files: one run follows them all.
const QUIET: Duration = Duration::from_millis(50);
const LONGEST_DELAY: Duration = Duration::from_secs(1);

impl Project {
    /// The files that have been read so far, wherever they are.
    pub(crate) fn files_read(&self) -> BTreeSet<PathBuf> {
        self.files.sources().all().iter().map(|source| self.files.root().join(&source.path)).collect()
    }

    /// The folders in which new content would be found.
    pub(crate) fn folders_searched(&self) -> BTreeSet<PathBuf> {
        let root = self.files.root();
        let entries = ignore::WalkBuilder::new(root)
            .ignore(false)
            .git_global(false)
            .git_exclude(false)
            .require_git(false)
            .build();
        let folders = entries.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_dir()));
        folders.map(ignore::DirEntry::into_path).collect()
    }
}

/// Watches folders one by one: a recursive watch would take in build output and `.git` too.
pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    folders: BTreeSet<PathBuf>,
    files: BTreeSet<PathBuf>,
}

impl Watch {
    pub fn new() -> Result<Watch, Error> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender).map_err(failure(Path::new(".")))?;
        Ok(Watch { watcher, events, folders: BTreeSet::new(), files: BTreeSet::new() })
    }

    /// Adds what a project reads, and any `others`. Says whether that took in a new folder, where a
    /// change since loading would have gone unseen.
    pub fn follow(&mut self, project: &Project, others: Option<&Path>) -> Result<bool, Error> {
        let files = project.files_read().into_iter().chain(others.map(Path::to_owned));
        self.files.extend(files.filter_map(|file| file.canonicalize().ok()));
        let mut folders = project.folders_searched();
        folders.extend(self.files.iter().filter_map(|file| file.parent()).map(Path::to_owned));
        let mut grew = false;
        // Each is watched afresh, as it may have been deleted and made again.
        for folder in folders {
            match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => grew |= self.folders.insert(folder),
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(failure(&folder)(error));
                }
                Err(_) => _ = self.folders.remove(&folder),
            }
        }
        Ok(grew)
    }

    /// Returns once something has changed and then come to rest.
    pub fn wait(&self) {
        // After an error, events may have been lost.
        _ = self.events.iter().find(|event| event.as_ref().map_or(true, |event| self.matters(event)));
        let began = Instant::now();
        while began.elapsed() < LONGEST_DELAY && self.events.recv_timeout(QUIET).is_ok() {}
    }

    fn matters(&self, event: &Event) -> bool {
        let is_input = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // A new tileset or template may be what a map was missing.
            let is_part = ["tsx", "tsj", "tx", "tj", "ldtkl"]
                .iter()
                .any(|end| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(end)));
            let is_new = FileKind::of(&name).is_some() || is_part || path.is_dir();
            let is_known = self.files.contains(path) || self.folders.contains(path);
            is_known || name == MANIFEST || name == ".gitignore" || is_new && !name.starts_with('.') && !is_report(path)
        };
        let only_reads =
            matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
        event.need_rescan() || !only_reads && event.paths.iter().any(is_input)
    }
}

/// Whether this is where the command's own output goes, which must not set off another run.
fn is_report(path: &Path) -> bool {
    let output = Path::new("/dev/stdout").canonicalize();
    output.is_ok_and(|output| output == path)
}

fn failure(path: &Path) -> impl FnOnce(notify::Error) -> Error {
    move |error| Error::io("watch", path)(io::Error::other(error))
}
