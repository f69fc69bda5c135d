//! Checks, packs and plays a project, and only then makes its package.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::compile::{self, art::Gallery};
use super::contents::{Contents, index_of};
use super::{Package, archive, form, translations};
use crate::atlas::{self, Atlas, Options};
use crate::diagnostic::{Code, Error, Finding, Findings, Report, Severity, Span};
use crate::engine::Engine;
use crate::import::files::read_limited;
use crate::output::{OutputFile, Written, in_the_way, write_atomic, write_folder};
use crate::play::{Outcome, Simulation};
use crate::project::Project;
use crate::rules::{Checks, sprite};

impl Project {
    /// Writes atlas pages and `atlas.json` into a folder, as the manifest's `atlas` says.
    ///
    /// Writes nothing if the report has errors.
    pub fn pack(&self, folder: impl AsRef<Path>) -> Result<Report, Error> {
        self.refuse_pack()?;
        let atlas = self.atlas();
        let report = self.report(sprite::loading_findings(self).into_iter().chain(atlas.findings).collect());
        if !report.has_errors() {
            write_folder(folder.as_ref(), "pack", &atlas.files)?;
        }
        Ok(report)
    }

    /// Checks the project, packs it and runs its playthroughs, and then writes its package: one archive
    /// if the path ends in `.zip`, and else a folder.
    ///
    /// Writes nothing if the report has errors, and never replaces a file that it did not write.
    pub fn build(&self, output: impl AsRef<Path>) -> Result<Report, Error> {
        self.refuse_build()?;
        let trial = Trial::run(self, self.atlas())?;
        let report = trial.with_obstacles(self.report(trial.findings.clone()));
        if !report.has_errors() {
            trial.write(output.as_ref(), false)?;
        }
        Ok(report)
    }

    fn atlas(&self) -> Atlas {
        atlas::pack(self, &Options::of(self), sprite::judge)
    }
}

/// A build up to the point of writing: the project has been checked, packed and played.
pub struct Trial<'p> {
    project: &'p Project,
    atlas: Atlas,
    /// Those of checking, packing and playing.
    pub findings: Findings,
    pub outcomes: Vec<Outcome>,
}

impl<'p> Trial<'p> {
    pub fn run(project: &'p Project, atlas: Atlas) -> Result<Trial<'p>, Error> {
        if project.focus.is_some() {
            let root = project.files.root().display();
            return Err(Error::Usage(format!("only a whole project can be built: name its folder, `{root}`")));
        }
        if project.is_empty() {
            let root = project.files.root().display();
            return Err(Error::Usage(format!("`{root}` holds no content to build: name the project's folder")));
        }
        let mut findings = project.findings_of(Checks::All);
        findings.extend(atlas.findings.iter().cloned());
        let simulation = Simulation::run(project, &Engine::new(project.world()), &[], &mut findings)?;
        Ok(Trial { project, atlas, findings, outcomes: simulation.outcomes })
    }

    /// Rules, comments and baselines can excuse a fault, but a package cannot hold a broken file or an
    /// unknown name. If nothing else stops the build, those faults come back as errors.
    pub fn with_obstacles(&self, report: Report) -> Report {
        let obstacles = if report.has_errors() { Vec::new() } else { self.obstacles() };
        if obstacles.is_empty() {
            return report;
        }
        let errors = obstacles.into_iter().map(|finding| (finding, Severity::Error));
        Report::new(errors, Arc::clone(&report.sources), report.files)
    }

    fn obstacles(&self) -> Vec<Finding> {
        let is_obstacle = |finding: &Finding| {
            let is_game = self.project.world.playthroughs.iter().all(|each| each.span.file != finding.span.file);
            let leaves_a_gap = finding.code.family() != "warp" && finding.code != Code::MapLayerSize;
            is_game && leaves_a_gap && finding.code.severity() == Severity::Error
        };
        let details = Some("A package cannot hold this fault, even where it is allowed or in a baseline.".to_owned());
        let gaps = self.project.findings_of(Checks::Playable).into_iter().filter(is_obstacle);
        let gaps: Vec<_> = gaps.map(|finding| Finding { details: details.clone(), ..finding }).collect();
        if gaps.is_empty() { self.stopped_short().collect() } else { gaps }
    }

    /// Findings for the playthroughs that stopped at a fault in the content. They have none of their own, and that
    /// fault may be silenced.
    fn stopped_short(&self) -> impl Iterator<Item = Finding> {
        let stopped = self.outcomes.iter().filter(|outcome| !outcome.passed && outcome.finding.is_none());
        stopped.map(|outcome| {
            let file = self.project.files.sources().all().into_iter().find(|source| source.path == outcome.file);
            let span = file.map_or(Span::NOWHERE, |file| Span::whole_file(file.id));
            Finding::with_help(
                Code::PlayFailed,
                span,
                "this playthrough runs into a fault that is allowed or in a baseline",
                "mend that fault, or keep the playthrough away from it",
            )
        })
    }

    /// `zip` asks for an archive even where `output` is a folder. Gives the number of files in the package.
    pub fn write(self, output: &Path, zip: bool) -> Result<(usize, Written), Error> {
        let files = package_files(self.project, self.atlas.files)?;
        // A package that does not open is never written.
        Package::of(Contents::read(output, |name| {
            files
                .iter()
                .find(|file| file.name == name)
                .map(|file| file.bytes.clone())
                .ok_or(io::ErrorKind::NotFound.into())
        })?)?;
        let archive = || archive::write(&files).map_err(Error::io("write", output));
        let written = if archive::is_named_as_one(output) {
            if output.symlink_metadata().is_ok() && !archive::holds_a_package(output) {
                return Err(in_the_way(output));
            }
            write_atomic(output, &archive()?).map(|()| Written { changed: 1, removed: 0 })?
        } else if zip {
            write_folder(output, "build", &[OutputFile::new(archive::FILE, archive()?)])?
        } else {
            write_folder(output, "build", &files)?
        };
        Ok((files.len(), written))
    }
}

/// Each file comes after those that it names, and the index last.
fn package_files(project: &Project, atlas: Vec<OutputFile>) -> Result<Vec<OutputFile>, Error> {
    let mut gallery = Gallery::default();
    let mut art_files = Vec::new();
    let art = project.world.maps.map(|map| {
        let (name, art) = gallery.add(map)?;
        art_files.push(json(&name, &art));
        Some(name)
    });
    let copy = |(path, name): (&std::path::PathBuf, &String)| {
        read_limited(path).map(|bytes| OutputFile::new(name, bytes)).map_err(Error::io("read", path))
    };
    let mut files: Vec<OutputFile> = gallery.images.iter().map(copy).collect::<Result<_, _>>()?;
    files.extend(atlas.into_iter().chain(art_files));
    let mut game = compile::game(&project.world, &art);
    files.extend(translations::add(project, &mut game).iter().map(|(name, strings)| json(name, strings)));
    files.push(json(form::Game::FILE, &game));
    files.push(index_of(&files));
    Ok(files)
}

fn json(name: &str, value: &impl Serialize) -> OutputFile {
    OutputFile::new(name, serde_json::to_string(value).expect("every key is text or a number") + "\n")
}
