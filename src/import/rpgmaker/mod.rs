//! Reads an RPG Maker MV or MZ game: the files of its `data/` folder, and its list of plugins.
//!
//! A file that is broken is reported and marked, and the others are still read. No plugin is ever run.

mod command;
mod database;
mod fields;
mod host;
mod map;
mod message_window;
mod parameters;
mod plugins;
mod route;
mod silencing;
mod system;

pub use silencing::allowances;

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use self::fields::Fields;
use super::Files;
use super::editor::Fatal;
use super::editor::json::{self, Json, Value};
use crate::diagnostic::{Code, Finding, Findings, SourceFile, Span};
use crate::script::Host;
use crate::world::rpgmaker::{Data, Map, Row, Rows};

/// The files by which the editor knows its own folder.
const PROJECT_FILES: [&str; 2] = ["game.rpgproject", "game.rmmzproject"];

/// Whether a folder holds a game. One that has lost a file is still known by its others, so that the loss is reported.
pub fn is_game(folder: &Path) -> bool {
    let has = |table: &str| folder.join(format!("data/{table}.json")).is_file();
    match (has("System"), has("MapInfos")) {
        (true, true) => true,
        (false, false) => false,
        _ => has("CommonEvents") && has("Tilesets"),
    }
}

/// Whether it is the folder that the editor opens, rather than a deployed copy.
pub fn is_editors_folder(folder: &Path) -> bool {
    let mut names = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.any(|name| PROJECT_FILES.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// The 12 of `Map012.json`. A name that the engine would never ask for, such as `Map12.json`, has none.
pub fn map_number(file_name: &str) -> Option<u32> {
    let id: u32 = file_name.strip_prefix("Map")?.strip_suffix(".json")?.parse().ok()?;
    (file_name == format!("Map{id:03}.json")).then_some(id)
}

/// `folder` is the game's, within the project: empty, or ending in `/`. Also gives the names of the files read.
pub fn read(files: &Files, folder: &str, host: &Host, findings: &mut Findings) -> (Data, Vec<String>) {
    let ((mut data, table_findings), maps) = rayon::join(|| read_tables(files, folder), || read_maps(files, folder));
    findings.extend(table_findings);
    for (id, (map, map_findings)) in maps {
        data.maps.insert(id, map);
        findings.extend(map_findings);
    }
    data.message_window = message_window::measure(files, &data);
    host::apply(&mut data, host, findings);
    let is_own =
        |name: &String| name.starts_with(&format!("{folder}data/")) || *name == format!("{folder}js/plugins.js");
    (data, files.sources().all().iter().map(|source| source.path.clone()).filter(is_own).collect())
}

fn read_tables(files: &Files, folder: &str) -> (Data, Findings) {
    let mut reader = Reader { files, folder, findings: Findings::default() };
    let (system, edition) = reader.file("System", system::read).unwrap_or_else(system::broken);
    let mut data = Data {
        folder: folder.to_owned(),
        version: plugins::engine_version(files, folder, edition),
        system,
        actors: reader.table("Actors", database::actor),
        classes: reader.table("Classes", database::class),
        skills: reader.table("Skills", database::usable),
        items: reader.table("Items", database::usable),
        weapons: reader.table("Weapons", database::equipment),
        armors: reader.table("Armors", database::equipment),
        enemies: reader.table("Enemies", database::enemy),
        troops: reader.table("Troops", database::troop),
        states: reader.table("States", database::state),
        animations: reader.table("Animations", database::animation),
        tilesets: reader.table("Tilesets", database::tileset),
        common_events: reader.table("CommonEvents", database::common_event),
        map_infos: reader.table("MapInfos", |_| Ok(())),
        ..Data::default()
    };
    match plugins::read(files, folder, &mut reader.findings) {
        Some(plugins) => data.plugins = plugins,
        None => data.plugins_unknown = true,
    }
    (data, reader.findings)
}

fn read_maps(files: &Files, folder: &str) -> BTreeMap<u32, (Map, Findings)> {
    let ids: Vec<u32> = files.listing(&format!("{folder}data")).iter().filter_map(|name| map_number(name)).collect();
    let read_map = |id: u32| {
        let mut reader = Reader { files, folder, findings: Findings::default() };
        let map = reader.file(&format!("Map{id:03}"), |fields, findings| map::read(id, fields, findings));
        (id, (map.unwrap_or_else(|span| Map { span, broken: true, ..Map::default() }), reader.findings))
    };
    ids.into_par_iter().with_max_len(1).map(read_map).collect()
}

struct Reader<'a> {
    files: &'a Files,
    folder: &'a str,
    findings: Findings,
}

impl Reader<'_> {
    /// On `Err` the fault has been reported, and the span is the file's.
    fn file<T>(
        &mut self,
        name: &str,
        lower: impl FnOnce(Fields, &mut Findings) -> Result<T, Fatal>,
    ) -> Result<T, Span> {
        let whole = |source: &SourceFile| Span::whole_file(source.id);
        let path = format!("{}data/{name}.json", self.folder);
        if self.files.root().join(&path).symlink_metadata().is_err() {
            let span = whole(&self.files.sources().add(path.clone(), String::new()));
            let finding = self.findings.add(Code::FileMissing, span, format!("`{path}` does not exist"));
            finding.help("the game cannot start without it: restore it from version control or a backup");
            return Err(span);
        }
        let source = self.files.text(&path).map_err(|source| whole(&source))?;
        let lowered =
            json::parse(&source).and_then(|json| lower(Fields { json: &json, source: &source }, &mut self.findings));
        lowered.map_err(|fault| {
            self.findings.push(*fault);
            whole(&source)
        })
    }

    fn table<T>(&mut self, name: &str, lower: fn(Fields) -> Result<T, Fatal>) -> Rows<T> {
        let read_rows = |table: Fields, findings: &mut Findings| {
            let read_row = |row: Option<Fields>| {
                let Some(row) = row else { return Ok(None) };
                Ok(Some(Row { name: row.text("name"), note: row.text("note"), span: row.span(), fields: lower(row)? }))
            };
            numbered_rows(table, "entry", findings)?.into_iter().map(read_row).collect()
        };
        match self.file(name, read_rows) {
            Ok(rows) => Rows { rows, broken: false },
            Err(_) => Rows { rows: Vec::new(), broken: true },
        }
    }
}

/// The entries of a list in which each one's place is its number, with `null` for the gaps.
fn numbered_rows<'a>(list: Fields<'a>, noun: &str, findings: &mut Findings) -> Result<Vec<Option<Fields<'a>>>, Fatal> {
    if !matches!(list.json.value, Value::List(_)) {
        return Err(list.misshapen("expected a list here, as the editor writes it"));
    }
    let to_row = |json: &'a Json<'a>| match json.value {
        Value::Null => Ok(None),
        Value::Object(_) => Ok(Some(list.at(json))),
        _ => Err(list.at(json).misshapen(&format!("expected an {noun} or `null` here"))),
    };
    let rows: Vec<Option<Fields>> = list.json.items().iter().map(to_row).collect::<Result<_, _>>()?;
    // All that follow the first are shifted for the same reason.
    let is_shifted = |(place, row): &(u32, Fields)| row.json.get("id").is_some() && row.whole("id") != *place;
    if let Some((place, row)) = (0..).zip(&rows).filter_map(|(place, row)| Some((place, (*row)?))).find(is_shifted) {
        let message = format!("the {noun} with the id {} stands where number {place} belongs", row.whole("id"));
        let help =
            "a merge may have doubled or lost a line: the game goes by the place in the list, so renumber or remove it";
        findings.push(Finding::with_help(Code::FileDuplicateId, row.json.head(row.source), message, help)).lower();
    }
    Ok(rows)
}
