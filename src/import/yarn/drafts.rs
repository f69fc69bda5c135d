//! Finds the scripts that are drafts of one another, among those that no project file lists.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::YarnFile;
use crate::diagnostic::{Code, Findings, Span, counted};
use crate::import::Input;

/// A script that repeats most of another's titles draws one warning, and loses what it repeats.
pub fn set_aside(among: &[usize], files: &[&Input], scripts: &mut [YarnFile], findings: &mut Findings) {
    let mut order = among.to_vec();
    order.sort_by_key(|&index| draft_rank(&files[index].source.path));
    let mut owners: FxHashMap<String, (usize, Span)> = FxHashMap::default();
    for index in order {
        let mut shared = BTreeMap::<usize, Vec<(Span, Span)>>::new();
        for node in scripts[index].nodes.iter().filter(|node| node.when.is_none()) {
            if let Some(&(owner, first)) = owners.get(&node.title.value) {
                shared.entry(owner).or_default().push((node.title.span, first));
            }
        }
        let is_most = |owner: usize, count: usize| {
            count >= 2 && 2 * count > scripts[index].nodes.len().min(scripts[owner].nodes.len())
        };
        if let Some((owner, titles)) = shared.into_iter().find(|(owner, titles)| is_most(*owner, titles.len())) {
            let (span, first) = titles[0];
            let message =
                format!("this script repeats {} of `{}`", counted(titles.len(), "title"), files[owner].source.path);
            findings.add(Code::FileDraft, span, message).related(first, "these nodes are read instead").help(
                "if it is a draft, list it under `exclude` in the manifest; or give each script a `.yarnproject`",
            );
            if let Ok([draft, original]) = scripts.get_disjoint_mut([index, owner]) {
                drop_repeats(draft, original);
            }
        }
        for node in scripts[index].nodes.iter().filter(|node| node.when.is_none()) {
            owners.entry(node.title.value.clone()).or_insert((index, node.title.span));
        }
    }
}

/// Sorts the likely original first: a script whose path has no word such as `draft`, and then the shortest path.
fn draft_rank(path: &str) -> impl Ord + use<> {
    let lower = path.to_lowercase();
    let is_named = |word: &str| ["draft", "drafts", "old", "copy", "bak", "backup", "wip"].contains(&word);
    (lower.split(|sign: char| !sign.is_alphabetic()).any(is_named), lower.len(), lower)
}

fn drop_repeats(draft: &mut YarnFile, original: &YarnFile) {
    let titles: FxHashSet<_> = original.nodes.iter().map(|node| &node.title.value).collect();
    draft.nodes.retain(|node| !titles.contains(&node.title.value));
    let declared: FxHashSet<_> = original.declarations.iter().map(|known| &known.name.value).collect();
    draft.declarations.retain(|own| !declared.contains(&own.name.value));
    draft.enums.retain(|own| original.enums.iter().all(|known| known.name.value != own.name.value));
    let ids: FxHashSet<_> = original.tags.iter().map(|tag| tag.id).collect();
    draft.tags.retain(|tag| !ids.contains(tag.id));
}
