//! `text::missing-voice`.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Findings, Spanned, counted};
use crate::import::Files;
use crate::project::Project;
use crate::strings::{Catalog, Kind, Original};

rule! {
    /// Some lines of a script have no voice file in a language's `assets` folder.
    ///
    /// As in Yarn Spinner for Unity, a file belongs to a line if its name holds the line's id, without
    /// `line:`. It may lie in a folder below. Options need no file, and neither does a speaker who has
    /// no file at all while others have.
    ///
    /// There is one finding for each language and script, at the first such line.
    ///
    /// ### Example
    ///
    /// `Game.yarnproject`:
    ///
    /// ```json
    /// {"baseLanguage": "en", "localisation": {"en": {"assets": "voice"}}}
    /// ```
    ///
    /// `Ferry.yarn`:
    ///
    /// ```yarn
    /// title: Ferry
    /// ---
    /// Odo: Welcome. #line:hello
    /// Odo: We leave at dusk. #line:dusk
    /// ===
    /// ```
    ///
    /// `voice/hello.ogg`:
    ///
    /// ```text
    /// (a recording)
    /// ```
    ///
    /// ### Mended
    ///
    /// `voice/dusk.ogg`:
    ///
    /// ```text
    /// (a recording)
    /// ```
    TextMissingVoice
}

/// Engines keep these beside each file, and may leave them behind.
const SIDECARS: [&str; 3] = ["meta", "import", "uid"];

pub fn check(project: &Project, catalog: &Catalog, findings: &mut Findings) {
    for (namespace, localisation) in project.world().localisations() {
        let Some(folder) = localisation.assets.as_ref().and_then(|path| locate(&project.files, path, findings)) else {
            continue;
        };
        let is_spoken = |each: &&Original| each.namespace() == namespace && each.kind == Kind::Line;
        let lines: Vec<&Original> = catalog.originals.iter().filter(is_spoken).collect();
        let voiced = voiced_ids(&project.files, &folder, &lines);
        let has_voice = |line: &Original| bare_id(line).is_some_and(|id| voiced.contains(&id));
        let cast: FxHashSet<_> = lines.iter().filter(|line| has_voice(line)).map(|line| line.speaker()).collect();
        for script in lines.chunk_by(|a, b| a.span.file == b.span.file) {
            let silent: Vec<_> = script
                .iter()
                .filter(|line| !has_voice(line) && (cast.is_empty() || cast.contains(&line.speaker())))
                .collect();
            let Some(first) = silent.first() else { continue };
            let language = &localisation.language;
            let verb = if silent.len() == 1 { "has" } else { "have" };
            let message =
                format!("{} of this script {verb} no voice file in `{language}`", counted(silent.len(), "line"));
            let help = match bare_id(first) {
                Some(id) => format!("add a file to `{folder}` with `{id}` in its name"),
                None => "a voice file goes by its line's id: run `questwright strings --tag`".to_owned(),
            };
            let finding = findings.add(Code::TextMissingVoice, first.span, message).item(language).help(help);
            if silent.len() > 1 {
                finding.label("this is the first");
            }
        }
    }
}

/// A folder that is missing is only a warning, as sounds are often kept out of a repository.
fn locate(files: &Files, path: &Spanned<String>, findings: &mut Findings) -> Option<String> {
    let mut faults = Findings::default();
    let folder = files.locate(&*files.sources().get(path.span.file)?, &path.value, path.span, &mut faults);
    for fault in faults {
        findings.push(fault).lower();
    }
    folder
}

fn bare_id(line: &Original) -> Option<String> {
    line.id.as_deref().map(|id| id.trim_start_matches("line:").to_lowercase())
}

/// The ids of those of the lines that have a file.
fn voiced_ids(files: &Files, folder: &str, lines: &[&Original]) -> FxHashSet<String> {
    let ids: FxHashSet<String> = lines.iter().filter_map(|line| bare_id(line)).collect();
    let lengths = ids.iter().map(String::len).collect::<BTreeSet<_>>();
    let mut voiced = FxHashSet::default();
    let walk = ignore::WalkBuilder::new(files.path(folder)).standard_filters(false).hidden(true).build();
    for path in walk.flatten().map(ignore::DirEntry::into_path).filter(|path| !path.is_dir()) {
        if path.extension().is_none_or(|ending| SIDECARS.iter().all(|sidecar| ending != *sidecar)) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let parts = lengths.iter().flat_map(|&length| (0..name.len()).map(move |start| start..start + length));
            voiced.extend(parts.filter_map(|part| ids.get(name.get(part)?)).cloned());
        }
    }
    voiced
}
