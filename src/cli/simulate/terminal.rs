//! `simulate --interactive`: carries lines between the terminal, or a pipe, and the prompt.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::keyboard::Keyboard;
use super::{Args, report_no_start};
use crate::cli::options::wants_colour;
use crate::cli::{Outcome, Status, note, print};
use crate::diagnostic::format::Results;
use crate::diagnostic::{Error, Findings, printable};
use crate::play::interactive::{Interactive, Prompt, destination};
use crate::play::{rpgmaker, select};
use crate::project::Project;
use crate::rules::Checks;

/// In bytes. What follows is taken as the next line.
pub const LONGEST_LINE: u64 = 1 << 16;

pub fn run(project: &Project, args: &Args) -> Outcome {
    if args.script.len() > 1 {
        return Err(Error::Usage("`--interactive` can go on from one `--script` only".into()));
    }
    let recording = args.record.as_deref().map(destination).transpose()?;
    let mut findings = project.findings_of(Checks::Playable);
    let script = select(project, &args.script, &mut findings)?.into_iter().find(|_| !args.script.is_empty());
    if let Some(data) = project.rpgmaker() {
        let engine = rpgmaker::Engine::new(data);
        let started = Prompt::rpgmaker(project, &engine, script, args.seed, wants_colour());
        let prompt = started.map_err(|failure| findings.extend(failure.into_start_finding(data.system.span))).ok();
        return hold_session(project, args, findings, prompt.map(Ok), recording);
    }
    let started = match &args.talk {
        Some(name) => Ok(Prompt::conversation(project, name, args.seed, wants_colour())),
        None => Prompt::game(project, script, args.seed, wants_colour()).map(Ok),
    };
    let prompt = started.map_err(|halt| report_no_start(project, halt, &mut findings)).ok();
    hold_session(project, args, findings, prompt, recording)
}

/// With no `prompt`, the game cannot start, and the findings say why.
fn hold_session(
    project: &Project,
    args: &Args,
    findings: Findings,
    prompt: Option<Result<Prompt<impl Interactive>, Error>>,
    recording: Option<PathBuf>,
) -> Outcome {
    // The faults come first, and the parts of the game that are sound can still be played.
    let status =
        if findings.is_empty() { Status::Clean } else { args.report.finish(project, findings, &Results::default())? };
    let Some(mut prompt) = prompt.transpose()? else { return Ok(Status::Faults) };

    prompt.recording.clone_from(&recording);
    let is_at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    let outcome = if is_at_terminal { converse_by_keys(&mut prompt) } else { converse(&mut prompt) };
    if let Some(path) = recording {
        prompt.save(&path)?;
        note(&format!("Wrote `{}`.", path.display()));
    }
    outcome.map(|()| if prompt.met_fault { Status::Faults } else { status })
}

/// Until `quit`, Ctrl-C or Ctrl-D.
fn converse_by_keys(prompt: &mut Prompt<impl Interactive>) -> Result<(), Error> {
    let unreadable = || Error::io("read", Path::new("the terminal"));
    let mut keyboard = Keyboard::open().map_err(unreadable())?;
    while show(&prompt.output())? && !prompt.has_quit {
        let Some(line) = keyboard.read("> ", prompt.keys()).map_err(unreadable())? else { break };
        prompt.enter(&line);
        keep_recording(prompt)?;
    }
    Ok(())
}

/// A closed window or a kill must not lose what was played.
fn keep_recording(prompt: &mut Prompt<impl Interactive>) -> Result<(), Error> {
    prompt.recording.clone().map_or(Ok(()), |path| prompt.save(&path))
}

/// Until `quit`, the end of the input, or the end of its reader.
fn converse(prompt: &mut Prompt<impl Interactive>) -> Result<(), Error> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let is_typed = input.is_terminal();
    while !prompt.has_quit && show(&(prompt.output() + "> "))? {
        line.clear();
        let read = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
        if read.map_err(Error::io("read", Path::new("standard input")))? == 0 {
            return show("\n").map(drop);
        }
        let text = String::from_utf8_lossy(&line);
        if !is_typed {
            show(&format!("{}\n", printable(text.trim_end())))?;
        }
        prompt.enter(&text);
        if is_typed {
            keep_recording(prompt)?;
        }
    }
    Ok(())
}

fn show(text: &str) -> Result<bool, Error> {
    print(|out| out.write_all(text.as_bytes()))
}
