//! What CI pipelines and build scripts rely on.

mod baseline;
#[cfg(unix)]
mod failures;
mod formats;
mod frozen;
mod levels;
mod package;
pub mod schemas;
mod terminal;
mod watch;

use std::path::{Path, PathBuf};

use crate::support::Game;

const MANIFEST: (&str, &str) = ("questwright.ron", r#"(format: 1, host: (conversations: ["*"]))"#);

/// A conversation whose one node gives each of these items, which no file defines, on a line each from line 2.
fn giving(items: &[&str]) -> String {
    let effects: String = items.iter().map(|item| format!("\"give {item}\",\n")).collect();
    format!("(nodes: {{\"start\": (text: \"Hello.\", run: [\n{effects}])}})")
}

/// A project with one error, on line 2 of `a.talk.ron`.
fn faulty_game() -> Game {
    Game::new(&[MANIFEST, ("a.talk.ron", &giving(&["sword"]))])
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// The names of the files under a folder, with `/`, in order. Dot-files are left out.
pub fn files_under(folder: &Path) -> Vec<String> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).hidden(true).build().map(Result::unwrap);
    let name = |path: PathBuf| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    let mut names: Vec<_> = entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file()).map(name).collect();
    names.sort();
    names
}

/// A scratch copy of a folder of the fixtures.
pub fn copy_of(name: &str) -> Game {
    let (game, folder) = (Game::new(&[]), fixture(name));
    for name in files_under(&folder) {
        game.write(&name, std::fs::read(folder.join(&name)).unwrap());
    }
    game
}
