//! A project whose game comes ready-made from elsewhere, such as a package, rather than from a folder.

use super::locate::Location;
use super::{Project, assemble, link, read};
use crate::diagnostic::{Error, Findings};
use crate::import::{Content, Files};
use crate::world::{Gaps, Settings};

impl Project {
    /// Assembles and links `content`, together with the content files `extra`, such as playthroughs.
    pub(crate) fn prepared(
        files: Files,
        settings: Settings,
        content: Content,
        extra: &[std::path::PathBuf],
    ) -> Result<Project, Error> {
        let mut project = Project {
            world: Default::default(),
            files,
            findings: Findings::default(),
            found: Vec::new(),
            passed_over: Default::default(),
            part: None,
            focus: None,
            unread_manifest: None,
            other_games: Vec::new(),
            content_files: extra.len(),
        };
        project.found = extra.iter().map(|path| project.name_of(path)).collect::<Result<_, _>>()?;
        project.found.sort_unstable();
        project.found.dedup();
        let Project { files, findings, found, .. } = &mut project;
        let location =
            Location { root: files.root().to_owned(), manifest: None, part: None, shallow: false, extra: Vec::new() };
        let mut contents = vec![content];
        contents.extend(read::contents(files, &settings, found, &location, findings).contents);
        project.world =
            link::link(assemble::world(settings, Gaps::default(), contents, files.sources(), findings), findings);
        project.findings.extend(project.files.findings());
        Ok(project)
    }
}
