//! Reads a `.yarnproject` file, which says which scripts belong together.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::localisation;
use crate::diagnostic::{Finding, SourceFile, Span};
use crate::import::{Files, syntax_fault};
use crate::world::Languages;

#[derive(Default, Deserialize)]
#[serde(expecting = "an object with `sourceFiles`")]
struct Written {
    #[serde(default = "every_script", rename = "sourcefiles")]
    source_files: Vec<String>,
    #[serde(default, rename = "excludefiles")]
    exclude_files: Vec<String>,
    #[serde(default, rename = "projectfileversion")]
    version: Value,
    /// One pattern, or a list of them.
    #[serde(default)]
    definitions: Value,
}

fn every_script() -> Vec<String> {
    vec!["**/*.yarn".to_owned()]
}

pub struct Project {
    sources: GlobSet,
    excluded: GlobSet,
    /// It lists scripts outside the folder that is being checked.
    pub reaches_outside: bool,
    pub version: Option<u64>,
    /// The patterns of its `.ysls.json` files, as written.
    pub definitions: Vec<String>,
}

impl Project {
    pub fn read(source: &SourceFile) -> Result<Project, Box<Finding>> {
        let help = r#"a Yarn project is JSON: `{"sourceFiles": ["**/*.yarn"]}`"#;
        let fault = |error: globset::Error| syntax_fault(source, Span::whole_file(source.id), error.to_string(), help);
        Project::new(source.folder(), &parse(source, help)?).map_err(|error| Box::new(fault(error)))
    }

    /// Stands in for a broken project file: it takes the scripts under its folder.
    pub fn guess(folder: &str) -> Option<Project> {
        let project = Project::new(folder, &Written { source_files: every_script(), ..Written::default() });
        Some(Project { reaches_outside: true, ..project.ok()? })
    }

    fn new(folder: &str, written: &Written) -> Result<Project, globset::Error> {
        let set = |patterns: &[String]| {
            let mut set = GlobSetBuilder::new();
            for pattern in patterns.iter().filter_map(|pattern| from_root(folder, pattern)) {
                set.add(GlobBuilder::new(&pattern).literal_separator(true).case_insensitive(true).build()?);
            }
            set.build()
        };
        let definitions =
            written.definitions.as_array().map_or(std::slice::from_ref(&written.definitions), Vec::as_slice);
        Ok(Project {
            version: written.version.as_u64(),
            definitions: definitions.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            sources: set(&written.source_files)?,
            excluded: set(&written.exclude_files)?,
            reaches_outside: written.source_files.iter().any(|pattern| from_root(folder, pattern).is_none()),
        })
    }

    pub fn lists(&self, path: &str) -> bool {
        self.sources.is_match(path) && !self.excludes(path)
    }

    /// A pattern that matches a folder excludes all that is below it.
    pub fn excludes(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        self.excluded.is_match(path) || folders.any(|folder| self.excluded.is_match(folder))
    }
}

fn parse<T: DeserializeOwned>(source: &SourceFile, help: &str) -> Result<T, Box<Finding>> {
    serde_json::from_slice(&with_lower_case_keys(plain_json(&source.text))).map_err(|error| {
        let (at, message) = (source.offset(error.line(), error.column()), error.to_string());
        Box::new(syntax_fault(source, source.span(at..at), message.split(" at line ").next().unwrap_or_default(), help))
    })
}

pub fn languages(source: &SourceFile, files: &Files) -> Result<Languages, Box<Finding>> {
    let help = r#"write `"localisation": {"de": {"strings": "de.csv"}}`"#;
    parse::<localisation::Written>(source, help).map(|written| written.lower(source, files))
}

/// A pattern of the project file in `folder` as a glob from the root, or `None` if it leads outside.
fn from_root(folder: &str, pattern: &str) -> Option<String> {
    if pattern.starts_with(['/', '$']) || pattern.contains(':') {
        return None;
    }
    let mut parts: Vec<String> = folder.split('/').filter(|part| !part.is_empty()).map(globset::escape).collect();
    // Only `*` is special in Yarn Spinner's patterns.
    let escaped = |part: &str| part.split('*').map(globset::escape).collect::<Vec<_>>().join("*").replace("**", "*");
    for part in pattern.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            "**" => parts.push(part.to_owned()),
            "*.*" => parts.push("*".to_owned()),
            _ if part.starts_with("**.") => parts.extend(["**".to_owned(), escaped(&part[1..])]),
            _ => parts.push(escaped(part)),
        }
    }
    if pattern.ends_with(['/', '\\']) {
        parts.push("**".to_owned());
    }
    Some(parts.join("/"))
}

/// Yarn Spinner reads keys in any letter case. Every position is kept.
fn with_lower_case_keys(mut json: Vec<u8>) -> Vec<u8> {
    for key in ["sourcefiles", "excludefiles", "projectfileversion", "definitions", "baselanguage"] {
        let key = format!("\"{key}\"").into_bytes();
        for at in 0..json.len() {
            if let Some(found) = json.get_mut(at..at + key.len()).filter(|found| found.eq_ignore_ascii_case(&key)) {
                found.copy_from_slice(&key);
            }
        }
    }
    json
}

/// Blanks the comments and trailing commas that Yarn Spinner allows, keeping every position.
pub fn plain_json(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let mut at = 0;
    let mut quoted = false;
    let mut comma = None;
    while let Some(&byte) = bytes.get(at) {
        match (byte, bytes.get(at + 1)) {
            (b'\\', _) if quoted => at += 1,
            (b'"', _) => (quoted, comma) = (!quoted, None),
            _ if quoted || byte.is_ascii_whitespace() => {}
            (b'/', Some(&kind @ (b'/' | b'*'))) => {
                let closer = if kind == b'/' { "\n" } else { "*/" };
                let end = text[at + 2..].find(closer).map_or(text.len(), |end| at + 2 + end + closer.len());
                for byte in bytes[at..end].iter_mut().filter(|byte| **byte != b'\n') {
                    *byte = b' ';
                }
            }
            (b']' | b'}', _) => comma.take().into_iter().for_each(|comma: usize| bytes[comma] = b' '),
            _ => comma = (byte == b',').then_some(at),
        }
        at += 1;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Sources;

    #[test]
    fn patterns_start_at_the_project_file() {
        let text = r#"{"sourceFiles": ["**/*.yarn", "../common/*.yarn",], // note
            "excludeFiles": ["./old*/*"] /* , */}"#;
        let project = Project::read(&Sources::default().add("a [1]/x.yarnproject".into(), text.into())).unwrap();
        let listed =
            ["a [1]/b/c.yarn", "common/d.yarn", "a [1]/older/e.yarn", "f.yarn"].map(|path| project.lists(path));
        assert_eq!(listed, [true, true, false, false]);
        assert!(!project.reaches_outside);
    }
}
