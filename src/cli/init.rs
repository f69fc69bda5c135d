//! `questwright init`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Outcome, Status, print};
use crate::diagnostic::printable;
use crate::init::{self, Started};
use crate::project::MANIFEST;

/// Write a small playable game, or a manifest for the content that a folder already has
#[derive(clap::Args)]
pub struct Args {
    /// The folder, which is created if need be. No file in it is ever overwritten
    #[arg(default_value = ".")]
    dir: PathBuf,
}

const WITH_A_NEW_GAME: &[(&str, &str)] = &[
    ("simulate --interactive", "play it in the terminal"),
    ("check", "look for faults, after each edit"),
    ("simulate --gif win.gif", "run win.play.ron, and watch it"),
    ("prove", "show that the player can never get stuck"),
    ("pack -o out", "pack the sprites into an atlas"),
];

const WITH_A_MANIFEST: &[(&str, &str)] =
    &[("check", "look for faults"), ("report -o report", "see them on the maps, in a browser")];

const WITH_RPG_MAKER: &[(&str, &str)] = &[
    ("check", "look for faults"),
    ("playtest", "let it play itself"),
    ("simulate --interactive", "play it in the terminal"),
];

pub fn run(args: Args) -> Outcome {
    let started = init::start(&args.dir)?;
    print(|out| describe(&started, &args.dir, out))?;
    Ok(Status::Clean)
}

fn describe(started: &Started, dir: &Path, out: &mut dyn Write) -> io::Result<()> {
    let name = (dir != Path::new(".")).then(|| printable(&dir.to_string_lossy()).into_owned());
    let place = name.as_ref().map_or("this folder".to_owned(), |name| format!("`{name}`"));
    let next = match started {
        Started::Game { files } => {
            writeln!(out, "Wrote a small game of {files} files in {place}.")?;
            WITH_A_NEW_GAME
        }
        Started::Manifest { notes } => {
            writeln!(out, "Wrote {MANIFEST} for the content in {place}.")?;
            notes.iter().try_for_each(|note| writeln!(out, "  - {}", printable(note)))?;
            WITH_A_MANIFEST
        }
        Started::RpgMaker { notes } => {
            writeln!(out, "Wrote {MANIFEST} for the game in {place}.")?;
            notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))?;
            WITH_RPG_MAKER
        }
    };
    writeln!(out, "\nTry these{}:", if name.is_some() { " in that folder" } else { "" })?;
    next.iter().try_for_each(|(command, purpose)| writeln!(out, "  questwright {command:<24} # {purpose}"))
}
