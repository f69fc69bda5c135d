//! The defaults of the classes in a Tiled project.

use serde_json::{Value, json};

use super::*;
use crate::support::NOTHING;

fn class(name: &str, used_as: &str, members: Value) -> Value {
    let kind = |value: &Value| match value {
        Value::Bool(_) => "bool",
        Value::Number(_) => "int",
        _ => "string",
    };
    let member = |(name, value): (&String, &Value)| match value.get("of") {
        Some(class) => json!({"name": name, "type": "class", "propertyType": class, "value": value["set"]}),
        None => json!({"name": name, "type": kind(value), "value": value}),
    };
    let members: Vec<_> = members.as_object().unwrap().iter().map(member).collect();
    json!({"name": name, "type": "class", "useAs": [used_as], "members": members})
}

/// Each class has a line of its own, from line 2.
fn project(folder: &str, classes: &[Value]) -> String {
    let classes: Vec<_> = classes.iter().map(Value::to_string).collect();
    format!("{{\"folders\": [\"{folder}\"], \"propertyTypes\": [\n{}\n]}}", classes.join(",\n"))
}

fn with_classes(manifest: &str, classes: &[Value], map: &str) -> Game {
    game(manifest, &[("game.tiled-project", &project(".", classes)), ("a.tmx", map)])
}

fn warp_class(map: &str) -> Value {
    class("warp", "object", json!({"map": map, "x": 0, "y": 0, "spot": ""}))
}

#[test]
fn a_warp_takes_what_it_lacks_from_its_class() {
    let objects = [
        object(r#"type="warp""#, &[("y", "1")]),
        object(r#"type="warp""#, &[("x", "1")]),
        object(r#"type="warp""#, &[("map", "lost"), ("y", "1")]),
        // These never had a landing filled in, so the wall at 0,0 is no fault of theirs.
        object(r#"type="warp""#, &[]),
        object(r#"type="warp""#, &[("spot", "gone")]),
        layer("collision", "1,0,0,0,1,0,0,0,0,0,0,0"),
    ];
    let game = with_classes("", &[warp_class("a")], &tmx(&objects.join("\n")));
    let faults = ["warp::blocked-landing a.tmx:3", "warp::unknown-map a.tmx:5", "warp::unknown-spot a.tmx:7"];
    assert_eq!(game.findings("validate"), faults);
}

#[test]
fn an_entity_takes_its_fields_from_its_class_but_for_blanks() {
    let classes = [
        class("Pickup", "object", json!({"item": "gold", "count": 0, "when": ""})),
        class("Building", "object", json!({"quality": 0, "to": ""})),
        class("Bridge", "object", json!({"wood": "the game's own", "creaks": false})),
    ];
    let objects = [
        object(r#"type="Pickup" x="16""#, &[]),
        object(r#"template="heap.tx" x="32""#, &[]),
        object(r#"type="Bridge" x="48""#, &[]),
        object(r#"type="Building" y="32""#, &[]),
    ];
    let game = with_classes(r#"player: (start: "a:0,0")"#, &classes, &tmx(&objects.join("\n")));
    let heap = format!(r#"<template><object type="Pickup">{}</object></template>"#, properties(&[("count", "5")]));
    game.write("heap.tx", heap).write("a.data.ron", r#"(items: {"gold": ()})"#);
    game.write("a.play.ron", r#"(steps: [Move(Right, 3), Expect("count('gold') == 6 and at('a:3,0')")])"#);
    assert_eq!(game.findings("check"), NOTHING);
    assert_eq!(game.run("simulate").status, 0);
    game.write("a.data.ron", r#"(items: {"gilt": ()})"#).write("a.play.ron", "(steps: [])");
    assert_eq!(game.findings("check"), ["ref::unknown game.tiled-project:2"]);
}

#[test]
fn walls_follow_the_classes_of_tiles_and_objects() {
    let classes = [
        class("rock", "tile", json!({"solid": true})),
        class("mist", "layer", json!({"solid": true})),
        class("wall", "object", json!({"open": false})),
        class("wall_gap", "object", json!({"open": true})),
    ];
    let tileset = format!(
        r#"<tileset firstgid="5" tilewidth="16" tileheight="16"><image source="tiles.png"/>
        <tile id="0" type="rock"/><tile id="1" type="rock">{}</tile><tile id="2" type="mist"/></tileset>"#,
        properties(&[("solid", "false")])
    );
    let square = |class: &str, x: u32| object(&format!(r#"type="{class}" x="{x}" y="16" width="16" height="16""#), &[]);
    let map =
        tmx(&[tileset, layer("l", "5,6,7,0,0,0,0,0,0,0,0,0"), square("wall", 16), square("wall_gap", 32)].concat());
    let manifest =
        r#"conventions: (collision: [TileProperty(name: "solid"), Objects(class: "wall*", unless: "open")])"#;
    assert_eq!(walls(&with_classes(manifest, &classes, &map)), ["#...", ".#..", "...."]);
}

#[test]
fn a_member_of_a_member_has_defaults_too() {
    let classes = [
        class("exit", "object", json!({"to": {"of": "Place", "set": {"map": "a"}}})),
        class("Place", "property", json!({"map": "lost", "x": 9, "y": 0, "again": {"of": "Place", "set": {}}})),
    ];
    let own = r#"<objectgroup><object><properties><property name="to" type="class" propertytype="Place"/>
        </properties></object></objectgroup>"#;
    let manifest = r#"conventions: (warps: [(read: {"to.map": "{map}", "to.x": "{x}", "to.y": "{y}"})])"#;
    let game = with_classes(manifest, &classes, &tmx(&format!("{}\n{own}", object(r#"type="exit""#, &[]))));
    let to = json!({"name": "to", "type": "class", "propertytype": "Place", "value": {"map": "b"}});
    let layers = json!([{"type": "objectgroup", "objects": [{"properties": [to]}]}]);
    game.write(
        "b.tmj",
        json!({"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": layers}).to_string(),
    );
    let faults = ["warp::out-of-bounds a.tmx:3", "warp::unknown-map a.tmx:4", "warp::out-of-bounds b.tmj:1"];
    assert_eq!(game.findings("validate"), faults);
}

#[test]
fn a_map_belongs_to_the_project_with_the_nearest_folder() {
    let map = tmx(&object(r#"type="warp""#, &[("x", "1")])).replace("tiles.png", "../tiles.png");
    let (outer, inner) = (project(".", &[warp_class("outer")]), project("../maps", &[warp_class("inner")]));
    let files = [
        ("all.tiled-project", &*outer),
        ("tools/b.tiled-project", &inner),
        ("maps/a.tmx", &map),
        ("maps2/b.tmx", &map),
    ];
    let missing = |manifest| -> Vec<String> {
        let messages = game(manifest, &files).messages("validate");
        messages.iter().map(|message| message.split('`').nth(1).unwrap().to_owned()).collect()
    };
    assert_eq!(missing(r#"include: ["*.tmx"]"#), ["inner", "outer"]);
    assert_eq!(missing(r#"exclude: ["all.*"]"#), ["inner"]);
}

#[test]
fn a_broken_project_is_the_only_fault() {
    let classes = [class("Warp", "object", json!({"to": "b:0,0"}))];
    let game = with_classes(r#"player: (start: "a:0,0")"#, &classes, &tmx(&object(r#"type="Warp" x="16""#, &[])));
    assert_eq!(game.write("b.tmx", tmx("")).findings("validate"), ["map::one-way-trap b.tmx:1"]);
    game.write("game.tiled-project", "{\n<<<<<<< HEAD");
    assert_eq!(game.findings("validate"), ["file::syntax game.tiled-project:2"]);
}

#[test]
fn init_is_not_misled_by_blank_members() {
    let exit = |map, spot| object(r#"type="Exit""#, &[("level", map), ("entry", spot)]);
    let town = tmx(&[exit("cave", "mouth"), exit("cave", "mouth"), exit("cave", "moth")].join("\n"));
    let classes = [class("Exit", "object", json!({"level": "", "entry": "", "x": 0, "y": 0, "disabled": false}))];
    let cave = tmx(&object(r#"type="Entry" name="mouth""#, &[]));
    let game = Game::new(&[("town.tmx", &town), ("cave.tmx", &cave), ("a.tiled-project", &project(".", &classes))]);
    assert_eq!(game.write_png("tiles.png", 32, 32).run("init").status, 0);
    assert_eq!(game.findings("validate"), ["warp::unknown-spot town.tmx:5"]);
}

#[test]
fn a_class_typed_property_replaces_its_templates_and_keeps_its_types_in_json() {
    let project = r#"{"propertyTypes": [{"name": "Way", "useAs": ["property"], "members": [
        {"name": "map", "type": "file", "value": ""}, {"name": "x", "type": "int", "value": 1}]}]}"#;
    let way = |value: &str| {
        format!(r#""properties": [{{"name": "to", "type": "class", "propertytype": "Way", "value": {value}}}]"#)
    };
    let template = format!(r#"{{"object": {{{}}}}}"#, way(r#"{"x": 9}"#));
    let map = format!(
        r#"{{"width": 4, "height": 3, "tilewidth": 16, "tileheight": 16,
        "layers": [{{"type": "objectgroup", "objects": [{{"template": "way.tj", {}}}]}}]}}"#,
        way(r#"{"map": "../maps/a.tmj"}"#)
    );
    let manifest = r#"conventions: (warps: [(read: {"to.map": "{map}", "to.x": "{x}", "to.X": "{y}"})])"#;
    let game = game(manifest, &[("g.tiled-project", project), ("way.tj", &template), ("a.tmj", &map)]);
    assert_eq!(warps(&game), ["a:0,0 > a:1,1"]);
}
