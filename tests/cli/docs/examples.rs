//! The manual's content loads, its JSON satisfies the schemas, and its Rust is taken from `examples/`.

use serde_json::{Value, json};

use super::{Page, assert_excerpt, read};
use crate::pipeline::schemas::validate;
use crate::support::{Game, NOTHING, copy_of};

#[test]
fn every_block_is_sound() {
    // The tutorials and the rules' examples have tests of their own.
    for page in Page::all().iter().filter(|page| !page.is_tutorial() && page.name != "docs/rules.md") {
        for (language, text) in page.blocks() {
            match (page.name.trim_start_matches("docs/"), language) {
                ("conventions.md" | "story.md", "ron") => manifest_fields(text),
                ("atlas.md", "ron") => sprite(text),
                ("packages.md", "ron") => assert_eq!(Game::new(&[("a.data.ron", text)]).messages("check"), NOTHING),
                ("ci.md", "ron") => silenced_entity(text),
                ("yarn.md", "yarn") => conversation(text),
                ("yarn.md", "json") => definitions(text),
                ("yarn.md", "text") => {
                    test_plan(text, page.blocks().filter(|block| block.0 == "yarn").last().unwrap().1)
                }
                ("translations.md", "json") => translated_project(text, page.block("csv")),
                ("atlas.md", "json") => validate("atlas", &parse(text)).unwrap(),
                ("cli.md", "json") => validate("report", &parse(text)).unwrap(),
                ("ci.md", "json") => validate("baseline", &json!({"format": 1, "faults": [parse(text)]})).unwrap(),
                ("tools.md", "json") => coverage(text),
                ("rpgmaker.md", "ron") => in_gullrock(text),
                ("rpgmaker.md", "json") => first_state_of_gullrock(text),
                ("rpgmaker.md", "text") if text.starts_with("> ") => jump_to_the_lamp(text),
                ("rpgmaker.md", "text") => keepers_blocked_route(text),
                ("library.md", "rust") => {
                    assert_excerpt(text, &(read("examples/build_script.rs") + &read("examples/embed_package.rs")))
                }
                // The first two are played below as one game, and `commands.rs` has the others.
                ("content.md" | "play.md" | "tools.md", "ron") | ("story.md", "yarn") => {}
                (name, "ron" | "yarn" | "json" | "rust") => panic!("nothing tests this block of {name}:\n{text}"),
                _ => {}
            }
        }
    }
}

#[test]
fn the_manifest_fields_in_sentences_load() {
    let pages = Page::all();
    let is_field = |span: &&str| ["rules: {", "overrides: [", "atlas: ("].iter().any(|start| span.starts_with(start));
    assert!(pages.iter().flat_map(Page::code_spans).filter(is_field).map(manifest_fields).count() >= 3);
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn manifest_fields(text: &str) {
    assert_eq!(Game::new(&[("questwright.ron", &format!("({text})"))]).messages("check"), NOTHING, "{text}");
}

fn sprite(text: &str) {
    let table = r#"(animations: {"walker": {"down": (row: 0, count: 2)}})"#;
    let game = Game::new(&[("questwright.ron", "()"), ("a.data.ron", table), ("hero.sprite.ron", text)]);
    assert_eq!(game.write_png("hero.png", 128, 192).messages("check"), NOTHING);
}

fn silenced_entity(text: &str) {
    let findings = |entity: &str| {
        let map = format!("(collision: {:?}, entities: [\n{entity}])", [".........."; 5]);
        Game::new(&[("a.map.ron", &map)]).findings("check")
    };
    assert_eq!(findings(text), NOTHING);
    assert_eq!(findings(&text.replace("questwright: allow", "")), ["warp::unknown-map a.map.ron:3"]);
}

fn conversation(text: &str) {
    let game = Game::new(&[
        ("questwright.ron", r#"(host: (conversations: ["*"], commands: ["play_sound"], items: ["oil"]))"#),
        ("a.data.ron", r#"(items: {"gold": ()})"#),
        ("beacon.quest.ron", r#"(stages: [(id: "fetch", until: "has('oil')")])"#),
        ("b.yarn", "title: Intro\n---\n<<start beacon>>\n===\n"),
        ("a.yarn", text),
    ]);
    assert_eq!(game.messages("check"), NOTHING);
}

fn definitions(text: &str) {
    let game = Game::new(&[
        ("questwright.ron", r#"(host: (conversations: ["*"]))"#),
        ("game.ysls.json", text),
        ("a.yarn", "title: A\n---\n<<fade_out 2>>\n{is_night()}\n===\n"),
    ]);
    assert_eq!(game.messages("check"), NOTHING);
}

fn translated_project(text: &str, table: &str) {
    let script =
        "title: Ferry\n---\nOdo: The crossing is {4} coins. #line:fare\nOdo: We leave at dusk. #line:dusk\n===\n";
    let game = Game::new(&[("Game.yarnproject", text), ("de.csv", table), ("Ferry.yarn", script)]);
    assert_eq!(game.findings("lint"), ["text::untranslated Ferry.yarn:4"]);
}

fn test_plan(text: &str, script: &str) {
    let report = Game::new(&[("a.yarn", script), ("a.testplan", text)]).json("simulate");
    assert_eq!(report["playthroughs"][0]["passed"], true, "{report}");
}

fn coverage(text: &str) {
    let mut report = copy_of("honeyford").json("simulate --coverage");
    report["coverage"]["stages"] = parse(text);
    validate("report", &report).unwrap();
}

/// A playthrough, or else fields of a manifest.
fn in_gullrock(text: &str) {
    let game = copy_of("gullrock");
    match text.starts_with('(') {
        true => game.write("a.play.ron", text),
        false => game.write("questwright.ron", format!("({text})")),
    };
    assert_eq!([game.messages("check"), game.messages("simulate")], [NOTHING; 2]);
}

fn first_state_of_gullrock(text: &str) {
    assert_eq!(parse(text), parse(&copy_of("gullrock").run_with_input("simulate --trace", "wait").stdout));
}

fn jump_to_the_lamp(typed: &str) {
    let run = copy_of("gullrock").run_with_input("simulate --interactive", &typed.replace("> ", ""));
    assert!(run.stdout.contains("The lamp is dry."), "{}", run.stdout);
}

fn keepers_blocked_route(text: &str) {
    let game = copy_of("gullrock");
    game.write(
        "data/Map001.json",
        game.read("data/Map001.json").replace(r#""skippable":true"#, r#""skippable":false"#),
    );
    assert_excerpt(text, &game.run("check").stdout);
}

#[test]
fn those_of_the_formats_make_a_game_that_is_won() {
    let names = ["questwright.ron", "a.data.ron", "quay.map.ron", "mara.talk.ron", "beacon.quest.ron", "a.play.ron"];
    let (content, play) = (Page::new("docs/content.md"), Page::new("docs/play.md"));
    let blocks = content.blocks().filter(|block| block.0 == "ron").map(|block| block.1);
    let blocks: Vec<_> = blocks.chain([play.block("ron")]).collect();
    assert_eq!(blocks.len(), names.len());
    let game = Game::new(&names.into_iter().zip(blocks).collect::<Vec<_>>());
    assert_eq!(game.findings("check"), NOTHING);
    assert_eq!(game.json("simulate")["playthroughs"][0]["passed"], true, "{:?}", game.messages("simulate"));
}
