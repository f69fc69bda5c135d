//! All of the readers' access to the disk. It follows the paths that files hold, and reads each file once.
//!
//! A file's *name* is its path relative to the project folder, with `/`. It may start with `../`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use super::{Cache, image, text};
use crate::diagnostic::{Code, Findings, SourceFile, Sources, Span, Speller, nearest};
use crate::script::normalized;
use crate::world::ImageFile;

/// The most bytes that a file may have, also once decompressed.
pub const LARGEST_FILE: u64 = 256 << 20;

#[derive(Debug)]
pub struct Files {
    root: PathBuf,
    sources: Arc<Sources>,
    listings: Cache<Arc<BTreeSet<String>>>,
    lookalikes: Cache<Arc<Lookalikes>>,
    texts: Cache<Result<Arc<SourceFile>, Arc<SourceFile>>>,
    /// `Err(true)` if a fault was reported, and `Err(false)` for a format that is not read, such as SVG.
    images: Cache<Result<Arc<ImageFile>, bool>>,
    /// Faults inside files that many may refer to, so that each is reported once.
    shared_findings: Mutex<Findings>,
}

impl Files {
    pub fn new(root: PathBuf) -> Files {
        Files {
            root,
            sources: Arc::default(),
            listings: Cache::default(),
            lookalikes: Cache::default(),
            texts: Cache::default(),
            images: Cache::default(),
            shared_findings: Mutex::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a file is on disk. A name that is not UTF-8 goes by its readable form, which must be looked up.
    pub fn path(&self, name: &str) -> PathBuf {
        if !name.contains(char::REPLACEMENT_CHARACTER) {
            return self.root.join(name);
        }
        let mut path = self.root.clone();
        for part in name.split('/') {
            let entries = fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.file_name());
            path.push(entries.filter(|entry| entry.to_string_lossy() == part).min().unwrap_or_else(|| part.into()));
        }
        path
    }

    /// The start of a text file that is no source of findings; `None` if it cannot be read.
    pub fn peek(&self, name: &str, most_bytes: u64) -> Option<String> {
        let (file, _) = open_limited(&self.path(name)).ok()?;
        let mut bytes = Vec::new();
        io::Read::read_to_end(&mut io::Read::take(file, most_bytes.min(LARGEST_FILE)), &mut bytes).ok()?;
        Some(text::decode(bytes).unwrap_or_else(|fault| fault.text))
    }

    pub fn sources(&self) -> &Arc<Sources> {
        &self.sources
    }

    /// The faults of unreadable texts and images so far.
    pub fn findings(&self) -> Findings {
        self.shared_findings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn report(&self, findings: Findings) {
        self.shared_findings.lock().unwrap_or_else(PoisonError::into_inner).extend(findings);
    }

    /// A text file, decoded. On `Err` the fault is among [`Files::findings`], and the file serves only for its id.
    pub fn text(&self, name: &str) -> Result<Arc<SourceFile>, Arc<SourceFile>> {
        self.texts.get(name, || {
            let mut findings = Findings::default();
            let source = match self.bytes(name, &mut findings).map(text::decode) {
                Ok(Ok(text)) => return Ok(self.sources.add(name.to_owned(), text)),
                Ok(Err(fault)) => {
                    let source = self.sources.add(name.to_owned(), fault.text);
                    let span = source.span(fault.at..source.text.ceil_char_boundary(fault.at + 1));
                    findings
                        .add(Code::FileSyntax, span, format!("this is not {} text", fault.encoding))
                        .help("save the file as UTF-8");
                    source
                }
                Err(source) => source,
            };
            self.report(findings);
            Err(source)
        })
    }

    /// A text file that may be the game's own business: too large, in any encoding, or gone. `None`, and
    /// no fault, unless it `is_content`, which is told whether the text was decoded without loss.
    pub fn text_if(
        &self,
        name: &str,
        is_content: impl Fn(&str, bool) -> bool,
    ) -> Option<Result<Arc<SourceFile>, Arc<SourceFile>>> {
        match text::decode(read_limited(&self.path(name)).ok()?) {
            Ok(text) => {
                is_content(&text, true).then(|| self.texts.get(name, || Ok(self.sources.add(name.to_owned(), text))))
            }
            Err(fault) => is_content(&fault.text, false).then(|| self.text(name)),
        }
    }

    /// A file's bytes. On `Err` the fault is in `findings`, and points at the file that is returned.
    pub fn bytes(&self, name: &str, findings: &mut Findings) -> Result<Vec<u8>, Arc<SourceFile>> {
        read_limited(&self.path(name)).map_err(|error| {
            let source = self.sources.add(name.to_owned(), String::new());
            let (code, help) = match error.kind() {
                io::ErrorKind::FileTooLarge => {
                    (Code::FileLimit, "split it, or list it under `exclude` in the manifest")
                }
                io::ErrorKind::NotFound => (Code::FileMissing, "if it is a link, mend or delete it"),
                _ => (Code::FileSyntax, "check that it is an ordinary file that you may read"),
            };
            findings.add(code, Span::whole_file(source.id), format!("cannot read `{name}`: {error}")).help(help);
            source
        })
    }

    /// An image's size, from its header alone. With `None`, any fault is among [`Files::findings`]: a format
    /// that an editor may take but this tool does not read, such as SVG, is none.
    pub fn image(&self, name: &str) -> Option<Arc<ImageFile>> {
        self.header(name).ok()
    }

    /// The image at a path in one of this tool's own files, which must be one that it reads.
    pub fn needed_image(
        &self,
        from: &SourceFile,
        written: &str,
        span: Span,
        findings: &mut Findings,
    ) -> Option<Arc<ImageFile>> {
        let header =
            if written.is_empty() { Err(false) } else { self.header(&self.locate(from, written, span, findings)?) };
        if let Err(false) = header {
            findings
                .add(Code::FileSyntax, span, format!("`{written}` is no image that can be read"))
                .help("name a PNG, JPEG, GIF, BMP, WebP, TGA or Aseprite file");
        }
        header.ok()
    }

    fn header(&self, name: &str) -> Result<Arc<ImageFile>, bool> {
        self.images.get(name, || {
            let file = self.sources.add(name.to_owned(), String::new()).id;
            let image = image::read_header(name, self.path(name), file);
            image
                .map(Arc::new)
                .map_err(|fault| fault.map(|fault| self.report([*fault].into_iter().collect())).is_some())
        })
    }

    /// The name of the file that `written`, a path at `span` in `from`, refers to. Reports
    /// `file::missing`; or `file::case`, and then goes on with the file that was meant.
    pub fn locate(&self, from: &SourceFile, written: &str, span: Span, findings: &mut Findings) -> Option<String> {
        let wanted = self.shortened(join(from.folder(), written));
        match self.spelled_as_on_disk(&wanted) {
            Ok(found) if normalized(&found) == normalized(&wanted) => Some(found),
            Ok(found) => {
                findings
                    .add(Code::FileCase, span, format!("`{written}` differs in letter case from the file `{found}`"))
                    .label("not found on Linux")
                    .cause(&wanted)
                    .help("write the path with the file's own letter case");
                Some(found)
            }
            Err(near) => {
                let help = near.map_or_else(
                    || format!("add `{wanted}`, or mend the path"),
                    |near| format!("did you mean `{near}`?"),
                );
                findings
                    .add(Code::FileMissing, span, format!("`{written}` does not exist"))
                    .label("no such file")
                    .cause(&wanted)
                    .help(help);
                None
            }
        }
    }

    /// A path may leave the project folder and come back. Each file must have one name all the same.
    fn shortened(&self, name: String) -> String {
        if !name.starts_with("../") && !name.starts_with('/') {
            return name;
        }
        let root = self.root.to_string_lossy().replace('\\', "/");
        let whole = join(&root, &name);
        whole.strip_prefix(&root).and_then(|rest| rest.strip_prefix('/')).map_or(name, str::to_owned)
    }

    /// The entries of a folder; none if it cannot be listed.
    pub fn listing(&self, folder: &str) -> Arc<BTreeSet<String>> {
        self.listings.get(folder, || {
            let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
            Arc::new(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
        })
    }

    /// The path in the letter case that it has on disk. This looks in the folders' listings, as Windows and macOS would
    /// open a path in the wrong case.
    /// `Err` holds the entry nearest to the part that is missing.
    fn spelled_as_on_disk(&self, name: &str) -> Result<String, Option<String>> {
        let mut found = String::new();
        for (index, part) in name.split('/').enumerate() {
            let is_entry = !(part.is_empty() || part == ".." || index == 0 && part.ends_with(':'));
            if is_entry {
                let listing = self.listing(&found);
                match listing.get(part) {
                    Some(entry) => found += entry,
                    None => {
                        found +=
                            &self.lookalikes.get(&found, || Arc::new(Lookalikes::of(&listing))).find(part, &listing)?
                    }
                }
            } else {
                found += part;
            }
            found.push('/');
        }
        found.pop();
        Ok(found)
    }
}

/// Finds the entry of one folder that a name which is not among them was meant to be.
#[derive(Debug, Default)]
struct Lookalikes {
    by_lower_case: BTreeMap<String, Vec<String>>,
    speller: Speller,
}

impl Lookalikes {
    fn of(listing: &BTreeSet<String>) -> Lookalikes {
        let mut lookalikes = Lookalikes::default();
        for entry in listing {
            lookalikes.by_lower_case.entry(normalized(entry).to_lowercase()).or_default().push(entry.clone());
        }
        lookalikes
    }

    /// The entry that differs only in letter case or Unicode form. `Err` holds the nearest other one.
    fn find(&self, name: &str, listing: &BTreeSet<String>) -> Result<String, Option<String>> {
        match self.by_lower_case.get(&normalized(name).to_lowercase()) {
            Some(entries) => {
                Ok(entries.iter().find(|entry| normalized(entry) == normalized(name)).unwrap_or(&entries[0]).clone())
            }
            None => {
                Err(nearest(name, self.speller.names_like(name, listing.iter().map(String::as_str))).map(str::to_owned))
            }
        }
    }
}

/// The name of `written`, a path relative to `folder`, where `\` means `/`.
pub fn join(folder: &str, written: &str) -> String {
    let written = written.replace('\\', "/");
    let is_absolute = written.starts_with('/') || written.get(1..3) == Some(":/");
    let whole = if is_absolute || folder.is_empty() { written } else { format!("{folder}/{written}") };
    let mut parts = Vec::new();
    for (index, part) in whole.split('/').enumerate() {
        match part {
            "" if index == 0 => parts.push(part),
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "")) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Opens an ordinary file of at most [`LARGEST_FILE`] bytes. Reading a pipe or a device could hang.
pub fn open_limited(path: &Path) -> io::Result<(fs::File, u64)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if metadata.len() > LARGEST_FILE {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than {} MiB", LARGEST_FILE >> 20),
        ));
    }
    Ok((fs::File::open(path)?, metadata.len()))
}

pub fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let (file, length) = open_limited(path)?;
    let mut bytes = Vec::with_capacity(length as usize + 1);
    io::Read::read_to_end(&mut io::Read::take(file, LARGEST_FILE), &mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::join;

    #[test]
    fn paths_are_relative_to_their_file() {
        assert_eq!(join("maps/town", r"..\..\art\.\a.png"), "art/a.png");
        assert_eq!(join("maps", "../../a.png"), "../a.png");
        assert_eq!(join("maps", "/art/a.png"), "/art/a.png");
        assert_eq!(join("maps", r"C:\art\a.png"), "C:/art/a.png");
    }
}
