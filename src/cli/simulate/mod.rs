//! `questwright simulate`.

mod keyboard;
mod language;
mod terminal;
mod trace;

use std::path::{Path, PathBuf};

use clap::{ArgGroup, value_parser};

use super::options::{ProjectArgs, ReportArgs, note_unread_manifest};
use super::{Outcome, Status};
use crate::diagnostic::format::Results;
use crate::diagnostic::{Code, Error, Findings, counted};
use crate::draw::gif::{Extent, Gif};
use crate::draw::studio::Studio;
use crate::engine::{Engine, Halt};
use crate::output::{write_folder, write_signed};
use crate::package;
use crate::play::coverage::Coverage;
use crate::play::{Failure, Simulation, rpgmaker, testplan};
use crate::playtest::{self, Limits, NoStart, Playtest};
use crate::project::{Project, Request};
use crate::rules::Checks;

/// Play the game: by its playthroughs, at random, or yourself
#[derive(clap::Args)]
#[command(group = ArgGroup::new("prompt").multiple(true).conflicts_with_all(["gif", "coverage", "explore"]))]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// Run this playthrough or Yarn test plan rather than all of the project's; may be given more than once
    #[arg(long, value_name = "FILE")]
    script: Vec<PathBuf>,
    /// List the entities, nodes, choices and quest stages that were not touched
    #[arg(long)]
    coverage: bool,
    /// The seed of --explore, --interactive and --trace; a playthrough has its own
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Play in one of the game's translations, such as `de`
    #[arg(long, value_name = "CODE")]
    language: Option<String>,

    /// Play in the terminal, or by commands from a pipe; with --script, from where that ends
    #[arg(long, group = "prompt", help_heading = "Playing")]
    interactive: bool,
    /// Play only this conversation or Yarn node, with no map
    #[arg(long, value_name = "ID", group = "prompt", conflicts_with = "script", help_heading = "Playing")]
    talk: Option<String>,
    /// Save what is played as a playthrough, as the `save` command does
    #[arg(long, value_name = "FILE", requires = "interactive", conflicts_with = "talk", help_heading = "Playing")]
    record: Option<PathBuf>,

    /// Play an RPG Maker game by inputs from standard input, and print its state after each as JSON
    #[arg(long, conflicts_with_all = ["prompt", "gif", "coverage", "explore"], help_heading = "Playing")]
    trace: bool,

    /// Film the playthrough; of several, the longest
    #[arg(long, value_name = "FILE", help_heading = "Watching")]
    gif: Option<PathBuf>,
    /// Enlarge the GIF so many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=8))]
    #[arg(requires = "gif", help_heading = "Watching")]
    zoom: u16,

    /// Also take N random actions, to find loops that never end
    #[arg(long, value_name = "N", help_heading = "Exploring")]
    explore: Option<u64>,
    /// Where --explore writes a playthrough for each such loop
    #[arg(
        short,
        long,
        value_name = "DIR",
        default_value = "runaways",
        requires = "explore",
        help_heading = "Exploring"
    )]
    output: PathBuf,

    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    fn is_interactive(&self) -> bool {
        self.interactive || self.talk.is_some()
    }

    fn check_against_package(&self) -> Result<(), Error> {
        let refusal = match self {
            _ if !self.project.path.as_deref().is_some_and(package::is_package) => return Ok(()),
            Args { gif: Some(_), .. } => "`--gif` needs the project's own art: name its folder, not a package",
            Args { coverage: true, .. } | Args { explore: Some(_), .. } => {
                "`--coverage` and `--explore` point into the sources: name the project's folder, not a package"
            }
            _ if self.is_interactive() || !self.script.is_empty() => return Ok(()),
            _ => "a package holds no playthroughs: name one with `--script`, or play with `--interactive`",
        };
        Err(Error::Usage(refusal.into()))
    }
}

pub fn run(args: Args) -> Outcome {
    let request = Request { extra: args.script.clone(), ..args.project.request() };
    args.check_against_package()?;
    let mut project = package::open_or_load(&testplan::with_scripts(request))?;
    note_unread_manifest(&project);
    if args.talk.is_some() {
        project.refuse_rpgmaker(
            "`--talk` does not apply to it, as its events need their map: use `--interactive`, then `warp` and `talk`",
        )?;
    }
    if let Some(wanted) = &args.language {
        let faults = language::translate(&mut project, &args, wanted)?;
        if !faults.is_empty() {
            project.focus = None;
            return args.report.finish(&project, faults, &Results::default()).map(|_| Status::Faults);
        }
    }
    if args.trace {
        return trace::run(&project, &args);
    }
    if args.is_interactive() {
        return terminal::run(&project, &args);
    }
    let (findings, results, met_broken) = play(&project, &args)?;
    if met_broken {
        // The fault that stopped play may lie outside the part that was asked about.
        project.focus = None;
    }
    let status = args.report.finish(&project, findings, &results)?;
    Ok(if met_broken { Status::Faults } else { status })
}

/// Also says whether play ran into broken content.
fn play(project: &Project, args: &Args) -> Result<(Findings, Results, bool), Error> {
    let (engine, mut findings) = (Engine::new(project.world()), project.findings_of(Checks::Playable));
    let mut simulation = Simulation::run(project, &engine, &args.script, &mut findings)?;
    let mut results = Results { lines: simulation.lines(), ..Results::default() };
    if let Some(data) = project.rpgmaker() {
        let met = rpgmaker::parts::opaque_commands_run(data, &simulation.touched);
        if met > 0 {
            results.lines.push(format!("Passed over {} with a script or a plugin command.", counted(met, "command")));
        }
        results.add("opaque", &met);
    }
    results.add("playthroughs", &simulation.outcomes);
    let mut met_broken = simulation.met_broken();

    if let Some(path) = &args.gif {
        results.lines.extend(film(project, &simulation, path, args.zoom)?);
    }
    if let Some(actions) = args.explore {
        match explore(project, actions, args.seed) {
            Ok(explored) => {
                report_exploration(project, &explored, &args.output, &mut findings, &mut results)?;
                simulation.touched.add(explored.touched);
            }
            Err(Some(finding)) => _ = findings.push(*finding),
            Err(None) => met_broken = true,
        }
    }
    if args.coverage {
        let coverage = Coverage::of(project, &simulation.touched);
        results.lines.extend(coverage.lines());
        results.add("coverage", &coverage);
    }
    Ok((findings, results, met_broken))
}

/// Says what was written.
fn film(project: &Project, simulation: &Simulation, path: &Path, zoom: u16) -> Result<Vec<String>, Error> {
    let refusal = "`--gif` needs a playthrough: name one with `--script`, or record one with `--interactive`";
    let playthrough = simulation.longest().ok_or_else(|| Error::Usage(refusal.into()))?;
    let studio = Studio::of(project);
    let Some(Gif { bytes, size: (width, height), speed }) = studio.film(playthrough, Extent::Whole, zoom)? else {
        return Ok(vec![format!("Wrote no GIF: {} cannot start.", playthrough.path)]);
    };
    write_signed(path, &bytes)?;
    let hurry = if speed > 1 { format!(", at {speed} times its speed") } else { String::new() };
    let kilobytes = bytes.len().div_ceil(1000);
    let summary =
        format!("Wrote `{}`: {}{hurry} ({width}x{height}, {kilobytes} kB).", path.display(), playthrough.path);
    Ok([summary].into_iter().chain(studio.remark()).collect())
}

/// A playtest that reports only what stops a game dead.
fn explore(project: &Project, actions: u64, seed: u64) -> Result<Playtest, NoStart> {
    let mut explored = playtest::explore(project, Limits::exactly(actions), seed)?;
    let is_rpgmaker = project.rpgmaker().is_some();
    explored.keep_only(if is_rpgmaker { &[Code::PlayFrozen, Code::PlayCrash] } else { &[Code::PlayRunaway] });
    Ok(explored)
}

fn report_exploration(
    project: &Project,
    explored: &Playtest,
    folder: &Path,
    findings: &mut Findings,
    results: &mut Results,
) -> Result<(), Error> {
    let files = explored.files();
    if !files.is_empty() || folder.is_dir() {
        write_folder(folder, "explore", &files)?;
    }
    findings.extend(explored.findings(Some(folder)));
    results.lines.extend(explored.unconfirmed_lines());
    let summary = explored.exploration(folder);
    results.lines.push(format!(
        "Explored with {} and seed {}: {}; reached {}.",
        counted(summary.actions as usize, "action"),
        summary.seed,
        counted(summary.scripts.len(), if project.rpgmaker().is_some() { "fault" } else { "runaway" }),
        Coverage::of(project, &explored.touched).summary()
    ));
    results.add("exploration", &summary);
    Ok(())
}

/// Whether the cause is broken content, which has no finding of its own here.
fn report_no_start(project: &Project, halt: Halt, findings: &mut Findings) -> bool {
    let is_broken = halt == Halt::Broken;
    findings.extend(Failure::Halted(halt).into_start_finding(project.world().settings.manifest.unwrap_or_default()));
    is_broken
}
