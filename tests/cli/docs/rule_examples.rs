//! Each rule's faulty example gives its finding, and the mended form gives no finding at all.
//!
//! The sections `### Example` and `### Mended` of a rule's text describe a project. `Mended` lists only what changes.
//!
//! | To get | Write |
//! |---|---|
//! | a text file | its name in backticks, in the paragraph above a fenced block |
//! | an image | "`hero.png` is 32x16 pixels", and if need be ", and its right half is blank" |
//! | an RPG Maker game | "The event at 2,1" above a block that [`pages`] reads. It stands in [`editor::ROOM`] |
//! | another command than `check` | "`questwright prove` finds this one" |

use rayon::prelude::*;
use serde_json::{Value, json};

use super::Listing;
use crate::rpgmaker::editor::{self, Commands, Editor};
use crate::support::Game;

#[test]
fn each_example_has_its_fault_until_it_is_mended() {
    let rules = Game::new(&[]).json("rules");
    let problems: Vec<String> = rules.as_array().unwrap().par_iter().filter_map(|rule| check(rule).err()).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

fn check(rule: &Value) -> Result<(), String> {
    let code = rule["code"].as_str().unwrap();
    let text = rule["explanation"].as_str().unwrap();
    let sections = text.split_once("### Example\n").and_then(|(_, rest)| rest.split_once("### Mended\n"));
    let (faulty, mended) = sections.ok_or(format!("{code} needs `### Example` and `### Mended`: see {}", file!()))?;
    let command = faulty.split('`').find_map(|span| span.strip_prefix("questwright ")).unwrap_or("check");

    let game = Game::new(&[]);
    write_files(&game, faulty);
    if !game.findings(command).iter().any(|finding| finding.split(' ').next() == Some(code)) {
        return Err(format!("the example of {code} gives only {:?}", game.messages(command)));
    }
    write_files(&game, mended);
    match game.messages(command).as_slice() {
        [] => Ok(()),
        messages => Err(format!("the mended example of {code} still gives {messages:?}")),
    }
}

fn write_files(game: &Game, section: &str) {
    for listing in Listing::all(section) {
        write_images(game, listing.prose);
        if let Some(rest) = listing.caption().strip_prefix("The event at ") {
            let tile = numbers(rest);
            Editor::new().event(tile[0], tile[1], &pages(listing.text)).save_in(game, "");
        } else {
            game.write(listing.file(), listing.text);
        }
    }
}

fn write_images(game: &Game, prose: &str) {
    let parts: Vec<&str> = prose.split('`').collect();
    for [name, description] in parts.array_windows() {
        if name.ends_with(".png") && description.contains(" pixels") {
            let size: Vec<u32> = numbers(description);
            let drawn_width = if description.contains("right half is blank") { size[0] / 2 } else { size[0] };
            let pixel = |x, y| image::Rgba([x as u8, y as u8, 0, if x < drawn_width { 255 } else { 0 }]);
            game.write(name, "");
            image::RgbaImage::from_fn(size[0], size[1], pixel).save(game.path(name)).unwrap();
        }
    }
}

fn numbers<T: std::str::FromStr>(text: &str) -> Vec<T> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// Reads pages as the editor lists them: a line such as `Page 2: Autorun, if self switch A`, and then its commands.
fn pages(listing: &str) -> Vec<editor::Page> {
    let page = |text: &str| {
        let (heading, commands) = text.split_once('\n').unwrap();
        let triggers = ["Action Button", "Player Touch", "Event Touch", "Autorun", "Parallel"];
        let trigger = triggers.iter().position(|trigger| heading.contains(trigger)).unwrap();
        let page = editor::page(trigger as u32, &commands.lines().map(command).collect::<Vec<_>>());
        match heading.split_once(", if ") {
            None => page,
            Some((_, condition)) => match condition.strip_prefix("self switch ") {
                Some(letter) => page.after(letter),
                None => page.when(numbers(condition)[0]),
            },
        }
    };
    listing.split("Page ").skip(1).map(page).collect()
}

/// One line of a listing, or a command in JSON.
fn command(line: &str) -> Commands {
    let Some(listed) = line.strip_prefix('◆') else { return vec![serde_json::from_str(line).unwrap()] };
    let (name, details) = listed.split_once(" : ").unwrap_or((listed, ""));
    let values: Vec<i32> = numbers(details);
    match name {
        "Text" => editor::say(details),
        "Control Switches" => editor::switch(values[0] as u32, details.ends_with("ON")),
        "Control Self Switch" => editor::self_switch(&details[..1]),
        "Transfer Player" => editor::transfer(values[0] as u32, values[1], values[2]),
        "Set Movement Route" => {
            let (options, steps) = details.split_once(" ◇").unwrap();
            let moves = ["Move Down", "Move Left", "Move Right", "Move Up"];
            let code = |step| moves.iter().position(|&known| known == step).unwrap() + 1;
            let who = if options.starts_with("Player") { editor::PLAYER } else { editor::THIS };
            editor::route(who, json!(steps.split(" ◇").map(code).collect::<Vec<_>>()), &options.to_lowercase())
        }
        _ => panic!("teach {} the command `{name}`", file!()),
    }
}
