//! The outcome of `prove`: verdicts, findings and playthroughs.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::inquiry::{Answers, Doubt};
use super::judge::{Ruling, Target};
use super::story::Story;
use crate::diagnostic::{Code, Findings, Span, listed};
use crate::output::{FileNames, OutputFile};
use crate::project::Project;
use crate::world::{Movement, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Proved,
    Softlock,
    Unwinnable,
    Unknown,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The keys that `prove` adds to the JSON report.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename = "Verdicts")]
pub struct Summary {
    /// Null if the manifest has no goal.
    pub goal: Option<Entry>,
    pub quests: BTreeMap<String, Entry>,
    /// What no play reaches. For a large game the list may be incomplete.
    pub never: Vec<Unreached>,
    /// What the verdicts hold for: always the turn-based grid, also in a game that moves in pixels.
    pub movement: &'static str,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename = "VerdictEntry")]
pub struct Entry {
    pub verdict: Verdict,
    /// The playthrough that bears it out, if one was written.
    pub script: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Unreached {
    /// `entity`, `node` or `stage`.
    pub kind: &'static str,
    pub name: String,
    pub file: String,
    pub line: usize,
}

pub struct Proof {
    /// Its scripts are the names of `scripts`.
    summary: Summary,
    /// Those of the verdicts, and the faults that keep the game from being played.
    pub findings: Findings,
    pub scripts: Vec<OutputFile>,
    moves_in_pixels: bool,
}

impl Proof {
    pub(super) fn new(project: &Project, answers: impl IntoIterator<Item = Answers>, faults: Findings) -> Proof {
        let (world, has_faults) = (project.world(), !faults.is_empty());
        let summary = Summary { movement: "grid", ..Summary::default() };
        let moves_in_pixels = matches!(world.settings.movement, Movement::Pixel(_));
        let (mut proof, mut names) =
            (Proof { summary, findings: faults, scripts: Vec::new(), moves_in_pixels }, FileNames::default());
        let goal_name = names.claim("goal", "play.ron");
        // Targets that are unknown for one reason get one finding.
        let mut doubts: IndexMap<String, (Doubt, Vec<Target>)> = IndexMap::new();
        for Answers { rulings, never, runaway } in answers {
            proof.summary.never.extend(never.into_iter().filter_map(|never| {
                let source = project.files.sources().get(never.span.file)?;
                Some(Unreached {
                    kind: never.kind,
                    name: never.name,
                    file: source.path.clone(),
                    line: source.position(never.span.start as usize).0,
                })
            }));
            if let Some(span) =
                runaway.filter(|_| proof.findings.iter().all(|finding| finding.code != Code::PlayRunaway))
            {
                let message = "the player can take an action that loops through here for ever";
                proof
                    .findings
                    .add(Code::PlayRunaway, span, message)
                    .help("give the loop a condition that ends it, or a choice");
            }
            for (target, ruling) in rulings {
                let name = match target {
                    Target::Goal => goal_name.clone(),
                    Target::Quest(quest) => names.claim(&format!("quest-{}", world.quests[quest].id), "play.ron"),
                };
                let ruling = ruling
                    .map_err(|doubt| doubts.entry(doubt.reason.clone()).or_insert((doubt, Vec::new())).1.push(target));
                proof.enter(world, target, ruling.ok(), name);
            }
        }
        doubts
            .into_values()
            .filter(|_| !has_faults)
            .for_each(|(doubt, targets)| proof.report_doubt(world, doubt, &targets));
        proof
    }

    fn enter(&mut self, world: &World, target: Target, ruling: Option<Ruling>, name: String) {
        let (verdict, script) = match ruling {
            Some(Ruling::Proved(script)) => (Verdict::Proved, Some(script)),
            Some(Ruling::Softlock(script, story)) => {
                self.report_softlock(world, target, story);
                (Verdict::Softlock, Some(script))
            }
            Some(Ruling::Unwinnable) => {
                self.report_unwinnable(world, target);
                (Verdict::Unwinnable, None)
            }
            None => (Verdict::Unknown, None),
        };
        let entry = Entry { verdict, script: script.is_some().then(|| name.clone()) };
        self.scripts.extend(script.map(|script| OutputFile::new(name, script)));
        match target {
            Target::Goal => self.summary.goal = Some(entry),
            Target::Quest(quest) => drop(self.summary.quests.insert(world.quests[quest].id.clone(), entry)),
        }
    }

    fn report_softlock(&mut self, world: &World, target: Target, story: Option<Story>) {
        let (code, consequence, remedy) = match target {
            Target::Goal => (Code::ProveSoftlock, "the game can no longer be won".to_owned(), ""),
            Target::Quest(quest) => (
                Code::ProveQuestLost,
                format!("the quest `{}` can neither be completed nor fail", world.quests[quest].id),
                "; or give the quest a `fail_when`, or mark it `missable: true`",
            ),
        };
        let Some(story) = story else {
            let message = format!("with some rolls of the player's formulas, {consequence}");
            self.findings.add(code, span_of(world, target), message).help("let it be done with the lowest roll");
            return;
        };
        let finding =
            self.findings.add(code, story.span, format!("after {}, {consequence}: {}", story.step, story.loss));
        finding
            .label("the step of no return")
            .help(format!("guard this step, or let the player make up for it{remedy}"))
            .item(consequence);
        finding.related.extend(story.need.map(|span| (span, "the need is here".to_owned())));
    }

    fn report_unwinnable(&mut self, world: &World, target: Target) {
        let (code, message) = match target {
            Target::Goal => (Code::ProveUnwinnable, "no way of playing meets the goal".to_owned()),
            Target::Quest(quest) => (
                Code::ProveQuestUnwinnable,
                format!("no way of playing completes the quest `{}`", world.quests[quest].id),
            ),
        };
        let help = match &self.summary.never[..] {
            [] => "something that it needs cannot be had in time; `simulate --interactive` lets you try".to_owned(),
            never => format!("play never reaches {}", listed(never.iter().map(|never| &never.name), "or")),
        };
        self.findings.add(code, span_of(world, target), message).help(help);
    }

    fn report_doubt(&mut self, world: &World, doubt: Doubt, targets: &[Target]) {
        let quests: Vec<_> = targets
            .iter()
            .filter_map(|target| if let Target::Quest(quest) = target { Some(&world.quests[*quest].id) } else { None })
            .collect();
        let goal = targets.contains(&Target::Goal).then(|| "the goal".to_owned());
        let subjects: Vec<String> =
            goal.into_iter().chain((!quests.is_empty()).then(|| listed(&quests, "and"))).collect();
        let subjects = subjects.join(", nor for ");
        let span = doubt.span.unwrap_or_else(|| span_of(world, targets[0]));
        self.findings
            .add(Code::ProveUnknown, span, format!("no verdict for {subjects}: {}", doubt.reason))
            .help(doubt.help)
            .item(subjects);
    }

    /// With the scripts as they are named once written to `folder`; with none, they are left out.
    pub fn summary(&self, folder: Option<&Path>) -> Summary {
        let mut summary = self.summary.clone();
        for entry in summary.goal.iter_mut().chain(summary.quests.values_mut()) {
            entry.script = folder
                .zip(entry.script.as_ref())
                .map(|(folder, name)| folder.join(name).to_string_lossy().into_owned());
        }
        summary
    }

    pub fn is_undecided(&self) -> bool {
        self.summary.goal.iter().chain(self.summary.quests.values()).any(|entry| entry.verdict == Verdict::Unknown)
    }

    /// The verdicts, for people.
    pub fn lines(&self, folder: Option<&Path>) -> Vec<String> {
        let summary = self.summary(folder);
        let line = |name: String, entry: &Entry| match &entry.script {
            Some(script) => format!("{:<11}{name} ({script})", entry.verdict),
            None => format!("{:<11}{name}", entry.verdict),
        };
        let mut lines: Vec<String> = summary.goal.iter().map(|entry| line("the goal".into(), entry)).collect();
        lines.extend(summary.quests.iter().map(|(id, entry)| line(format!("quest {id}"), entry)));
        if lines.is_empty() {
            lines.push("There is nothing to prove: the manifest has no `goal`, and the game has no quests.".into());
        }
        lines.extend(
            summary
                .never
                .iter()
                .map(|never| format!("{:<11}{} {} ({}:{})", "never", never.kind, never.name, never.file, never.line)),
        );
        lines.extend(
            self.moves_in_pixels
                .then(|| "The game moves in pixels; these verdicts hold for it on the turn-based grid.".into()),
        );
        let is_stuck =
            summary.goal.iter().chain(summary.quests.values()).any(|entry| entry.verdict == Verdict::Softlock);
        lines.extend(
            (is_stuck && folder.is_none())
                .then(|| "With `-o DIR`, each softlock is written there as a playthrough.".into()),
        );
        lines
    }
}

fn span_of(world: &World, target: Target) -> Span {
    match target {
        Target::Goal => world.settings.goal.as_ref().map(|goal| goal.span).unwrap_or_default(),
        Target::Quest(quest) => world.quests[quest].span,
    }
}
