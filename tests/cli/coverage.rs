//! `simulate --coverage` and `--explore`.

use crate::support::{Game, NOTHING, copy_of, starter};
use serde_json::json;

#[test]
fn untouched_parts_are_listed_with_their_places() {
    let game = starter();
    game.write("win.play.ron", r#"(steps: [WalkTo("gardener"), Talk("gardener"), Choose("Of course.")])"#);
    let coverage = &game.json("simulate --coverage")["coverage"];
    let names = |kind: &str| {
        coverage[kind]["untouched"].as_array().unwrap().iter().map(|part| part["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names("entities"), ["garden:coin", "garden:chest"]);
    assert_eq!(names("nodes"), ["gardener/chat", "gardener/thanks"]);
    assert_eq!(names("choices"), ["Not now."]);
    let stage = json!({"file": "quests/seeds.quest.ron", "line": 6, "column": 14, "name": "seeds/return"});
    assert_eq!(coverage["stages"], json!({"touched": 1, "total": 2, "untouched": [stage]}));

    let run = game.run("simulate --coverage");
    assert!(run.stdout.contains("quests/seeds.quest.ron:6:14: untouched stage `seeds/return`"), "{}", run.stdout);
    assert_eq!(run.status, 0);
}

#[test]
fn exploring_alone_covers_the_example_game() {
    let game = copy_of("honeyford");
    std::fs::remove_dir_all(game.path("playthroughs")).unwrap();
    let report = game.json("simulate --explore 1500 --coverage");
    assert_eq!(report["diagnostics"], json!([]));
    for kind in ["entities", "nodes", "choices", "stages"] {
        assert_eq!(report["coverage"][kind]["untouched"], json!([]), "{kind}");
    }
    assert!(!game.path("runaways").exists());
}

/// The sage loops for a player who has the charm, and the rune starts a quest that never settles.
fn looping() -> Game {
    let map = r#"(collision: [".......", ".......", "......."], entities: [
        Npc(id: "sage", at: (6, 0), talk: ["sage"]), Pickup(id: "charm", at: (3, 2), item: "charm"),
        Pickup(at: (1, 2), item: "gold"), Pickup(at: (2, 0), item: "gold"),
        Thing(at: (6, 2), solid: true, grab: ["start spin"]),
    ])"#;
    let talk = r#"(nodes: {
        "start": (text: "Yes?", choices: [(text: "Bye."), (text: "Riddle me.", goto: "riddle")]),
        "riddle": (text: "Hm.", branches: [(when: "has('charm')", goto: "riddle")]),
    })"#;
    Game::new(&[
        ("questwright.ron", r#"(format: 1, player: (start: "field:0,0"))"#),
        ("game.data.ron", r#"(items: {"gold": (), "charm": ()})"#),
        ("field.map.ron", map),
        ("sage.talk.ron", talk),
        ("spin.quest.ron", r#"(stages: [(id: "a", until: "not has('charm')"), (id: "b", run: ["advance spin a"])])"#),
    ])
}

#[test]
fn each_runaway_gets_a_shrunk_playthrough_that_repeats_it() {
    let game = looping();
    let report = game.json("simulate --explore 1500");
    assert_eq!(
        game.findings("simulate --explore 1500"),
        ["play::runaway sage.talk.ron:3", "play::runaway spin.quest.ron:1"]
    );
    let mut lengths = Vec::new();
    for script in report["exploration"]["scripts"].as_array().unwrap() {
        let (script, text) = (script.as_str().unwrap(), game.read(script.as_str().unwrap()));
        lengths.push(text.lines().filter(|line| line.starts_with("        ")).count());
        let findings = game.findings(&format!("simulate --script {script}"));
        assert!(findings.len() == 1 && findings[0].starts_with("play::runaway"), "{findings:?} from {text}");
    }
    lengths.sort();
    assert!(lengths.len() == 2 && lengths[0] == 2 && lengths[1] <= 5, "{lengths:?}");
    assert_eq!(game.findings("simulate"), NOTHING);
}

#[test]
fn the_seed_decides_an_exploration() {
    let game = copy_of("honeyford");
    let explore =
        |seed| game.run(&format!("simulate --explore 25 --coverage --seed {seed}")).stdout.replace("seed 8", "seed 7");
    assert_eq!(explore(7), explore(7));
    assert_ne!(explore(7), explore(8));
}

#[test]
fn a_game_with_no_start_cannot_be_explored() {
    let game = Game::new(&[("questwright.ron", "(format: 1)")]);
    assert!(game.messages("simulate --explore 5")[0].contains("nowhere to start"));
}
