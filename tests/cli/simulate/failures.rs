//! Steps that fail, and games that are broken.

use super::game;
use crate::support::Game;

#[test]
fn a_failing_step_says_what_was_so() {
    let game = game("", ".. ..", r#"Npc(id: "bo", at: (1, 1), patrol: (points: [(900, 32)]))"#);
    for (step, words) in [
        (r#"Expect("health() > 0 and count('gold') == 2")"#, "but `count('gold')` is 0 ("),
        (r#"ExpectMessage("Hi.")"#, "no message is showing"),
        (r#"ExpectPixel("player", 0.02, 0)"#, "found (0.00, 0.00)"),
        (r#"ExpectWaypoint("bo", 1)"#, "it has reached 0"),
        (r#"ExpectFrame("up", 0)"#, "frame 0 of `down`"),
        (r#"Talk("bo")"#, "out of reach"),
        (r#"Grab("1,0")"#, "there is nothing at"),
        (r#"Save("one"), Load("onf")"#, "did you mean `one`?"),
        ("Wait(4000000000)", "ticks at most"),
    ] {
        game.fails(step, words);
    }
    super::game("movement: Grid(delay: 4000000000)", "..", "").fails(r#"WalkTo("1,0")"#, "ticks at most");
}

#[test]
fn a_playthrough_stops_at_its_first_failure() {
    let game = game("", "..", r#"Pickup(at: (1, 0), item: "gold")"#);
    game.write("a.play.ron", "(steps: [\nMove(Right, 1),\nExpect(\"has('key')\"),\nExpect(\"has('ruby')\")])");
    assert_eq!(game.findings("simulate"), ["play::failed a.play.ron:3"]);
    let run = game.run("simulate");
    assert!(
        run.status == 1 && run.stdout.contains("Picked up a gold coin.") && run.stdout.contains(".@"),
        "{}",
        run.stdout
    );
}

#[test]
fn broken_content_fails_only_the_playthroughs_that_need_it() {
    let game = game("", "..", r#"Warp(at: (1, 0), to: "cave:0,0")"#);
    game.write("cave.map.ron", "(collision: [")
        .write("a.play.ron", "(steps: [Move(Right, 1)])")
        .write("b.play.ron", "(steps: [Wait(1)])");
    assert_eq!(game.findings("simulate"), ["file::syntax cave.map.ron:1"]);
    let report = game.json("simulate");
    assert_eq!([0, 1].map(|index| report["playthroughs"][index]["passed"].as_bool()), [Some(false), Some(true)]);
}

#[test]
fn a_failure_names_the_unreadable_file_that_may_have_caused_it() {
    let game = game("", "..", "");
    game.write("a.play.ron", r#"(steps: [Expect("false")])"#).write("b.talk.ron", "(");
    assert!(!game.messages("simulate")[0].contains("first"));
    assert!(game.write("c.data.ron", "(").messages("simulate")[0].contains("mend `c.data.ron` first"));
}

#[test]
fn a_game_needs_a_start() {
    game("", ".", "").write("questwright.ron", "()").fails("Wait(1)", "nowhere to start");
}

#[test]
fn a_failure_counts_whichever_part_of_the_project_is_named() {
    let game = game("", "..", r#"Warp(at: (1, 0), to: "cave:0,0")"#);
    game.write("cave.map.ron", "(collision: [").write("a.play.ron", r#"(steps: [Expect("false")])"#);
    assert_eq!(game.findings("simulate m.map.ron --script a.play.ron"), ["play::failed a.play.ron:1"]);
    game.write("a.play.ron", "(steps: [Move(Right, 1)])");
    assert_eq!(game.findings("simulate m.map.ron --script a.play.ron"), ["file::syntax cave.map.ron:1"]);

    let yarn = Game::new(&[("a.yarn", "title: Start\n---\nOne\n==="), ("a.testplan", "line: `Two`")]);
    for arguments in ["simulate a.yarn", "simulate a.testplan", "simulate --script a.testplan"] {
        assert_eq!(
            (yarn.run(arguments).status, yarn.findings(arguments)),
            (1, vec!["play::failed a.testplan:1".into()])
        );
    }
}

#[test]
fn an_error_in_a_playthrough_is_its_only_finding_and_fails_it() {
    let game = game("", ".", "");
    for (text, code) in [(r#"(steps: [Expect("5")])"#, "expr::type"), ("(health: 0, steps: [])", "file::syntax")] {
        assert_eq!(game.write("a.play.ron", text).findings("simulate"), [format!("{code} a.play.ron:1")]);
        assert_eq!(game.json("simulate")["playthroughs"][0]["passed"], false);
    }
}
