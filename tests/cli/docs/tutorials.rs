//! Follows each tutorial from top to bottom, as its reader would.
//!
//! | The page has | The test |
//! |---|---|
//! | a `console` block | runs each `$` line, types each `>` line, and compares the rest with the output |
//! | a block whose caption names a file | writes that file |
//! | "In `FILE`, find this:" and then a second block | replaces the first block's text with the second's |
//! | "Delete `FILE`" | deletes it |

use super::{Listing, Page, assert_excerpt};
use crate::support::{Game, NOTHING, copy_of};

#[test]
fn an_empty_folder_becomes_a_proved_and_packaged_game() {
    let game = Game::new(&[]);
    follow("docs/tutorial-tiled-yarn.md", &game);
    assert_eq!(game.json("prove")["goal"]["verdict"], "proved");
    assert_eq!(game.json("simulate garden.zip --script win.play.ron")["playthroughs"][0]["passed"], true);
}

#[test]
fn an_rpg_maker_game_gets_its_first_fault_mended() {
    let game = copy_of("gullrock");
    follow("docs/tutorial-rpgmaker.md", &game);
    assert_eq!([game.findings("check"), game.findings("simulate")], [NOTHING; 2]);
}

fn follow(name: &str, game: &Game) {
    let page = Page::new(name);
    let mut listings = Listing::all(&page.text).into_iter();
    while let Some(listing) = listings.next() {
        for rest in listing.prose.split("Delete `").skip(1) {
            std::fs::remove_file(game.path(rest.split('`').next().unwrap())).unwrap();
        }
        if listing.language == "console" {
            run_transcript(game, listing.text);
        } else if listing.caption().ends_with("find this:") {
            let text = game.read(listing.file());
            let old = listing.text.trim_end();
            assert_eq!(text.matches(old).count(), 1, "the reader must find `{old}` once");
            game.write(listing.file(), text.replace(old, listings.next().unwrap().text.trim_end()));
        } else {
            game.write(listing.file(), listing.text);
        }
    }
}

fn run_transcript(game: &Game, transcript: &str) {
    assert!(transcript.starts_with("$ questwright "), "{transcript}");
    for session in transcript.split("$ questwright ").skip(1) {
        let (arguments, rest) = session.split_once('\n').unwrap();
        let input: String = rest.lines().filter_map(|line| Some(format!("{}\n", line.strip_prefix("> ")?))).collect();
        let run = game.run_with_input(arguments, &input);
        assert_excerpt(rest, &run.stdout);
        let shows_a_failure = rest.contains("error[") || rest.contains("FAILED");
        assert_eq!(run.status, i32::from(shows_a_failure), "`{arguments}`: {}{}", run.stdout, run.stderr);
    }
}
