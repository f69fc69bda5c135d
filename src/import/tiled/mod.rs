//! The Tiled reader: maps, tilesets and templates in XML and JSON, `.world` files, and projects' classes.
//!
//! Both syntaxes become one tree of [`Element`]s, named as in TMX, so that only one reader knows what a map means.

mod cells;
mod classes;
mod element;
mod json;
mod layers;
mod map;
mod object;
mod properties;
mod tileset;
mod world_file;
mod xml;

use std::sync::Arc;

use self::classes::{Classes, Projects};
use self::element::Element;
use super::editor::{self, Fatal, Level, Levels, TileTable, fatal};
use super::{Cache, Content, Context, FileKind, Files, Input};
use crate::diagnostic::{Code, Findings, SourceFile, Span};

/// The tilesets, templates and projects that have been read. Each is read, and its faults reported, once.
#[derive(Debug, Default)]
pub struct SharedFiles {
    tilesets: Cache<Arc<TileTable>>,
    templates: Cache<Option<Arc<object::Draft>>>,
    projects: Projects,
    worlds: world_file::Worlds,
}

impl SharedFiles {
    /// A map does not name its project or its world, so those are looked for among the files that were `found`.
    pub fn among(found: &[String]) -> SharedFiles {
        SharedFiles {
            projects: Projects::among(found),
            worlds: world_file::Worlds::among(found),
            ..SharedFiles::default()
        }
    }
}

/// What it takes to follow the paths in a file, and to report its faults.
struct Reader<'a> {
    source: &'a SourceFile,
    files: &'a Files,
    shared: &'a SharedFiles,
    findings: &'a mut Findings,
}

impl Reader<'_> {
    fn classes(&self) -> Arc<Classes> {
        self.shared.projects.classes_for(self.source, self.files)
    }

    /// The file that a path refers to. Tiled's own resources are in no file, and are no fault.
    fn locate(&mut self, written: &str, span: Span) -> Option<String> {
        let is_built_in = written.is_empty() || [":/", "qrc:", "ext:"].iter().any(|start| written.starts_with(start));
        if is_built_in { None } else { self.files.locate(self.source, written, span, self.findings) }
    }

    /// Reads a tileset's or template's file, which may be in either syntax whatever its ending.
    fn read_shared<T>(
        &self,
        name: &str,
        root: &'static str,
        read: impl FnOnce(&Element, &mut Reader) -> Result<T, Fatal>,
    ) -> Option<T> {
        let source = self.files.text(name).ok()?;
        let mut findings = Findings::default();
        let mut reader = Reader { source: &source, files: self.files, shared: self.shared, findings: &mut findings };
        let value = if source.text.trim_start().starts_with('{') {
            editor::json::parse(&source).and_then(|json| read(&json::element(root, &json, &source), &mut reader))
        } else {
            xml_root(&source, root).and_then(|element| read(&element, &mut reader))
        };
        let value = findings.or_report(value);
        self.files.report(findings);
        value
    }
}

fn xml_root<'a>(source: &'a SourceFile, wanted: &str) -> Result<Element<'a>, Fatal> {
    let root = xml::parse(source)?;
    if root.name == wanted {
        return Ok(root);
    }
    let message = format!("this is no Tiled {wanted}: it starts with `<{}>`", root.name);
    Err(fatal(Code::FileSyntax, root.span, message, "mend the path to it, or list it under `exclude` in the manifest"))
}

pub fn read(input: &Input, context: &Context, shared: &SharedFiles, findings: &mut Findings) -> Content {
    editor::lower(levels(input, context.files, shared, findings), context, findings)
}

/// The file's map, if it is one.
pub fn levels(input: &Input, files: &Files, shared: &SharedFiles, findings: &mut Findings) -> Levels {
    let source = &*input.source;
    let mut reader = Reader { source, files, shared, findings };
    let read = match input.kind {
        FileKind::TiledWorld => {
            let foreign = input.readable && !world_file::check(&mut reader);
            return Levels { foreign, ..Levels::default() };
        }
        _ if !input.readable => Ok(Level { broken: true, ..Level::default() }),
        FileKind::TiledXml => xml_root(source, "map").and_then(|root| map::read(&root, &mut reader)),
        kind => match editor::json::parse(source) {
            Ok(json) if kind == FileKind::Json && MAP_KEYS.iter().any(|key| json.get(key).is_none()) => {
                return Levels { foreign: true, ..Levels::default() };
            }
            parsed => parsed.and_then(|json| map::read(&json::element("map", &json, source), &mut reader)),
        },
    };
    let level = read.unwrap_or_else(|fault| {
        findings.push(*fault);
        Level { broken: true, ..Level::default() }
    });
    let tile_size = (level.tile_size.0.max(1), level.tile_size.1.max(1));
    let name = input.id.clone();
    let folder = source.folder().to_owned();
    let placement = shared.worlds.placement(&source.path, files);
    let level = Level { name, folder, span: Span::whole_file(source.id), tile_size, placement, ..level };
    Levels { levels: vec![level], ..Levels::default() }
}

const MAP_KEYS: [&str; 3] = ["layers", "orientation", "tilesets"];

/// Whether a `.json` file shows enough of a map's keys to count as one even if it does not parse.
/// Text that is not `decoded` without loss is never parsed as a map, so its keys are looked at here.
pub fn may_be_map(text: &str, decoded: bool) -> bool {
    type Keys = std::collections::BTreeMap<String, serde::de::IgnoredAny>;
    let is_other =
        || serde_json::from_str::<Keys>(text).is_ok_and(|keys| MAP_KEYS.iter().any(|key| !keys.contains_key(*key)));
    let shows = |key: &&&str| {
        let quoted = format!("\"{key}\"");
        let mut places = memchr::memmem::find_iter(text.as_bytes(), &quoted);
        places.any(|at| text[at + quoted.len()..].trim_start().starts_with(':'))
    };
    MAP_KEYS.iter().filter(shows).count() >= 2 && (decoded || !is_other())
}

/// The path that a map was last exported to, from the start of its text in either syntax.
pub fn export_target(head: &str) -> Option<String> {
    if let Some((_, rest)) = head.split_once("<export ") {
        let (_, value) = rest.split_once('>')?.0.split_once("target=\"")?;
        return Some(value.split_once('"')?.0.replace("&amp;", "&"));
    }
    let (_, settings) = head.split_once("\"editorsettings\"")?.1.split_once("\"export\"")?;
    let (_, value) = settings.split_once('}')?.0.split_once("\"target\"")?.1.split_once(':')?;
    serde_json::Deserializer::from_str(value).into_iter().next()?.ok()
}
