//! Entities written in Tiled.

use super::*;
use crate::support::NOTHING;

const DATA: (&str, &str) = ("a.data.ron", r#"(items: {"gold": (), "key": ()})"#);

#[test]
fn a_fault_in_a_field_points_into_its_value() {
    let chest = "<objectgroup><object type=\"Chest\"><properties>\n\
        <property name=\"pick\" value=\"1 &lt; 2 and has('kye')\"/>\n\
        <property name=\"items\">gold 5\nglod 2</property></properties></object></objectgroup>";
    let report = game("", &[DATA, ("a.tmx", &tmx(chest))]).json("check");
    let unknown = report["diagnostics"].as_array().unwrap().iter().filter(|found| found["code"] == "ref::unknown");
    let places: Vec<_> =
        unknown.map(|found| (found["line"].as_u64().unwrap(), found["column"].as_u64().unwrap())).collect();
    assert_eq!(places, [(4, 47), (6, 1)]);
}

#[test]
fn with_no_player_an_object_with_other_properties_is_the_games_own() {
    let off_the_map = |class: &str, values| {
        game("", &[DATA, ("a.tmx", &tmx(&object(&format!(r#"type="{class}" x="99""#), values)))]).findings("validate")
    };
    assert_eq!(off_the_map("Pickup", &[("item", "gold")]), ["map::out-of-bounds a.tmx:3"]);
    assert_eq!(off_the_map("Pickup", &[("item", "gold"), ("shine", "1")]), NOTHING);
    assert_eq!(off_the_map("Pickup", &[("count", "2")]), NOTHING);
    assert_eq!(off_the_map("pickup", &[("item", "gold")]), NOTHING);
}

#[test]
fn values_of_the_wrong_kind_and_repeated_ids_are_faults() {
    let objects = [
        object(r#"type="Thing" name="x""#, &[("solid", "maybe")]),
        object(r#"type="Building""#, &[("door", "1,1")]),
        object(r#"type="Npc""#, &[("patrol", "(points: [], sped: 1)")]),
        object(r#"type="Spot" name="x""#, &[]),
    ];
    let found = game("", &[("a.tmx", &tmx(&objects.join("\n")))]).findings("validate");
    assert_eq!(
        found,
        ["file::syntax a.tmx:3", "file::syntax a.tmx:4", "file::syntax a.tmx:5", "file::duplicate-id a.tmx:6"]
    );
}

#[test]
fn instances_share_their_templates_name_and_what_it_allows() {
    let values = [("item", "glod"), ("questwright_allow", "ref::unknown")];
    let coin = object(r#"type="Pickup" name="coin""#, &values).replace("objectgroup", "template");
    let map = tmx(&[0, 16].map(|x| object(&format!(r#"template="coin.tx" x="{x}""#), &[])).join("\n"));
    assert_eq!(game("", &[DATA, ("coin.tx", &coin), ("a.tmx", &map)]).findings("check"), NOTHING);
}

/// A corridor with a gem behind whatever stands on the tile 1,0.
fn corridor(conventions: &str, class: &str, values: &[(&str, &str)]) -> Game {
    let manifest = format!(r#"player: (start: "a:0,0"), goal: "has('gold')", {conventions}"#);
    let body = [
        object(&format!(r#"type="{class}" x="16" width="16" height="48""#), values),
        object(r#"type="pickup" x="48""#, &[("item", "gold")]),
        object(r#"type="pickup" x="32""#, &[("item", "key")]),
    ];
    game(&manifest, &[DATA, ("a.tmx", &tmx(&body.join("\n")))])
}

#[test]
fn with_a_player_the_class_alone_makes_an_entity() {
    let game = corridor("", "DOOR", &[("key", "key"), ("sfx", "creak")]);
    assert_eq!(game.findings("validate"), NOTHING);
    assert_eq!(game.json("prove")["goal"]["verdict"], "unwinnable");
    assert_eq!(game.json("inspect")["maps"][0]["entities"][0]["properties"], serde_json::json!([["sfx", "creak"]]));
}

#[test]
fn a_slip_is_reported_and_a_missing_field_is_an_error() {
    assert_eq!(corridor("", "Door", &[("kye", "key")]).findings("validate"), ["map::near-miss a.tmx:3"]);
    let capitalised = corridor("", "Door", &[("Key", "key")]);
    assert_eq!(capitalised.json("prove")["goal"]["verdict"], "unwinnable");
    assert!(capitalised.findings("prove").contains(&"map::near-miss a.tmx:3".to_owned()));
    assert_eq!(corridor("", "Npc", &[("speed", "2"), ("walk", "x"), ("atk", "3")]).findings("validate"), NOTHING);
    assert_eq!(corridor("", "Pickup", &[("count", "2")]).findings("validate"), ["file::syntax a.tmx:3"]);
}

#[test]
fn a_door_that_the_conventions_read_stays_the_games() {
    let game =
        corridor(r#"conventions: (warps: [(class: "door", read: {"to": "{x},{y}"})])"#, "door", &[("to", "3,2")]);
    assert_eq!(warps(&game), ["a:1,0 > a:3,2"]);
    assert_eq!(game.json("prove")["goal"]["verdict"], "proved");
}
