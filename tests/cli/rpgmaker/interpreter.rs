//! The quirks of event commands. The frames and values here are those that the real engines give.

use serde_json::json;

use super::editor::*;

fn playing(commands: &[Commands]) -> Editor {
    Editor::new().event(0, 0, &[scene(commands)])
}

#[test]
fn variables_round_down_and_keep_their_sign() {
    let compute = |variable: u32, operator: u32, by: i64| command(122, json!([variable, variable, operator, 0, by]));
    let game = playing(&[
        set(1, -7),
        compute(1, 4, 2),
        set(2, -7),
        compute(2, 5, 2),
        set(3, 1),
        compute(3, 4, 0),
        compute(4, 4, 0),
    ]);
    assert_eq!(game.after("wait")["variables"], json!({"1": -4, "2": -1, "3": null}));
}

#[test]
fn a_switch_past_the_end_of_the_list_cannot_be_set() {
    assert_eq!(playing(&[command(121, json!([8, 12, 0]))]).after("wait")["switches"], json!([8, 9]));
}

#[test]
fn mv_gives_up_the_frame_after_a_fade_and_a_jump() {
    let game = playing(&[bare(221), command(119, json!(["end"])), wait(99), command(118, json!(["end"]))]);
    assert_eq!([game.after("ok"), game.mz().after("ok")].map(|state| state["frame"].clone()), [28, 26]);
}

#[test]
fn mz_draws_a_random_number_even_for_a_constant() {
    let dice = command(122, json!([2, 2, 0, 2, 1, 1000]));
    let (alone, after_constant) = (playing(std::slice::from_ref(&dice)), playing(&[set(1, 5), dice]));
    let rolled = |game: Editor| game.after("ok")["variables"]["2"].clone();
    assert_eq!(rolled(alone.clone()), rolled(after_constant.clone()));
    assert_ne!(rolled(alone.mz()), rolled(after_constant.mz()));
}

#[test]
fn a_missing_label_or_common_event_is_passed_over_and_a_stray_break_ends_the_list() {
    let game = playing(&[command(119, json!(["nowhere"])), call(9), add(1, 1), call(1)])
        .common_event(&[bare(113), add(1, 10)]);
    assert_eq!(game.after("ok")["variables"], json!({"1": 1}));
}

#[test]
fn early_mv_breaks_to_the_end_of_the_wrong_loop() {
    let inner = repeat(&[bare(113)]);
    let game =
        playing(&[repeat(&[branch(json!([0, 1, 1]), &[switch(1, true), bare(113)]), inner, add(1, 1), bare(113)])])
            .save();
    assert_eq!(trace(&game, "ok")[0]["variables"], json!({}));
    game.write("js/rpg_core.js", "Utils.RPGMAKER_VERSION = \"1.5.1\";");
    assert_eq!(trace(&game, "ok")[0]["variables"], json!({"1": 1}));
}

#[test]
fn a_jump_into_a_branch_forgets_how_it_came_out() {
    let then = block(command(111, json!([0, 1, 0])), &[command(118, json!(["in"])), add(1, 1)]);
    let otherwise = block(bare(411), &[add(2, 1), command(119, json!(["in"]))]);
    assert_eq!(playing(&[then, otherwise, bare(412)]).after("ok")["variables"], json!({"1": 1, "2": 1}));
}

#[test]
fn common_events_may_nest_only_so_deep() {
    let state = playing(&[call(1)]).common_event(&[add(1, 1), call(1)]).after("ok");
    assert_eq!((&state["status"], &state["variables"]["1"]), (&json!("crash"), &json!(99)));
}

#[test]
fn a_loop_with_no_wait_only_makes_the_game_busy() {
    let state = playing(&[repeat(&[add(1, 1)])]).after("ok");
    assert_eq!((&state["status"], &state["frame"]), (&json!("busy"), &json!(3)));
}

#[test]
fn mv_throws_on_a_missing_animation_as_its_list_starts() {
    let game = playing(&[say("Hello"), call(1)]).common_event(&[command(212, json!([PLAYER, 7, true]))]);
    assert_eq!((game.after("ok")["status"].clone(), game.after("ok")["frame"].clone()), (json!("crash"), json!(1)));
    assert_eq!(game.mz().after("ok")["status"], "ready");
}

#[test]
fn a_list_goes_on_after_a_transfer_but_reaches_no_event() {
    let steps = [transfer(2, 1, 1), self_switch("A"), route(1, json!([RIGHT]), "wait"), read(1, [5, 1, 0]), erase()];
    let game = Editor::new().event(0, 0, &[page(AUTORUN, &steps)]).map("Yard", &ROOM).event(3, 3, &[page(ACTION, &[])]);
    let state = game.after("ok");
    assert_eq!(
        (&state["map"], &state["selfSwitches"], &state["variables"]),
        (&json!(2), &json!(["1,1,A"]), &json!({}))
    );
}

#[test]
fn mv_waits_for_ever_for_an_event_that_was_left_behind() {
    let game = playing(&[route(THIS, json!([[15, 99]]), "wait")])
        .event(0, 1, &[page(PARALLEL, &[wait(5), transfer(2, 1, 1)])])
        .map("Yard", &ROOM);
    assert_eq!([game.after("ok"), game.mz().after("ok")].map(|state| state["status"].clone()), ["busy", "ready"]);
}

#[test]
fn a_parallel_event_runs_on_after_it_erases_itself_until_it_waits() {
    let game = Editor::new().event(0, 0, &[page(PARALLEL, &[erase(), add(1, 1), wait(1), add(2, 1)])]);
    assert_eq!(game.after("wait")["variables"], json!({"1": 1}));
}

#[test]
fn only_later_mz_counts_the_part_of_a_second() {
    let game = playing(&[command(124, json!([0, 2])), wait(10), branch(json!([3, 1, 1]), &[switch(1, true)])]);
    assert_eq!(
        [game.after("ok"), game.mz().after("ok")].map(|state| state["switches"].clone()),
        [json!([1]), json!([])]
    );
}

#[test]
fn a_question_is_asked_with_its_text_and_takes_only_what_it_offers() {
    let game = playing(&[give(1), say("Code?"), command(103, json!([1, 2])), command(104, json!([2, 0]))]);
    let states = game.trace("ok,number 42,item 1");
    assert_eq!(
        (&states[0]["status"], &states[0]["messages"], &states[0]["frame"]),
        (&json!("number"), &json!(["Code?"]), &json!(60))
    );
    assert_eq!(states[2]["variables"], json!({"1": 42, "2": 1}));
    for inputs in ["ok,number 100", "ok,ok", "ok,number 1,item 2"] {
        assert_eq!(game.after(inputs)["status"], "bad-input", "{inputs}");
    }
}

#[test]
fn mv_runs_only_the_last_common_event_of_an_item() {
    let effects = json!({"effects": [{"code": 44, "dataId": 1}, {"code": 44, "dataId": 2}]});
    let game =
        playing(&[give(2)]).item("Horn", effects).common_event(&[switch(1, true)]).common_event(&[switch(2, true)]);
    assert_eq!(
        [game.after("ok,use 2"), game.mz().after("ok,use 2")].map(|state| state["switches"].clone()),
        [json!([2]), json!([1, 2])]
    );
}

#[test]
fn a_scroll_waits_for_the_one_before_it_which_ends_at_the_edge() {
    let scroll = command(204, json!([6, 50, 6]));
    let game = Editor::on(&[&".".repeat(20) as &str; 3]).event(0, 0, &[scene(&[scroll.clone(), scroll])]);
    assert_eq!(game.after("ok")["frame"], 15);
}
