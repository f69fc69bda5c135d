//! Hands each file to its format's reader, on all cores.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::locate::Location;
use crate::diagnostic::{Findings, Span};
use crate::import::{Content, Context, FileKind, Files, Input, aseprite, ldtk, ron, tiled, yarn};
use crate::script::normalized;
use crate::world::{Conventions, Gaps, Settings};

/// The manifest's settings, or the defaults.
pub fn settings(files: &Files, manifest: Option<&str>, findings: &mut Findings) -> (Settings, Gaps) {
    let mut fallback = Settings::default();
    fallback.host.owns_everything = true;
    let Some(manifest) = manifest else { return (fallback, Gaps::default()) };
    let source = files.text(manifest);
    if let Some(settings) = source.as_ref().ok().and_then(|source| ron::manifest::read(source, findings)) {
        return (settings, Gaps::default());
    }
    // The game's own conventions are unknown, and the default ones could misread its maps.
    let (Ok(source) | Err(source)) = source;
    fallback.manifest = Some(Span::whole_file(source.id));
    fallback.conventions = Conventions::none();
    (fallback, Gaps { settings: true, ..Gaps::default() })
}

pub struct Loaded {
    /// In a fixed order.
    pub contents: Vec<Content>,
    /// The files in the part that was asked about, and those that they use.
    pub focus: Option<Vec<String>>,
    /// How many content files the report covers.
    pub counted: usize,
}

pub fn contents(
    files: &Files,
    settings: &Settings,
    found: &[String],
    location: &Location,
    findings: &mut Findings,
) -> Loaded {
    let context = Context { files, settings };
    let tiled_files = tiled::SharedFiles::among(found);
    let is_asked = |name: &str| {
        location
            .part
            .as_ref()
            .is_none_or(|part| name.strip_prefix(part).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
    };
    let namesakes = shared_aseprite_ids(found);
    let (asked, others): (Vec<&String>, Vec<&String>) = found.iter().partition(|name| is_asked(name));
    let read_all = |names: Vec<&'_ String>| -> Vec<(String, Read)> {
        let read = |name: &String| Some((name.clone(), read(name, &namesakes, &context, &tiled_files)?));
        names.into_par_iter().with_max_len(1).filter_map(read).collect()
    };
    // The part that was asked about is read first. The files that have been opened by then are the tilesets and images
    // that it uses.
    let mut results = read_all(asked);
    let counted = results.len();
    let focus = location.part.as_ref().map(|part| {
        let used = files.sources().all().into_iter().map(|source| source.path.clone());
        let names: BTreeSet<_> =
            used.chain(found.iter().filter(|name| is_asked(name)).chain([part]).cloned()).collect();
        names.into_iter().collect()
    });
    results.extend(read_all(others));
    results.sort_by(|a, b| a.0.cmp(&b.0));

    let mut contents = Vec::new();
    let mut scripts = Vec::new();
    for (_, result) in results {
        match result {
            Read::Done(content, found) => {
                contents.push(*content);
                findings.extend(found);
            }
            Read::WithOtherYarn(input) => scripts.push(input),
        }
    }
    contents.push(yarn::read(&scripts, location.part.as_deref(), &context, findings));
    Loaded { contents, focus, counted }
}

/// The ids that several Aseprite files have. Such files go by their paths instead: `slime/idle` and `player/idle`.
fn shared_aseprite_ids(found: &[String]) -> BTreeSet<String> {
    let ids = found.iter().filter_map(|name| FileKind::of(name).filter(|(kind, _)| *kind == FileKind::Aseprite));
    let mut seen = BTreeSet::new();
    ids.map(|(_, id)| id).filter(|id| !seen.insert(id.clone())).collect()
}

enum Read {
    Done(Box<Content>, Findings),
    WithOtherYarn(Input),
}

/// `None` for a file that is no content.
fn read(name: &str, namesakes: &BTreeSet<String>, context: &Context, tiled_files: &tiled::SharedFiles) -> Option<Read> {
    let (kind, mut id) = FileKind::of(name)?;
    if kind == FileKind::Aseprite && namesakes.contains(&id) {
        id = normalized(name.rsplit_once('.')?.0).into_owned();
    }
    let input = input(name, kind, id, context.files)?;
    let mut findings = Findings::default();
    let content = match input.kind {
        FileKind::Image | FileKind::TiledProject => return None,
        FileKind::Data => ron::data::read(&input, context, &mut findings),
        FileKind::RonMap => ron::map::read(&input, context, &mut findings),
        FileKind::RonSprite => ron::sprite::read(&input, context, &mut findings),
        FileKind::RonTalk => ron::talk::read(&input, context, &mut findings),
        FileKind::RonQuest => ron::quest::read(&input, context, &mut findings),
        FileKind::RonPlaythrough => ron::playthrough::read(&input, context, &mut findings),
        FileKind::TiledXml | FileKind::TiledJson | FileKind::Json | FileKind::TiledWorld => {
            tiled::read(&input, context, tiled_files, &mut findings)
        }
        FileKind::Ldtk => ldtk::read(&input, context, &mut findings),
        FileKind::Aseprite => aseprite::read(&input, context, &mut findings),
        FileKind::Yarn | FileKind::YarnProject | FileKind::TestPlan => return Some(Read::WithOtherYarn(input)),
    };
    (!content.foreign).then(|| Read::Done(Box::new(content), findings))
}

/// Opens a file for its reader. Only its text tells which editor a `.json` file is from, so that is settled here.
pub fn input(name: &str, kind: FileKind, id: String, files: &Files) -> Option<Input> {
    let text = match kind {
        FileKind::Image | FileKind::TiledProject => return None,
        FileKind::Aseprite => Ok(files.sources().add(name.to_owned(), String::new())),
        FileKind::Json => {
            files.text_if(name, |text, decoded| tiled::may_be_map(text, decoded) || ldtk::is_project(text))?
        }
        _ => files.text(name),
    };
    let readable = text.is_ok();
    let (Ok(source) | Err(source)) = text;
    let kind = if kind == FileKind::Json && ldtk::is_project(&source.text) { FileKind::Ldtk } else { kind };
    Some(Input { kind, id, source, readable })
}
