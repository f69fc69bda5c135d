//! LDtk projects.

use serde_json::{Value, json};

use super::*;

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
    assert_eq!(game.write("p/b.ldtkl", "{").findings("validate"), ["file::syntax p/b.ldtkl:1"]);
}
