//! A package as one zip file.

use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::contents::Contents;
use super::form::Index;
use crate::diagnostic::Error;
use crate::import::files::LARGEST_FILE;
use crate::output::OutputFile;

/// The name of the archive in an output folder.
pub const FILE: &str = "game.zip";

pub fn is_named_as_one(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) && !path.is_dir()
}

/// Has no dates and no trace of the system, so that the same files give the same bytes.
pub fn write(files: &[OutputFile]) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default()
        .last_modified_time(DateTime::default())
        .system(zip::System::Unix)
        .unix_permissions(0o644);
    for file in files {
        let is_compressed = file.name.ends_with(".png") || file.name.ends_with(".webp");
        let method = if is_compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        archive.start_file(&file.name, options.compression_method(method))?;
        archive.write_all(&file.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// `path` is for messages.
pub fn read(path: &Path, archive: impl Read + Seek) -> Result<Contents, Error> {
    let mut archive = ZipArchive::new(archive).map_err(|error| Error::Package {
        path: path.to_owned(),
        file: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        fault: format!("is cut short, or is no zip archive: {error}"),
    })?;
    Contents::read(path, |name| {
        let entry = archive.by_name(name).map_err(|error| match error {
            ZipError::FileNotFound => io::ErrorKind::NotFound.into(),
            other => io::Error::other(other),
        })?;
        // What is cut off here then fails its hash.
        let mut bytes = Vec::new();
        entry.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    })
}

/// Whether the file is an earlier build, which may be replaced.
pub fn holds_a_package(path: &Path) -> bool {
    let archive = path.is_file().then(|| ZipArchive::new(std::fs::File::open(path).ok()?).ok()).flatten();
    archive.is_some_and(|archive| archive.index_for_name(Index::FILE).is_some())
}
