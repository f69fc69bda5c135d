//! `questwright graph`.

use std::path::PathBuf;

use super::options::ProjectArgs;
use super::{Outcome, Status, print};
use crate::draw::graph::{self, Notation};
use crate::output::write_signed;

/// Draw the world, the quests or a conversation as DOT or Mermaid, with faults marked
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject"))]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// The maps and their warps [default, if there are maps]
    #[arg(long, group = "subject")]
    world: bool,
    /// The quests, with the items and flags that link them
    #[arg(long, group = "subject")]
    quests: bool,
    /// One conversation, with its lines, choices and tests
    #[arg(long, value_name = "ID", group = "subject")]
    talk: Option<String>,
    /// The nodes of every conversation, and their jumps [default, if there are no maps]
    #[arg(long, group = "subject")]
    conversations: bool,
    /// How to write the graph
    #[arg(long, value_enum, default_value_t)]
    format: Notation,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.load()?;
    let world = project.world();
    let report = project.check();
    if args.talk.is_some() || args.quests || args.conversations {
        project.refuse_rpgmaker("it has no quests or conversations to draw: `--world` draws its maps")?;
    }
    let graph = match (&args.talk, project.rpgmaker()) {
        (_, Some(data)) => graph::rpgmaker(data, &report),
        (Some(name), _) => graph::conversation(world, world.conversation_called(name)?, &report),
        _ if args.quests => graph::quests(world, &report),
        _ if args.conversations || !args.world && world.maps.is_empty() => graph::conversations(world, &report),
        _ => graph::world(world, &report),
    };
    let text = args.format.write(&graph);
    match &args.output {
        Some(path) => write_signed(path, text.as_bytes())?,
        None => {
            print(|out| out.write_all(text.as_bytes()))?;
        }
    }
    Ok(Status::Clean)
}
