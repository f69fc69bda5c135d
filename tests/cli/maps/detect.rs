//! The conventions that `init` guesses.

use super::*;
use crate::support::Game;
use crate::support::NOTHING;

/// After `init`, the findings of a game in which `town` holds these objects, and `cave` a wall at 1,1 and a spot.
fn after_init(objects: &[String], walls: &str) -> Vec<String> {
    let cave = tmx(&(walls.to_owned() + &object(r#"type="Entry" name="mouth""#, &[])));
    let game = Game::new(&[("town.tmx", &tmx(&objects.join("\n"))), ("cave.tmx", &cave)]);
    assert_eq!(game.write_png("tiles.png", 32, 32).run("init").status, 0);
    game.findings("validate")
}

const ONE_WALL: &str = "0,0,0,0,0,2,0,0,0,0,0,0";
const LANDINGS: [(&str, i32, i32); 5] =
    [("cave", 1, 1), ("cove", 0, 1), ("cave", 2, 1), ("cave", 3, 2), ("cave", 1, 2)];
const FAULTS: [&str; 2] = ["warp::blocked-landing town.tmx:3", "warp::unknown-map town.tmx:4"];

#[test]
fn warps_are_found_however_they_are_written() {
    let styles: [fn(&str, i32, i32) -> String; 6] = [
        |map, x, y| {
            object(r#"type="Exit""#, &[("targetMap", map), ("targetX", &x.to_string()), ("targetY", &y.to_string())])
        },
        |map, x, y| {
            object(
                "",
                &[
                    ("level", &format!("maps/{map}.tmx")),
                    ("spawn_x", &(x * 16 + 8).to_string()),
                    ("spawn_y", &(y * 16).to_string()),
                ],
            )
        },
        |map, x, y| object(r#"class="script""#, &[(&format!("step{x}"), &format!("goto('{map}', {x}, {y})"))]),
        |map, x, y| object(r#"type="door""#, &[("to", map), ("position", &format!("{x};{y}"))]),
        |map, x, y| object("", &[("jump", &format!("{x} {y} {map}"))]),
        |map, x, y| object(r#"type="stairs""#, &[("room", map), ("col", &x.to_string()), ("row", &y.to_string())]),
    ];
    for style in styles {
        let objects = LANDINGS.map(|(map, x, y)| style(map, x, y));
        assert_eq!(after_init(&objects, &layer("Blocked", ONE_WALL)), FAULTS, "{}", objects[0]);
    }
}

#[test]
fn walls_are_found_however_they_are_marked() {
    let tileset = |tile: &str| {
        format!(
            r#"<tileset firstgid="5" tilewidth="16" tileheight="16"><image source="tiles.png"/><tile id="0">{tile}</tile></tileset>"#
        ) + &layer("ground", &ONE_WALL.replace('2', "5"))
    };
    for walls in [
        layer("collision", &ONE_WALL.replace('0', "1")),
        r#"<objectgroup name="Collisions"><object x="16" y="16" width="16" height="16"/></objectgroup>"#.to_owned(),
        tileset(&properties(&[("collides", "true")])),
        tileset(&properties(&[("walkable", "false")])),
        tileset(r#"<objectgroup><object width="16" height="16"/></objectgroup>"#),
        layer("Walls", ONE_WALL) + &layer("Wall shadows", "2,2,2,2,2,2,2,2,2,2,2,2"),
    ] {
        assert_eq!(after_init(&LANDINGS.map(|(map, x, y)| warp(map, x, y)), &walls), FAULTS, "{walls}");
    }
}

#[test]
fn spots_are_found_and_chance_names_are_not_warps() {
    let mut objects =
        ["mouth", "mouth", "mouht"].map(|spot| object(r#"type="Gate""#, &[("map", "cave"), ("entry", spot)])).to_vec();
    objects.extend(["cave", "forest"].map(|tune| object(r#"type="Sound""#, &[("music", tune)])));
    assert_eq!(after_init(&objects, ""), ["warp::unknown-spot town.tmx:5"]);
}

#[test]
fn a_warp_that_is_switched_off_is_left_out() {
    let off = object(r#"type="warp""#, &[("map", "gone"), ("x", "0"), ("y", "0"), ("disabled", "true")]);
    assert_eq!(after_init(&[warp("cave", 0, 1), warp("cave", 2, 1), off], ""), NOTHING);
}

#[test]
fn nor_are_files_and_zones_that_share_a_maps_name() {
    for (class, property, values) in [
        ("npc", "dialog", ["talk/cave.json", "talk/town.json", "talk/bob.json"]),
        ("deco", "image", ["cave.png", "town.png", "rock.png"]),
        ("encounter", "zone", ["town", "town", "lake"]),
    ] {
        let objects = values.map(|value| object(&format!(r#"type="{class}""#), &[(property, value)]));
        assert_eq!(after_init(&objects, ""), NOTHING, "{class}");
    }
}

#[test]
fn a_few_bad_landings_do_not_discredit_a_collision_layer() {
    let warps = [(1, 1), (2, 1), (3, 1), (1, 1), (0, 1), (1, 2)].map(|(x, y)| warp("cave", x, y));
    assert_eq!(after_init(&warps, &layer("Collision Top", ONE_WALL)).len(), 2);
    assert_eq!(after_init(&warps[..3], &layer("collision", "2,0,0,0,0,1,0,0,0,0,0,0")).len(), 1);
}
