//! Playthroughs, routes, the prompt and the trace.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use super::editor::*;
use crate::support::{Game, NOTHING};

/// The messages of what went wrong.
fn play(editor: &Editor, playthrough: &str) -> Vec<String> {
    editor.save().write("a.play.ron", playthrough).messages("simulate")
}

fn steps(editor: &Editor, steps: &str) -> Vec<String> {
    play(editor, &format!("(steps: [{steps}])"))
}

#[test]
fn a_playthrough_may_begin_elsewhere_with_switches_variables_and_items() {
    let playthrough = r#"(start: "Yard:2,3", set: ["S2", "V3=16777217"], items: {"Key": 2, "gold": 9}, steps: [
        Expect("at('Map002:2,3') and switch(2) and variable(3) == 16777217 and variable(3) != 16777216"),
        Expect("count('Key') == 2 and has(1) and count('gold') == 9")])"#;
    assert_eq!(play(&Editor::new().map("Yard", &ROOM), playthrough), NOTHING);
}

#[test]
fn unknown_names_are_found_without_playing() {
    let game = Editor::new().save();
    game.write("a.play.ron", "(set: [\"S99\"], steps: [\nUse(\"Kye\"),\nWalkTo(\"Map001:EV007\"),\nExpect(\"variable(1)\"),\nExpect(\"done('x')\")])");
    let expected = [
        "ref::unknown a.play.ron:1",
        "ref::unknown a.play.ron:2",
        "ref::unknown a.play.ron:3",
        "expr::type a.play.ron:4",
        "ref::unknown a.play.ron:5",
    ];
    assert_eq!(game.findings("check"), expected);
}

#[test]
fn a_failed_expectation_says_what_was_so() {
    let said = steps(&Editor::new(), r#"Expect("at('Hall') and (switch(1) or has('Key'))")"#);
    assert!(
        said[0]
            .starts_with("expected the condition to hold, but switch 1 is off, and the party has 0 of item 1 \"Key\""),
        "{said:?}"
    );
}

#[test]
fn a_walk_goes_round_events_that_it_need_not_set_off() {
    let game = Editor::new().event(3, 1, &[page(TOUCH, &[add(1, 1)])]);
    assert_eq!(steps(&game, r#"WalkTo("5,1"), Expect("at('5,1') and variable(1) == 0")"#), NOTHING);
}

#[test]
fn a_walk_takes_doors_and_steps_on_the_plate_that_opens_a_gate() {
    let hall = Editor::on(&["#######", "#.....#", "#.#####"]).event(1, 2, &[page(TOUCH, &[switch(1, true)])]);
    let hall = hall.event(3, 1, &[page(ACTION, &[]), page(TOUCH, &[]).when(1)]).event(
        5,
        1,
        &[page(TOUCH, &[transfer(2, 1, 1)])],
    );
    let game = hall.map("Yard", &ROOM).named_event("Well", 4, 3, &[page(ACTION, &[say("\\C[2]Deep\\C[0].")])]);
    assert_eq!(steps(&game, r#"WalkTo("Well"), Talk("Well"), ExpectMessage("Deep.")"#), NOTHING);
}

#[test]
fn a_walk_waits_for_a_wanderer_and_fails_at_a_wall() {
    let cat = page(ACTION, &[]).with(json!({"moveType": 3, "moveRoute": move_route(json!([[15, 90], DOWN]), "")}));
    let game = Editor::on(&["#######", "#...#.#", "##.####"]).event(2, 1, &[cat]);
    assert_eq!(steps(&game, r#"WalkTo("3,1")"#), NOTHING);
    assert!(steps(&game, r#"WalkTo("5,1")"#)[0].starts_with("there is no route from `Map001:1,1` to `5,1`"));
}

#[test]
fn talk_sets_off_a_touch_event_once_and_needs_it_within_reach() {
    let game = Editor::new().named_event("Bell", 2, 1, &[page(TOUCH, &[add(1, 1)]).solid()]).named_event(
        "Far",
        5,
        3,
        &[page(ACTION, &[wait(1)])],
    );
    assert_eq!(
        steps(&game, r#"Talk("Bell"), Expect("variable(1) == 1"), Talk("Bell"), Expect("variable(1) == 2")"#),
        NOTHING
    );
    assert!(steps(&game, r#"Talk("Far")"#)[0].starts_with("event 2 \"Far\" is out of reach"));
}

#[test]
fn an_answer_that_the_screen_would_not_offer_fails_its_step() {
    let asking = |commands: Commands| Editor::new().event(0, 0, &[scene(&[commands])]);
    let cases = [
        (choose(&[wait(1), wait(1)]), r#"Choose("c")"#, "`c` is not on offer"),
        (choose(&[wait(1), wait(1)]), "Idle, Cancel", "this choice cannot be cancelled"),
        (choose(&[wait(1), wait(1)]), "Idle, Move(Up, 1)", "an event is waiting for a choice"),
        (command(103, json!([1, 2])), "Enter(100)", "100 does not fit"),
        (command(104, json!([1, 2])), r#"ChooseItem("Key")"#, "`Key` is not on offer"),
        (command(302, json!([0, 1, 0, 0, false])), "Buy(1)", "`Key` costs 5, and the party has 0"),
        (wait(1), "Battle(Win)", "nothing is waiting for a battle's outcome"),
        (give(1), r#"Use("Key")"#, "`Key` cannot be used"),
        (repeat(&[wait(60)]), r#"WalkTo("2,2")"#, "the player does not get control back: map 1 \"Hall\", event 1"),
    ];
    for (commands, step, refusal) in cases {
        let said = steps(&asking(commands), step);
        assert!(said[0].starts_with(refusal), "{step}: {said:?}");
    }
}

#[test]
fn a_crash_of_the_engine_has_its_own_code() {
    let game = Editor::new().event(2, 1, &[page(TOUCH, &[transfer(9, 1, 1)])]).save();
    assert_eq!(
        game.write("a.play.ron", "(steps: [\nMove(Right, 1)])").findings("simulate"),
        ["play::crash a.play.ron:2"]
    );
}

#[test]
fn these_steps_do_not_apply_to_a_native_game() {
    let game = Game::new(&[
        ("questwright.ron", r#"(player: (start: "a:0,0"))"#),
        ("a.map.ron", r#"(collision: ["."])"#),
        ("a.play.ron", "(steps: [Confirm])"),
    ]);
    assert!(game.messages("simulate")[0].starts_with("this step is for RPG Maker games only"));
}

#[test]
fn a_trace_first_takes_the_inputs_of_a_script() {
    let game = Editor::new().save();
    game.write("a.play.ron", r#"(steps: [Move(Right, 1), Save("s"), Move(Down, 1), Load("s"), Confirm])"#);
    let run = game.run_with_input("simulate --trace --script a.play.ron", "\nwait\r\n");
    let inputs: Vec<serde_json::Value> = run
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["input"].clone())
        .collect();
    assert_eq!(inputs, ["right", "ok", "wait"]);
}

#[test]
fn a_trace_answers_each_input_before_the_next_comes() {
    let game = Editor::new().save();
    let mut child = game.command("simulate --trace").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for x in [2, 3] {
        writeln!(input, "right").unwrap();
        assert!(output.next().unwrap().unwrap().contains(&format!("\"x\":{x},")));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn what_is_played_at_the_prompt_replays() {
    let pedlar =
        page(ACTION, &[choose(&[wait(1), command(125, json!([0, 0, 9]))]), command(302, json!([0, 1, 0, 0, false]))]);
    let game = Editor::new().named_event("Pedlar", 4, 3, &[pedlar]).save();
    let run =
        game.run_with_input("simulate --interactive --record bought", "d\ntalk Pedlar\n1\nundo\n2\n1\n1\nleave\n");
    assert!(
        run.stdout.contains("  1. Key, for 5") && run.stdout.contains("! `Key` costs 5, and the party has 4"),
        "{}",
        run.stdout
    );
    let recorded = game.read("bought.play.ron");
    assert!(
        recorded.contains("Choose(\"b\")")
            && recorded.contains("count('Key') == 1")
            && !recorded.contains("Choose(\"a\")"),
        "{recorded}"
    );
    assert_eq!(game.json("simulate")["playthroughs"][0]["passed"], true);
}
