//! The quirks of movement, pages and triggers. The frames and values here are those that the real engines give.

use serde_json::json;

use super::editor::*;

const EVENT_X: [i32; 3] = [5, 1, 0];

#[test]
fn a_step_takes_sixteen_frames_and_a_blocked_one_only_turns() {
    let states = Editor::new().trace("right,up");
    assert_eq!(
        states.iter().map(|state| (tile(state), state["frame"].as_u64().unwrap())).collect::<Vec<_>>(),
        [((2, 1), 17), ((2, 1), 20)]
    );
    assert_eq!(states[1]["direction"], 8);
}

#[test]
fn one_closed_side_stops_both_ways_and_a_ladder_turns_the_player() {
    let game = Editor::on(&["####", "#_H#", "#..#", "####"]);
    assert_eq!(tile(&game.after("down")), (1, 1));
    assert_eq!(game.after("right")["direction"], 8);
    assert_eq!(tile(&game.after("right,down,left,up")), (1, 2));
}

#[test]
fn a_looping_map_has_no_edge() {
    let game = Editor::on(&["...", "...", "..."]).change("Map001", json!({"scrollType": 2}));
    assert_eq!(tile(&game.after("left,left,up,up")), (2, 0));
}

#[test]
fn a_tile_event_bridges_a_wall() {
    let bridge = page(TOUCH, &[]).with(json!({"image": {"tileId": FLOOR_TILE}}));
    assert_eq!(tile(&Editor::on(&["#####", "#.#.#", "#####"]).event(2, 1, &[bridge]).after("right,right")), (3, 1));
}

#[test]
fn the_button_reaches_across_one_counter_and_sets_off_touch_events_too() {
    let across = |row: &str, x| {
        Editor::on(&["######", row]).event(x, 1, &[page(TOUCH, &[add(1, 1)]).solid()]).after("right,ok")["variables"]
            .clone()
    };
    assert_eq!(
        [across("#.=..#", 3), across("#.==.#", 4), across("#.#..#", 3)],
        [json!({"1": 1}), json!({}), json!({})]
    );
}

#[test]
fn neither_a_transfer_nor_a_cutscene_sets_off_the_tile_underfoot() {
    let game = Editor::new().event(0, 0, &[scene(&[transfer(1, 2, 1), route(PLAYER, json!([RIGHT]), "wait")])]);
    let game = game.event(2, 1, &[page(TOUCH, &[add(1, 1)])]).event(3, 1, &[page(TOUCH, &[add(2, 1)])]);
    assert_eq!(game.after("ok,left")["variables"], json!({"1": 1}));
}

#[test]
fn an_event_is_blocked_by_one_below_it_but_not_by_one_with_no_page() {
    let walked = |obstacle: Page| {
        let walker = scene(&[route(THIS, json!([RIGHT]), "wait skip"), read(1, EVENT_X)]);
        Editor::new().event(2, 2, &[walker]).event(3, 2, &[obstacle]).after("ok")["variables"]["1"].clone()
    };
    assert_eq!([walked(page(TOUCH, &[])), walked(page(ACTION, &[]).when(1))], [2, 3]);
}

#[test]
fn a_follower_blocks_an_event() {
    let steps = [route(PLAYER, json!([RIGHT]), "wait"), route(THIS, json!([UP]), "wait skip"), read(1, [5, 1, 1])];
    let alone = Editor::new().event(1, 2, &[scene(&steps).solid()]);
    let with_friend = alone.clone().change("System", json!({"partyMembers": [1, 2]}));
    assert_eq!([alone, with_friend].map(|game| game.after("ok")["variables"]["1"].clone()), [1, 2]);
}

#[test]
fn nothing_blocks_a_jump() {
    let state = Editor::new().event(0, 0, &[scene(&[route(PLAYER, json!([[14, -3, 0]]), "wait")])]).after("ok");
    assert_eq!((tile(&state), &state["direction"], &state["frame"]), ((-2, 1), &json!(4), &json!(21)));
}

#[test]
fn a_change_of_page_ends_a_forced_route_in_mv_only() {
    let director =
        scene(&[route(1, json!([RIGHT, RIGHT, RIGHT]), ""), wait(5), switch(1, true), wait(90), read(1, EVENT_X)]);
    let game = Editor::new().event(1, 3, &[page(ACTION, &[]), page(ACTION, &[]).when(1)]).event(0, 0, &[director]);
    assert_eq!([game.after("ok"), game.mz().after("ok")].map(|state| state["variables"]["1"].clone()), [2, 4]);
}

#[test]
fn an_events_own_route_loses_a_step_to_a_forced_one_except_in_later_mz() {
    let own = json!({"moveType": 3, "moveFrequency": 5, "moveRoute": move_route(json!([[27, 1], [27, 2]]), "")});
    let game =
        Editor::new().event(3, 3, &[page(ACTION, &[]).with(own)]).event(0, 0, &[scene(&[route(1, json!([]), "")])]);
    assert_eq!(game.after("wait")["switches"], json!([2]));
    let mz = game.mz().save();
    assert_eq!(trace(&mz, "wait")[0]["switches"], json!([1, 2]));
    mz.write("js/rmmz_core.js", "Utils.RPGMAKER_VERSION = \"1.1.1\";");
    assert_eq!(trace(&mz, "wait")[0]["switches"], json!([2]));
}

#[test]
fn an_event_faces_the_player_while_it_talks_and_a_page_with_the_same_picture_does_not_turn_it() {
    let facing = |variable| read(variable, [5, 1, 2]);
    let talker = page(ACTION, &[facing(1), switch(1, true), wait(2), facing(2)]);
    let game =
        Editor::new().event(2, 1, &[talker, page(ACTION, &[]).when(1)]).event(0, 0, &[page(PARALLEL, &[facing(3)])]);
    assert_eq!(game.after("right,ok,wait")["variables"], json!({"1": 4, "2": 4, "3": 2}));
}

#[test]
fn only_events_near_the_screen_move_by_themselves() {
    let walks =
        page(ACTION, &[]).with(json!({"moveType": 3, "moveFrequency": 5, "moveRoute": move_route(json!([DOWN]), "")}));
    let watcher = page(PARALLEL, &[read(1, [5, 1, 1]), read(2, [5, 2, 1])]);
    let game = Editor::on(&[&".".repeat(40) as &str; 4])
        .event(25, 1, std::slice::from_ref(&walks))
        .event(26, 1, &[walks])
        .event(0, 0, &[watcher]);
    assert_eq!(game.after("wait")["variables"], json!({"1": 2, "2": 1}));
}

#[test]
fn an_event_that_walks_into_the_player_touches_them() {
    let chaser = page(2, &[add(1, 1), erase()]).solid().with(json!({"moveType": 2, "moveFrequency": 5}));
    assert_eq!(Editor::new().event(3, 1, &[chaser]).after("wait,wait,wait,wait")["variables"], json!({"1": 1}));
}

#[test]
fn a_boat_keeps_to_the_water_and_the_airship_must_rise_and_find_ground() {
    let vehicles = json!({"boat": {"startMapId": 1, "startX": 2, "startY": 1}, "airship": {"startMapId": 1, "startX": 4, "startY": 1}});
    let game = Editor::on(&["#######", "#.~~.#.", "#######"]).change("System", vehicles);
    let states = game.trace("right,ok,right,right,ok,ok,right,ok,right,ok");
    let columns: Vec<i64> = states.iter().map(|state| tile(state).0).collect();
    assert_eq!(columns, [1, 2, 3, 3, 4, 4, 5, 5, 6, 6]);
    assert_eq!(states[9]["frame"], 173);
}
