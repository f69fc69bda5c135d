//! `--baseline` and `--update-baseline`.

use super::{MANIFEST, faulty_game, giving};
use crate::support::{Game, NOTHING};

const CHECK: &str = "check --baseline known.json";

fn update(game: &Game, command: &str) -> Vec<String> {
    let run = game.run(&format!("{command} --baseline known.json --update-baseline"));
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    let baseline: serde_json::Value = serde_json::from_str(&game.read("known.json")).unwrap();
    let entries = baseline["faults"].as_array().unwrap().iter();
    entries.map(|entry| format!("{} {}", entry["file"].as_str().unwrap(), entry["code"].as_str().unwrap())).collect()
}

#[test]
fn the_file_is_sorted_with_one_entry_a_line() {
    let game = Game::new(&[MANIFEST, ("a.talk.ron", &giving(&["sword", "axe", "sword"]))]);
    update(&game, "check");
    let expected = r#"{
  "format": 1,
  "faults": [
    {"file":"a.talk.ron","code":"ref::unknown","item":"start: axe","count":1},
    {"file":"a.talk.ron","code":"ref::unknown","item":"start: sword","count":2}
  ]
}
"#;
    assert_eq!(game.read("known.json"), expected);
    assert_eq!(game.run(CHECK).stdout, "Checked 1 file: no new faults (3 in the baseline).\n");
}

#[test]
fn moved_lines_show_nothing_old_and_hide_nothing_new() {
    let game = faulty_game();
    update(&game, "check");
    game.write("a.talk.ron", format!("\n\n\n{}", giving(&["sword"])));
    assert_eq!(game.findings(CHECK), NOTHING);
    game.write("a.talk.ron", giving(&["axe", "sword"]));
    assert_eq!(game.findings(CHECK), ["ref::unknown a.talk.ron:2"]);
    assert_eq!(game.run(CHECK).status, 1);

    let node = |id: &str, next: &str| format!(r#""{id}": (text: "Hi.", run: ["give sword"], {next})"#);
    game.write("a.talk.ron", format!("(nodes: {{{},\n{}}})", node("new", ""), node("start", r#"next: "new""#)));
    assert_eq!(game.findings(CHECK), ["ref::unknown a.talk.ron:1"]);
}

#[test]
fn one_more_of_a_known_fault_is_new() {
    let game = faulty_game();
    update(&game, "check");
    game.write("a.talk.ron", giving(&["sword", "sword"]));
    assert_eq!(game.findings(CHECK), ["ref::unknown a.talk.ron:3"]);
    assert!(game.run(CHECK).stdout.contains("a.talk.ron:2: the baseline hides 1 fault like it"));
}

#[test]
fn an_update_keeps_the_entries_of_other_commands_and_files() {
    let game = faulty_game();
    game.write("b.talk.ron", giving(&["axe"]));
    game.write("m.map.ron", r#"(collision: ["..", "..", "."])"#);
    assert_eq!(update(&game, "validate"), ["m.map.ron map::layer-size"]);
    let all = ["a.talk.ron ref::unknown", "b.talk.ron ref::unknown", "m.map.ron map::layer-size"];
    assert_eq!(update(&game, "lint"), all);
    assert_eq!(update(&game, "validate"), all);
    assert_eq!(update(&game, "check b.talk.ron"), all);

    game.write("b.talk.ron", giving(&[]));
    assert_eq!(update(&game, "check b.talk.ron"), [all[0], all[2]]);
    std::fs::remove_file(game.path("m.map.ron")).unwrap();
    assert_eq!(update(&game, "check"), [all[0]]);
}

#[test]
fn a_static_update_keeps_what_it_cannot_judge() {
    let game = Game::new(&[MANIFEST, ("a.play.ron", "(steps: [])")]);
    let entry = |file, code| serde_json::json!({"file": file, "code": code, "item": "", "count": 1});
    let faults = [
        entry("a.play.ron", "later::code"),
        entry("a.play.ron", "play::failed"),
        entry("questwright.ron", "prove::softlock"),
    ];
    game.write("known.json", serde_json::json!({"format": 1, "faults": faults}).to_string());
    assert_eq!(update(&game, "check").len(), 3);
}

#[test]
fn an_unusable_baseline_is_refused_and_never_overwritten() {
    let game = faulty_game();
    assert!(game.run(CHECK).stderr.contains("add `--update-baseline`"));
    assert_eq!(game.run("check --update-baseline").status, 2);
    for (text, cause) in [
        ("my notes", "line 1"),
        (r#"{"format": 1, "pages": []}"#, "missing field `faults`"),
        (r#"{"format": 2, "known": {}}"#, "update questwright"),
        ("{\n<<<<<<< HEAD\n", "merge conflict was left at line 2"),
    ] {
        let run = game.write("known.json", text).run(&format!("{CHECK} --update-baseline"));
        assert!(run.status == 2 && run.stderr.contains(cause) && run.stderr.contains("known.json"), "{}", run.stderr);
        assert_eq!(game.read("known.json"), text);
    }
}

#[test]
fn a_known_landing_excuses_no_other_warp() {
    let map = |old, new| {
        format!(
            r#"(collision: [".."], entities: [Warp(id: "old", at: (0, 0), to: "{old}"), Warp(id: "new", at: (1, 0), to: "{new}")])"#
        )
    };
    let game = Game::new(&[MANIFEST, ("a.map.ron", &map("9,9", "0,0"))]);
    update(&game, "check");
    assert_eq!(game.write("a.map.ron", map("0,0", "9,9")).findings(CHECK), ["warp::out-of-bounds a.map.ron:1"]);
}

#[test]
fn an_update_keeps_what_a_newly_broken_file_withholds() {
    let game = Game::new(&[MANIFEST, ("a.talk.ron", &giving(&["sword"])), ("b.talk.ron", &giving(&[]))]);
    update(&game, "check");
    assert_eq!(update(game.write("a.data.ron", "("), "check"), ["a.data.ron file::syntax", "a.talk.ron ref::unknown"]);
    assert_eq!(update(game.write("a.data.ron", "()"), "check"), ["a.talk.ron ref::unknown"]);
}
