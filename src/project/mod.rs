//! Finds a project's files, loads them in parallel, and resolves their names into one [`World`].

pub mod assemble;
pub mod copies;
pub mod discover;
mod edges;
mod inputs;
pub mod inspection;
pub mod link;
mod locate;
mod loose_sprites;
mod path_globs;
mod prepared;
pub mod read;
pub mod rpgmaker;
pub mod tables;
#[cfg(feature = "cli")]
pub mod watch;

pub use link::link_step;
pub use locate::{MANIFEST, Request, manifest_in};
pub use path_globs::PathGlobs;

use std::collections::BTreeMap;
use std::path::Path;

use crate::diagnostic::{Error, Findings};
use crate::import::{self, FileKind, Files, yarn};
use crate::world::{Settings, World};

/// A loaded project: its content, with every name resolved, and the faults that loading found.
#[derive(Debug)]
pub struct Project {
    pub(crate) world: World,
    pub(crate) files: Files,
    /// What reading and linking found.
    pub(crate) findings: Findings,
    /// The names of the content files and images under the project folder, in order.
    pub(crate) found: Vec<String>,
    /// The files that an editor made or uses for itself, each with what it is.
    pub(crate) passed_over: BTreeMap<String, String>,
    /// The file or folder that `PATH` names, if that is only part of the project.
    pub(crate) part: Option<String>,
    /// For a part: the files that the report is about.
    pub(crate) focus: Option<Vec<String>>,
    /// How many content files the report covers.
    pub(crate) content_files: usize,
    /// A manifest in a subfolder, if the folder itself has none. The author may have meant that project.
    pub(crate) unread_manifest: Option<String>,
    /// The folders of RPG Maker games, or of copies of one, that were not read.
    pub(crate) other_games: Vec<String>,
}

impl Project {
    /// Loads the project in a folder. Faults in its content are no error: [`Project::check`] reports them.
    pub fn load(folder: impl AsRef<Path>) -> Result<Project, Error> {
        Project::open(&Request { path: Some(folder.as_ref().to_owned()), ..Request::default() })
    }

    pub(crate) fn open(request: &Request) -> Result<Project, Error> {
        Project::open_with(request, |_| {})
    }

    /// Lets `adjust` change the manifest's settings before any content is read.
    pub(crate) fn open_with(request: &Request, adjust: impl FnOnce(&mut Settings)) -> Result<Project, Error> {
        let location = request.locate()?;
        let files = Files::new(location.root.clone());
        let mut findings = Findings::default();
        let (mut settings, gaps) = read::settings(&files, location.manifest.as_deref(), &mut findings);
        settings.skips_custom_data = request.only_checks;
        adjust(&mut settings);
        let mut found = discover::files(&location, &settings, &mut findings)?;
        let manifests: Vec<String> = found.extract_if(.., |name| locate::is_manifest(name)).collect();
        let unread_manifest = manifests.into_iter().next().filter(|_| location.manifest.is_none());
        let games =
            rpgmaker::Games::among(&location.root, &mut found, location.manifest.is_some(), location.part.as_deref());
        let passed_over = copies::pass_over(&mut found, &files, location.part.as_deref());
        yarn::definitions::add_to_host(&files, &found, &mut settings.host, &mut findings);
        let mut loaded = read::contents(&files, &settings, &found, &location, &mut findings);
        edges::join(&mut loaded.contents, &settings.conventions);
        let mut focus = loaded.focus.filter(|_| !request.whole);
        let mut content_files = loaded.counted;
        let mut world = assemble::world(settings, gaps, loaded.contents, files.sources(), &mut findings);
        if let Some(folder) = &games.chosen {
            let (data, read) = import::rpgmaker::read(&files, folder, &world.settings.host, &mut findings);
            let in_part = location.part.as_deref().map(|part| files_in(part, &read));
            content_files += in_part.as_ref().map_or(read.len(), Vec::len);
            if let Some(focus) = &mut focus {
                focus.extend(in_part.into_iter().flatten());
                focus.sort_unstable();
            }
            world.allowances.extend(import::rpgmaker::allowances(&data));
            world.rpgmaker = Some(Box::new(data));
        }
        loose_sprites::define(&mut world, &found, &files);
        content_files += tables::count_and_focus(&world, &files, &mut focus);
        yarn::visits::track(&mut world);
        let world = link::link(world, &mut findings);
        findings.extend(files.findings());
        let part = location.part;
        let other_games = games.others;
        Ok(Project {
            world,
            files,
            findings,
            found,
            passed_over,
            part,
            focus,
            content_files,
            unread_manifest,
            other_games,
        })
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    /// The way from the top of the repository to the project folder, with `/`. Empty outside a repository.
    pub(crate) fn place_in_repository(&self) -> String {
        let root = self.files.root();
        // A CI job may have a checkout with no `.git`.
        let checkout =
            |variable| Path::new(&std::env::var_os(variable)?).canonicalize().ok().filter(|top| root.starts_with(top));
        let top = root.ancestors().find(|top| top.join(".git").exists()).map(Path::to_owned);
        let top = top.or_else(|| checkout("GITHUB_WORKSPACE")).or_else(|| checkout("CI_PROJECT_DIR"));
        top.map_or_else(String::new, |top| locate::relative(&top, root))
    }

    /// Whether a file is in the part of the project that the command was given.
    pub(crate) fn is_in_focus(&self, path: &str) -> bool {
        self.focus.as_ref().is_none_or(|focus| focus.binary_search_by(|name| name.as_str().cmp(path)).is_ok())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.world.settings.manifest.is_none() && self.content_files == 0 && self.found_of(FileKind::Image).count() == 0
    }

    /// The names of the files of one kind under the project folder, in order.
    pub(crate) fn found_of(&self, kind: FileKind) -> impl Iterator<Item = &str> {
        self.found.iter().map(String::as_str).filter(move |name| kind.fits(name))
    }
}

/// Those of `names` that are the file `part`, or lie in the folder `part`.
fn files_in(part: &str, names: &[String]) -> Vec<String> {
    names.iter().filter(|name| Path::new(name).starts_with(part)).cloned().collect()
}
