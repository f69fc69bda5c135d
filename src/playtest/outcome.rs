//! What a playtest found and reached, as findings, playthroughs, lines for people and JSON.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::Options;
use crate::diagnostic::{Code, Finding, Findings, Span, Spanned, counted};
use crate::output::OutputFile;
use crate::play::coverage::{CommandTally, Touched};
use crate::play::write::{self, Entry};
use crate::world::{Playthrough, Setup, Step};

/// So many borders are listed for people. The JSON has them all.
const BORDERS_SHOWN: usize = 10;

/// The reasons for which a find is [`Unconfirmed`].
pub(super) const NOT_REPLAYED: &str = "its steps, played again, did not show it";
pub(super) const NO_CAUSE: &str = "no command was found that causes it";

pub struct Playtest {
    pub seed: u64,
    pub actions: u64,
    pub frames: u64,
    pub touched: Touched,
    /// The ids of the maps that the player stood on.
    pub maps: Vec<String>,
    pub maps_not_reached: Vec<String>,
    pub commands: CommandTally,
    pub borders: Vec<Border>,
    /// Play stopped somewhere at a fault that loading has reported.
    pub met_broken: bool,
    pub(super) setup: Setup,
    /// The steps of the script that play began with.
    pub(super) opening: Vec<Step>,
    pub(super) cases: Vec<Case>,
    pub(super) unconfirmed: Vec<Unconfirmed>,
}

/// A fault or an ending, with the steps that lead to it. They have been replayed.
pub struct Case {
    /// `None` for an ending.
    pub finding: Option<Finding>,
    pub entries: Vec<Entry>,
}

/// A fault or an ending that play came to, but that could not be made a [`Case`].
#[derive(PartialEq)]
pub struct Unconfirmed {
    /// `None` for an ending.
    code: Option<Code>,
    description: String,
}

impl Unconfirmed {
    pub fn new(code: Option<Code>, what: &str, reason: &str) -> Unconfirmed {
        Unconfirmed { code, description: format!("{what}: {reason}") }
    }
}

/// A place where play came to the edge of what it could reach.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Border {
    /// The page or command that was not run.
    pub place: String,
    /// What stood in the way.
    pub obstacle: String,
    /// The ids of the maps that it leads to, and that play did not reach.
    pub maps: Vec<String>,
    /// How many commands lie behind it, on those maps too.
    pub commands: usize,
    pub file: String,
    pub line: usize,
}

/// What `playtest` adds to the JSON report.
#[derive(Serialize, JsonSchema)]
#[serde(rename = "Playtest")]
pub struct Summary<'a> {
    /// Those that the player stood on.
    maps: &'a [String],
    maps_not_reached: &'a [String],
    /// For a game in questwright's own formats: its entities, nodes, choices and quest stages.
    commands: CommandTally,
    /// A playthrough for each ending, if they were written.
    endings: Vec<String>,
    frames: u64,
    actions: u64,
    seed: u64,
    /// Those with the most behind them first.
    borders: &'a [Border],
    /// What play seemed to find but could not confirm, each with the reason. Left out if there is nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unconfirmed: Vec<String>,
}

/// What `simulate --explore` adds to the JSON report.
#[derive(Serialize, JsonSchema)]
pub struct Exploration {
    pub actions: u64,
    pub seed: u64,
    /// The playthrough that was written for each fault.
    pub scripts: Vec<String>,
    /// What play seemed to find but could not confirm, each with the reason. Left out if there is nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed: Vec<String>,
}

impl Playtest {
    /// Before any move.
    pub(super) fn empty(options: &Options) -> Playtest {
        let script = options.script;
        Playtest {
            seed: options.seed,
            actions: 0,
            frames: 0,
            touched: Touched::default(),
            maps: Vec::new(),
            maps_not_reached: Vec::new(),
            commands: CommandTally { run: 0, total: 0 },
            borders: Vec::new(),
            met_broken: false,
            setup: script.map_or(Setup { seed: options.seed, ..Setup::default() }, |script| script.setup.clone()),
            opening: script.iter().flat_map(|script| &script.steps).map(|step| step.value.clone()).collect(),
            cases: Vec::new(),
            unconfirmed: Vec::new(),
        }
    }

    pub(super) fn add_unconfirmed(&mut self, find: Unconfirmed) {
        if !self.unconfirmed.contains(&find) {
            self.unconfirmed.push(find);
        }
    }

    fn unconfirmed_descriptions(&self) -> Vec<String> {
        self.unconfirmed.iter().map(|find| find.description.clone()).collect()
    }

    /// For people.
    pub fn unconfirmed_lines(&self) -> Vec<String> {
        self.unconfirmed.iter().map(|find| format!("not confirmed  {}", find.description)).collect()
    }

    /// Each case with the name of its playthrough, such as `frozen-1.play.ron`.
    fn named_cases(&self) -> Vec<(String, &Case)> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let mut named = Vec::new();
        for case in &self.cases {
            let code = case.finding.as_ref().map(|finding| finding.code.name());
            let kind = code.and_then(|code| code.rsplit("::").next()).unwrap_or("ending");
            let number = counts.entry(kind).or_default();
            *number += 1;
            named.push((format!("{kind}-{number}.play.ron"), case));
        }
        named
    }

    fn entries(&self, case: &Case) -> Vec<Entry> {
        self.opening.iter().cloned().map(Entry::Step).chain(case.entries.iter().cloned()).collect()
    }

    /// Each fault, with a playthrough that shows it.
    pub fn witnesses(&self) -> Vec<(Finding, Playthrough)> {
        let witness = |(path, case): (String, &Case)| {
            let setup = self.setup.clone();
            let steps = steps_of(&self.entries(case));
            Some((case.finding.clone()?, Playthrough { path, span: Span::NOWHERE, setup, steps, broken: false }))
        };
        self.named_cases().into_iter().filter_map(witness).collect()
    }

    /// The nearest freeze or trap that no opaque code casts doubt on, with the text of its playthrough.
    pub fn sure_dead_end(&self) -> Option<(Finding, String)> {
        let is_sure =
            |finding: &Finding| matches!(finding.code, Code::PlayFrozen | Code::PlayTrapped) && !finding.is_lowered;
        let dead_ends = self.cases.iter().filter(|case| case.finding.as_ref().is_some_and(is_sure));
        let case = dead_ends.min_by_key(|case| case.entries.len())?;
        Some((case.finding.clone()?, self.text_of(case)))
    }

    /// Drops the endings, and the faults with any other code.
    pub fn keep_only(&mut self, codes: &[Code]) {
        self.cases.retain(|case| case.finding.as_ref().is_some_and(|finding| codes.contains(&finding.code)));
        self.unconfirmed.retain(|find| find.code.is_some_and(|code| codes.contains(&code)));
    }

    pub fn files(&self) -> Vec<OutputFile> {
        self.named_cases().into_iter().map(|(name, case)| OutputFile::new(name, self.text_of(case))).collect()
    }

    fn text_of(&self, case: &Case) -> String {
        let heading = match &case.finding {
            Some(finding) => format!("Found by questwright. {}: {}", finding.code.name(), finding.message),
            None => "Found by questwright. It reaches an ending.".to_owned(),
        };
        write::playthrough(&heading, &self.setup, &self.entries(case))
    }

    /// Each finding names its playthrough, if those are written to `folder`.
    pub fn findings(&self, folder: Option<&Path>) -> Findings {
        let mut findings = Findings::default();
        for (name, case) in self.named_cases() {
            let Some(finding) = case.finding.clone() else { continue };
            let finding = findings.push(finding);
            finding.script = folder.map(|folder| path_in(folder, &name));
            if let (Some(script), Some(help)) = (&finding.script, &mut finding.help) {
                let steps = counted(steps_of(&self.entries(case)).len(), "step");
                *help += &format!("; `{script}` gets here in {steps}");
            }
        }
        findings
    }

    fn scripts(&self, folder: &Path, are_endings: bool) -> Vec<String> {
        let cases = self.named_cases().into_iter().filter(|(_, case)| case.finding.is_none() == are_endings);
        cases.map(|(name, _)| path_in(folder, &name)).collect()
    }

    pub fn summary(&self, folder: Option<&Path>) -> Summary<'_> {
        Summary {
            maps: &self.maps,
            maps_not_reached: &self.maps_not_reached,
            commands: self.commands,
            endings: folder.map(|folder| self.scripts(folder, true)).unwrap_or_default(),
            frames: self.frames,
            actions: self.actions,
            seed: self.seed,
            borders: &self.borders,
            unconfirmed: self.unconfirmed_descriptions(),
        }
    }

    pub fn exploration(&self, folder: &Path) -> Exploration {
        Exploration {
            actions: self.actions,
            seed: self.seed,
            scripts: self.scripts(folder, false),
            unconfirmed: self.unconfirmed_descriptions(),
        }
    }

    /// For people. `covered` says how much of each kind of content was touched.
    pub fn lines(&self, folder: Option<&Path>, covered: &str) -> Vec<String> {
        const FRAMES_A_MINUTE: u64 = 3600;
        let mut lines = self.border_lines();
        lines.extend(self.unconfirmed_lines());
        let minutes = counted((self.frames / FRAMES_A_MINUTE) as usize, "minute");
        let actions = counted(self.actions as usize, "action");
        lines.push(format!("Took {actions} with seed {}: {minutes} of play.", self.seed));
        let maps = counted(self.maps.len() + self.maps_not_reached.len(), "map");
        lines.push(format!("Reached {} of {maps}, {covered}.", self.maps.len()));
        let endings = self.cases.iter().filter(|case| case.finding.is_none()).count();
        lines.push(match folder {
            _ if endings == 0 => "Reached no ending.".to_owned(),
            Some(folder) => {
                format!("Reached {}: {}.", counted(endings, "ending"), self.scripts(folder, true).join(", "))
            }
            None => format!("Reached {}.", counted(endings, "ending")),
        });
        if folder.is_none() && !self.cases.is_empty() {
            lines.push("With `-o DIR`, each fault and each ending is written there as a playthrough.".to_owned());
        }
        lines
    }

    fn border_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for border in self.borders.iter().take(BORDERS_SHOWN) {
            let behind = match &border.maps[..] {
                [] => String::new(),
                [only] => format!(", which leads to {only}"),
                [first, others @ ..] => format!(", which leads to {first} and {} more", others.len()),
            };
            lines.push(format!("not reached  {}{behind}: {}", border.place, border.obstacle));
        }
        if self.borders.len() > BORDERS_SHOWN {
            lines.push(format!("not reached  {} more; `--format json` lists them", self.borders.len() - BORDERS_SHOWN));
        }
        lines
    }
}

pub(super) fn steps_of(entries: &[Entry]) -> Vec<Spanned<Step>> {
    let step = |entry: &Entry| match entry {
        Entry::Step(step) => Some(Spanned { value: step.clone(), span: Span::NOWHERE }),
        Entry::Expect(_) | Entry::Comment(_) => None,
    };
    entries.iter().filter_map(step).collect()
}

fn path_in(folder: &Path, name: &str) -> String {
    folder.join(name).display().to_string()
}
