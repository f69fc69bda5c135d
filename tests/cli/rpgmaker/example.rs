//! Gullrock, the example game.

use serde_json::{Value, json};

use crate::pipeline::schemas::validate;
use crate::support::{NOTHING, copy_of};

#[test]
fn it_has_no_faults() {
    assert_eq!(copy_of("gullrock").messages("check"), NOTHING);
}

/// `win.trace.jsonl` is what RPG Maker MV 1.6.1 did with the same inputs.
#[test]
fn its_playthrough_goes_as_in_the_real_engine() {
    let game = copy_of("gullrock");
    let states = |text: &str| text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    let played = states(&game.run("simulate --trace --script win.play.ron").stdout);
    assert_eq!(played, states(&game.read("win.trace.jsonl")));
    assert_eq!(played.last().unwrap()["status"], "title");
}

#[test]
fn coverage_counts_events_pages_choices_and_commands() {
    let report = copy_of("gullrock").json("simulate --coverage");
    validate("report", &report).unwrap();
    let coverage = &report["coverage"];
    assert_eq!((&coverage["entities"]["touched"], &coverage["entities"]["total"]), (&json!(10), &json!(12)));
    assert_eq!(coverage["choices"]["untouched"][0]["name"], "Not now");
    assert_eq!(coverage["commands"], json!({"run": 49, "total": 64}));
}
