//! Floors, holes, hazards and ledges, and the walls of rotated objects and tile objects.

use super::*;
use crate::support::NOTHING;

#[test]
fn a_rotated_object_is_a_wall_where_it_is_drawn() {
    let wall = object(r#"type="collision" x="32" y="0" width="48" height="16" rotation="90""#, &[]);
    assert_eq!(walls(&game("", &[("a.tmx", &tmx(&wall))])), [".#..", ".#..", ".#.."]);
}

#[test]
fn a_tile_objects_shape_is_stretched_and_flipped_with_it() {
    let tileset = r#"<tileset firstgid="5" tilewidth="16" tileheight="16"><image source="tiles.png"/>
        <tile id="0"><objectgroup><object y="8" width="8" height="8"/></objectgroup></tile></tileset>"#;
    let with = |attributes: &str| {
        let tree = object(&format!(r#"{attributes} y="32" width="32" height="32""#), &[]);
        walls(&game("conventions: (collision: [TileShapes()])", &[("a.tmx", &tmx(&format!("{tileset}{tree}")))]))
    };
    assert_eq!(with(r#"gid="5""#), ["....", "#...", "...."]);
    assert_eq!(with(r#"gid="2147483653""#), ["....", ".#..", "...."]);
    assert_eq!(with(r#"gid="5" rotation="90""#), ["....", "....", "#..."]);
}

#[test]
fn all_that_is_not_floor_is_wall() {
    let manifest = r#"conventions: (floor: [Tiles(layer: "walk")], collision: [Tiles(layer: "rocks")])"#;
    let layers = layer("walk", "0,1,1,1,0,1,1,1,0,0,0,0") + &layer("rocks", "0,0,0,1,0,0,0,0,0,0,0,0");
    let game = game(manifest, &[("a.tmx", &tmx(&layers)), ("b.tmx", &tmx(""))]);
    assert_eq!(walls(&game), ["#..#", "#...", "####"]);
    assert_eq!(game.json("inspect")["maps"][1]["walls"], 0);
}

#[test]
fn holes_hazards_and_ledges_are_played() {
    let manifest = r#"player: (start: "a:0,0"), conventions: (holes: [Tiles(layer: "pits")],
        hazards: [Objects(class: "lava")], ledges: (down: [Tiles(layer: "drop")]))"#;
    let lava = object(r#"type="lava" x="16" width="16" height="16""#, &[]);
    let map = tmx(&(layer("pits", "0,0,0,0,0,1,1,1,0,0,0,0") + &layer("drop", "0,0,0,0,1,0,0,0,0,0,0,0") + &lava));
    let game = game(manifest, &[("a.tmx", &map)]);
    let map = &game.json("inspect")["maps"][0];
    assert_eq!([&map["walls"], &map["holes"], &map["hazards"], &map["ledges"]], [0, 3, 1, 1]);
    assert_eq!(game.findings("validate"), ["map::one-way-trap a.tmx:1"]);
}

#[test]
fn a_spot_may_lie_just_beyond_the_edge() {
    let to_spot = |y: i32| {
        let body = object(&format!(r#"type="spot" name="sky" x="16" y="{y}""#), &[])
            + &object(r#"type="warp""#, &[("map", "a"), ("spot", "sky")]);
        game("", &[("a.tmx", &tmx(&body))]).findings("validate")
    };
    assert_eq!(to_spot(-30), NOTHING);
    assert_eq!(to_spot(-300), ["warp::out-of-bounds a.tmx:3"]);
}
