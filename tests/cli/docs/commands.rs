//! Runs the manual's commands on the example game, and compares the output that it shows.

use std::fs;

use rayon::prelude::*;

use super::{Page, assert_excerpt, is_crate_archive};
use crate::support::{Game, copy_of, files_under, repository};

/// What stands in for each placeholder.
const VALUES: [(&str, &str); 6] = [
    ("COMMAND", "check"),
    ("CODE", "warp::unknown-map"),
    ("NAME", "manifest"),
    ("PATH", "talk"),
    ("DIR", "out"),
    ("[DIR]", "new"),
];

/// The arguments that a line of shell or YAML gives to questwright, if it runs it.
fn arguments(line: &str) -> Option<String> {
    let line = line.split(" #").next()?.split(" > ").next()?;
    let line = ["$ ", "- ", "run: "].iter().fold(line.trim(), |line, lead| line.strip_prefix(lead).unwrap_or(line));
    let starts = ["questwright ", "cargo run -- ", "cargo run --release -- "];
    let words = line.split(" | ").find_map(|part| starts.iter().find_map(|start| part.strip_prefix(start)))?;
    let fill = |word| VALUES.iter().find(|value| value.0 == word).map_or(word, |value| value.1);
    Some(words.split_whitespace().map(fill).collect::<Vec<_>>().join(" "))
}

/// A scratch folder in which a block's commands make sense.
fn folder_for(page: &Page, block: &str) -> Game {
    let copy = |from: &str, to: &str| {
        let game = Game::new(&[]);
        for name in files_under(&repository(from)) {
            game.write(&format!("{to}/{name}"), fs::read(repository(from).join(&name)).unwrap());
        }
        game
    };
    let words: Vec<_> = block.split_whitespace().collect();
    if words.iter().any(|word| word.starts_with("fixtures/")) {
        copy("fixtures", "fixtures")
    } else if words.contains(&"content") {
        copy("fixtures/honeyford", "content")
    } else if words.contains(&"icons/") {
        copy_of("frozen/endings")
    } else if let Some(script) = words.iter().find(|word| word.ends_with(".yarn")) {
        Game::new(&[(script, page.block("yarn"))])
    } else if words.contains(&"init") {
        let map = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8"/>"#;
        Game::new(&[("maps/cave.tmx", map)])
    } else {
        copy_of("honeyford")
    }
}

/// Gives the number of commands.
fn run_block(page: &Page, block: &str, is_transcript: bool) -> usize {
    let (mut game, mut count) = (None, 0);
    for (at, line) in block.lines().enumerate() {
        let Some(arguments) = arguments(line) else { continue };
        // A watch never ends, so only its usage is checked.
        let arguments = arguments.replace("--watch", "--watch --help");
        // The recipes let the game play itself for a minute.
        let arguments = arguments.replace("--budget 60", "--budget 1");
        let game = game.get_or_insert_with(|| folder_for(page, block));
        let run = game.run(&arguments);
        assert_eq!(run.status, 0, "{}: {line}\n{}{}", page.name, run.stdout, run.stderr);
        if is_transcript {
            let shown: Vec<_> = block.lines().skip(at + 1).take_while(|line| !line.starts_with("$ ")).collect();
            assert_excerpt(&shown.join("\n"), &run.stdout);
        }
        for picture in arguments.split(' ').filter(|word| word.starts_with("docs/") && !is_crate_archive()) {
            let is_current = fs::read(game.path(picture)).unwrap() == fs::read(repository(picture)).unwrap();
            assert!(is_current, "{picture} is out of date: run `{line}`");
        }
        count += 1;
    }
    count
}

#[test]
fn those_in_blocks_succeed() {
    let pages: Vec<_> = Page::all().into_iter().filter(|page| !page.is_tutorial()).collect();
    let blocks = pages.iter().flat_map(|page| page.blocks().map(move |(language, text)| (page, language, text)));
    let blocks: Vec<_> = blocks.filter(|block| matches!(block.1, "sh" | "console" | "yaml")).collect();
    let counts = blocks.into_par_iter().map(|(page, language, text)| run_block(page, text, language == "console"));
    assert!(counts.sum::<usize>() >= 30, "commands are being overlooked");
}

#[test]
fn those_in_sentences_succeed() {
    let mut count = 0;
    for page in Page::all() {
        for span in page.code_spans() {
            // A sentence may name a command without the arguments that it needs.
            let help = if span.split(' ').count() == 2 { " --help" } else { "" };
            count += run_block(&page, &format!("{span}{help}"), false);
        }
    }
    assert!(count >= 15, "commands are being overlooked");
}

#[test]
fn the_prompt_answers_as_shown() {
    let page = Page::new("docs/tools.md");
    let (typed, shown): (Vec<_>, Vec<_>) = page.block("text").lines().partition(|line| line.starts_with("> "));
    let input: String = typed.iter().map(|line| format!("{}\n", &line[2..])).collect();
    let command = page.block("sh");
    let run = folder_for(&page, command).run_with_input(&arguments(command).unwrap(), &input);
    let answers: Vec<_> = run.stdout.lines().filter(|line| !line.starts_with("> ")).collect();
    assert_excerpt(&shown.join("\n"), &answers.join("\n"));
}

#[test]
fn the_recording_is_as_shown() {
    let page = Page::new("docs/tools.md");
    let command = page.text.lines().find(|line| line.starts_with("printf")).unwrap();
    let (game, input) = (folder_for(&page, command), command.split('\'').nth(1).unwrap().replace("\\n", "\n"));
    assert_eq!(game.run_with_input(&arguments(command).unwrap(), &input).status, 0);
    assert_eq!(game.read("intro.play.ron"), page.block("ron"));
}
