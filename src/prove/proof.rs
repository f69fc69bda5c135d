//! The outcome of `prove`: verdicts, findings and playthroughs.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::explanation::Explanation;
use super::intervals::Obstacle;
use super::refinement::{Answers, Undecided};
use super::rpgmaker::Decision;
use super::target::{Ruling, Target};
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
    /// One for each of the manifest's `always` conditions; left out if it has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub always: Vec<InvariantEntry>,
    /// For an RPG Maker game: what the verdicts take for granted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<String>,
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
pub struct InvariantEntry {
    pub condition: String,
    /// `proved`, `broken` or `unknown`.
    pub verdict: &'static str,
    /// The playthrough that breaks it, if one was written.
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
        let world = project.world();
        let has_faults = !faults.is_empty();
        let summary = Summary { movement: "grid", ..Summary::default() };
        let moves_in_pixels = matches!(world.settings.movement, Movement::Pixel(_));
        let mut proof = Proof { summary, findings: faults, scripts: Vec::new(), moves_in_pixels };
        let mut names = FileNames::default();
        let goal_name = names.claim("goal", "play.ron");
        // Targets that are unknown for one reason get one finding.
        let mut reasons: IndexMap<String, (Undecided, Vec<Target>)> = IndexMap::new();
        for Answers { rulings, never, runaway, obstacles } in answers {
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
                    Target::Invariant(index) => names.claim(&format!("always-{}", index + 1), "play.ron"),
                };
                if let Err(undecided) = &ruling {
                    let entry = reasons.entry(undecided.reason.clone());
                    entry.or_insert_with(|| (undecided.clone(), Vec::new())).1.push(target);
                }
                proof.enter(project, target, ruling.ok(), obstacles.get(&target), name);
            }
        }
        if !has_faults {
            for (undecided, targets) in reasons.into_values() {
                proof.report_undecided(world, undecided, &targets);
            }
        }
        proof
    }

    /// `always` has one decision for each of the manifest's conditions.
    pub(super) fn of_rpgmaker(
        project: &Project,
        goal: Decision,
        always: Vec<Decision>,
        assumptions: Vec<String>,
        faults: Findings,
    ) -> Proof {
        let summary = Summary { movement: "grid", assumptions, ..Summary::default() };
        let mut proof = Proof { summary, findings: faults, scripts: Vec::new(), moves_in_pixels: false };
        let always =
            (0..).zip(always).map(|(index, own)| (Target::Invariant(index), format!("always-{}", index + 1), own));
        for (target, name, decision) in [(Target::Goal, "goal".to_owned(), goal)].into_iter().chain(always) {
            proof.findings.extend(decision.finding);
            proof.record(project, target, decision.verdict, decision.playthrough, format!("{name}.play.ron"));
        }
        proof
    }

    /// `name` is that of the file for its playthrough.
    fn enter(
        &mut self,
        project: &Project,
        target: Target,
        ruling: Option<Ruling>,
        obstacle: Option<&Obstacle>,
        name: String,
    ) {
        let world = project.world();
        let (verdict, playthrough) = match ruling {
            Some(Ruling::Proved(playthrough)) => (Verdict::Proved, Some(playthrough)),
            Some(Ruling::Softlock(playthrough, explanation)) => {
                self.report_softlock(world, target, explanation);
                (Verdict::Softlock, Some(playthrough))
            }
            Some(Ruling::Breached(playthrough, step)) => {
                self.report_breach(world, target, step);
                (Verdict::Softlock, Some(playthrough))
            }
            Some(Ruling::Unreachable) if matches!(target, Target::Invariant(_)) => (Verdict::Proved, None),
            Some(Ruling::Unreachable) => {
                self.report_unwinnable(world, target, obstacle);
                (Verdict::Unwinnable, None)
            }
            None => (Verdict::Unknown, None),
        };
        self.record(project, target, verdict, playthrough, name);
    }

    fn record(
        &mut self,
        project: &Project,
        target: Target,
        verdict: Verdict,
        playthrough: Option<String>,
        name: String,
    ) {
        let world = project.world();
        let script = playthrough.is_some().then(|| name.clone());
        self.scripts.extend(playthrough.map(|text| OutputFile::new(name, text)));
        match target {
            Target::Goal => self.summary.goal = Some(Entry { verdict, script }),
            Target::Quest(quest) => {
                self.summary.quests.insert(world.quests[quest].id.clone(), Entry { verdict, script });
            }
            Target::Invariant(_) => {
                let verdict = match verdict {
                    Verdict::Proved => "proved",
                    Verdict::Unknown => "unknown",
                    Verdict::Softlock | Verdict::Unwinnable => "broken",
                };
                let condition = super::condition_text(project, target.span(world));
                self.summary.always.push(InvariantEntry { condition, verdict, script });
            }
        }
    }

    fn report_breach(&mut self, world: &World, target: Target, step: Option<(Span, String)>) {
        let when = step.as_ref().map_or("at the start".to_owned(), |(_, step)| format!("after {step}"));
        let message = format!("this condition must always hold, but it can be false {when}");
        let finding = self.findings.add(Code::ProveInvariant, target.span(world), message);
        finding.help("close that way, or change the condition; `-o DIR` writes the way as a playthrough");
        finding.related.extend(step.map(|(span, _)| (span, "this step breaks it".to_owned())));
    }

    fn report_softlock(&mut self, world: &World, target: Target, explanation: Option<Explanation>) {
        let consequence = target.consequence(world);
        let (code, remedy) = match target {
            Target::Quest(_) => {
                (Code::ProveQuestLost, "; or give the quest a `fail_when`, or mark it `missable: true`")
            }
            _ => (Code::ProveSoftlock, ""),
        };
        let Some(explanation) = explanation else {
            let message = format!("with some rolls of the player's formulas, {consequence}");
            self.findings.add(code, target.span(world), message).help("let it be done with the lowest roll");
            return;
        };
        let finding = self.findings.add(
            code,
            explanation.span,
            format!("after {}, {consequence}: {}", explanation.step, explanation.loss),
        );
        finding
            .label("the step of no return")
            .help(format!("guard this step, or let the player make up for it{remedy}"))
            .item(consequence);
        finding.related.extend(explanation.need.map(|span| (span, "the need is here".to_owned())));
    }

    fn report_unwinnable(&mut self, world: &World, target: Target, obstacle: Option<&Obstacle>) {
        let (code, message) = match target {
            Target::Quest(quest) => (
                Code::ProveQuestUnwinnable,
                format!("no way of playing completes the quest `{}`", world.quests[quest].id),
            ),
            _ => (Code::ProveUnwinnable, "no way of playing meets the goal".to_owned()),
        };
        if let Some(Obstacle { words, span }) = obstacle {
            let finding = self.findings.add(code, target.span(world), format!("{message}: {words}"));
            finding.help("that is the first obstacle; let the player get past it, and prove again").item(message);
            finding.related.extend(span.map(|span| (span, "the obstacle is here".to_owned())));
            return;
        }
        let help = match &self.summary.never[..] {
            [] => "something that it needs cannot be had in time; `simulate --interactive` lets you try".to_owned(),
            never => format!("play never reaches {}", listed(never.iter().map(|never| &never.name), "or")),
        };
        self.findings.add(code, target.span(world), message).help(help);
    }

    fn report_undecided(&mut self, world: &World, undecided: Undecided, targets: &[Target]) {
        let mut subjects = Vec::new();
        if targets.contains(&Target::Goal) {
            subjects.push("the goal".to_owned());
        }
        let quests = super::target::quests_among(targets);
        if !quests.is_empty() {
            subjects.push(listed(quests.iter().map(|&quest| &world.quests[quest].id), "and"));
        }
        if targets.iter().any(|target| matches!(target, Target::Invariant(_))) {
            subjects.push("`always`".to_owned());
        }
        let subjects = subjects.join(", nor for ");
        let span = undecided.span.unwrap_or_else(|| targets[0].span(world));
        self.findings
            .add(Code::ProveUnknown, span, format!("no verdict for {subjects}: {}", undecided.reason))
            .help(undecided.help)
            .item(subjects);
    }

    /// With the scripts as they are named once written to `folder`; with none, they are left out.
    pub fn summary(&self, folder: Option<&Path>) -> Summary {
        let mut summary = self.summary.clone();
        let entries = summary.goal.iter_mut().chain(summary.quests.values_mut()).map(|entry| &mut entry.script);
        for script in entries.chain(summary.always.iter_mut().map(|entry| &mut entry.script)) {
            *script =
                folder.zip(script.as_ref()).map(|(folder, name)| folder.join(name).to_string_lossy().into_owned());
        }
        summary
    }

    pub fn is_undecided(&self) -> bool {
        self.summary.goal.iter().chain(self.summary.quests.values()).any(|entry| entry.verdict == Verdict::Unknown)
            || self.summary.always.iter().any(|entry| entry.verdict == "unknown")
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
        for entry in &summary.always {
            let script = entry.script.as_ref().map(|script| format!(" ({script})")).unwrap_or_default();
            lines.push(format!("{:<11}always {}{script}", entry.verdict, entry.condition));
        }
        if lines.is_empty() {
            lines.push("There is nothing to prove: the manifest has no `goal`, and the game has no quests.".into());
        }
        lines.extend(
            summary
                .never
                .iter()
                .map(|never| format!("{:<11}{} {} ({}:{})", "never", never.kind, never.name, never.file, never.line)),
        );
        lines.extend(summary.assumptions.iter().map(|assumption| format!("{:<11}{assumption}", "assuming")));
        if self.moves_in_pixels {
            lines.push("The game moves in pixels; these verdicts hold for it on the turn-based grid.".into());
        }
        let is_stuck =
            summary.goal.iter().chain(summary.quests.values()).any(|entry| entry.verdict == Verdict::Softlock);
        if is_stuck && folder.is_none() {
            lines.push("With `-o DIR`, each softlock is written there as a playthrough.".into());
        }
        lines
    }
}
