//! `playtest` on RPG Maker games.

use serde_json::{Value, json};

use super::editor::*;
use crate::support::{Game, NOTHING};

const PLAYTEST: &str = "playtest --actions 800 -o found";
const TITLE: u32 = 354;

fn faults(editor: &Editor) -> Vec<String> {
    findings(&editor.save(), PLAYTEST)
}

/// The hall, with a door to a second map that has a door back.
fn with_cellar(rows: &[&str]) -> Editor {
    Editor::new().event(5, 1, &[page(TOUCH, &[transfer(2, 1, 1)])]).map("Cellar", rows).event(
        1,
        3,
        &[page(TOUCH, &[transfer(1, 1, 1)])],
    )
}

fn last_state(game: &Game, script: &Value) -> Value {
    let run = game.run_with_input(&format!("simulate --trace --script {}", script.as_str().unwrap()), "");
    serde_json::from_str(run.stdout.lines().rfind(|line| line.starts_with("{\"input\"")).unwrap()).unwrap()
}

#[test]
fn a_route_that_is_blocked_from_one_side_freezes_and_its_playthrough_is_short() {
    let editor = with_cellar(&ROOM).event(
        3,
        2,
        &[page(ACTION, &[say("Excuse me."), route(THIS, json!([RIGHT, LEFT]), "wait")])],
    );
    let game = editor.save();
    let report = game.json(PLAYTEST);
    assert_eq!(findings(&game, PLAYTEST), ["error play::frozen 2:2"]);
    let finding = &report["diagnostics"][0];
    assert!(
        finding["message"]
            .as_str()
            .unwrap()
            .ends_with("step 1 of this event's route (Move Right) runs into the player at 4,2"),
        "{finding}"
    );
    assert_eq!(last_state(&game, &finding["script"])["status"], "busy");
    let text = game.read(finding["script"].as_str().unwrap());
    assert_eq!(text.matches("        // ").count(), 2, "{text}");
}

#[test]
fn an_autorun_and_a_question_that_never_end_are_freezes() {
    let autorun =
        Editor::new().event(3, 1, &[page(ACTION, &[switch(1, true)]), page(AUTORUN, &[say("Again.")]).when(1)]);
    assert_eq!(faults(&autorun), ["error play::frozen 1:1"]);
    let question = Editor::new().event(3, 1, &[page(ACTION, &[repeat(&[choose(&[say("No."), say("Nor that.")])])])]);
    assert_eq!(faults(&question), ["error play::frozen 1:1"]);
}

#[test]
fn a_long_scene_a_long_count_and_a_wait_for_a_key_are_no_freezes() {
    let long: Vec<Commands> = (0..20).map(|_| wait(999)).collect();
    let count = repeat(&[add(1, 1), wait(600), branch(json!([1, 1, 0, 60, 1]), &[bare(113)])]);
    let key = repeat(&[wait(1), branch(json!([11, "pagedown"]), &[bare(113)])]);
    for commands in [long.concat(), count, key] {
        let report = Editor::new().event(3, 1, &[page(ACTION, &[commands, say("Done.")])]).save().json(PLAYTEST);
        assert_eq!(report["diagnostics"], json!([]));
        assert_eq!(report["playtest"]["borders"], json!([]));
    }
}

#[test]
fn a_loop_that_waits_for_a_script_is_a_border_and_no_fault() {
    let waits = repeat(&[wait(1), branch(json!([12, "TouchInput.isTriggered()"]), &[bare(113)])]);
    let report = Editor::new().event(3, 1, &[page(ACTION, &[waits])]).save().json(PLAYTEST);
    assert_eq!(report["diagnostics"], json!([]));
    assert!(report["playtest"]["borders"][0]["obstacle"].as_str().unwrap().contains("TouchInput"), "{report}");
}

#[test]
fn two_doors_into_one_dead_end_are_one_trap() {
    let doors = Editor::new().event(5, 1, &[page(TOUCH, &[transfer(2, 1, 1)])]).event(
        5,
        3,
        &[page(TOUCH, &[transfer(2, 2, 2)])],
    );
    let found = faults(&doors.map("Pit", &ROOM));
    assert!(found.len() == 1 && found[0].starts_with("warning play::trapped 1:"), "{found:?}");
}

#[test]
fn a_trap_that_an_event_springs_is_blamed_on_that_event() {
    let editor = Editor::new()
        .event(5, 1, &[page(TOUCH, &[transfer(2, 1, 1)])])
        .map("Cellar", &ROOM)
        .event(1, 3, &[page(TOUCH, &[transfer(1, 1, 1)]), page(TOUCH, &[]).when(1)])
        .event(4, 2, &[page(ACTION, &[switch(1, true)])]);
    assert_eq!(faults(&editor), ["warning play::trapped 2:2"]);
}

#[test]
fn a_place_that_only_a_poor_player_cannot_leave_is_a_trap() {
    let gold = |amount: u32| command(125, json!([0, 0, amount]));
    let editor = Editor::new()
        .event(2, 2, &[page(ACTION, &[gold(10), self_switch("A")]), done()])
        .event(5, 3, &[page(TOUCH, &[transfer(2, 1, 1)])])
        .map("Island", &ROOM)
        .event(3, 1, &[page(ACTION, &[branch(json!([7, 10, 0]), &[transfer(1, 1, 1)])])]);
    assert_eq!(faults(&editor), ["warning play::trapped 1:2"]);
}

#[test]
fn a_trap_that_no_command_leads_into_is_listed_as_not_confirmed() {
    let game = Editor::new().map("Pit", &ROOM).save();
    game.write("pit.play.ron", r#"(steps: [Warp("Pit:1,1")])"#);
    let arguments = format!("{PLAYTEST} --script pit.play.ron");
    let trap = r#"a trap on map 2 "Pit": no command was found that causes it"#;
    assert_eq!(game.json(&arguments)["playtest"]["unconfirmed"], json!([trap]));
    let summary = game.run(&arguments).stdout;
    assert!(summary.contains(&format!("not confirmed  {trap}")), "{summary}");
    assert_eq!(game.json(PLAYTEST)["playtest"].get("unconfirmed"), None);
}

#[test]
fn any_way_out_makes_it_no_trap() {
    let pit = Editor::new().event(5, 1, &[page(TOUCH, &[transfer(2, 1, 1)])]).map("Pit", &ROOM);
    let out = || transfer(1, 1, 1);
    let lucky = [command(122, json!([1, 1, 0, 2, 1, 200])), branch(json!([1, 1, 0, 200, 0]), &[switch(1, true)])];
    let by_chance = pit.clone().event(4, 2, &[page(ACTION, &lucky), page(ACTION, &[out()]).when(1)]);
    let in_time = pit.clone().event(0, 0, &[page(PARALLEL, &[vec![wait(999); 12].concat(), out()])]);
    let on_one_tile = pit.clone().event(
        0,
        0,
        &[page(PARALLEL, &[read(1, [5, PLAYER, 0]), branch(json!([1, 1, 0, 5, 0]), &[out()])])],
    );
    let by_a_script = pit.clone().event(4, 2, &[page(ACTION, &[command(355, json!(["goHome()"]))])]);
    let counts = page(PARALLEL, &[command(355, json!(["$gameVariables._data[2] += 1"]))]);
    let counted_out = page(AUTORUN, &[out()])
        .with(json!({"conditions": {"variableValid": true, "variableId": 2, "variableValue": 99}}));
    let by_a_scripts_count = pit.clone().event(0, 1, &[scene(&[set(2, 1)])]).event(0, 0, &[counts, counted_out]);
    let by_an_item = Editor::new()
        .common_event(&[out()])
        .item("Rope", json!({"consumable": false, "effects": [{"code": 44, "dataId": 1}]}))
        .event(5, 1, &[page(TOUCH, &[give(2), transfer(2, 1, 1)])])
        .map("Pit", &ROOM);
    let to_the_title = pit.event(4, 2, &[page(ACTION, &[bare(TITLE)])]);
    for editor in [by_chance, in_time, on_one_tile, by_a_script, by_a_scripts_count, by_an_item, to_the_title] {
        assert_eq!(faults(&editor), NOTHING);
    }
}

#[test]
fn a_transfer_to_a_missing_map_by_a_variable_is_a_crash() {
    let editor = Editor::new().event(3, 1, &[page(ACTION, &[set(1, 9), command(201, json!([1, 1, 2, 2, 0, 0]))])]);
    assert_eq!(faults(&editor), ["error play::crash 1:1"]);
}

/// A count in the cellar opens a number lock in the hall.
fn riddle() -> Editor {
    let lock = [command(103, json!([2, 4])), branch(json!([1, 2, 0, 4711, 0]), &[bare(TITLE)])];
    Editor::new()
        .event(5, 1, &[page(TOUCH, &[transfer(2, 1, 1)])])
        .event(3, 3, &[page(ACTION, &[branch(json!([1, 1, 0, 12, 1]), &lock)])])
        .event(5, 3, &[page(ACTION, &[say("Never.")]).when(7)])
        .map("Cellar", &ROOM)
        .event(1, 3, &[page(TOUCH, &[transfer(1, 1, 1)])])
        .event(4, 2, &[page(ACTION, &[choose(&[set(1, 0), add(1, 1)])])])
}

#[test]
fn it_works_out_what_opens_the_ending_and_says_what_stayed_shut() {
    let game = riddle().save();
    let report = game.json(PLAYTEST);
    let played = &report["playtest"];
    assert_eq!(played["maps"], json!(["Map001", "Map002"]));
    assert_eq!(last_state(&game, &played["endings"][0])["status"], "title");
    assert_eq!(played["borders"][0]["obstacle"], "switch 7 was never on; no event changes that");
}

#[test]
fn the_same_seed_and_actions_give_the_same_bytes_on_any_number_of_threads() {
    let game = riddle().save();
    let run = |threads| {
        let run =
            game.command("playtest --actions 4000 -o found --format json").env("RAYON_NUM_THREADS", threads).output();
        (run.unwrap().stdout, game.read("found/ending-1.play.ron"))
    };
    assert_eq!(run("1"), run("5"));
}

#[test]
fn it_begins_where_a_script_ends() {
    let game = riddle().save();
    game.write("late.play.ron", r#"(set: ["S7"], steps: [Idle, Move(Right, 4)])"#);
    let report = game.json(&format!("{PLAYTEST} --script late.play.ron"));
    assert_eq!(report["playtest"]["borders"], json!([]));
    let ending = game.read("found/ending-1.play.ron");
    assert!(ending.contains(r#"set: ["S7"]"#) && ending.contains("Idle,\n        Move(Right, 4),"), "{ending}");
    assert_eq!(last_state(&game, &report["playtest"]["endings"][0])["status"], "title");
}
