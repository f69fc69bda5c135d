//! Gives each Yarn line that has no `#line:` tag an id.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Catalog;
use super::edit::{Change, Edit};
use super::lock::Lock;
use crate::diagnostic::{Code, FileId, Span};
use crate::project::Project;

/// Also writes the new ids into the catalog. A script that does not parse is left alone, as its lines are not certain.
pub fn tag(project: &Project, catalog: &mut Catalog) -> Vec<Edit> {
    let faults = project
        .findings
        .iter()
        .filter(|fault| matches!(fault.code, Code::FileSyntax | Code::ExprSyntax | Code::FileLimit));
    let unsound: FxHashSet<FileId> = faults.map(|fault| fault.span.file).collect();
    let mut taken: FxHashSet<String> =
        catalog.originals.iter().filter_map(|each| each.id.as_deref().map(str::to_owned)).collect();
    let mut given = FxHashMap::<Span, String>::default();
    let mut edits = IndexMap::<FileId, Edit>::new();
    // How often each seed has been used, so that a line which is repeated many times finds a free id at once.
    let mut tries = FxHashMap::<String, u32>::default();
    for original in catalog.originals.iter_mut().filter(|each| each.id.is_none() && !unsound.contains(&each.span.file))
    {
        let Some((source, ending)) = project.files.sources().get(original.span.file).zip(original.ending()) else {
            continue;
        };
        // Two Yarn projects may hold one script.
        original.id = given.get(&original.span).cloned().map(Into::into);
        if original.id.is_some() || !project.is_in_focus(&source.path) {
            continue;
        }
        let seed = format!("{}\n{}\n{}", source.path, original.owner, original.template);
        let count = tries.entry(seed.clone()).or_default();
        let id = loop {
            *count += 1;
            // Seven digits, as Yarn Spinner gives.
            let id = format!("line:{:07x}", Lock::of(&format!("{seed}\n{count}")).0 >> 4);
            if taken.insert(id.clone()) {
                break id;
            }
        };
        // A comment that follows with no space would become part of the tag.
        let at = ending.end as usize;
        let gap = if source.text[at..].chars().next().is_none_or(|next| " \t\r\n".contains(next)) { "" } else { " " };
        let edit = edits.entry(source.id).or_insert_with(|| {
            let change = Change { file: source.path.clone(), ..Change::default() };
            Edit { source, is_new: false, replacements: Vec::new(), change }
        });
        edit.replacements.push((at..at, format!(" #{id}{gap}")));
        edit.change.tagged += 1;
        given.insert(original.span, id.clone());
        original.id = Some(id.into());
    }
    edits.into_values().collect()
}
