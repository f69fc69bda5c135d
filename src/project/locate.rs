//! Works out which project a path on the command line means.

use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Error;
use crate::import::FileKind;

pub const MANIFEST: &str = "questwright.ron";

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A project folder, or a file or folder in one. By default, the nearest project at or above the current folder.
    pub path: Option<PathBuf>,
    /// A manifest kept elsewhere.
    pub config: Option<PathBuf>,
    /// A folder with no manifest of its own is taken alone, even inside a project.
    pub folder_alone: bool,
    /// The report is about the whole project, whichever of its files `path` names.
    pub whole: bool,
    /// The command only runs rules, and so needs none of the author's own data.
    pub only_checks: bool,
    /// Further files to load, wherever they are, such as those of `--script`.
    pub extra: Vec<PathBuf>,
}

/// Names are relative to `root`, with `/`.
#[derive(Debug)]
pub struct Location {
    pub root: PathBuf,
    pub manifest: Option<String>,
    /// The file or folder that was asked about, if it is not the whole project.
    pub part: Option<String>,
    /// Subfolders are not searched. This is set for a file that is in no project, whose folder may be a whole home
    /// folder.
    pub shallow: bool,
    pub extra: Vec<String>,
}

fn resolved(path: &Path) -> Result<PathBuf, Error> {
    // Only the folder is resolved, so that a linked file stays in the project that links it.
    let resolve = || match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if path.metadata()?.is_file() => {
            Ok(Path::new(".").join(folder).canonicalize()?.join(name))
        }
        _ => path.canonicalize(),
    };
    resolve().map_err(Error::io("open", path))
}

fn kind_of(path: &Path) -> Option<FileKind> {
    FileKind::of(&path.to_string_lossy()).map(|(kind, _)| kind)
}

fn has_yarn_project(folder: &Path) -> bool {
    folder.read_dir().into_iter().flatten().flatten().any(|entry| kind_of(&entry.path()) == Some(FileKind::YarnProject))
}

pub fn is_manifest(path: impl AsRef<Path>) -> bool {
    path.as_ref().file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST))
}

/// The name of a folder's manifest. Windows and macOS open it in any letter case, so Linux must too.
pub fn manifest_in(folder: &Path) -> Option<String> {
    if folder.join(MANIFEST).symlink_metadata().is_ok() {
        return Some(MANIFEST.to_owned());
    }
    let names = folder.read_dir().ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    names.filter(|name| is_manifest(name)).min()
}

impl Request {
    pub fn locate(&self) -> Result<Location, Error> {
        let path = resolved(self.path.as_deref().unwrap_or(Path::new(".")))?;
        let is_file = !path.is_dir();
        let folder = if is_file { path.parent().unwrap_or(&path) } else { &path };
        let is_manifest = is_file && is_manifest(&path);
        let is_level = is_file && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ldtkl"));
        if is_file && !is_manifest && !is_level && kind_of(&path).is_none() {
            let message = format!(
                "`{}` is not a content file: name a project folder, or a map, sprite or script in one",
                path.display()
            );
            return Err(Error::Usage(message));
        }
        let stays = self.config.is_some() || self.folder_alone && self.path.is_some() && !is_file;
        let nearest = folder
            .ancestors()
            .take(if stays { 1 } else { usize::MAX })
            .find_map(|folder| Some((folder, manifest_in(folder)?)));
        let (nearest, found) = nearest.unzip();
        // A Yarn script shares its names with the rest of its Yarn project.
        let is_script = is_file && !stays && kind_of(&path) == Some(FileKind::Yarn);
        let yarn_project = || folder.ancestors().take_while(|_| is_script).find(|folder| has_yarn_project(folder));
        let game = || super::rpgmaker::game_around(&path).filter(|_| !stays);
        let home = nearest.or_else(yarn_project).or_else(game);
        // LDtk keeps a project's levels in a folder beside it.
        let root = home.or(folder.parent().filter(|_| is_level)).unwrap_or(folder).to_owned();
        let manifest = match &self.config {
            Some(config) => Some(relative(&root, &resolved(config)?)),
            None => found,
        };
        Ok(Location {
            part: (self.path.is_some() && path != root && !is_manifest).then(|| relative(&root, &path)),
            shallow: is_file && manifest.is_none() && home.is_none(),
            extra: self.extra.iter().map(|path| Ok(relative(&root, &resolved(path)?))).collect::<Result<_, Error>>()?,
            manifest,
            root,
        })
    }
}

/// The relative path from the folder `root` to `path`. Both must be absolute.
pub(super) fn relative(root: &Path, path: &Path) -> String {
    let shared = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = root.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> =
        up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    parts.join("/")
}

impl super::Project {
    /// The name that a file on disk has in this project's reports.
    pub(crate) fn name_of(&self, path: &Path) -> Result<String, Error> {
        Ok(relative(self.files.root(), &resolved(path)?))
    }
}
