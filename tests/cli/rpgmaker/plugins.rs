//! Scripts and plugins are never run, and must cause no false alarm.

use serde_json::json;

use super::editor::*;
use crate::support::NOTHING;

fn plugin_command(text: &str) -> Commands {
    command(356, json!([text]))
}

fn script(text: &str) -> Commands {
    command(355, json!([text]))
}

fn ghost() -> Editor {
    Editor::new().event(2, 1, &[page(ACTION, &[say("Boo")]).when(7)])
}

#[test]
fn a_switch_may_be_set_by_a_script_a_plugin_command_a_tag_or_a_plugins_settings() {
    let with = |commands| ghost().plugin("Any", json!({})).event(3, 1, &[page(ACTION, &[commands])]);
    assert_eq!(with(script("$gameSwitches.setValue(7, true)")).check(), NOTHING);
    assert_eq!(with(script("$gameSwitches.setValue(first + 1, true)")).check(), NOTHING);
    assert_eq!(with(plugin_command("Night 7")).check(), NOTHING);
    assert_eq!(with(wait(1)).note("<Sensor Switch: 7>").check(), NOTHING);
    assert_eq!(ghost().plugin("Clock", json!({"Night Switch": "7"})).check(), NOTHING);
    for game in [with(script("$gameSwitches.setValue(8, true)")), ghost().plugin("Clock", json!({"Font Size": "7"}))] {
        assert_eq!(game.check(), ["warning expr::never-set 1:1"]);
    }
}

#[test]
fn a_plugins_code_is_searched_but_only_if_it_is_switched_on() {
    let game = ghost().plugin("Clock", json!({})).save();
    game.write("js/plugins/Clock.js", "$gameSwitches.setValue(7, isNight);");
    assert_eq!(findings(&game, "check"), NOTHING);
    game.write("js/plugins.js", game.read("js/plugins.js").replace("true", "false"));
    assert_eq!(findings(&game, "check"), ["warning expr::never-set 1:1"]);
}

#[test]
fn opaque_code_nearby_withholds_a_finding_or_makes_it_a_warning() {
    assert_eq!(Editor::new().event(0, 0, &[page(AUTORUN, &[plugin_command("Curtain")])]).check(), NOTHING);
    let game =
        Editor::new().event(3, 0, &[page(ACTION, &[plugin_command("Shake"), route(PLAYER, json!([UP]), "wait")])]);
    assert_eq!(game.check(), ["warning event::blocked-route 1:1"]);
    assert!(game.messages()[0].contains("unless `◆Plugin Command : Shake` changes that"));
}

#[test]
fn plugins_may_change_where_characters_can_walk() {
    let into_wall = Editor::new().event(2, 1, &[page(TOUCH, &[transfer(1, 3, 4)])]);
    assert_eq!(into_wall.clone().plugin("Fog", json!({})).check(), ["error warp::blocked-landing 1:1"]);
    assert_eq!(into_wall.plugin("PixelMovement", json!({})).check(), NOTHING);
    let over_rug = Editor::new().event(2, 2, &[scene(&[route(THIS, json!([RIGHT]), "wait")]).solid()]).event(
        3,
        2,
        &[page(TOUCH, &[])],
    );
    assert_eq!(over_rug.check(), ["error event::blocked-route 1:1"]);
    assert_eq!(over_rug.plugin("Some_CoreEngine", json!({})).check(), NOTHING);
}

#[test]
fn the_manifest_can_declare_a_command_harmless_or_say_what_it_does() {
    let game =
        Editor::new().event(0, 0, &[page(AUTORUN, &[plugin_command("Curtain 7")]), page(TOUCH, &[]).when(7)]).save();
    game.write("questwright.ron", r#"(host: (commands: ["Curt*"]))"#);
    assert_eq!(findings(&game, "check"), ["error event::endless-autorun 1:1"]);
    game.write("questwright.ron", r#"(host: (aliases: {"Curtain {n}": "set S{n}"}))"#);
    assert_eq!(findings(&game, "check"), NOTHING);
    assert_eq!(trace(&game, "ok")[0]["switches"], json!([7]));
    game.write("questwright.ron", r#"(host: (aliases: {"Curtain {n}": "give Kye {n}"}))"#);
    assert_eq!(game.messages("check"), ["there is no item `Kye` (did you mean `Key`?)"]);
}

#[test]
fn the_manifest_can_list_what_plugins_set() {
    let game = ghost().save();
    assert_eq!(findings(game.write("questwright.ron", r#"(host: (variables: ["S7"]))"#), "check"), NOTHING);
}

#[test]
fn in_play_opaque_code_does_nothing_and_is_counted() {
    let steps = [script("$gameSwitches.setValue(1, true)"), branch(json!([12, "true"]), &[switch(2, true)])];
    let game = Editor::new().plugin("Any", json!({})).event(0, 0, &[scene(&steps)]).save();
    game.write("a.play.ron", r#"(steps: [Idle, Expect("not switch(1) and not switch(2)")])"#);
    let report = game.json("simulate");
    assert_eq!((&report["playthroughs"][0]["passed"], &report["opaque"]), (&json!(true), &json!(2)));
    assert!(game.run("check").stdout.contains("Did not run its 1 plugin and 2 scripts or plugin commands."));
}
