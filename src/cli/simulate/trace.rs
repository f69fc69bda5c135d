//! `simulate --trace`: inputs from standard input, and the state after each on standard output.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::Args;
use super::terminal::LONGEST_LINE;
use crate::cli::{Outcome, Status, note, print};
use crate::diagnostic::Error;
use crate::play::rpgmaker::{Engine, Trace};
use crate::play::select;
use crate::project::Project;
use crate::rules::Checks;

pub fn run(project: &Project, args: &Args) -> Outcome {
    let refusal = "`--trace` is for RPG Maker games: play this one with `--interactive`";
    let data = project.rpgmaker().ok_or_else(|| Error::Usage(refusal.into()))?;
    if args.script.len() > 1 {
        return Err(Error::Usage("`--trace` can go on from one `--script` only".into()));
    }
    let mut findings = project.findings_of(Checks::Playable);
    let script = select(project, &args.script, &mut findings)?.into_iter().find(|_| !args.script.is_empty());
    let engine = Engine::new(data);
    let mut lines = Vec::new();
    let trace = Trace::start(&engine, &project.world().settings, script, args.seed, &mut lines, &mut findings);
    // Standard output holds nothing but states.
    let report = project.report(findings);
    report.diagnostics().iter().for_each(|diagnostic| note(&diagnostic.to_string()));
    let mut has_reader = print(|out| out.write_all(&lines))?;
    let Some(mut trace) = trace else { return Ok(Status::Faults) };

    let (mut input, mut line) = (BufReader::new(io::stdin().lock()), Vec::new());
    let mut has_ended = false;
    while has_reader && !has_ended {
        lines.clear();
        // Inputs that have already come are answered together, but a program that waits for each state gets it.
        loop {
            line.clear();
            let read = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
            has_ended = read.map_err(Error::io("read", Path::new("standard input")))? == 0;
            trace.enter(&String::from_utf8_lossy(&line), &mut lines);
            if has_ended || !input.buffer().contains(&b'\n') {
                break;
            }
        }
        has_reader = print(|out| out.write_all(&lines))?;
    }
    Ok(args.report.status(&report))
}
