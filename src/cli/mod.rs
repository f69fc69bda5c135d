//! The command line: one file a subcommand, arguments in and a report out. Holds no logic of its own.

mod build;
mod check;
mod completions;
mod explain;
mod graph;
mod init;
mod inspect;
mod lint;
mod options;
mod pack;
mod playtest;
mod prove;
mod render;
mod report;
mod rules;
mod schema;
mod simulate;
mod strings;
mod validate;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::diagnostic::{Error, printable};

/// Checks, packs, plays and proves the content of 2D RPGs.
#[derive(Parser)]
#[command(name = "questwright", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 no errors; 1 errors in the content; 2 wrong usage or an I/O failure; 3 `prove` reached no verdict."
)]
enum Command {
    Init(init::Args),
    Check(check::Args),
    Validate(validate::Args),
    Lint(lint::Args),
    Strings(strings::Args),
    Inspect(inspect::Args),
    Pack(pack::Args),
    Simulate(simulate::Args),
    Playtest(playtest::Args),
    Prove(prove::Args),
    Build(build::Args),
    Render(render::Args),
    Graph(graph::Args),
    Report(report::Args),
    Rules(rules::Args),
    Explain(explain::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

/// How a command that could run came out. One that could not run exits with 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Faults = 1,
    Undecided = 3,
}

type Outcome = Result<Status, Error>;

/// Runs the `questwright` command with this process's arguments.
pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Init(args) => init::run(args),
        Command::Check(args) => check::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Strings(args) => strings::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Playtest(args) => playtest::run(args),
        Command::Prove(args) => prove::run(args),
        Command::Build(args) => build::run(args),
        Command::Render(args) => render::run(args),
        Command::Graph(args) => graph::run(args),
        Command::Report(args) => report::run(args),
        Command::Rules(args) => rules::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Completions(args) => completions::run(args),
    };
    ExitCode::from(outcome.map_or_else(
        |error| {
            note(&format!("error: {error}"));
            2
        },
        |status| status as u8,
    ))
}

/// Writes to standard output, and says whether anyone still reads it. A closed pipe is no failure.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool, Error> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).map_err(Error::io("write", Path::new("standard output"))),
    }
}

/// One line on standard error. If that is closed, there is nobody to tell.
fn note(line: &str) {
    _ = writeln!(io::stderr(), "{}", printable(line));
}
