//! `questwright completions`.

use clap::CommandFactory;

use super::{Command, Outcome, Status, print};

/// Print a script that completes questwright's arguments in a shell
#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Outcome {
    // The generator panics on a failed write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "questwright", &mut script);
    print(|out| out.write_all(&script)).map(|_| Status::Clean)
}
