//! Failures to run at all, as opposed to faults in the content.

use std::io;
use std::path::{Path, PathBuf};

/// Why a job could not be carried out. Faults in the content are never errors of this type:
/// they are [`Diagnostic`](crate::Diagnostic)s.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused to read or write a file.
    #[error("cannot {action} `{}`: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was tried, such as `read` or `write`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's own error.
        source: io::Error,
    },
    /// The request cannot be met as it was made.
    #[error("{0}")]
    Usage(String),
    /// A package is damaged, or is of a later format.
    #[error("cannot open the package `{}`: `{file}` {fault}", path.display())]
    #[non_exhaustive]
    Package {
        /// The package's folder or archive.
        path: PathBuf,
        /// The file in it that is at fault.
        file: String,
        /// What is wrong with that file.
        fault: String,
    },
    /// A game cannot be started, loaded or played as asked.
    #[error("{0}")]
    Play(String),
}

impl Error {
    /// For `map_err`: says what was tried, and on which path.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io { action, path: path.to_owned(), source }
    }
}
