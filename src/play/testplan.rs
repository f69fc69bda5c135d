//! Runs Yarn test plans, one event at a time, as Yarn Spinner's own tests do.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::coverage::Touched;
use super::{Failure, Outcome};
use crate::diagnostic::{FileId, Findings, Severity, Span, Spanned, did_you_mean, listed};
use crate::engine::{Action, Agenda, Engine, Event, Game, Halt, RUNAWAY};
use crate::import::FileKind;
use crate::project::{Project, Request};
use crate::script::{Builtin, NamespaceId, Type, Value};
use crate::world::{Instruction, Namespace, PlanStep, Saliency, Setup, TestPlan, World};

pub fn is_plan(path: &Path) -> bool {
    FileKind::TestPlan.fits(&path.to_string_lossy())
}

/// Adds the script of each named plan to the files to load. If only one plan is named, only its script is reported on.
pub fn with_scripts(mut request: Request) -> Request {
    let script_of =
        |plan: &PathBuf| Some(plan.with_extension("yarn")).filter(|script| is_plan(plan) && script.is_file());
    let only = match &request.extra[..] {
        [] => request.path.as_ref().and_then(script_of),
        [plan] => script_of(plan).filter(|_| request.config.is_none()),
        _ => None,
    };
    request.extra.extend(request.extra.iter().filter_map(script_of).collect::<Vec<_>>());
    Request { path: only.or(request.path), ..request }
}

/// Runs the plans among `scripts`. If it is empty, runs all in the part of the project that was asked about.
pub fn run_all(
    project: &Project,
    engine: &Engine,
    scripts: &[PathBuf],
    findings: &mut Findings,
) -> Vec<(Outcome, Touched)> {
    let world = project.world();
    let named: Vec<String> = scripts.iter().filter_map(|script| project.name_of(script).ok()).collect();
    let is_chosen = |plan: &&TestPlan| match &project.focus {
        _ if !scripts.is_empty() => named.contains(&plan.path),
        Some(focus) => {
            focus.iter().any(|name| Path::new(name).with_extension("") == Path::new(&plan.path).with_extension(""))
        }
        None => true,
    };
    let chosen: Vec<_> = world.test_plans.iter().filter(is_chosen).collect();
    if world.settings.manifest.is_none() && !scripts.is_empty() && scripts.iter().all(|script| is_plan(script)) {
        let own: FxHashSet<_> = chosen.iter().flat_map(|plan| files_of(world, plan)).collect();
        findings.retain(|finding| own.contains(&finding.span.file));
    }
    let errors = project.findings.iter().filter(|finding| finding.code.severity() == Severity::Error);
    let faulty: FxHashSet<FileId> = errors.map(|finding| finding.span.file).collect();
    let run_one = |plan: &&TestPlan| {
        let namespace = plan.namespace.filter(|_| !files_of(world, plan).any(|file| faulty.contains(&file)));
        let mut run = namespace.map(|namespace| Run::new(engine, namespace, plan.is_yarn2));
        let result = run.as_mut().map(|run| run.play(plan));
        let passed = matches!(result, Some(Ok(())));
        let finding = result.and_then(Result::err).and_then(|failure| failure.value.into_finding(failure.span));
        (Outcome { file: plan.path.clone(), passed, ticks: 0, finding }, run.map(|run| run.touched).unwrap_or_default())
    };
    chosen.par_iter().map(run_one).collect()
}

fn files_of(world: &World, plan: &TestPlan) -> impl Iterator<Item = FileId> {
    plan.namespace
        .iter()
        .flat_map(|&namespace| world.namespaces[namespace].files.iter().copied())
        .chain([plan.span.file])
}

/// What a plan can expect next.
enum Shown {
    Line(String),
    Command(String),
    /// Each option, and whether it is disabled.
    Options(Vec<(String, bool)>),
    End,
}

impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Shown::Line(text) => write!(f, "the line `{text}`"),
            Shown::Command(text) => write!(f, "the command `{text}`"),
            Shown::Options(options) => {
                let marked = options
                    .iter()
                    .map(|(text, disabled)| if *disabled { format!("{text} [disabled]") } else { text.clone() });
                write!(f, "the options {}", listed(marked, "and"))
            }
            Shown::End => f.write_str("the end of the dialogue"),
        }
    }
}

struct Run<'w> {
    game: Game<'w>,
    namespace: &'w Namespace,
    is_yarn2: bool,
    saliency: Saliency,
    /// The rest of the action that the last event interrupted.
    agenda: Agenda<'w>,
    shown: VecDeque<Shown>,
    /// Where the newest entry of `shown` is written in the script.
    shown_at: Option<Span>,
    nodes_since_choice: u32,
    /// The options that the plan expects at its next `select`: each one's text, and whether it is disabled.
    options: Vec<(Option<&'w str>, bool)>,
    touched: Touched,
}

impl<'w> Run<'w> {
    fn new(engine: &Engine<'w>, namespace: NamespaceId, is_yarn2: bool) -> Run<'w> {
        Run {
            game: Game::without_map(engine, &Setup::default()),
            namespace: &engine.world.namespaces[namespace],
            is_yarn2,
            saliency: Saliency::BestLeastSeen,
            agenda: Agenda::default(),
            shown: VecDeque::new(),
            shown_at: None,
            nodes_since_choice: 0,
            options: Vec::new(),
            touched: Touched::default(),
        }
    }

    fn play(&mut self, plan: &'w TestPlan) -> Result<(), Box<Spanned<Failure>>> {
        let at = |span| move |failure| Box::new(Spanned { value: failure, span });
        let has_start = self.namespace.titles.contains_key(TestPlan::START);
        if !has_start && plan.entries().count() == 1 {
            // The plan opens no node, so it only tests that the script has no errors.
            return Ok(());
        }
        for run in plan.steps.split(|step| step.value == PlanStep::NewRun) {
            if has_start {
                self.open(TestPlan::START).map_err(at(plan.span))?;
            }
            for step in run {
                self.perform(&step.value).map_err(at(step.span))?;
                if step.value == PlanStep::Stop && !self.is_yarn2 {
                    break;
                }
            }
        }
        let end = plan.steps.last().map_or(plan.span, |step| step.span);
        // A Yarn 2 plan ends in an implied `stop`. Otherwise play on to the next event, so that `assert` calls still run.
        if self.is_yarn2 { self.perform(&PlanStep::Stop) } else { self.next().map(drop) }.map_err(at(end))
    }

    fn perform(&mut self, step: &'w PlanStep) -> Result<(), Failure> {
        let wanted = match step {
            PlanStep::Line(text) => Shown::Line(text.clone().unwrap_or_else(|| "*".into())),
            PlanStep::Command(text) => Shown::Command(text.clone()),
            PlanStep::Stop | PlanStep::NewRun => Shown::End,
            PlanStep::Select(number) => return self.select(*number),
            PlanStep::Set { variable, value } => return self.set(variable, value),
            PlanStep::Node(title) => return self.open(title),
            PlanStep::Option { text, disabled } => {
                self.options.push((text.as_deref(), *disabled));
                return Ok(());
            }
            PlanStep::Saliency(saliency) => {
                self.saliency = *saliency;
                return Ok(());
            }
        };
        match (&wanted, self.next()?) {
            (_, Shown::Line(_)) if *step == PlanStep::Line(None) => Ok(()),
            (Shown::Line(a), Shown::Line(b)) | (Shown::Command(a), Shown::Command(b)) if *a == b => Ok(()),
            (Shown::End, Shown::End) => Ok(()),
            (_, found) => Err(self.mismatch(&wanted, &found)),
        }
    }

    fn mismatch(&self, wanted: &Shown, found: &Shown) -> Failure {
        let related =
            self.shown_at.filter(|_| !matches!(found, Shown::End)).map(|span| (span, "shown here".to_owned()));
        Failure::Unmet { message: format!("expected {wanted}, but got {found}"), help: None, related }
    }

    fn select(&mut self, number: usize) -> Result<(), Failure> {
        let wanted = std::mem::take(&mut self.options);
        let found = self.next()?;
        let fits = |(text, disabled): &(Option<&str>, bool), option: &(String, bool)| {
            text.is_none_or(|text| text == option.0) && *disabled == option.1
        };
        let agree = |options: &[(String, bool)]| {
            let is_offered = |(index, one)| match self.is_yarn2 {
                true => options.iter().any(|option| fits(one, option)),
                false => fits(one, &options[index]),
            };
            options.len() == wanted.len() && wanted.iter().enumerate().all(is_offered)
        };
        let options = match &found {
            Shown::Options(options) if agree(options) => options,
            _ => {
                let wanted = wanted.iter().map(|(text, disabled)| (text.unwrap_or("*").to_owned(), *disabled));
                return Err(self.mismatch(&Shown::Options(wanted.collect()), &found));
            }
        };
        let enabled_among = |count: usize| options.iter().take(count).filter(|option| !option.1).count();
        let refusal = match number.checked_sub(1).map(|index| options.get(index)) {
            None if enabled_among(options.len()) == 0 => return Ok(()),
            Some(Some((_, false))) => return self.begin(Action::Choose(enabled_among(number - 1))),
            None => "`select: 0` is only for when every option is disabled".to_owned(),
            Some(Some(_)) => format!("option {number} is disabled"),
            Some(None) => format!("there is no option {number}"),
        };
        Err(Failure::with_help(refusal, "select an option that is on offer, counting from 1"))
    }

    fn set(&mut self, name: &str, written: &str) -> Result<(), Failure> {
        let Some(&id) = self.namespace.variables.get(name) else {
            let known = self.namespace.variables.keys().map(String::as_str);
            return Err(Failure::with_help(
                format!("the script stores no variable `{name}`"),
                did_you_mean(name, known, "declare it"),
            ));
        };
        let kind = self.game.world().variables[id].kind;
        let text = [Value::Text(written.trim_matches('"').into())];
        let value = match kind {
            Type::Bool => Builtin::Bool.apply(&text),
            Type::Number => Builtin::Number.apply(&text),
            Type::Text | Type::Any => Builtin::String.apply(&text),
        };
        self.game.state.facts.variables[id] = value.ok_or_else(|| {
            Failure::with_help(format!("`{name}` is {kind}, which `{written}` is not"), "change the value")
        })?;
        Ok(())
    }

    fn open(&mut self, title: &str) -> Result<(), Failure> {
        let node = self.namespace.titles.get(title).ok_or_else(|| {
            let known = self.namespace.titles.keys().map(String::as_str);
            Failure::with_help(
                format!("no node has the title `{title}`"),
                did_you_mean(title, known, "name a node of the script"),
            )
        })?;
        self.game.state.scene.talk = None;
        self.shown.clear();
        self.begin(Action::Open(self.game.world().nodes[*node].conversation))
    }

    fn begin(&mut self, action: Action) -> Result<(), Failure> {
        self.nodes_since_choice = 0;
        let begun =
            self.game.with_machine(|machine| machine.begin(action).map(|()| std::mem::take(&mut machine.agenda)));
        self.agenda = begun.map_err(Failure::Halted)?;
        Ok(())
    }

    /// Plays just far enough for one more event.
    fn next(&mut self) -> Result<Shown, Failure> {
        while self.shown.is_empty() && !self.agenda.is_empty() {
            self.advance().map_err(Failure::Halted)?;
        }
        Ok(self.shown.pop_front().unwrap_or(Shown::End))
    }

    fn advance(&mut self) -> Result<(), Halt> {
        let world = self.game.world();
        let agenda = &mut self.agenda;
        let saliency = self.saliency;
        let due = self.game.with_machine(|machine| {
            machine.agenda = std::mem::take(agenda);
            machine.saliency = saliency;
            let due = machine.next_instruction();
            machine.advance()?;
            *agenda = std::mem::take(&mut machine.agenda);
            Ok(due)
        })?;
        let mut offered_texts = Vec::new();
        for event in std::mem::take(&mut self.game.events) {
            self.touched.note(&event);
            match event {
                Event::Line(line) => self.shown.push_back(Shown::Line(line.to_string())),
                Event::Command(command) => self.shown.push_back(Shown::Command(command)),
                Event::Menu(texts) => offered_texts = texts,
                Event::Entered(node) if self.nodes_since_choice >= RUNAWAY => {
                    return Err(Halt::Runaway(world.nodes[node].span));
                }
                Event::Entered(_) => self.nodes_since_choice += 1,
                _ => {}
            }
        }
        match due {
            Some(Instruction::Line(line)) => self.shown_at = Some(line.text.span),
            Some(Instruction::Run(effect)) => self.shown_at = Some(effect.span),
            Some(Instruction::Choose(choices)) => {
                let offered = self.game.state.scene.talk.as_ref().map(|talk| talk.offered.clone()).unwrap_or_default();
                let mut option = |(index, choice): (usize, &crate::world::Choice)| match offered.binary_search(&index) {
                    Ok(place) => Ok((std::mem::take(&mut offered_texts[place]), false)),
                    Err(_) => Ok((self.game.ask(|machine| machine.line(&choice.line, true))?.text, true)),
                };
                let options = choices.iter().enumerate().map(&mut option).collect::<Result<_, Halt>>()?;
                self.shown.push_back(Shown::Options(options));
                self.shown_at = choices.first().map(|choice| choice.line.text.span);
            }
            _ => {}
        }
        Ok(())
    }
}
