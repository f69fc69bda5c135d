//! The LDtk reader: projects of one world or several, with their levels inside or in files of their own.

mod definitions;
mod entities;
mod layers;

use self::definitions::Definitions;
use super::editor::json::{self, Json};
use super::editor::{self, Fatal, Level, Levels, fatal};
use super::{Content, Context, Files, Input};
use crate::diagnostic::{Code, Findings, SourceFile};
use crate::import::editor::measure;
use crate::script::normalized;
use crate::world::Placement;

pub fn read(input: &Input, context: &Context, findings: &mut Findings) -> Content {
    let collision = &context.settings.conventions.collision;
    let levels = levels(input, context.files, &|layer| editor::makes_walls(collision, layer), findings);
    editor::lower(levels, context, findings)
}

/// A level's layers may differ in grid size. One that `makes_walls` decides the size of the map's tiles.
pub fn levels(input: &Input, files: &Files, makes_walls: &dyn Fn(&str) -> bool, findings: &mut Findings) -> Levels {
    let source = &*input.source;
    if source.folder().split('/').any(holds_backups) {
        return Levels { foreign: true, ..Levels::default() };
    }
    let levels = input.readable.then(|| project(source, files, makes_walls, findings));
    let levels = levels.and_then(|levels| findings.or_report(levels));
    Levels { gap: levels.is_none(), levels: levels.unwrap_or_default(), foreign: false }
}

/// LDtk keeps copies of a project in folders named after it and the time. Their paths still count from the original.
fn holds_backups(folder: &str) -> bool {
    let shape: String = folder.chars().map(|sign| if sign.is_ascii_digit() { '0' } else { sign }).collect();
    folder == "backups" || shape.contains("_0000-00-00_00-00-00")
}

/// What the levels of one project are read with.
struct Project<'a> {
    /// Every path counts from this file, also those in a level's own.
    source: &'a SourceFile,
    files: &'a Files,
    definitions: Definitions,
    makes_walls: &'a dyn Fn(&str) -> bool,
}

fn project(
    source: &SourceFile,
    files: &Files,
    makes_walls: &dyn Fn(&str) -> bool,
    findings: &mut Findings,
) -> Result<Vec<Level>, Fatal> {
    let root = json::parse(source)?;
    if root.get("levels").or(root.get("worlds")).is_none() {
        let help = "save it again from LDtk, or list it under `exclude` in the manifest";
        return Err(fatal(Code::FileSyntax, root.head(source), "this is no LDtk project: it has no `levels`", help));
    }
    let project =
        Project { source, files, definitions: Definitions::read(&root, source, files, findings), makes_walls };
    let mut levels = Vec::new();
    for world in std::iter::once(&root).chain(root.list("worlds")) {
        // Levels of different projects and worlds may share a name, like files in different folders.
        let folder = format!("{}/{}", source.path, world.string("identifier"));
        let mut next_in_line = (0, 0);
        for json in world.list("levels") {
            let placement = placement(json, world.string("worldLayout"), &folder, &mut next_in_line);
            let name = json.get("identifier").unwrap_or(json);
            let broken = || Level { broken: true, tile_size: (1, 1), span: name.head(source), ..Level::default() };
            let level = project.level(json, findings).unwrap_or_else(broken);
            levels.push(Level {
                name: normalized(json.string("identifier")).into_owned(),
                folder: folder.clone(),
                placement,
                ..level
            });
        }
    }
    Ok(levels)
}

/// A linear layout saves no places: each level starts where the one before it ends.
fn placement(level: &Json, layout: &str, world: &str, next_in_line: &mut (i64, i64)) -> Option<Placement> {
    let mut at = *next_in_line;
    match layout {
        "LinearHorizontal" => next_in_line.0 += i64::from(count(level, "pxWid")),
        "LinearVertical" => next_in_line.1 += i64::from(count(level, "pxHei")),
        _ => at = (number(level, "worldX")? as i64, number(level, "worldY")? as i64),
    }
    Some(Placement { world: format!("{world}/{}", number(level, "worldDepth").unwrap_or(0.0)), at })
}

/// Whether a `.json` file is a project, as LDtk saves it when told not to use its own ending.
pub fn is_project(text: &str) -> bool {
    type Keys = std::collections::BTreeMap<String, serde::de::IgnoredAny>;
    const HEADER: usize = 200;
    let has_keys = |keys: Keys| ["jsonVersion", "defs", "levels"].iter().all(|key| keys.contains_key(*key));
    text[..text.floor_char_boundary(HEADER)].contains("\"LDtk Project JSON\"")
        || text.contains("\"jsonVersion\"") && serde_json::from_str(text).is_ok_and(has_keys)
}

impl Project<'_> {
    /// With `None`, the fault has been reported.
    fn level(&self, json: &Json, findings: &mut Findings) -> Option<Level> {
        let external = json.get("externalRelPath").filter(|_| json.get("layerInstances").is_none());
        let level = match external {
            None => layers::level(json, self.source, self, findings),
            Some(path) => {
                let name = self.files.locate(self.source, path.text()?, path.head(self.source), findings)?;
                let source = self.files.text(&name).ok()?;
                json::parse(&source).and_then(|json| layers::level(&json, &source, self, findings))
            }
        };
        findings.or_report(level)
    }
}

fn number(json: &Json, key: &str) -> Option<f64> {
    measure(json.string(key))
}

/// One that is too large is cut to the largest, which is past every limit.
fn count(json: &Json, key: &str) -> u32 {
    json.string(key).parse().map_or(0, |number: f64| number as u32)
}

/// A list of two numbers.
fn pair(json: &Json, key: &str) -> Option<(f64, f64)> {
    let mut numbers = json.get(key)?.plain_items().map(measure);
    numbers.next()?.zip(numbers.next()?)
}
