//! The rules that need no run of the engine. Each has near misses that must stay silent.

use serde_json::json;

use super::editor::*;
use crate::support::NOTHING;

/// With a pillar at 3,2, and a door back at 1,3.
fn with_cellar(hall: Editor) -> Editor {
    hall.map("Cellar", &["#######", "#.....#", "#..#..#", "#.....#", "#######"]).event(1, 3, &[door(1, 1, 1)])
}

fn door(map: u32, x: i32, y: i32) -> Page {
    page(TOUCH, &[transfer(map, x, y)])
}

#[test]
fn a_transfer_must_lead_to_a_tile_with_a_step_to_take() {
    let hall = Editor::new()
        .event(2, 1, &[door(9, 1, 1)])
        .event(3, 1, &[door(2, 20, 1)])
        .event(4, 1, &[door(2, 3, 2)])
        .event(5, 1, &[door(2, 5, 3)]);
    let game = with_cellar(hall);
    assert_eq!(
        game.check(),
        ["error warp::unknown-map 1:1", "error warp::out-of-bounds 1:2", "error warp::blocked-landing 1:3"]
    );
    assert_eq!(
        game.messages()[2],
        "map 1 \"Hall\", event 3 at 4,1, page 1: the transfer lands in a wall of map 2 \"Cellar\", at 3,2 \
         (move the landing, or clear the wall; the nearest open tile is 3,1)"
    );
}

#[test]
fn a_landing_in_a_wall_is_sound_if_something_moves_the_player_on() {
    let walk_out = route(PLAYER, json!([THROUGH_ON, DOWN, 38]), "wait");
    let into_pillar = || with_cellar(Editor::new().event(2, 1, &[door(2, 3, 2)]));
    assert_eq!(
        with_cellar(Editor::new().event(2, 1, &[page(TOUCH, &[transfer(2, 3, 2), walk_out.clone()])])).check(),
        NOTHING
    );
    assert_eq!(into_pillar().event(0, 0, &[scene(&[walk_out])]).check(), NOTHING);
    assert_eq!(
        into_pillar().event(3, 2, &[page(TOUCH, &[]).with(json!({"image": {"tileId": FLOOR_TILE}}))]).check(),
        NOTHING
    );
    assert_eq!(into_pillar().event(4, 2, &[page(ACTION, &[transfer(1, 1, 1)])]).check(), NOTHING);
    assert_eq!(
        into_pillar().event(4, 2, &[page(ACTION, &[say("Stuck?")])]).check(),
        ["warning warp::blocked-landing 1:1"]
    );
}

#[test]
fn another_choices_transfer_rescues_nobody() {
    let lift = page(ACTION, &[choose(&[transfer(2, 3, 2), transfer(2, 1, 1)])]);
    assert_eq!(with_cellar(Editor::new().event(2, 1, &[lift])).check(), ["error warp::blocked-landing 1:1"]);
}

#[test]
fn a_transfer_that_nobody_can_set_off_or_that_a_boat_takes_is_no_fault() {
    let sea = ["#####", "#.~~#", "#.###"];
    let game = Editor::on(&sea).event(3, 1, &[door(2, 2, 1)]).map("Sea", &sea);
    assert_eq!(game.check(), NOTHING);
    let sailing = game
        .event(3, 1, &[door(1, 2, 1)])
        .change("System", json!({"boat": {"startMapId": 1, "startX": 2, "startY": 1}}));
    assert_eq!(sailing.check(), NOTHING);
}

#[test]
fn a_start_needs_a_map_and_a_step() {
    for start in [json!({"startX": 0}), json!({"startX": 50}), json!({"startMapId": 0})] {
        assert_eq!(Editor::new().change("System", start).check(), ["error map::blocked-start"]);
    }
}

#[test]
fn faults_on_a_map_that_nothing_leads_to_are_warnings() {
    let game = Editor::new().map("Test", &ROOM).event(2, 1, &[door(9, 1, 1)]).event(3, 1, &[door(3, 1, 1)]);
    let game = game.map("Behind", &ROOM).event(2, 1, &[door(2, 1, 1)]).map("Folder", &ROOM);
    assert_eq!(game.check(), ["warning map::unreachable-map 2", "warning warp::unknown-map 2:1"]);
    assert!(game.messages()[0].starts_with("the player cannot get to map 2 \"Test\", nor to 1 map beyond it"));
}

#[test]
fn a_map_needs_a_way_out_or_an_ending() {
    let pit = || Editor::new().event(2, 1, &[door(2, 1, 1)]).map("Pit", &["#####", "#..##", "####.", "####."]);
    assert_eq!(pit().check(), ["warning map::one-way-trap 2"]);
    assert_eq!(pit().event(4, 3, &[door(1, 1, 1)]).check(), ["warning map::one-way-trap 2"]);
    assert_eq!(pit().event(2, 1, &[page(ACTION, &[bare(354)])]).check(), NOTHING);
}

#[test]
fn a_missing_reference_is_an_error_only_where_the_engine_throws() {
    let with = |commands: Commands| Editor::new().event(2, 1, &[page(ACTION, &[commands])]);
    let ignored = [
        call(9),
        give(9),
        command(129, json!([9, 0, false])),
        command(301, json!([0, 9, false, false])),
        route(9, json!([]), ""),
        command(119, json!(["x"])),
        switch(99, true),
    ];
    for commands in ignored {
        assert_eq!(with(commands).check(), ["warning ref::unknown 1:1"]);
    }
    assert_eq!(with(command(282, json!([9]))).check(), ["error ref::unknown 1:1"]);
    let animation = with(command(212, json!([THIS, 9, false])));
    assert_eq!([animation.check(), animation.mz().check()], [["error ref::unknown 1:1"], ["warning ref::unknown 1:1"]]);
    assert_eq!(with(command(302, json!([0, 0, 0, 0, false]))).check(), NOTHING);
}

#[test]
fn parameters_must_fit_their_code() {
    let game = Editor::new().event(
        2,
        1,
        &[page(ACTION, &[command(121, json!(["A", 0])), command(124, json!([1])), command(999, json!([{}]))])],
    );
    assert_eq!(game.check(), ["error event::malformed 1:1"]);
    assert!(game.messages()[0].contains("Control Switches needs a number as its parameter 1, but has the text \"A\""));
}

#[test]
fn a_page_is_shadowed_by_a_later_one_that_needs_no_more() {
    let at_least = |value: u32| json!({"conditions": {"variableValid": true, "variableId": 1, "variableValue": value}});
    let talk = || page(ACTION, &[say("Hello"), add(1, 1), switch(1, true)]);
    let game = Editor::new().event(2, 1, &[talk().when(1), talk()]).event(
        3,
        1,
        &[talk().with(at_least(5)), talk().with(at_least(2))],
    );
    let game = game.event(4, 1, &[talk().with(at_least(2)), talk().with(at_least(5))]).event(
        5,
        1,
        &[page(ACTION, &[]), talk()],
    );
    assert_eq!(game.check(), ["warning event::shadowed-page 1:1", "warning event::shadowed-page 1:2"]);
}

#[test]
fn the_copies_of_a_shadowed_page_get_one_finding() {
    let pages = [page(ACTION, &[say("Hello")]), page(ACTION, &[transfer(1, 1, 1), transfer(2, 1, 1)])];
    let game = Editor::new().event(3, 1, &pages).map("Copy", &ROOM).event(3, 1, &pages);
    assert_eq!(game.check(), ["warning event::shadowed-page 1:1"]);
    assert!(game.messages()[0].contains("(2 copies in all)"));
}

#[test]
fn content_must_not_wait_for_what_nothing_sets() {
    let ghost = |switch| page(ACTION, &[say("Boo")]).when(switch);
    let setters = page(ACTION, &[command(121, json!([2, 4, 0])), switch(1, false), route(THIS, json!([[27, 5]]), "")]);
    let game = Editor::new().event(2, 1, &[ghost(1)]).event(3, 1, &[ghost(3)]).event(4, 1, &[ghost(5)]).event(
        5,
        1,
        &[setters],
    );
    assert_eq!(game.check(), ["warning expr::never-set 1:1"]);
    let mixed_up =
        Editor::new().event(2, 1, &[page(ACTION, &[self_switch("B")]), page(ACTION, &[say("Again?")]).after("A")]);
    assert_eq!(mixed_up.check(), ["warning expr::never-set 1:1"]);
    let too_low =
        Editor::new().event(2, 1, &[page(ACTION, &[set(1, 2), branch(json!([1, 1, 0, 3, 1]), &[say("Three")])])]);
    assert!(too_low.messages()[0].contains("this branch waits for variable 1, which nothing brings up to 3"));
}

#[test]
fn an_item_that_is_asked_for_must_come_from_somewhere() {
    let lock = Editor::new().event(2, 1, &[page(ACTION, &[branch(json!([8, 1]), &[say("Open")])])]);
    assert_eq!(lock.check(), ["warning quest::unobtainable-item 1:1"]);
    assert_eq!(
        lock.clone().row("Enemies", "Rat", json!({"dropItems": [{"kind": 1, "dataId": 1, "denominator": 9}]})).check(),
        NOTHING
    );
    assert_eq!(lock.event(3, 1, &[page(ACTION, &[command(302, json!([0, 1, 0, 0, false]))])]).check(), NOTHING);
}

#[test]
fn a_gift_needs_a_guard_or_a_price() {
    let chest = |pages: &[Page]| Editor::new().event(2, 1, pages).check();
    assert_eq!(chest(&[page(ACTION, &[give(1), self_switch("A")])]), ["warning quest::repeatable-reward 1:1"]);
    assert_eq!(chest(&[page(ACTION, &[give(1), self_switch("A")]), done()]), NOTHING);
    assert_eq!(chest(&[page(ACTION, &[branch(json!([8, 1]), &[bare(115)]), give(1)])]), NOTHING);
    assert_eq!(chest(&[page(ACTION, &[command(125, json!([1, 0, 5])), give(1)])]), NOTHING);
}

#[test]
fn validate_and_lint_share_the_rules_out() {
    let game = Editor::new().event(2, 1, &[page(TOUCH, &[call(9), transfer(9, 1, 1)])]).save();
    assert_eq!(findings(&game, "validate"), ["error warp::unknown-map 1:1"]);
    assert_eq!(findings(&game, "lint"), ["warning ref::unknown 1:1"]);
}
