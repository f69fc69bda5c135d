//! Warps that a map's own properties state, and maps that touch.

use super::*;
use crate::support::NOTHING;

const GAP_ON_THE_LEFT: &str = "1,0,0,0,0,0,0,0,1,0,0,0";

fn field_and_wood(manifest: &str, field: &str, wood: &str) -> Game {
    let wood = tmx(&(wood.to_owned() + &layer("collision", GAP_ON_THE_LEFT)));
    game(manifest, &[("field.tmx", &tmx(field)), ("wood.tmx", &wood)])
}

#[test]
fn a_property_joins_two_edges_where_both_are_open() {
    let manifest = r#"player: (start: "field:0,0"), goal: "at('wood:3,2')", conventions: (
        collision: [Tiles(layer: "collision")],
        warps: [(edge: Right, read: {"@map.east": "{map}"}), (edge: Left, read: {"@map.west": "{map}"})])"#;
    let game = field_and_wood(manifest, &properties(&[("east", "wood")]), &properties(&[("west", "field")]));
    assert_eq!(warps(&game), ["field:3,1 > wood:0,1", "wood:0,1 > field:3,1"]);
    assert_eq!(game.json("prove")["goal"]["verdict"], "proved");
    game.write("field.tmx", tmx(&properties(&[("east", "woods")])));
    assert_eq!(game.findings("validate"), ["warp::unknown-map field.tmx:3"]);
}

#[test]
fn an_edge_is_only_for_a_rule_of_the_map() {
    let game = game(r#"conventions: (warps: [(edge: Up, read: {"to": "{map}"})])"#, &[]);
    assert!(game.findings("validate").contains(&"file::syntax questwright.ron:1".to_owned()));
}

#[test]
fn init_finds_properties_and_neighbours() {
    let after_init = |game: Game| {
        std::fs::remove_file(game.path("questwright.ron")).unwrap();
        game.run("init");
        assert_eq!(game.findings("validate"), NOTHING);
        warps(&game)
    };
    let game = field_and_wood("", &properties(&[("exit_east", "wood.tmx"), ("music", "wood")]), "");
    assert_eq!(after_init(game), ["field:3,1 > wood:0,1"]);
    let game = field_and_wood("", &properties(&[("event1", "{&quot;target&quot;: &quot;wood&quot;}")]), "");
    assert_eq!(after_init(game), ["field:0,0 > wood"]);
    let game = field_and_wood("", "", "");
    game.write("all.world", r#"{"maps": [{"fileName": "field.tmx"}, {"fileName": "wood.tmx", "x": 64, "y": 16}]}"#);
    assert_eq!(after_init(game), ["field:3,2 > wood:0,1", "wood:0,1 > field:3,2"]);
}

#[test]
fn ldtk_levels_touch_only_at_one_depth() {
    let level = |name: &str, y: u32, depth: u32| serde_json::json!({"identifier": name, "pxWid": 48, "pxHei": 32, "worldX": 0, "worldY": y, "worldDepth": depth, "layerInstances": []});
    let project = serde_json::json!({"levels": [level("a", 0, 0), level("b", 32, 0), level("cellar", 32, 1)]});
    let game = game("conventions: (neighbours: true)", &[("p.ldtk", &project.to_string())]);
    assert_eq!(warps(&game), ["a:0,1 > b:1,0", "b:0,0 > a:1,1"]);
}
