//! The Yarn reader: scripts of Yarn Spinner 3 and 2, their project files and their test plans.
//!
//! Each file is read alone and in parallel; then the scripts of each project are joined. Types are
//! left to the linker, which also sees the variables that the rest of the game declares.

mod body;
mod commands;
mod declare;
pub mod definitions;
mod drafts;
mod expand;
mod file;
mod hidden;
mod lexer;
mod line;
mod localisation;
mod namespace;
mod plan;
mod project;
mod stray;
mod tags;
mod unity;
mod version;
pub mod visits;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::file::{YarnFile, read_script};
use self::project::Project;
use super::{Content, Context, FileKind, Files, Input};
use crate::diagnostic::{Code, Findings, Span};
use crate::script::{Id, Language, NamespaceId};
use crate::world::{Instruction, Namespace, NamespaceKind, TestPlan};

/// A namespace, and the positions of its scripts among all of them.
type Members = (Namespace, Vec<usize>);

/// Takes every script, project file and test plan at once, as scripts share names across files.
/// `asked` is the file or folder that the report is about, if not the whole project.
pub fn read(inputs: &[Input], asked: Option<&str>, context: &Context, findings: &mut Findings) -> Content {
    let of_kind = |kind| inputs.iter().filter(|input| input.kind == kind).collect::<Vec<_>>();
    let mut files = of_kind(FileKind::Yarn);
    let plans = of_kind(FileKind::TestPlan);
    let host = &context.settings.host;
    let declares = |input: &&Input| is_old_project(input) && input.source.text.contains("<<declare");
    files.extend(of_kind(FileKind::YarnProject).into_iter().filter(declares));
    let unread = || (YarnFile::unreadable(), Findings::default());
    let (mut scripts, mut faults): (Vec<_>, Vec<_>) =
        files.par_iter().map(|file| if file.readable { read_script(&file.source, host) } else { unread() }).unzip();

    let (mut namespaces, loose) = projects(&of_kind(FileKind::YarnProject), &files, &scripts, context.files, findings);
    let asked = loose.iter().copied().find(|&index| host.owns_everything && asked == Some(&files[index].source.path));
    let has_plan = |index: usize| plans.iter().any(|plan| stem(plan) == stem(files[index]));
    let may_hold_cases = host.owns_everything && (files.len() == 1 || !plans.is_empty() || asked.is_some());
    let clashing = if may_hold_cases { clashing_scripts(&loose, &scripts) } else { FxHashSet::default() };
    // A script stands alone in a folder of test cases, where each has its own `Start`.
    let stands_alone = |index: usize| {
        may_hold_cases && (files.len() == 1 || clashing.contains(&index) && scripts[index].is_self_contained())
    };
    let alone = |index: usize| {
        (
            Namespace { name: stem(files[index]).to_owned(), kind: NamespaceKind::Alone, ..Namespace::default() },
            vec![index],
        )
    };
    match asked.filter(|&index| stands_alone(index) || has_plan(index) && scripts[index].is_self_contained()) {
        Some(only) => namespaces = vec![alone(only)],
        None => {
            let (own, shared): (Vec<_>, Vec<_>) = loose.into_iter().partition(|&index| stands_alone(index));
            drafts::set_aside(&shared, &files, &mut scripts, findings);
            namespaces
                .extend(own.into_iter().map(alone).chain((!shared.is_empty()).then(|| (Namespace::default(), shared))));
        }
    }

    let test_plans = plans.iter().map(|plan| test_plan(plan, &files, &mut namespaces, findings)).collect();
    let mut content = Content { test_plans, ..Content::default() };
    let mut uses = vec![0; files.len()];
    for &member in namespaces.iter().flat_map(|(_, members)| members) {
        uses[member] += 1;
    }
    for (mut namespace, members) in namespaces {
        let take = |member: usize| {
            findings.extend(std::mem::take(&mut faults[member]));
            uses[member] -= 1;
            if uses[member] == 0 { std::mem::take(&mut scripts[member]) } else { scripts[member].clone() }
        };
        namespace.files = members.iter().map(|&member| files[member].source.id).collect();
        let own = members.into_iter().map(take).collect();
        let id = NamespaceId::new(content.namespaces.len());
        let mut conversations = namespace::join(own, (id, &mut namespace), host, findings);
        if let Some(base) = namespace.languages.base.as_ref().or(context.settings.languages.base.as_ref()) {
            let (language, nodes) = (Language::of(base), conversations.iter_mut().flat_map(|(_, nodes)| nodes));
            nodes
                .flat_map(|node| &mut node.code)
                .flat_map(Instruction::lines_mut)
                .for_each(|line| line.language = language);
        }
        content.conversations.extend(conversations);
        content.gaps.conversations |= namespace.incomplete;
        content.namespaces.push(namespace);
    }
    qualify_shared_titles(&mut content);
    content
}

/// A file's path without its ending.
fn stem(input: &Input) -> &str {
    input.source.path.rsplit_once('.').map_or("", |(stem, _)| stem)
}

/// Before Yarn Spinner 2.3 the file held a script of declarations, and Unity kept the list of sources elsewhere.
fn is_old_project(input: &Input) -> bool {
    input.source.text.trim_start().starts_with("title:")
}

/// The namespace of each project file, and the scripts that none of them lists or excludes.
fn projects(
    inputs: &[&Input],
    files: &[&Input],
    scripts: &[YarnFile],
    disk: &Files,
    findings: &mut Findings,
) -> (Vec<Members>, Vec<usize>) {
    let mut namespaces: Vec<Members> = Vec::new();
    let mut claimed = vec![false; files.len()];
    for input in inputs {
        let is_old = is_old_project(input);
        let is_all = is_old && inputs.len() == 1;
        let read = (input.readable && !is_old)
            .then(|| Project::read(&input.source).map_err(|fault| _ = findings.push(*fault)));
        let read = read.and_then(Result::ok);
        let languages = read.as_ref().map(|_| project::languages(&input.source, disk));
        let languages =
            languages.and_then(|read| read.map_err(|fault| _ = findings.push(*fault)).ok()).unwrap_or_default();
        let is_guessed = read.is_none() && !is_old;
        let Some(project) = read.or_else(|| Project::guess(if is_all { "" } else { input.source.folder() })) else {
            continue;
        };
        let guids = is_old.then(|| unity::source_guids(&input.source.path, disk)).flatten();
        let lists = |path: &str| match (&guids, guids.as_ref().and_then(|_| unity::guid_of(path, disk))) {
            (Some(guids), Some(guid)) => guids.contains(&guid),
            _ => project.lists(path),
        };
        let mut members = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let listed = lists(&file.source.path) || file.source.id == input.source.id;
            members.extend(listed.then_some(index));
            claimed[index] |= listed || project.excludes(&file.source.path);
        }
        // Projects that differ only in their translations are one story.
        if let Some((twin, _)) = namespaces.iter_mut().find(|(_, others)| *others == members) {
            twin.languages.localisations.extend(languages.localisations);
        } else {
            if let Some(version) = project.version {
                for &member in &members {
                    version::check(&scripts[member], version, findings);
                }
            }
            let name = stem(input).to_owned();
            let incomplete = project.reaches_outside && !is_all;
            namespaces.push((
                Namespace { name, incomplete, lacks_titles: incomplete, is_guessed, languages, ..Namespace::default() },
                members,
            ));
        }
    }
    (namespaces, (0..files.len()).filter(|&index| !claimed[index]).collect())
}

/// The scripts that share a title with another script. The members of a node group may share one, and do not count.
fn clashing_scripts(among: &[usize], scripts: &[YarnFile]) -> FxHashSet<usize> {
    let mut owners: FxHashMap<&str, Vec<(usize, bool)>> = FxHashMap::default();
    for &index in among {
        for node in &scripts[index].nodes {
            owners.entry(&node.title.value).or_default().push((index, node.when.is_some()));
        }
    }
    let clashes = |owners: &Vec<(usize, bool)>| {
        owners.iter().any(|owner| owner.0 != owners[0].0) && owners.iter().any(|(_, is_member)| !is_member)
    };
    owners.into_values().filter(clashes).flatten().map(|owner| owner.0).collect()
}

/// A title that several namespaces have is an id only together with its namespace's name.
fn qualify_shared_titles(content: &mut Content) {
    if content.namespaces.len() < 2 {
        return;
    }
    let mut owners: FxHashMap<String, usize> = FxHashMap::default();
    for (conversation, _) in &content.conversations {
        *owners.entry(conversation.id.clone()).or_default() += 1;
    }
    for (conversation, _) in &mut content.conversations {
        if let Some(namespace) = conversation.namespace.filter(|_| owners[&conversation.id] > 1) {
            conversation.id = content.namespaces[namespace.index()].qualified(&conversation.id);
        }
    }
}

fn test_plan(input: &Input, files: &[&Input], namespaces: &mut [Members], findings: &mut Findings) -> TestPlan {
    let span = Span::whole_file(input.source.id);
    let mut plan = TestPlan { path: input.source.path.clone(), span, ..TestPlan::default() };
    let script = files.iter().position(|file| stem(file) == stem(input));
    let Some(home) = script.and_then(|script| namespaces.iter().position(|(_, members)| members.contains(&script)))
    else {
        if script.is_none() {
            findings
                .add(Code::FileMissing, span, format!("this test plan has no script `{}.yarn` beside it", input.id))
                .help("give the plan the name of its script");
        }
        return plan;
    };
    match input.readable.then(|| plan::read_plan(&input.source)) {
        Some(Ok((steps, is_yarn2))) => {
            (plan.namespace, plan.steps, plan.is_yarn2) = (Some(NamespaceId::new(home)), steps, is_yarn2);
            namespaces[home].0.standalone.extend(plan.entries().map(str::to_owned));
        }
        Some(Err(fault)) => {
            findings.push(*fault);
        }
        None => {}
    }
    plan
}
