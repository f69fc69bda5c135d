//! Writes output so that a failure loses nothing.

use std::io::Write;
use std::path::Path;

use crate::diagnostic::Error;

/// Writes one file under a temporary name and then renames it, making its folder if need be.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // `File::create` gives the usual permissions, where a temporary file's are private.
        let mut staged =
            tempfile::Builder::new().prefix(".questwright-").make_in(folder, |path| std::fs::File::create_new(path))?;
        staged.write_all(bytes)?;
        staged.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(Error::io("write", path))
}
