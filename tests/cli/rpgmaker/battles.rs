//! The party, and what stands in for battles and shops. The values here are those that the real engines give.

use serde_json::json;

use super::editor::*;

const HERO_HP: [i32; 3] = [3, 1, 2];

fn with_troop(game: Editor) -> Editor {
    let drops = json!([{"kind": 1, "dataId": 1, "denominator": 1}]);
    let members = json!([{"enemyId": 1, "hidden": false}, {"enemyId": 1, "hidden": true}]);
    let enemy = json!({"exp": 60, "gold": 7, "dropItems": drops, "params": [9, 0, 1, 1, 1, 1, 1, 1], "traits": []});
    game.row("Enemies", "Rat", enemy).row("Troops", "Rats", json!({"members": members, "pages": []}))
}

#[test]
fn a_win_gives_the_spoils_of_those_who_appeared_and_a_loss_may_end_the_game() {
    let game = with_troop(Editor::new().event(
        0,
        0,
        &[scene(&[command(301, json!([0, 1, true, false])), read(1, [3, 1, 0])])],
    ));
    let won = game.after("ok,battle win");
    assert_eq!((&won["gold"], &won["items"], &won["variables"]), (&json!(7), &json!({"1": 1}), &json!({"1": 2})));
    assert_eq!(game.after("ok,battle escape")["gold"], 0);
    assert_eq!(game.after("ok,battle lose")["status"], "gameover");
}

#[test]
fn an_encounter_is_won_at_once() {
    let encounters = json!({"encounterStep": 2, "encounterList": [{"troopId": 1, "weight": 5, "regionSet": []}]});
    let states = with_troop(Editor::new()).change("Map001", encounters).trace("right,right,right,right");
    assert_eq!(states.iter().map(|state| state["gold"].clone()).collect::<Vec<_>>(), [0, 7, 7, 7]);
}

#[test]
fn a_shop_sells_only_what_the_party_can_pay_for() {
    let shop =
        [command(125, json!([0, 0, 12])), command(302, json!([0, 1, 0, 0, false])), command(605, json!([0, 1, 1, 9]))];
    let state = Editor::new().event(0, 0, &[scene(&shop)]).after("ok,buy 0,buy 1,buy 0,buy 0,leave");
    assert_eq!((&state["gold"], &state["items"], &state["status"]), (&json!(2), &json!({"1": 2}), &json!("ready")));
}

#[test]
fn a_floor_kills_only_if_the_game_says_so() {
    let game = Editor::on(&["######", "#.!!!#"]).event(0, 0, &[page(PARALLEL, &[read(1, HERO_HP)])]);
    assert_eq!(game.after("right,right,right")["variables"]["1"], 1);
    assert_eq!(game.change("System", json!({"optFloorDeath": true})).after("right,right,right")["status"], "gameover");
}

#[test]
fn poison_hurts_every_twenty_steps_and_wears_off_with_a_message() {
    let poison = json!({"traits": [{"code": 22, "dataId": 7, "value": -0.1}], "removeByWalking": true, "stepsToRemove": 22, "message4": " is well."});
    let game = Editor::new().state(poison).event(0, 0, &[scene(&[command(313, json!([0, 0, 0, 2]))])]).event(
        0,
        1,
        &[page(PARALLEL, &[read(1, HERO_HP)])],
    );
    let state = game.after(&format!("wait{}", ",right,left".repeat(11)));
    assert_eq!((&state["variables"]["1"], &state["messages"]), (&json!(27), &json!(["Hero is well."])));
}

#[test]
fn a_new_level_is_announced_on_a_page_of_its_own() {
    let game = Editor::new().change("System", json!({"partyMembers": [1, 2]})).event(
        0,
        0,
        &[scene(&[command(316, json!([0, 0, 0, 0, 1, true]))])],
    );
    assert_eq!(game.after("ok")["messages"], json!(["Hero is Level 2!\u{c}\nFriend is Level 2!"]));
}

#[test]
fn mv_caps_a_parameter_and_mz_does_not() {
    let game = Editor::new().event(0, 0, &[scene(&[command(317, json!([0, 1, 2, 0, 0, 5000])), read(1, [3, 1, 6])])]);
    assert_eq!([game.after("ok"), game.mz().after("ok")].map(|state| state["variables"]["1"].clone()), [999, 5030]);
}

#[test]
fn what_an_actor_may_not_wear_goes_back_to_the_party() {
    let sword = json!({"etypeId": 1, "wtypeId": 1, "price": 1, "params": [0, 0, 5, 0, 0, 0, 0, 0], "traits": []});
    let steps = [command(127, json!([1, 0, 0, 1, false])), command(319, json!([1, 1, 1])), read(1, [3, 1, 6])];
    let state = Editor::new().row("Weapons", "Sword", sword).event(0, 0, &[scene(&steps)]).after("ok");
    assert_eq!((&state["weapons"], &state["variables"]["1"]), (&json!({"1": 1}), &json!(30)));
}

#[test]
fn a_party_with_nobody_in_it_is_not_dead() {
    let kill = command(311, json!([0, 0, 1, 0, 99, true]));
    assert_eq!(Editor::new().event(0, 0, &[scene(std::slice::from_ref(&kill))]).after("ok")["status"], "gameover");
    assert_eq!(
        Editor::new().event(0, 0, &[scene(&[kill, command(129, json!([1, 1, false]))])]).after("ok")["status"],
        "ready"
    );
}
