//! The languages that a `.yarnproject` lists.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::diagnostic::{SourceFile, Span, Spanned};
use crate::import::Files;
use crate::world::{Languages, Localisation, is_same_language};

#[derive(Default, Deserialize)]
pub struct Written {
    #[serde(rename = "baselanguage")]
    base: Option<String>,
    localisation: Option<IndexMap<String, Option<Entry>>>,
}

#[derive(Clone, Default, Deserialize)]
struct Entry {
    #[serde(alias = "Strings")]
    strings: Option<String>,
    #[serde(alias = "Assets")]
    assets: Option<String>,
}

impl Written {
    pub fn lower(&self, source: &SourceFile, files: &Files) -> Languages {
        let lower = |(language, entry): (&String, &Option<Entry>)| {
            let Entry { strings, assets } = entry.clone().unwrap_or_default();
            // The scripts themselves are the base language's strings.
            let is_base = self.base.as_ref().is_some_and(|base| is_same_language(base, language));
            let path = |written: Option<String>| path_of(&written?, source, files);
            Localisation {
                language: language.clone(),
                strings: path(strings.filter(|_| !is_base)),
                assets: path(assets),
            }
        };
        Languages { base: self.base.clone(), localisations: self.localisation.iter().flatten().map(lower).collect() }
    }
}

/// Relative to the project file. `None` for what is no file, such as an asset of Unity's own.
fn path_of(written: &str, source: &SourceFile, files: &Files) -> Option<Spanned<String>> {
    let at = source.text.find(&serde_json::Value::from(written).to_string());
    let span = at.map_or(Span::whole_file(source.id), |at| source.span(at + 1..at + 1 + written.len()));
    let home = files.path(source.folder());
    let from_top = |rest: &str, marker: &str| {
        let levels = home.ancestors().position(|folder| files.listing(&folder.to_string_lossy()).contains(marker))?;
        Some("../".repeat(levels) + rest.trim_start_matches(['/', '\\']))
    };
    let value = match (written.strip_prefix("${UnityProjectRoot}"), written.strip_prefix("res://")) {
        (Some(rest), _) => from_top(rest, "Assets")?,
        (_, Some(rest)) => from_top(rest, "project.godot")?,
        _ if written.trim().is_empty() || written.starts_with("unity:") || written.starts_with("uid://") => {
            return None;
        }
        _ => written.to_owned(),
    };
    Some(Spanned { value, span })
}
