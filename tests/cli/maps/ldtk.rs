//! LDtk projects.

use serde_json::{Value, json};

use super::*;
use crate::support::NOTHING;

fn level(name: &str, layers: Value) -> Value {
    json!({"identifier": name, "pxWid": 64, "pxHei": 48, "layerInstances": layers})
}

fn int_grid(name: &str, side: u32, values: Value) -> Value {
    json!({"__identifier": name, "__type": "IntGrid", "__gridSize": side, "__cWid": 64 / side, "__cHei": 48_u32.div_ceil(side), "intGridCsv": values})
}

fn entity(class: &str, iid: &str, px: [u32; 2], fields: &[(&str, Value)]) -> Value {
    let fields: Vec<_> = fields.iter().map(|(name, value)| json!({"__identifier": name, "__value": value})).collect();
    let entity = json!({"__identifier": class, "iid": iid, "px": px, "__pivot": [0.5, 1], "width": 16, "height": 16, "fieldInstances": fields});
    json!({"__identifier": "Things", "__type": "Entities", "__gridSize": 16, "entityInstances": [entity]})
}

#[test]
fn a_coarser_layer_and_a_pivot_give_the_right_cells() {
    let layers = json!([
        int_grid("Collisions", 16, json!([0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 0, 0])),
        int_grid("Collisions_big", 32, json!([0, 1, 0, 0])),
        entity("Rock", "r", [8, 16], &[]),
    ]);
    let project =
        json!({"defaultGridSize": 8, "levels": [], "worlds": [{"identifier": "W", "levels": [level("a", layers)]}]});
    let manifest = r#"conventions: (collision: [IntGrid(layer: "collision*", values: [1]), Objects(class: "rock")])"#;
    assert_eq!(walls(&game(manifest, &[("p.ldtk", &project.to_string())])), ["#.##", "..##", ".#.."]);
}

#[test]
fn a_reference_leads_into_a_level_of_its_own_file() {
    let warp = |iid: &str| entity("Warp", "w", [8, 16], &[("to", json!({"entityIid": iid})), ("run", json!([]))]);
    let outside = json!({"identifier": "b", "externalRelPath": "p/b.ldtkl", "layerInstances": null});
    let project = json!({"levels": [level("a", json!([warp("flag"), warp("gone")])), outside]});
    let b = level(
        "b",
        json!([
            int_grid("Collisions", 16, json!([0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])),
            entity("Flag", "flag", [24, 16], &[])
        ]),
    );
    let game = game("", &[("p.ldtk", &project.to_string()), ("p/b.ldtkl", &b.to_string())]);
    assert_eq!(game.findings("validate"), ["warp::blocked-landing p.ldtk:1", "warp::unknown-spot p.ldtk:1"]);
    for map in ["p.ldtk --level b", "p/b.ldtkl"] {
        assert!(game.run(&format!("render {map} -o b.png")).stderr.starts_with("drew `b`"), "{map}");
    }
    assert_eq!(game.write("p/b.ldtkl", "{").findings("validate"), ["file::syntax p/b.ldtkl:1"]);
}

/// A warp to a 2x2 `Spot`, whose `at` is the cell 1,0.
fn with_landing(wall: u32) -> String {
    let mut spot = entity("Spot", "flag", [32, 32], &[]);
    (spot["entityInstances"][0]["width"], spot["entityInstances"][0]["height"]) = (json!(32), json!(32));
    let warp = entity("Warp", "w", [8, 16], &[("to", json!({"entityIid": "flag"}))]);
    let walls = int_grid("Collisions", 16, json!([0, wall, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    json!({"levels": [level("a", json!([warp, spot, walls]))]}).to_string()
}

#[test]
fn a_reference_lands_on_the_entitys_tile_in_its_own_project() {
    let game = game("", &[("old.ldtk", &with_landing(1)), ("sound.ldtk", &with_landing(0))]);
    game.write("bak/old_2026-01-02_10-00-00/old.ldtk", with_landing(1));
    assert_eq!(game.findings("validate"), ["warp::blocked-landing old.ldtk:1"]);
}

#[test]
fn a_point_counts_in_the_cells_of_its_own_layer() {
    let house = entity("Building", "h", [40, 32], &[("door", json!({"cx": 2, "cy": 1}))]);
    let project = json!({"levels": [level("a", json!([house, int_grid("Collisions", 8, json!(vec![0; 48]))]))]});
    assert_eq!(game("", &[("p.ldtk", &project.to_string())]).findings("validate"), NOTHING);
}

#[test]
fn the_tiles_that_an_int_grid_draws_count_by_their_tags_alone() {
    let mut layer = int_grid("Ground", 16, json!([1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    layer["__tilesetDefUid"] = json!(7);
    layer["autoLayerTiles"] = json!([{"px": [0, 0], "src": [0, 0], "t": 0}, {"px": [32, 0], "src": [16, 0], "t": 1}]);
    let tags = json!([{"enumValueId": "Solid", "tileIds": [0]}]);
    let tileset = json!({"uid": 7, "relPath": "tiles.png", "tileGridSize": 16, "enumTags": tags});
    let project = json!({"defs": {"tilesets": [tileset]}, "levels": [level("a", json!([layer]))]}).to_string();
    let manifest = r#"conventions: (collision: [TileProperty(name: "solid"), Tiles(layer: "ground")]),
        rules: {"file::unused-convention": Allow}"#;
    assert_eq!(walls(&game(manifest, &[("p.ldtk", &project)])), ["#...", "....", "...."]);
}

#[test]
fn a_field_that_is_false_is_still_an_entitys_field() {
    let door = entity("Door", "d", [24, 16], &[("opens_when", json!(false))]);
    let project = json!({"levels": [level("a", json!([door]))]}).to_string();
    let play = r#"(steps: [Move(Right, 2), Expect("at('a:0,0')")])"#;
    let game = game(r#"player: (start: "a:0,0")"#, &[("p.ldtk", &project), ("a.play.ron", play)]);
    assert_eq!(game.json("simulate")["playthroughs"][0]["passed"], true);
}

#[test]
fn each_tile_of_a_stack_counts() {
    let project = |top: u32| {
        let tiles =
            json!([{"px": [16, 0], "src": [16, 0], "t": 1}, {"px": [16, 0], "src": [0, 16 * top], "t": 2 * top}]);
        let layer = json!({"__identifier": "T", "__type": "Tiles", "__gridSize": 16, "__cWid": 4, "__cHei": 3, "__tilesetDefUid": 7, "gridTiles": tiles});
        let tileset = json!({"uid": 7, "relPath": "tiles.png", "tileGridSize": 16, "enumTags": [{"enumValueId": "Solid", "tileIds": [1]}]});
        json!({"defs": {"tilesets": [tileset]}, "levels": [level("a", json!([layer]))]}).to_string()
    };
    let manifest = r#"conventions: (collision: [TileProperty(name: "solid")])"#;
    assert_eq!(walls(&game(manifest, &[("p.ldtk", &project(1))])), [".#..", "....", "...."]);
    assert_eq!(game("", &[("p.ldtk", &project(2))]).findings("validate"), ["map::unknown-tile p.ldtk:1"]);
}

#[test]
fn a_layers_offset_moves_its_walls() {
    let mut shifted = int_grid("Collisions", 16, json!([1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]));
    (shifted["__pxTotalOffsetX"], shifted["__pxTotalOffsetY"]) = (json!(16), json!(12));
    let project = json!({"levels": [level("a", json!([shifted]))]});
    assert_eq!(walls(&game("", &[("p.ldtk", &project.to_string())])), ["....", ".#..", "...."]);
}
