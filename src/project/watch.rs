//! Waits for a project's files to change, for `check --watch`.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::diagnostic::Error;
use crate::import::FileKind;
use crate::import::files::read_limited;
use crate::import::rpgmaker::is_game;
use crate::project::Project;
use crate::project::locate::is_manifest;

/// Editors save in several steps, and a checkout changes many files: one run follows them all.
const QUIET: Duration = Duration::from_millis(50);
const LONGEST_DELAY: Duration = Duration::from_secs(1);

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
                Err(_) => {
                    self.folders.remove(&folder);
                }
            }
        }
        Ok(grew)
    }

    /// Returns once something has changed and then come to rest.
    pub fn wait(&self) {
        // No event comes when a deleted folder is made again, so those are polled.
        let gone: Vec<&PathBuf> = self.folders.iter().chain(&self.files).filter(|path| !path.exists()).collect();
        loop {
            match self.events.recv_timeout(LONGEST_DELAY) {
                Ok(Ok(event)) if !self.matters(&event) => {}
                Err(RecvTimeoutError::Timeout) if !gone.iter().any(|path| path.exists()) => {}
                // After an error, events may have been lost.
                _ => break,
            }
        }
        let began = Instant::now();
        while began.elapsed() < LONGEST_DELAY && self.events.recv_timeout(QUIET).is_ok() {}
    }

    fn matters(&self, event: &Event) -> bool {
        let is_input = |path: &PathBuf| self.files.contains(path) || self.folders.contains(path) || may_be_read(path);
        let only_reads =
            matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
        event.need_rescan() || !only_reads && event.paths.iter().any(is_input)
    }
}

/// Whether the next run may read a file or folder that the last one did not.
fn may_be_read(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // A new tileset, template or level may be what a map was missing.
    let is_part = |ending: &str| ["tsx", "tsj", "tx", "tj", "ldtkl"].contains(&ending.to_ascii_lowercase().as_str());
    // So may a new map, sound or plugin of an RPG Maker game.
    let in_game = |folder: &Path| {
        ["data", "img", "audio", "js"].iter().any(|own| folder.ends_with(own)) && folder.parent().is_some_and(is_game)
    };
    match FileKind::of(&name) {
        _ if name.starts_with('.') => name == ".gitignore",
        _ if path.ancestors().any(in_game) => true,
        // Only Tiled's JSON counts. The command's own report may go to a `.json` file, which would set off one run
        // after another.
        Some((FileKind::Json, _)) => {
            read_limited(path).is_ok_and(|bytes| memchr::memmem::find(&bytes, b"\"tilewidth\"").is_some())
        }
        Some(_) => true,
        None => is_manifest(path) || path.is_dir() || name.rsplit('.').next().is_some_and(is_part),
    }
}

fn failure(path: &Path) -> impl FnOnce(notify::Error) -> Error {
    move |error| Error::io("watch", path)(io::Error::other(error))
}
