//! Opens a package: checks its hashes, and lowers and links its game.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use super::contents::{Contents, check_format};
use super::{archive, form, lower};
use crate::atlas;
use crate::diagnostic::{Error, Span};
use crate::import::files::read_limited;
use crate::import::{FileKind, Files};
use crate::project::{Project, Request, manifest_in};
use crate::script::MapId;
use crate::world::{List, World};

/// A built game, held in memory. Opening one checks every file against its hash, and every name and script.
pub struct Package {
    pub(super) contents: Contents,
    pub(super) base_languages: Vec<String>,
    /// The name of each language's file.
    pub(super) translations: BTreeMap<String, String>,
    pub(super) world: World,
    /// The name of each map's art file.
    pub(super) art: List<MapId, Option<String>>,
}

impl Package {
    /// Opens a package folder or a zip archive. [`Error::Package`] names the file that is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Package, Error> {
        Package::of(read(path.as_ref())?)
    }

    /// Opens a zip archive that is in memory, as from `include_bytes!`.
    pub fn from_zip(bytes: &[u8]) -> Result<Package, Error> {
        Package::of(archive::read(Path::new(archive::FILE), io::Cursor::new(bytes))?)
    }

    pub(super) fn of(contents: Contents) -> Result<Package, Error> {
        let game = contents.json(form::Game::FILE)?;
        let world = link(&contents, &game, PathBuf::new(), &[])?.world;
        Ok(Package {
            contents,
            world,
            base_languages: game.base_languages,
            translations: game.translations,
            art: game.maps.into_iter().map(|map| map.art).collect(),
        })
    }

    /// The same package with another `game.json`, as if the index had been made for it.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn with_game(mut self, game: &[u8]) -> Result<Package, Error> {
        self.contents.files.insert(form::Game::FILE.to_owned(), game.to_vec());
        Package::of(self.contents)
    }

    /// The game's name, from its manifest.
    pub fn name(&self) -> &str {
        &self.world.settings.name
    }

    /// The names of the package's files, with `/`, in order.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.contents.files.keys().map(String::as_str)
    }

    /// The bytes of one file, such as `atlas.json` or an image.
    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.contents.file(name).ok()
    }
}

impl fmt::Debug for Package {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Package").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// As [`Project::open`], but the path may also be a package. The names of its scripts are then
/// relative to the current folder.
pub fn open_or_load(request: &Request) -> Result<Project, Error> {
    let path = request.path.as_deref().unwrap_or(Path::new("."));
    if request.config.is_some() || !is_package(path) {
        return Project::open(request);
    }
    let is_playthrough = |script: &&PathBuf| FileKind::RonPlaythrough.fits(&script.to_string_lossy());
    if let Some(script) = request.extra.iter().find(|script| !is_playthrough(script)) {
        return Err(Error::Usage(format!("only a `*.play.ron` can run from a package, not `{}`", script.display())));
    }
    let here = Path::new(".");
    let contents = read(path)?;
    let root = here.canonicalize().map_err(Error::io("open", here))?;
    link(&contents, &contents.json(form::Game::FILE)?, root, &request.extra)
}

/// A package that has lost its index is still known by its other files, and refused for what it is.
pub fn is_package(path: &Path) -> bool {
    let has = |name| path.join(name).is_file();
    let is_built = has(form::Index::FILE) || has(form::Game::FILE) && has(atlas::index::Index::FILE);
    archive::is_named_as_one(path)
        || manifest_in(path).is_none() && (is_built || archive::holds_a_package(&path.join(archive::FILE)))
}

fn read(path: &Path) -> Result<Contents, Error> {
    let inner = path.join(archive::FILE);
    let path = if inner.is_file() && !path.join(form::Index::FILE).exists() { &inner } else { path };
    let kind = path.metadata().map_err(Error::io("open", path))?;
    if kind.is_file() {
        archive::read(path, BufReader::new(std::fs::File::open(path).map_err(Error::io("open", path))?))
    } else {
        Contents::read(path, |name| read_limited(&path.join(name)))
    }
}

/// The findings of the project are those of `scripts` alone: one in the game itself is an error.
fn link(contents: &Contents, game: &form::Game, root: PathBuf, scripts: &[PathBuf]) -> Result<Project, Error> {
    let refuse = |fault: String| contents.refuse(form::Game::FILE, fault);
    check_format(game.format).map_err(refuse)?;
    check_listed(contents, game)?;

    let files = Files::new(root);
    let span = Span::whole_file(files.sources().add(form::Game::FILE.to_owned(), String::new()).id);
    let (settings, content) = lower::game(game, span).map_err(|fault| refuse(format!("is not sound: {fault}")))?;
    let mut project = Project::prepared(files, settings, content, scripts)?;
    project.findings.retain(|finding| finding.span != lower::OUTSIDE);
    match project.findings.iter().find(|finding| finding.span.file == span.file) {
        Some(finding) => Err(refuse(format!("is not sound: {}", finding.message))),
        None => Ok(project),
    }
}

/// An entry may have been lost from the index together with its file.
fn check_listed(contents: &Contents, game: &form::Game) -> Result<(), Error> {
    let atlas: atlas::index::Index = contents.json(atlas::index::Index::FILE)?;
    atlas.pages.iter().try_for_each(|page| contents.file(&page.image).map(drop))?;
    game.translations.values().try_for_each(|name| contents.file(name).map(drop))?;
    for name in game.maps.iter().filter_map(|map| map.art.as_ref()) {
        let art: form::art::MapArt = contents.json(name)?;
        art.images().try_for_each(|image| contents.file(image).map(drop))?;
    }
    Ok(())
}
