//! What the game's `js/` folder tells without being run: its plugins, and the release of its engine.

use super::fields::Fields;
use crate::diagnostic::{Findings, Span};
use crate::import::editor::json;
use crate::import::files::read_limited;
use crate::import::{Files, syntax_fault};
use crate::world::rpgmaker::{Edition, Plugin, Version};

/// Those that are switched on. `None` if the list cannot be read, which has then been reported.
pub fn read(files: &Files, folder: &str, findings: &mut Findings) -> Option<Vec<Plugin>> {
    let path = format!("{folder}js/plugins.js");
    if !files.root().join(&path).exists() {
        return Some(Vec::new());
    }
    let source = files.text(&path).ok()?;
    // The editor writes `var $plugins =` and then a list in JSON.
    let name = source.text.find("$plugins");
    let parsed = match name.and_then(|name| source.text[name..].find('[').map(|bracket| name + bracket)) {
        Some(start) => json::parse_from(&source, start).map_err(|fault| *fault),
        None => Err(syntax_fault(&source, Span::whole_file(source.id), "there is no list `$plugins` in this file", "")),
    };
    match parsed {
        Ok(list) => {
            let entries = list.items().iter().map(|json| Fields { json, source: &source });
            Some(entries.filter(|entry| entry.flag("status")).map(|entry| plugin(files, folder, entry)).collect())
        }
        Err(mut fault) => {
            // A formatter may have made it JavaScript that is no JSON, which the game runs all the same.
            if crate::import::text::everyday_fault(&source).is_none() {
                fault.message = format!("the list of plugins is not as the editor writes it: {}", fault.message);
                fault.lower().help("save the project in the editor; until then, any plugin is taken to be there");
            }
            findings.push(fault);
            None
        }
    }
}

fn plugin(files: &Files, folder: &str, entry: Fields) -> Plugin {
    let name = entry.text("name");
    let parameters = entry.member("parameters").map_or(&[][..], |parameters| parameters.json.members());
    Plugin {
        code: script(files, &format!("{folder}js/plugins/{name}.js")).unwrap_or_default(),
        name,
        description: entry.text("description"),
        parameters: parameters
            .iter()
            .map(|(key, value)| (key.to_string(), value.text().unwrap_or(value.written).to_owned()))
            .collect(),
    }
}

pub fn script(files: &Files, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&read_limited(&files.root().join(name)).ok()?).into_owned())
}

/// The engine's own files have the last word on the edition, as they are what plays the game.
pub fn engine_version(files: &Files, folder: &str, edition_of_data: Edition) -> Version {
    let mut cores = [(Edition::Mv, "rpg_core.js"), (Edition::Mz, "rmmz_core.js")];
    cores.sort_by_key(|&(edition, _)| edition != edition_of_data);
    let of_core = |(edition, name): (Edition, &str)| {
        let code = script(files, &format!("{folder}js/{name}")).filter(|code| !code.is_empty())?;
        Some(Version { edition, release: release_in(&code) })
    };
    cores.into_iter().find_map(of_core).unwrap_or(Version { edition: edition_of_data, release: None })
}

/// From the line `Utils.RPGMAKER_VERSION = "1.6.1";`.
fn release_in(core: &str) -> Option<[u32; 3]> {
    let (_, rest) = core.split_once("Utils.RPGMAKER_VERSION = ")?;
    let mut numbers = rest.get(1..)?.split(['.', '"', '\'']).map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??, numbers.next()??])
}
