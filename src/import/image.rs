//! Reads images: the header for a size, or all of it for pixels.

use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::PathBuf;

use image::{ImageError, ImageFormat, ImageReader, RgbaImage};

use super::files::{open_limited, read_limited};
use super::text::{LFS_HELP, LFS_POINTER};
use crate::diagnostic::{Code, FileId, Finding, Span};
use crate::world::ImageFile;

/// The most pixels that a side of an image may have.
pub const LONGEST_SIDE: u32 = 16_384;

/// `Err(None)` for a format that editors take but this tool does not read, such as SVG: no fault, and no size.
pub fn read_header(name: &str, path: PathBuf, file: FileId) -> Result<ImageFile, Option<Box<Finding>>> {
    let mut image = ImageFile { name: name.to_owned(), path, file, width: 0, height: 0 };
    let mut head = Vec::with_capacity(64);
    let opened = open_limited(&image.path).and_then(|(file, _)| (&file).take(64).read_to_end(&mut head).map(|_| file));
    let opened = opened.map_err(|error| fault(&image, &head, &error.into()))?;
    (image.width, image.height) = match quick_size(&head) {
        Some(size) => size,
        None => match slow_size(&image, opened) {
            Err(ImageError::Unsupported(_)) if !is_meant_to_be_readable(&image, &head) => return Err(None),
            size => size.map_err(|error| fault(&image, &head, &error))?,
        },
    };
    if image.width.max(image.height) > LONGEST_SIDE {
        let message =
            format!("`{name}` is {}x{} pixels, and a side may have {LONGEST_SIDE} at most", image.width, image.height);
        let mut finding = Finding::new(Code::FileLimit, Span::whole_file(file), message);
        finding.help("split it into smaller images");
        return Err(Some(Box::new(finding)));
    }
    Ok(image)
}

/// The size from a PNG's first chunk.
fn quick_size(head: &[u8]) -> Option<(u32, u32)> {
    let (&[width, height, ..], _) = head.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")?.as_chunks() else {
        return None;
    };
    Some((u32::from_be_bytes(width), u32::from_be_bytes(height))).filter(|&(width, height)| width > 0 && height > 0)
}

fn slow_size(image: &ImageFile, mut file: std::fs::File) -> Result<(u32, u32), ImageError> {
    file.rewind()?;
    reader(image, BufReader::new(file))?.into_dimensions()
}

fn is_meant_to_be_readable(image: &ImageFile, head: &[u8]) -> bool {
    head.is_empty()
        || head.starts_with(LFS_POINTER.as_bytes())
        || ImageFormat::from_path(&image.path).is_ok_and(|format| format.reading_enabled())
}

/// The content decides the format, and the ending only where the content does not say.
fn reader<R: io::BufRead + Seek>(image: &ImageFile, bytes: R) -> io::Result<ImageReader<R>> {
    let mut reader = ImageReader::new(bytes);
    if let Ok(format) = ImageFormat::from_path(&image.path) {
        reader.set_format(format);
    }
    // The header's size has been checked against this tool's own limit.
    reader.no_limits();
    reader.with_guessed_format()
}

/// All of an image's pixels, as 8-bit RGBA.
pub fn decode(image: &ImageFile) -> Result<RgbaImage, Box<Finding>> {
    let bytes = read_limited(&image.path).map_err(|error| fault(image, &[], &error.into()))?;
    let decoded = reader(image, Cursor::new(&bytes)).map_err(ImageError::from).and_then(ImageReader::decode);
    decoded.map(image::DynamicImage::into_rgba8).map_err(|error| fault(image, &bytes, &error))
}

fn fault(image: &ImageFile, head: &[u8], error: &ImageError) -> Box<Finding> {
    let restore = "export it again, or restore it from version control";
    let io_kind = if let ImageError::IoError(error) = error { Some(error.kind()) } else { None };
    let (code, cause, help) = match io_kind {
        _ if head.starts_with(LFS_POINTER.as_bytes()) => {
            (Code::FileSyntax, "is a Git LFS pointer, not an image".to_owned(), LFS_HELP)
        }
        Some(io::ErrorKind::FileTooLarge) => {
            (Code::FileLimit, format!("cannot be read: {error}"), "split it into smaller images")
        }
        Some(io::ErrorKind::NotFound) => {
            (Code::FileMissing, "does not exist".to_owned(), "if it is a link, mend or delete it")
        }
        Some(io::ErrorKind::UnexpectedEof) | None if head.is_empty() => {
            (Code::FileSyntax, "is empty".to_owned(), restore)
        }
        Some(io::ErrorKind::UnexpectedEof) => {
            (Code::FileSyntax, "is truncated: it ends before its pixels do".to_owned(), restore)
        }
        _ => (Code::FileSyntax, format!("cannot be read as an image: {error}"), restore),
    };
    let mut finding = Finding::new(code, Span::whole_file(image.file), format!("`{}` {cause}", image.name));
    finding.help(help);
    Box::new(finding)
}
