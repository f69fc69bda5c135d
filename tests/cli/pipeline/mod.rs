//! What CI pipelines and build scripts rely on.

mod baseline;
mod custom_data;
#[cfg(unix)]
mod failures;
mod formats;
mod frozen;
mod levels;
mod package;
pub mod schemas;
mod terminal;
mod watch;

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
