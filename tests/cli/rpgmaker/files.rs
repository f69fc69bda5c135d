//! Finding the game, reading it as people save it, its images and sounds, and the commands around `check`.

use serde_json::json;

use super::editor::*;
use crate::pipeline::schemas::validate;
use crate::support::{Game, NOTHING};

fn faulty() -> Editor {
    Editor::new().named_event("Door", 2, 1, &[page(TOUCH, &[say("Mind the step"), transfer(9, 1, 1)])])
}

#[test]
fn a_finding_names_and_shows_its_place_as_the_editor_does() {
    let game = faulty().save();
    let report = game.json("check");
    assert_eq!(report["diagnostics"][0]["place"], json!({"map": 1, "event": 1, "page": 1, "command": 2}));
    assert_eq!(game.findings("check"), ["warp::unknown-map data/Map001.json:3"]);
    validate("report", &report).unwrap();
    for format in ["human", "github", "sarif", "junit"] {
        let shown = game.run(&format!("check --format {format}")).stdout;
        assert!(shown.contains("▶ ◆Transfer Player : #0009 (1,1)") && !shown.contains("parameters"), "{shown}");
    }
    game.run("report -o out");
    assert!(game.read("out/index.html").contains("▶ ◆Transfer Player"));
}

#[test]
fn the_editors_folder_wins_over_a_deployed_copy_unless_that_is_named() {
    let game = Game::new(&[("source/Game.rpgproject", "RPGMV 1.6.2")]);
    Editor::new().save_in(&game, "source/");
    faulty().save_in(&game, "build/www/");
    assert_eq!(game.findings("check"), NOTHING);
    assert!(game.run("check").stdout.contains("Did not read the RPG Maker data in `build/www/`"));
    assert_eq!(game.findings("check build"), ["warp::unknown-map www/data/Map001.json:3"]);
    assert_eq!(game.findings("check build/www/data/Map001.json"), ["warp::unknown-map data/Map001.json:3"]);
    assert_eq!(game.findings("check build/www/data/Items.json"), NOTHING);
}

#[test]
fn the_playthroughs_of_a_copy_that_is_not_read_are_not_played() {
    let game = Game::new(&[
        ("source/Game.rpgproject", "RPGMV 1.6.2"),
        ("source/new.play.ron", "(steps: [])"),
        ("old/old.play.ron", "(steps: [Expect(\"switch(1)\")])"),
    ]);
    Editor::new().save_in(&game, "source/");
    Editor::new().save_in(&game, "old/");
    let run = game.run("simulate");
    assert!(run.stdout.contains("new.play.ron") && !run.stdout.contains("old.play.ron"), "{}", run.stdout);
    assert_eq!((run.status, game.run("simulate old").status), (0, 1));
}

#[test]
fn a_broken_file_is_named_and_the_rest_is_still_checked() {
    let editor = faulty()
        .event(3, 1, &[page(TOUCH, &[transfer(2, 1, 1)])])
        .event(4, 1, &[page(ACTION, &[say("Boo")]).when(1)])
        .map("Cellar", &ROOM);
    for (broken, cause) in [
        ("<<<<<<< HEAD\n{}", "merge conflict"),
        ("{\"width\": 7,", "truncated"),
        ("", "is empty"),
        ("{}", "has no `width`"),
        ("[1]", "has no `width`"),
    ] {
        let game = editor.save();
        game.write("data/Map002.json", broken);
        assert_eq!(game.findings("check"), ["warp::unknown-map data/Map001.json:3", "file::syntax data/Map002.json:1"]);
        assert!(game.messages("check")[1].contains(cause), "{cause}");
    }
}

#[test]
fn no_broken_or_lost_table_causes_a_finding_elsewhere() {
    let editor = Editor::new()
        .event(2, 1, &[page(ACTION, &[give(1), call(1), self_switch("A")]), done()])
        .common_event(&[switch(1, true)]);
    for name in editor.save().contents("data").into_keys().map(|name| format!("data/{name}")) {
        let game = editor.save();
        assert_eq!(game.write(&name, "[nul").findings("check"), [format!("file::syntax {name}:1")]);
        assert_eq!(game.write("a.play.ron", "(steps: [Idle])").run("simulate").status, 1, "{name}");
        std::fs::remove_file(game.path(&name)).unwrap();
        assert_eq!(findings(&game, "check"), ["error file::missing"], "{name}");
    }
}

#[test]
fn a_byte_order_mark_or_a_formatter_changes_nothing() {
    let game = faulty().save();
    for name in game.contents("data").into_keys().map(|name| format!("data/{name}")) {
        game.write(&name, format!("\u{feff}{:#}", game.read_json(&name)).replace('\n', "\r\n"));
    }
    assert_eq!(findings(&game, "check"), ["error warp::unknown-map 1:1"]);
}

#[test]
fn a_line_that_a_merge_doubled_is_reported() {
    let game = Editor::new().event(2, 1, &[page(ACTION, &[])]).event(3, 1, &[page(ACTION, &[])]).save();
    game.write("data/Map001.json", game.read("data/Map001.json").replace("{\"id\":2", "{\"id\":1"));
    assert_eq!(game.findings("check"), ["file::duplicate-id data/Map001.json:4"]);
}

fn showing(name: &str) -> Game {
    Editor::new()
        .event(2, 1, &[page(ACTION, &[command(231, json!([1, name])), command(250, json!([{"name": "Bell"}]))])])
        .save()
}

#[test]
fn an_image_must_exist_in_its_exact_letter_case() {
    let with = |file: &str| findings(showing("Art/Sun").write(file, ""), "check");
    for file in ["img/pictures/Art/Sun.png", "img/pictures/Art/Sun.rpgmvp", "img/pictures/Art/Sun.png_"] {
        assert_eq!(with(file), NOTHING);
    }
    for file in
        ["img/pictures/Art/sun.png", "img/pictures/art/Sun.png", "img/Pictures/Art/Sun.png", "img/pictures/Art/Sun.PNG"]
    {
        assert_eq!(with(file), ["error file::case 1:1"], "{file}");
    }
    for file in ["img/pictures/Art/Sun.jpg", "img/faces/Sun.png"] {
        assert_eq!(with(file), ["error file::missing 1:1"], "{file}");
    }
}

#[test]
fn assets_that_are_left_out_of_the_repository_are_no_errors() {
    let game = showing("Sun");
    assert!(game.run("check").stdout.contains("Did not check its images and sounds"));
    assert_eq!(findings(game.write("audio/se/Other.ogg", ""), "check"), ["error file::missing 1:1"]);
    assert_eq!(findings(game.write(".gitignore", "audio/\n"), "check"), ["warning file::missing 1:1"]);
}

#[test]
fn a_comment_silences_its_page_and_a_note_its_event_or_map() {
    let allow = "questwright: allow(warp::*)";
    let door = |comment: &str| page(TOUCH, &[command(108, json!([comment])), transfer(9, 1, 1)]);
    let game = Editor::new().event(2, 1, &[door(allow)]).event(3, 1, &[door("")]).note(allow).event(
        4,
        1,
        &[door("questwright: allow(map::*)")],
    );
    assert_eq!(game.check(), ["error warp::unknown-map 1:3"]);
    assert_eq!(game.change("Map001", json!({"note": allow})).check(), NOTHING);
}

#[test]
fn a_baseline_outlasts_new_commands_and_a_moved_event() {
    let game = faulty().save();
    assert_eq!(game.run("check --baseline known.json --update-baseline").status, 0);
    let moved = Editor::new().named_event("Gate", 4, 2, &[page(TOUCH, &[transfer(9, 1, 1)])]);
    moved.event(3, 1, &[page(TOUCH, &[transfer(9, 1, 1)])]).save_in(&game, "");
    assert_eq!(findings(&game, "check --baseline known.json"), ["error warp::unknown-map 1:2"]);
}

#[test]
fn init_writes_a_manifest_that_changes_no_finding() {
    let game = faulty().event(3, 1, &[page(ACTION, &[command(356, json!(["Quest add 1"]))])]).save();
    let before = game.findings("check");
    assert!(game.run("init").stdout.contains("Read an RPG Maker MV game: 1 map, 2 events."));
    assert!(game.read("questwright.ron").contains("// \"Quest\","));
    assert_eq!(game.findings("check"), before);
}

#[test]
fn the_graph_has_the_maps_and_marks_their_faults() {
    let dot =
        faulty().event(3, 1, &[page(TOUCH, &[transfer(2, 1, 1)])]).map("Cellar", &ROOM).save().run("graph").stdout;
    for part in ["Map001", "Cellar", "Map009", "warp::unknown-map", "n0 -> n1"] {
        assert!(dot.contains(part), "{part} in {dot}");
    }
}

#[test]
fn pack_and_build_say_that_they_do_not_apply() {
    let game = Editor::new().save();
    for command in ["pack -o out", "build -o out"] {
        let run = game.run(command);
        assert!(
            run.status == 2 && run.stderr.contains("does not apply") && !game.path("out").exists(),
            "{}",
            run.stderr
        );
    }
    assert_eq!(game.write_png("img/pictures/sun.png", 4, 4).run("pack img/pictures -o out").status, 0);
}
