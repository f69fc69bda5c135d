//! Writes output so that a failure loses nothing, and so that nobody else's file is touched.
//!
//! An output folder holds a record of the files that this tool wrote there. Only those are ever replaced or removed,
//! and they are not read back as content.

mod change;
mod names;
mod record;
mod swap;
#[cfg(test)]
mod tests;

pub use names::FileNames;
pub use record::drop_written;

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use crate::diagnostic::Error;
use crate::import::files::open_limited;
use change::Change;
use swap::FolderLock;

/// A file for an output folder.
#[derive(Clone, Debug, PartialEq)]
pub struct OutputFile {
    /// Its path within the folder, with `/`. A name that comes from the content must pass through [`FileNames`].
    pub name: String,
    pub bytes: Vec<u8>,
}

impl OutputFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> OutputFile {
        OutputFile { name: name.into(), bytes: bytes.into() }
    }
}

/// How many files a run wrote anew and removed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Written {
    pub changed: usize,
    pub removed: usize,
}

/// Makes `files` the output of `job` (such as `pack`) in `folder`, in place of that job's earlier output.
///
/// - On an error the folder is as it was. It is an error if a file is in the way that this tool did not write.
/// - A file that already has its bytes is left alone.
/// - A kill leaves the earlier output or the new one. Only where the folder cannot be swapped whole are its files renamed
///   one by one, and even then no table describes other pictures than those beside it: the old tables go first, and the
///   new ones come last, in order.
pub fn write_folder(folder: &Path, job: &str, files: &[OutputFile]) -> Result<Written, Error> {
    std::fs::create_dir_all(folder).map_err(Error::io("make the folder", folder))?;
    let lock = FolderLock::wait(folder);
    let change = Change::plan(folder, job, files)?;
    if let Some(lock) = &lock
        && change.takes_several_steps()
        && let Some(written) = lock.swap(|twin| change.moved_to(twin).carry_out().ok())
    {
        return Ok(written);
    }
    change.carry_out()
}

/// Stands in a comment near the start of each picture or graph that is written as a file by itself.
pub const SIGNATURE: &str = "Written by questwright";

/// Writes a file that bears the [`SIGNATURE`], unless it would replace one that does not and is not empty.
pub fn write_signed(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    const HEAD: u64 = 4096;
    let is_ours = || {
        let mut head = Vec::new();
        open_limited(path)?.0.take(HEAD).read_to_end(&mut head)?;
        Ok(head.is_empty() || memchr::memmem::find(&head, SIGNATURE.as_bytes()).is_some())
    };
    match path.symlink_metadata() {
        Ok(found) if !found.is_file() || !is_ours().map_err(Error::io("read", path))? => Err(in_the_way(path)),
        _ => write_atomic(path, bytes),
    }
}

pub fn in_the_way(path: &Path) -> Error {
    Error::Usage(format!(
        "`{}` is in the way, and questwright did not write it: move or delete it, or write elsewhere",
        path.display()
    ))
}

/// Writes one file under a temporary name and then renames it, making its folder if need be.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_staged(path, bytes, |_| Ok(()))
}

/// Replaces one of the author's own files in one step. It keeps its permissions, and a link to it stays a link.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let real = path.canonicalize().map_err(Error::io("write", path))?;
    let permissions = real.metadata().map_err(Error::io("write", path))?.permissions();
    if permissions.readonly() {
        return Err(Error::Usage(format!("`{}` is read-only: make it writable, or check it out", path.display())));
    }
    // It cannot be made again, so it must be on the disk before the old one goes.
    write_staged(&real, bytes, |file| file.set_permissions(permissions).and_then(|()| file.sync_all()))
}

fn write_staged(path: &Path, bytes: &[u8], finish: impl FnOnce(&File) -> std::io::Result<()>) -> Result<(), Error> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let prefix =
            format!(".questwright-{}-", &record::digest(path.file_name().unwrap_or_default().as_encoded_bytes())[..8]);
        clear_abandoned(folder, &prefix);
        // `File::create` gives the usual permissions, where a temporary file's are private.
        let mut staged = tempfile::Builder::new().prefix(&prefix).make_in(folder, |path| File::create_new(path))?;
        _ = staged.as_file().lock();
        staged.write_all(bytes)?;
        finish(staged.as_file())?;
        staged.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(Error::io("write", path))
}

/// Removes the temporary files of killed runs. A live run holds a lock on its own, from before its first byte.
fn clear_abandoned(folder: &Path, prefix: &str) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix)) {
        if open_limited(&entry.path()).is_ok_and(|(file, length)| length > 0 && file.try_lock().is_ok()) {
            _ = std::fs::remove_file(entry.path());
        }
    }
}
