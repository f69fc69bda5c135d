//! Changes a twin of an output folder, and then has the two trade places in one step that no kill can split.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::record::{self, RECORD};

cfg_select! {
    any(target_os = "linux", target_os = "macos") => {
        use std::os::unix::fs::MetadataExt;

        use rustix::fs::{CWD, RenameFlags, renameat_with};

        fn identity_and_owner(found: &Metadata) -> ((u64, u64), (u32, u32)) {
            ((found.dev(), found.ino()), (found.uid(), found.gid()))
        }

        fn trade(a: &Path, b: &Path) -> bool {
            renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok()
        }
    }
    _ => {
        fn identity_and_owner(_: &Metadata) -> ((u64, u64), (u32, u32)) {
            Default::default()
        }

        fn trade(_: &Path, _: &Path) -> bool {
            false
        }
    }
}

/// The sole right to write into a folder.
pub struct Turn {
    folder: PathBuf,
    twin: PathBuf,
    _lock: File,
}

impl Turn {
    /// Two runs take turns. Where folders cannot be locked, as on Windows, they go without.
    pub fn wait(folder: &Path) -> Option<Turn> {
        let folder = folder.canonicalize().ok()?;
        let lock = File::open(&folder).ok()?;
        lock.lock().ok()?;
        // The run before may have traded away the folder that this one waited for.
        if identity_and_owner(&lock.metadata().ok()?).0 != identity_and_owner(&folder.metadata().ok()?).0 {
            return Turn::wait(&folder);
        }
        let twin =
            folder.with_file_name(format!(".questwright-twin-{}", folder.file_name().unwrap_or_default().display()));
        // A killed run may have left one.
        _ = fs::remove_dir_all(&twin);
        Some(Turn { folder, twin, _lock: lock })
    }

    /// `None` if the folder is as it was, and has to be changed where it stands.
    pub fn swap<T>(&self, change: impl FnOnce(&Path) -> Option<T>) -> Option<T> {
        let Turn { folder, twin, .. } = self;
        let is_in_use = std::env::current_dir().is_ok_and(|here| here.starts_with(folder));
        let names = own_files(folder).filter(|_| !is_in_use)?;
        let lock = link_twin(folder, twin, &names).ok();
        // Somebody may have put a file there meanwhile.
        let trades = |_: &T| own_files(folder).as_ref() == Some(&names) && trade(folder, twin);
        let outcome = lock.as_ref().and_then(|_| change(twin)).filter(trades);
        _ = fs::remove_dir_all(twin);
        outcome
    }
}

/// All that is in the folder, if it is an earlier output and nothing else. A folder that is shared stays the same folder.
fn own_files(folder: &Path) -> Option<BTreeSet<PathBuf>> {
    let recorded = record::read(folder).ok()?.into_iter().map(|entry| PathBuf::from(entry.name));
    let ours: BTreeSet<PathBuf> = recorded.chain([RECORD.into()]).collect();
    let ways: BTreeSet<&Path> = ours.iter().flat_map(|name| name.ancestors().skip(1)).collect();
    let mut names = BTreeSet::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let entry = entry.ok()?;
        let (kind, name) = (entry.file_type()?, entry.path().strip_prefix(folder).ok()?);
        if kind.is_file() && ours.contains(name) {
            names.insert(name.to_owned());
        } else if !(kind.is_dir() && ways.contains(name)) {
            return None;
        }
    }
    (names.len() > 1).then_some(names)
}

/// Gives the twin's lock, which becomes the folder's.
fn link_twin(folder: &Path, twin: &Path, names: &BTreeSet<PathBuf>) -> io::Result<File> {
    fs::create_dir(twin)?;
    let (lock, original) = (File::open(twin)?, folder.metadata()?);
    lock.lock()?;
    lock.set_permissions(original.permissions())?;
    if identity_and_owner(&lock.metadata()?).1 != identity_and_owner(&original).1 {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    for name in names {
        let link = twin.join(name);
        link.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::hard_link(folder.join(name), link)?;
    }
    Ok(lock)
}
