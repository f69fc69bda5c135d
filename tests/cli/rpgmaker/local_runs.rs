//! The rules that play a page in the engine.

use serde_json::json;

use super::editor::*;
use crate::support::NOTHING;

const ENDLESS: [&str; 1] = ["error event::endless-autorun 1:1"];
const BLOCKED: [&str; 1] = ["error event::blocked-route 1:1"];

fn autorun(pages: &[Page]) -> Editor {
    Editor::new().event(0, 0, pages)
}

#[test]
fn an_autorun_must_end() {
    let talk = |then: Commands| page(AUTORUN, &[say("Hello"), then]);
    assert_eq!(autorun(&[talk(add(1, 1))]).check(), ENDLESS);
    assert_eq!(autorun(&[talk(self_switch("A"))]).check(), ENDLESS);
    assert_eq!(autorun(&[talk(self_switch("B")), done()]).check(), ENDLESS);
    assert_eq!(autorun(&[talk(repeat(&[wait(1)])), done()]).check(), ENDLESS);
    assert_eq!(autorun(&[talk(self_switch("A")), done()]).check(), NOTHING);
    assert_eq!(autorun(&[talk(erase())]).check(), NOTHING);
    assert_eq!(autorun(&[talk(call(1)), done()]).common_event(&[self_switch("A")]).check(), NOTHING);
    assert_eq!(autorun(&[talk(route(THIS, json!([[27, 1]]), "")), page(TOUCH, &[]).when(1)]).check(), NOTHING);
}

#[test]
fn pages_that_hand_over_in_a_circle_are_one_finding() {
    let pages = [page(AUTORUN, &[wait(1), switch(1, true)]), page(AUTORUN, &[wait(1), switch(1, false)]).when(1)];
    assert_eq!(autorun(&pages).check(), ENDLESS);
    assert!(autorun(&pages).messages()[0].contains("2 autorun pages take turns for ever"));
}

#[test]
fn an_autorun_may_wait_for_a_key_a_choice_a_count_or_a_parallel_event() {
    let key = branch(json!([11, "ok"]), &[erase()]);
    assert_eq!(autorun(&[page(AUTORUN, &[key])]).check(), NOTHING);
    assert_eq!(autorun(&[page(AUTORUN, &[choose(&[wait(1), erase()])])]).check(), NOTHING);
    let counted =
        page(TOUCH, &[]).with(json!({"conditions": {"variableValid": true, "variableId": 1, "variableValue": 50}}));
    assert_eq!(autorun(&[page(AUTORUN, &[add(1, 1), wait(1)]), counted]).check(), NOTHING);
    let waiting = autorun(&[page(AUTORUN, &[wait(1)]), page(TOUCH, &[]).when(1)]);
    assert_eq!(waiting.event(0, 1, &[page(PARALLEL, &[wait(600), switch(1, true)])]).check(), NOTHING);
}

#[test]
fn an_autorun_whose_switch_is_only_on_during_another_event_never_starts() {
    let game = autorun(&[page(AUTORUN, &[wait(1)]).when(1)]);
    assert_eq!(
        game.clone().event(2, 1, &[page(ACTION, &[switch(1, true), say("Hm"), switch(1, false)])]).check(),
        NOTHING
    );
    assert_eq!(game.event(2, 1, &[page(ACTION, &[switch(1, true)])]).check(), ENDLESS);
}

#[test]
fn an_autorun_common_event_must_turn_its_switch_off() {
    let common = |last: Commands| json!({"trigger": 1, "switchId": 1, "list": ([say("Hm"), last, bare(0)].concat())});
    let lever = Editor::new().event(2, 1, &[page(ACTION, &[switch(1, true)])]);
    assert_eq!(
        lever.clone().row("CommonEvents", "", common(switch(2, false))).check(),
        ["error event::endless-autorun"]
    );
    assert_eq!(lever.row("CommonEvents", "", common(switch(1, false))).check(), NOTHING);
}

#[test]
fn a_route_is_tried_from_every_side() {
    let stove = |x, y, steps, options| Editor::new().event(x, y, &[page(ACTION, &[route(PLAYER, steps, options)])]);
    assert_eq!(stove(3, 2, json!([BACKWARD]), "wait").check(), BLOCKED);
    assert_eq!(stove(3, 2, json!([BACKWARD]), "").check(), BLOCKED);
    assert_eq!(stove(3, 0, json!([BACKWARD]), "wait").check(), NOTHING);
    assert_eq!(stove(3, 2, json!([BACKWARD]), "wait skip").check(), NOTHING);
    assert_eq!(stove(3, 2, json!([THROUGH_ON, BACKWARD, 38]), "wait").check(), NOTHING);
}

#[test]
fn an_event_may_walk_into_the_player_who_waits_for_it() {
    let guard = |options| {
        Editor::new().event(3, 2, &[page(ACTION, &[choose(&[wait(1), route(THIS, json!([LEFT]), options)])])])
    };
    assert_eq!(guard("wait").check(), BLOCKED);
    assert!(guard("wait").messages()[0].contains(
        "when the player is at 2,2, facing right: step 1 of this event's route (Move Left) runs into the player at 2,2"
    ));
    assert_eq!(guard("").check(), NOTHING);
}

#[test]
fn only_what_stays_blocks_a_route() {
    let past = |pages: &[Page]| {
        Editor::new().event(0, 0, &[scene(&[route(PLAYER, json!([RIGHT]), "wait")])]).event(2, 1, pages)
    };
    assert_eq!(past(&[page(ACTION, &[])]).check(), BLOCKED);
    assert_eq!(past(&[page(ACTION, &[]).with(json!({"moveType": 1}))]).check(), NOTHING);
    assert_eq!(
        past(&[page(ACTION, &[])]).event(0, 1, &[page(PARALLEL, &[route(2, json!([DOWN]), "skip")])]).check(),
        NOTHING
    );
}

#[test]
fn a_route_that_is_waited_for_must_not_repeat() {
    assert_eq!(Editor::new().event(3, 2, &[page(ACTION, &[route(THIS, json!([20]), "wait repeat")])]).check(), BLOCKED);
}

#[test]
fn a_scene_is_followed_into_the_autorun_that_it_starts() {
    let march = page(AUTORUN, &[route(PLAYER, json!([UP]), "wait"), switch(1, false)]).when(1);
    let game = |y| {
        Editor::new().event(0, 0, std::slice::from_ref(&march)).event(3, y, &[page(TOUCH, &[switch(1, true)])]).check()
    };
    assert_eq!(game(1), BLOCKED);
    assert_eq!(game(2), NOTHING);
}

#[test]
fn a_scene_that_runs_once_is_not_tried_from_a_door_that_opens_later() {
    let welcome = [page(AUTORUN, &[route(PLAYER, json!([DOWN]), "wait"), switch(1, true), self_switch("A")]), done()];
    let game = |front_y, back_door: Page| {
        let hall = Editor::new().event(2, 1, &[page(TOUCH, &[transfer(2, 1, front_y)])]).event(5, 3, &[back_door]);
        hall.map("Yard", &ROOM).event(0, 0, &welcome).event(3, 1, &[page(TOUCH, &[transfer(1, 1, 1)])]).check()
    };
    let back_door = || page(TOUCH, &[transfer(2, 5, 3)]);
    assert_eq!(game(1, back_door().when(1)), NOTHING);
    assert_eq!(game(1, back_door()), ["warning event::blocked-route 2:1"]);
    assert_eq!(game(3, back_door().when(1)), ["error event::blocked-route 2:1"]);
}

#[test]
fn a_guard_who_gives_way_later_is_not_met_from_behind() {
    let guard = [page(TOUCH, &[route(PLAYER, json!([LEFT]), "wait")]).solid(), page(TOUCH, &[]).when(1)];
    let game = Editor::on(&["########", "#......#", "########"]).event(4, 1, &guard).event(
        2,
        0,
        &[page(ACTION, &[switch(1, true)])],
    );
    assert_eq!(game.check(), NOTHING);
}

#[test]
fn a_route_behind_a_guess_is_a_warning() {
    let steps = [branch(json!([7, 0, 0]), &[route(PLAYER, json!([UP]), "wait")])];
    assert_eq!(Editor::new().event(3, 0, &[page(ACTION, &steps)]).check(), ["warning event::blocked-route 1:1"]);
}

#[test]
fn a_landing_by_variables_is_worked_out_for_each_tile() {
    let edge = page(TOUCH, &[set(1, 2), set(2, 1), read(3, [5, PLAYER, 1]), command(201, json!([1, 1, 2, 3, 0, 0]))]);
    let hall = (1..=3).fold(Editor::new(), |hall, y| hall.event(5, y, std::slice::from_ref(&edge)));
    let game = hall.map("Road", &["####", "#..#", "##.#", "#..#"]).event(2, 2, &[page(TOUCH, &[transfer(1, 1, 1)])]);
    assert_eq!(game.check(), ["error warp::blocked-landing 1:2"]);
}
