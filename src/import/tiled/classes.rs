//! The classes of a `.tiled-project`. Tiled saves no member that was left at its default, so a map alone lacks them.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{json, properties};
use crate::diagnostic::SourceFile;
use crate::import::editor::json::{Json, parse};
use crate::import::editor::{Properties, Property, ValueKind};
use crate::import::files::join;
use crate::import::{FileKind, Files};

/// Classes that hold one another could multiply without end, so past this many properties none is opened.
const MOST_PROPERTIES: usize = 512;

/// The Tiled projects under the project folder. They are read when the first map is.
#[derive(Debug, Default)]
pub struct Projects {
    names: Vec<String>,
    read: OnceLock<Vec<Arc<Classes>>>,
}

impl Projects {
    pub fn among(found: &[String]) -> Projects {
        let is_project = |name: &&String| FileKind::TiledProject.fits(name);
        Projects { names: found.iter().filter(is_project).cloned().collect(), ..Projects::default() }
    }

    /// Those of the project with the nearest folder around the file.
    pub(super) fn classes_for(&self, source: &SourceFile, files: &Files) -> Arc<Classes> {
        let projects = self.read.get_or_init(|| self.names.iter().map(|name| Arc::new(read(name, files))).collect());
        let holds = |folder: &&String| {
            folder.is_empty() || source.path.strip_prefix(*folder).is_some_and(|rest| rest.starts_with('/'))
        };
        let around = projects.iter().filter_map(|classes| {
            let nearest = classes.folders.iter().filter(holds).map(String::len).max()?;
            Some((nearest, classes))
        });
        around.rev().max_by_key(|(nearest, _)| *nearest).map(|(_, classes)| Arc::clone(classes)).unwrap_or_default()
    }
}

#[derive(Debug, Default)]
pub struct Classes {
    /// The project's own folder, and those that it lists.
    folders: Vec<String>,
    by_name: FxHashMap<String, Class>,
    /// The project's file could not be read, so any class may have defaults.
    pub broken: bool,
}

#[derive(Debug)]
struct Class {
    /// What may be of this class, such as `object` and `tile`.
    uses: Vec<String>,
    members: Properties,
    /// The members that are files or references. JSON saves only their values.
    typed: Vec<(String, ValueKind)>,
}

impl Classes {
    /// Adds what an `object` or a `tile` has by its class, and what its class-typed properties have by theirs.
    pub fn complete(&self, properties: &mut Properties, user: &str, class: &str) {
        if let Some(class) = self.by_name.get(class).filter(|class| class.uses.iter().any(|found| found == user)) {
            properties.inherit(&class.members);
        }
        for place in 0..MOST_PROPERTIES {
            let Some(parent) = properties.0.get(place).filter(|_| properties.0.len() < MOST_PROPERTIES) else { break };
            if parent.kind == ValueKind::Class
                && let Some(class) = self.by_name.get(&parent.value)
            {
                let prefix = properties::prefix(&parent.name);
                let nested = |member: &Property| Property { name: prefix.clone() + &member.name, ..member.clone() };
                class.restore_types(&prefix, properties);
                properties.inherit(&Properties(class.members.0.iter().map(nested).collect()));
            }
        }
    }
}

impl Class {
    fn restore_types(&self, prefix: &str, properties: &mut Properties) {
        for property in properties.0.iter_mut().filter(|property| property.kind == ValueKind::Text) {
            let member = property.name.strip_prefix(prefix);
            if let Some((_, kind)) = self.typed.iter().find(|(name, _)| Some(name.as_str()) == member) {
                property.kind = *kind;
            }
        }
    }
}

fn read(name: &str, files: &Files) -> Classes {
    // Which folders a broken project lists is not known.
    let broken = |source: &SourceFile| Classes {
        folders: vec![source.folder().to_owned(), String::new()],
        broken: true,
        ..Classes::default()
    };
    let source = match files.text(name) {
        Ok(source) => source,
        Err(source) => return broken(&source),
    };
    match parse(&source) {
        Ok(project) => classes(&project, &source),
        Err(fault) => {
            files.report([*fault].into_iter().collect());
            broken(&source)
        }
    }
}

fn classes(project: &Json, source: &SourceFile) -> Classes {
    let listed = project.list("folders").iter().filter_map(Json::text);
    let class = |class: &Json| {
        let members = json::with_properties(class.get("members")?, source);
        let mut members = properties::read(&members, source);
        members.0.iter_mut().for_each(mark_blank);
        let uses = class.list("useAs").iter().filter_map(Json::text).map(str::to_owned).collect();
        let typed = class.list("members").iter().filter_map(|member| match member.string("type") {
            "file" => Some((member.string("name").to_owned(), ValueKind::File)),
            "object" => Some((member.string("name").to_owned(), ValueKind::Reference)),
            _ => None,
        });
        Some((class.string("name").to_owned(), Class { uses, members, typed: typed.collect() }))
    };
    Classes {
        folders: listed.chain(["."]).map(|folder| join(source.folder(), folder)).collect(),
        by_name: project.list("propertyTypes").iter().filter_map(class).collect(),
        broken: false,
    }
}

/// Every member must have a default, so one that is meant to have none is empty, `0` or `false`.
fn mark_blank(member: &mut Property) {
    match member.value.as_str() {
        "" => member.kind = ValueKind::Unset,
        "0" | "0.0" | "false" if member.kind == ValueKind::Text => member.kind = ValueKind::Blank,
        _ => {}
    }
}
