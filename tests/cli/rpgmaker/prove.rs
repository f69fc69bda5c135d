//! `prove` on RPG Maker games.

use serde_json::{Value, json};

use super::editor::*;
use crate::support::copy_of;

const CORRIDOR: [&str; 3] = ["#######", "#.....#", "#######"];

fn title() -> Commands {
    bare(354)
}

fn take(item: u32) -> Commands {
    command(126, json!([item, 1, 0, 1]))
}

fn verdict(editor: &Editor) -> (String, Value) {
    let report = editor.save().json("prove -o proofs");
    (report["goal"]["verdict"].as_str().unwrap().to_owned(), report["diagnostics"][0].clone())
}

fn locked_door() -> [Page; 2] {
    [page(ACTION, &[branch(json!([8, 1]), &[take(1), self_switch("A")])]), done()]
}

#[test]
fn the_example_game_is_proved_and_its_playthrough_wins() {
    let game = copy_of("gullrock");
    let report = game.json("prove -o proofs");
    assert_eq!(report["goal"]["verdict"], "proved", "{report}");
    assert!(!report["assumptions"].as_array().unwrap().is_empty());
    let run = game.run("simulate --trace --script proofs/goal.play.ron");
    assert!(run.stdout.lines().last().unwrap().contains(r#""status":"title""#), "{}", run.stdout);
}

#[test]
fn a_key_that_can_be_wasted_is_named() {
    let editor = Editor::on(&["#######", "#.....#", "#.#####"])
        .event(0, 0, &[page(AUTORUN, &[give(1), self_switch("A")]), done()])
        .event(1, 2, &locked_door())
        .event(3, 1, &locked_door())
        .event(5, 1, &[page(TOUCH, &[title()])]);
    let (verdict, finding) = verdict(&editor);
    assert_eq!((verdict.as_str(), &finding["place"]["event"]), ("softlock", &json!(2)));
    assert!(
        finding["message"].as_str().unwrap().ends_with("it takes item 1 \"Key\", which is still needed"),
        "{finding}"
    );
}

#[test]
fn an_unwinnable_game_names_what_stays_in_the_way() {
    let toad = [page(ACTION, &[switch(2, true)]), page(TOUCH, &[]).when(1)];
    let (verdict, finding) =
        verdict(&Editor::on(&CORRIDOR).named_event("Toad", 3, 1, &toad).event(5, 1, &[page(TOUCH, &[title()])]));
    assert_eq!(verdict, "unwinnable");
    assert!(
        finding["help"].as_str().unwrap().contains("\"Toad\" at 3,1 never makes way, as switch 1 was never on"),
        "{finding}"
    );
}

#[test]
fn a_freeze_from_one_side_and_a_rare_roll_are_softlocks() {
    let exit = Editor::new().event(5, 1, &[page(TOUCH, &[title()])]);
    let from_one_side = exit.clone().event(3, 2, &[page(ACTION, &[route(THIS, json!([RIGHT, LEFT]), "wait")])]);
    assert_eq!(verdict(&from_one_side).0, "softlock");
    let unlucky = [
        command(122, json!([1, 1, 0, 2, 1, 6])),
        branch(json!([1, 1, 0, 6, 0]), &[transfer(2, 1, 1)]),
        self_switch("A"),
    ];
    assert_eq!(verdict(&exit.event(3, 2, &[page(ACTION, &unlucky), done()]).map("Pit", &ROOM)).0, "softlock");
}

#[test]
fn a_verdict_that_hangs_on_a_script_or_on_timing_is_unknown_and_names_the_event() {
    let guarded = Editor::new().event(3, 1, &[page(ACTION, &[branch(json!([12, "isHero()"]), &[title()])])]);
    let closing = Editor::new()
        .event(0, 0, &[page(PARALLEL, &[wait(300), switch(1, true), wait(300), switch(1, false)])])
        .event(5, 1, &[page(TOUCH, &[title()]), page(TOUCH, &[]).when(1)]);
    for editor in [guarded, closing] {
        let (verdict, finding) = verdict(&editor);
        assert_eq!((verdict.as_str(), &finding["place"]["event"]), ("unknown", &json!(1)), "{finding}");
    }
}

#[test]
fn a_scene_that_a_slow_parallel_event_ends_is_neither_a_softlock_nor_unwinnable() {
    let editor = Editor::new()
        .event(0, 0, &[page(AUTORUN, &[wait(1)]), page(TOUCH, &[]).when(1)])
        .event(0, 1, &[page(PARALLEL, &[vec![wait(999); 20].concat(), switch(1, true), erase()])])
        .event(5, 1, &[page(TOUCH, &[title()])]);
    let (verdict, finding) = verdict(&editor);
    assert!(verdict == "proved" || verdict == "unknown", "{finding}");
}

#[test]
fn with_no_ending_the_goal_is_never_to_be_stuck() {
    let door = Editor::new().event(5, 1, &[page(TOUCH, &[transfer(2, 1, 1)])]).map("Cellar", &ROOM);
    assert_eq!(verdict(&door).0, "softlock");
    assert_eq!(verdict(&door.event(1, 3, &[page(TOUCH, &[transfer(1, 1, 1)])])).0, "proved");
}

#[test]
fn prove_playtest_and_playthroughs_all_check_always() {
    let game = Editor::new()
        .event(3, 3, &[page(ACTION, &[switch(1, true)])])
        .event(5, 1, &[page(TOUCH, &[transfer(2, 1, 1)])])
        .map("Throne", &ROOM)
        .event(3, 1, &[page(TOUCH, &[title()])])
        .save();
    game.write("questwright.ron", r#"(always: ["not at('Throne') or switch(1)"])"#);
    assert_eq!(findings(&game, "playtest --actions 300"), ["error prove::invariant"]);
    assert_eq!(findings(&game, "prove -o proofs"), ["error prove::invariant"]);
    assert_eq!(findings(&game, "simulate --script proofs/always-1.play.ron"), ["error prove::invariant"]);
}
