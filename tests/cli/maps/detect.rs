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

/// A folder with these maps, in which `init` has run.
fn adopted(maps: &[(&str, String)]) -> Game {
    let game = Game::new(&[]);
    maps.iter().for_each(|(name, body)| _ = game.write(name, tmx(body)));
    assert_eq!(game.write_png("tiles.png", 32, 32).run("init").status, 0);
    game
}

#[test]
fn a_target_may_be_in_an_objects_own_names() {
    let styles: [fn(&str) -> String; 6] = [
        |map| object_on("Portals", &format!(r#"name="{}""#, map.to_uppercase()), &[]),
        |map| object_on("Marks", &format!(r#"name="to {map}""#), &[]),
        |map| object_on("Marks", &format!(r#"name="exit_to_{map}""#), &[]),
        |map| object(&format!(r#"name="door" type="{map}""#), &[]),
        |map| object("", &[("target", &format!("{map}_scene"))]),
        |map| object("", &[("ziel", map)]),
    ];
    for style in styles {
        let game = adopted(&[("inn.tmx", style("town")), ("town.tmx", style("inn"))]);
        assert_eq!(warps(&game), ["inn:0,0 > town", "town:0,0 > inn"], "{}", style("inn"));
    }
}

#[test]
fn a_spot_that_is_named_after_a_map_is_no_warp() {
    let side = |other: &str, own: &str| {
        object_on("doors", "", &[("target", other), ("arrive", own)])
            + &object_on("actors", r#"x="32""#, &[("arrive", other)])
    };
    let game = adopted(&[("inn.tmx", side("town", "inn")), ("town.tmx", side("inn", "town"))]);
    assert_eq!(warps(&game), ["inn:0,0 > town:inn", "town:0,0 > inn:town"]);
    let spawn = |other: &str| object_on("spawns", &format!(r#"name="{other}""#), &[]);
    assert_eq!(warps(&adopted(&[("inn.tmx", spawn("town")), ("town.tmx", spawn("inn"))])), NOTHING);
}

#[test]
fn the_landings_tell_a_floor_from_a_wall() {
    let painted = layer("Walkable", "1,1,1,1,0,0,0,0,0,0,0,0");
    let walls =
        |y| adopted(&[("a.tmx", painted.clone() + &warp("a", 1, y))]).json("inspect")["maps"][0]["walls"].clone();
    assert_eq!([walls(0), walls(2)], [8, 4]);
}

#[test]
fn landings_that_count_from_one_are_no_faults() {
    let body = layer("collision", "0,0,0,1,0,0,0,1,1,1,1,1") + &warp("a", 3, 1) + &warp("a", 1, 2) + &warp("a", 3, 2);
    assert_eq!(warps(&adopted(&[("a.tmx", body)])), ["a:0,0 > a:2,0", "a:0,0 > a:0,1", "a:0,0 > a:2,1"]);
}

#[test]
fn pictures_of_walls_that_cut_every_way_are_no_walls() {
    let room = |cells: &str| {
        let far = object(r#"type="warp" x="48" y="32""#, &[("map", "a"), ("x", "0"), ("y", "0")]);
        layer("walls", cells) + &warp("b", 0, 0) + &far
    };
    let walls =
        |cells| adopted(&[("a.tmx", room(cells)), ("b.tmx", room(cells))]).json("inspect")["maps"][0]["walls"].clone();
    assert_eq!([walls("0,0,1,1,0,0,0,0,0,0,0,0"), walls("0,0,1,1,0,0,1,1,0,0,1,1")], [2, 0]);
}

#[test]
fn dead_folders_are_left_out_but_their_art_is_still_packed() {
    let maps = [("a.tmx", warp("b", 0, 0)), ("old_town/b.tmx", String::new()), ("_old/a.tmx", String::new())];
    let game = Game::new(&[("lib/tests/x.tmx", "broken")]);
    maps.iter().for_each(|(name, body)| _ = game.write(name, tmx(body)));
    game.write_png("tiles.png", 32, 32).write_png("_old/coin.png", 4, 4).run("pack -o before");
    assert!(game.run("init").stdout.contains("`_old`"));
    assert_eq!(map_files(&game), ["a.tmx", "old_town/b.tmx"]);
    game.run("pack -o after");
    assert_eq!(game.read("after/atlas.json"), game.read("before/atlas.json"));
}

#[test]
fn content_in_a_dot_folder_is_found() {
    assert_eq!(map_files(&adopted(&[("art/.maps/a.tmx", String::new())])), ["art/.maps/a.tmx"]);
}

#[test]
fn only_a_target_that_the_code_names_is_external() {
    let map = tmx(&[warp("a", 0, 0), warp("a", 1, 0), warp("shop", 0, 0), warp("gone", 0, 0)].join("\n"));
    let files = [("a.tmx", &*map), ("main.lua", "if map == 'shop' then"), ("a.lua", "tilewidth = 16, map = 'gone'")];
    let game = Game::new(&files);
    game.write_png("tiles.png", 32, 32).run("init");
    assert_eq!(game.findings("validate"), ["warp::unknown-map a.tmx:6"]);
}

#[test]
fn a_door_may_be_a_painted_tile_or_a_layer() {
    let tile = format!(r#"<tile id="0">{}</tile>"#, properties(&[("doorTo", "inn")]));
    let tileset =
        format!(r#"<tileset firstgid="5" tilewidth="16" tileheight="16"><image source="tiles.png"/>{tile}</tileset>"#);
    let exit =
        layer("exit", "0,0,0,0,0,0,0,0,0,1,1,0").replace("<data", &(properties(&[("exitUrl", "town.tmx")]) + "<data"));
    let game = adopted(&[("town.tmx", tileset + &layer("ground", "1,1,1,1,1,1,5,1,1,1,1,1")), ("inn.tmx", exit)]);
    assert_eq!(warps(&game), ["inn:1,2 > town", "town:2,1 > inn"]);
}

#[test]
fn a_target_with_a_folder_is_read_beside_plain_ones() {
    let doors = ["a", "a", "maps/b"].map(|map| object("", &[("target", map)])).concat();
    assert_eq!(warps(&adopted(&[("a.tmx", doors), ("b.tmx", String::new())])), ["a:0,0 > a", "a:0,0 > a", "a:0,0 > b"]);
}

#[test]
fn our_own_warps_need_no_convention() {
    let game = adopted(&[("a.tmx", object(r#"type="Warp""#, &[("to", "b:1,1")])), ("b.tmx", String::new())]);
    assert!(!game.read("questwright.ron").contains("conventions"));
    assert_eq!(warps(&game), ["a:0,0 > b:1,1"]);
}

#[test]
fn both_ends_of_a_door_may_share_a_name() {
    let door = |map: &str| object(r#"x="16""#, &[("map", map), ("entrance", "cellar")]);
    let game = adopted(&[("a.tmx", door("b")), ("b.tmx", door("a"))]);
    assert_eq!(warps(&game), ["a:1,0 > b:cellar", "b:1,0 > a:cellar"]);
}

#[test]
fn a_maps_properties_that_repeat_its_warps_are_signposts() {
    let signs = properties(&[("north", "b"), ("south", "the sea")]);
    assert_eq!(warps(&adopted(&[("a.tmx", signs + &warp("b", 1, 1)), ("b.tmx", String::new())])), ["a:0,0 > b:1,1"]);
}
