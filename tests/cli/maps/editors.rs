//! `schema --for`: what it writes gives entities that read as their fields say.

use serde_json::{Value, json};

use super::*;
use crate::support::NOTHING;

const DATA: (&str, &str) = ("a.data.ron", r#"(items: {"gem": ()})"#);

fn kinds(game: &Game) -> Vec<Value> {
    game.json("inspect")["maps"][0]["entities"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entity| entity["kind"].clone())
        .collect()
}

#[test]
fn tileds_classes_add_nothing_to_an_object() {
    let game = game("", &[DATA]);
    game.run("schema --for tiled");
    let types = game.read_json("schemas/propertytypes.json");
    let classes: Vec<_> = types.as_array().unwrap().iter().map(|class| class["name"].clone()).collect();
    let placed = |class: &Value| match class.as_str().unwrap() {
        "Warp" => object(r#"type="Warp""#, &[("to", "1,1")]),
        "Pickup" => object(r#"type="Pickup""#, &[("item", "gem")]),
        class => object(&format!(r#"type="{class}""#), &[]),
    };
    game.write("a.tmx", tmx(&classes.iter().map(placed).collect::<String>()));
    game.write("game.tiled-project", json!({"propertyTypes": types}).to_string());
    assert_eq!((kinds(&game), classes.len()), (classes, 9));
    assert_eq!(game.findings("check"), NOTHING);
}

#[test]
fn ldtks_entities_are_ours_with_their_fields_left_blank() {
    let game = game("", &[DATA]);
    game.run("schema --for ldtk");
    let mut project = game.read_json("schemas/questwright.ldtk");
    let field = |field: &Value| {
        let value = match field["identifier"].as_str().unwrap() {
            "to" if field["canBeNull"] == false => json!("1,1"),
            "item" => json!("gem"),
            _ if field["isArray"] == true => json!([]),
            _ if field["__type"] == "Bool" => json!(false),
            _ => Value::Null,
        };
        json!({"__identifier": field["identifier"], "__value": value})
    };
    let placed = |entity: &Value| {
        let fields: Value = entity["fieldDefs"].as_array().unwrap().iter().map(field).collect();
        json!({"__identifier": entity["identifier"], "px": [0, 0], "fieldInstances": fields})
    };
    let entities: Value = project["defs"]["entities"].as_array().unwrap().iter().map(placed).collect();
    project["levels"][0]["layerInstances"][0]["entityInstances"] = entities;
    game.write("world.ldtk", project.to_string());
    assert_eq!((kinds(&game).len(), map_files(&game).len()), (9, 1));
    assert_eq!(game.findings("check"), NOTHING);
}

#[test]
fn yarns_definitions_have_the_effects_beside_the_other_files() {
    let game = game("", &[]);
    assert_eq!([game.run("schema --for tiled").status, game.run("schema --for yarn").status], [0, 0]);
    let give = &game.read_json("schemas/questwright.ysls.json")["Commands"][0];
    assert_eq!([&give["YarnName"], &give["Parameters"][1]["DefaultValue"]], ["give", "1"]);
    assert_eq!(game.contents("schemas").len(), 2);
}
