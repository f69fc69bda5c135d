//! Tells the files that editors make, or use for themselves, from the maps that authors edit.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::import::files::join;
use crate::import::{FileKind, Files, ldtk, tiled};

/// Takes exports and AutoMapping rules out of `found`, which must be sorted. Gives the name of each, with what it is.
/// The file that was `asked` for stays.
pub fn pass_over(found: &mut Vec<String>, files: &Files, asked: Option<&str>) -> BTreeMap<String, String> {
    let mut passed = BTreeMap::new();
    automapping_rules(found, files, &mut passed);
    ldtk_exports(found, files, &mut passed);
    tiled_exports(found, files, &mut passed);
    passed.retain(|name, _| Some(name.as_str()) != asked && found.binary_search(name).is_ok());
    found.retain(|name| !passed.contains_key(name));
    passed
}

fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn without_ending(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn is_json(name: &str) -> bool {
    FileKind::TiledJson.fits(name) || FileKind::Json.fits(name)
}

/// Tiled looks for `rules.txt` beside a map, and where its project says. Such a list may name further lists.
fn automapping_rules(found: &[String], files: &Files, passed: &mut BTreeMap<String, String>) {
    let mut folders = BTreeSet::new();
    for name in found.iter().filter(|name| FileKind::TiledXml.fits(name) || is_json(name)) {
        folders.extend(name.match_indices('/').map(|(end, _)| &name[..end]).chain([""]));
    }
    let with_list = folders.into_iter().filter(|folder| files.listing(folder).contains("rules.txt"));
    let mut lists: Vec<String> = with_list.map(|folder| join(folder, "rules.txt")).collect();
    for project in found.iter().filter(|name| FileKind::TiledProject.fits(name)) {
        let json = files.peek(project, u64::MAX).and_then(|text| serde_json::from_str::<serde_json::Value>(&text).ok());
        let written = json.as_ref().and_then(|json| json["automappingRulesFile"].as_str());
        lists.extend(written.filter(|path| !path.is_empty()).map(|path| join(folder_of(project), path)));
    }
    let mut seen = BTreeSet::new();
    while let Some(name) = lists.pop() {
        if FileKind::TiledXml.fits(&name) || is_json(&name) {
            passed.insert(name, "AutoMapping rules".to_owned());
        } else if name.to_lowercase().ends_with(".txt") && seen.insert(name.clone()) {
            let text = files.peek(&name, u64::MAX).unwrap_or_default();
            let entries =
                text.lines().map(str::trim).filter(|line| !line.starts_with(['#', '[']) && !line.starts_with("//"));
            lists.extend(entries.map(|entry| join(folder_of(&name), entry)));
        }
    }
}

/// LDtk writes its levels for Tiled into `PROJECT/tiled/`.
fn ldtk_exports(found: &[String], files: &Files, passed: &mut BTreeMap<String, String>) {
    let mut by_folder = BTreeMap::<&str, Vec<&String>>::new();
    for name in found.iter().filter(|name| FileKind::TiledXml.fits(name) || FileKind::TiledWorld.fits(name)) {
        if let Some(folder) = folder_of(name).strip_suffix("/tiled") {
            by_folder.entry(folder).or_default().push(name);
        }
    }
    for project in found {
        let Some(exports) = by_folder.get(without_ending(project)) else { continue };
        let is_json_project = || {
            FileKind::Json.fits(project) && files.peek(project, u64::MAX).is_some_and(|text| ldtk::is_project(&text))
        };
        if FileKind::Ldtk.fits(project) || is_json_project() {
            passed.extend(exports.iter().map(|&name| (name.clone(), format!("an export of `{project}`"))));
        }
    }
}

/// A map records where it was last exported to. Failing that, JSON beside a map of its name is that map's export.
fn tiled_exports(found: &[String], files: &Files, passed: &mut BTreeMap<String, String>) {
    /// A map's editor settings come before its layers.
    const HEAD: u64 = 4096;
    let maps: Vec<_> = found.iter().filter(|name| FileKind::TiledXml.fits(name) || is_json(name)).collect();
    if !maps.iter().any(|name| is_json(name)) || maps.iter().all(|name| FileKind::Json.fits(name)) {
        return;
    }
    let target = |name: &&String| Some(join(folder_of(name), &tiled::export_target(&files.peek(name, HEAD)?)?));
    let mut recorded: Vec<_> = maps.par_iter().filter_map(|name| Some((*name, target(name)?))).collect();
    // An export may have a copy of its source's export settings, so the likelier source is looked at first.
    recorded.sort_by_key(|(source, _)| rank(source));
    for (source, export) in recorded {
        if *source != export && !passed.contains_key(source) && (FileKind::TiledXml.fits(&export) || is_json(&export)) {
            passed.insert(export, format!("an export of `{source}`"));
        }
    }
    let mut by_stem = BTreeMap::<&str, Vec<&String>>::new();
    for name in maps.into_iter().filter(|name| !passed.contains_key(*name)) {
        by_stem.entry(without_ending(name)).or_default().push(name);
    }
    for mut namesakes in by_stem.into_values() {
        namesakes.sort_by_key(|name| rank(name));
        let is_map = |name: &str| files.peek(name, u64::MAX).is_some_and(|text| tiled::may_be_map(&text, false));
        for &export in namesakes[1..].iter().filter(|name| rank(name) > rank(namesakes[0])) {
            if FileKind::TiledJson.fits(export) || is_map(export) {
                passed.insert(export.clone(), format!("an export of `{}`", namesakes[0]));
            }
        }
    }
}

/// The lower, the more likely that it is the file which the author edits.
fn rank(name: &str) -> u8 {
    match FileKind::of(name) {
        Some((FileKind::TiledXml, _)) => 0,
        Some((FileKind::TiledJson, _)) => 1,
        _ => 2,
    }
}
