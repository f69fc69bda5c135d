//! Changes an output folder atomically. The changes are made in a twin of it, whose files are hard links, and one
//! rename then exchanges the two.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::record::{self, RECORD};

cfg_select! {
    any(target_os = "linux", target_os = "macos") => {
        use std::os::unix::fs::MetadataExt;

        use rustix::fs::{CWD, RenameFlags, renameat_with};

        fn is_same_folder(a: &Metadata, b: &Metadata) -> bool {
            a.dev() == b.dev() && a.ino() == b.ino()
        }

        fn has_same_owner(a: &Metadata, b: &Metadata) -> bool {
            a.uid() == b.uid() && a.gid() == b.gid()
        }

        fn exchange(a: &Path, b: &Path) -> bool {
            renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok()
        }
    }
    _ => {
        fn is_same_folder(_: &Metadata, _: &Metadata) -> bool {
            true
        }

        fn has_same_owner(_: &Metadata, _: &Metadata) -> bool {
            true
        }

        fn exchange(_: &Path, _: &Path) -> bool {
            false
        }
    }
}

/// A lock on an output folder.
pub struct FolderLock {
    folder: PathBuf,
    twin: PathBuf,
    _lock: File,
}

impl FolderLock {
    /// Waits until no other run writes into the folder. `None` where folders cannot be locked, as on Windows.
    pub fn wait(folder: &Path) -> Option<FolderLock> {
        let folder = folder.canonicalize().ok()?;
        let lock = File::open(&folder).ok()?;
        lock.lock().ok()?;
        // The run that held the lock may have exchanged the folder for its twin. Then the lock is on the wrong one.
        if !is_same_folder(&lock.metadata().ok()?, &folder.metadata().ok()?) {
            return FolderLock::wait(&folder);
        }
        let twin =
            folder.with_file_name(format!(".questwright-twin-{}", folder.file_name().unwrap_or_default().display()));
        // A killed run may have left one.
        _ = fs::remove_dir_all(&twin);
        Some(FolderLock { folder, twin, _lock: lock })
    }

    /// `None` if the folder is as it was, and has to be changed where it stands.
    pub fn swap<T>(&self, change: impl FnOnce(&Path) -> Option<T>) -> Option<T> {
        let FolderLock { folder, twin, .. } = self;
        let is_in_use = std::env::current_dir().is_ok_and(|here| here.starts_with(folder));
        let names = own_files(folder).filter(|_| !is_in_use)?;
        let lock = link_twin(folder, twin, &names).ok();
        let outcome = if lock.is_some() { change(twin) } else { None };
        // Somebody may have put a file into the folder meanwhile.
        let may_exchange = outcome.is_some() && own_files(folder).as_ref() == Some(&names);
        let is_exchanged = may_exchange && exchange(folder, twin);
        _ = fs::remove_dir_all(twin);
        outcome.filter(|_| is_exchanged)
    }
}

/// The files in the folder, if they are an earlier output and nothing else. A folder that holds other people's files is
/// never exchanged.
fn own_files(folder: &Path) -> Option<BTreeSet<PathBuf>> {
    let recorded = record::read(folder).ok()?.into_iter().map(|entry| PathBuf::from(entry.name));
    let ours: BTreeSet<PathBuf> = recorded.chain([RECORD.into()]).collect();
    let ways: BTreeSet<&Path> = ours.iter().flat_map(|name| name.ancestors().skip(1)).collect();
    let mut names = BTreeSet::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let entry = entry.ok()?;
        let kind = entry.file_type()?;
        let name = entry.path().strip_prefix(folder).ok()?;
        if kind.is_file() && ours.contains(name) {
            names.insert(name.to_owned());
        } else if !(kind.is_dir() && ways.contains(name)) {
            return None;
        }
    }
    (names.len() > 1).then_some(names)
}

/// Makes the twin, and gives a lock on it. After the exchange, that lock is on the folder.
fn link_twin(folder: &Path, twin: &Path, names: &BTreeSet<PathBuf>) -> io::Result<File> {
    fs::create_dir(twin)?;
    let lock = File::open(twin)?;
    let original = folder.metadata()?;
    lock.lock()?;
    lock.set_permissions(original.permissions())?;
    if !has_same_owner(&lock.metadata()?, &original) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    for name in names {
        let link = twin.join(name);
        link.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::hard_link(folder.join(name), link)?;
    }
    Ok(lock)
}
