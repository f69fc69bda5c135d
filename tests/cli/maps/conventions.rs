//! How a game's own walls, warps and spots are read.

use super::*;
use crate::support::NOTHING;

fn walls_of(collision: &str, map: &str) -> [String; 3] {
    walls(&game(&format!("conventions: (collision: [{collision}])"), &[("a.tmx", map)]))
}

#[test]
fn tile_layers_count_by_name_and_visibility() {
    let hidden = format!(r#"<group visible="0">{}</group>"#, layer("Solid 2", "0,0,0,0,0,0,0,0,0,0,0,2"));
    let map =
        tmx(&[layer("SOLID", "1,2,0,0,0,0,0,0,0,0,0,0"), hidden, layer("ground", "2,2,2,2,2,2,2,2,2,2,2,2")].concat());
    assert_eq!(walls_of(r#"Tiles(layer: "solid*")"#, &map), ["##..", "....", "...#"]);
    let strict = r#"Tiles(layer: "solid*", walkable: FirstOfTileset, visible_only: true)"#;
    assert_eq!(walls_of(strict, &map), [".#..", "....", "...."]);
}

#[test]
fn objects_cover_the_centres_inside_them() {
    let body = r#"<group offsetx="16"><objectgroup name="rocks" offsety="16">
        <object type="wall" x="-16" y="-16" width="24" height="16"/>
        <object type="wall" gid="1" x="32" y="16"/>
        <object type="wall" x="0" y="16" width="16" height="16" rotation="90"/>
        <object type="wall" x="0" y="0"><polyline points="0,0 32,0 0,32"/></object>
        <object type="wall" x="0" y="0" width="16" height="16"><properties><property name="open"/></properties></object>
        <object x="16" y="16"><polygon points="0,0 20,0 0,20"/></object>
    </objectgroup></group>"#;
    assert_eq!(walls_of(r#"Objects(class: "wall", unless: "open")"#, &tmx(body)), ["#...", "...#", "#..."]);
    assert_eq!(walls_of(r#"Objects(layer: "rocks", class: "")"#, &tmx(body)), ["....", "....", "..#."]);
}

#[test]
fn a_tiles_shapes_flip_with_it() {
    let tileset = r#"<tileset firstgid="5" tilewidth="32" tileheight="16"><image source="tiles.png"/>
        <tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile></tileset>"#;
    let map = tmx(&(tileset.to_owned() + &layer("l", "5,0,0,0,2147483653,0,0,0,1073741829,0,0,0")));
    assert_eq!(walls_of("TileShapes()", &map), ["#...", "....", "#..."]);
}

#[test]
fn a_tileset_may_align_its_objects() {
    let tileset = r#"<tileset firstgid="5" tilewidth="16" tileheight="16" objectalignment="topright"><image source="tiles.png"/></tileset>"#;
    let map = tmx(&(tileset.to_owned() + &object(r#"type="wall" gid="5" x="32" y="16""#, &[])));
    assert_eq!(walls_of(r#"Objects(class: "wall")"#, &map), ["....", ".#..", "...."]);
}

#[test]
fn objects_find_their_cells_in_every_orientation() {
    let walls = |attributes: &str, body: &str| {
        walls_of(
            r#"Objects(class: "wall")"#,
            &tmx_with(attributes, body).replacen(r#"tilewidth="16""#, r#"tilewidth="32""#, 1),
        )
    };
    let square = object(r#"type="wall" x="32" y="16" width="16" height="16""#, &[]);
    let upright = object(r#"type="wall" gid="1" x="16" y="48" width="32" height="64""#, &[]);
    let isometric = r#"orientation="isometric""#;
    assert_eq!(walls(isometric, &(square.clone() + &upright)), ["....", "..#.", "#..."]);
    assert_eq!(
        walls(isometric, &format!(r#"<group offsetx="16" offsety="8">{square}</group>"#)),
        ["....", "...#", "...."]
    );
    let dot = |x: u32, y: u32| object(&format!(r#"type="wall" x="{}" y="{}" width="4" height="4""#, x - 2, y - 2), &[]);
    assert_eq!(
        walls(r#"orientation="staggered" staggeraxis="y" staggerindex="odd""#, &dot(64, 16)),
        ["....", ".#..", "...."]
    );
    let hexagonal = r#"orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="16""#;
    assert_eq!(walls(hexagonal, &dot(64, 32)), ["....", "..#.", "...."]);
}

#[test]
fn old_json_keeps_properties_in_objects() {
    let map = r#"{"orientation": "orthogonal", "width": 4, "height": 3, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "image": "tiles.png", "tilewidth": 16, "tileheight": 16,
            "tileproperties": {"1": {"solid": true}}, "tiles": {"1": {"terrain": [0, 0, 0, 0]}, "2": {"type": "wall"}}}],
        "layers": [{"type": "tilelayer", "data": [1, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]},
            {"type": "objectgroup", "objects": [{"gid": 3, "x": 0, "y": 48, "properties": {}}]}]}"#;
    let game =
        game(r#"conventions: (collision: [TileProperty(name: "solid"), Objects(class: "wall")])"#, &[("a.json", map)]);
    assert_eq!(walls(&game), [".#..", "....", "#..."]);
}

#[test]
fn patterns_capture_pixels_and_maps_go_by_a_property() {
    let manifest = r#"conventions: (map_id: Property("slug"), warps: [(read: {"go*": "{map}@{px}/{py}"})])"#;
    let warps =
        [object("", &[("Go2", "inn@63.5/47")]), object("", &[("go", "inn@64/0")]), object("", &[("go", "b@0/0")])];
    let game = game(manifest, &[("a.tmx", &tmx(&warps.join("\n"))), ("b.tmx", &tmx(&properties(&[("slug", "inn")])))]);
    assert_eq!(game.findings("validate"), ["warp::out-of-bounds a.tmx:4", "warp::unknown-map a.tmx:5"]);
}

#[test]
fn a_door_in_a_wall_is_a_spot_for_the_map_that_it_names() {
    let manifest = r#"conventions: (collision: [Tiles(layer: "c")],
        warps: [(class: "door", read: {"to": "{map}", "key": "{spot}"})], spots: [(class: "door", read: {"to": "{from}", "key": "{spot}"})])"#;
    let door =
        |to| tmx(&(layer("c", "1,0,0,0,0,0,0,0,0,0,0,0") + &object(r#"type="door""#, &[("to", to), ("key", "1")])));
    let game = game(manifest, &[("a.tmx", &door("b")), ("b.tmx", &door("a")), ("c.tmx", &door("a"))]);
    assert_eq!(game.findings("validate"), ["warp::unknown-spot c.tmx:3"]);
}

#[test]
fn the_map_in_the_warps_own_folder_wins() {
    let files = [
        ("x/a.tmx", warp("b", 0, 0)),
        ("x/b.tmx", String::new()),
        ("w/b.tmx", layer("collision", "1,0,0,0,0,0,0,0,0,0,0,0")),
    ];
    let game = game("", &[]);
    files.iter().for_each(|(name, body)| _ = game.write(name, tmx(body).replace("tiles.png", "../tiles.png")));
    assert_eq!(game.findings("validate"), NOTHING);
}

#[test]
fn a_property_allows_a_fault_of_its_object_or_map() {
    let allow = ("questwright_allow", "map::image-size, warp::*");
    let allowed = object(r#"type="warp""#, &[("map", "no"), ("x", "0"), ("y", "0"), allow]);
    let (a, b) = (tmx(&format!("{allowed}\n{}", warp("no", 0, 0))), tmx(&(properties(&[allow]) + &warp("no", 0, 0))));
    assert_eq!(game("", &[("a.tmx", &a), ("b.tmx", &b)]).findings("validate"), ["warp::unknown-map a.tmx:4"]);
}

#[test]
fn so_is_a_spot_that_lies_on_a_door_but_no_other() {
    let manifest = r#"conventions: (collision: [Tiles(layer: "c")], warps: [(class: "exit", read: {"to": "{spot}"})], spots: [(class: "entry")])"#;
    let findings = |x: u32| {
        let objects =
            [object(&format!(r#"type="exit" x="{x}""#), &[("to", "d")]), object(r#"type="entry" name="d""#, &[])];
        game(manifest, &[("a.tmx", &tmx(&(layer("c", "1,0,0,0,0,0,0,0,0,0,0,0") + &objects.concat())))])
            .findings("validate")
    };
    assert_eq!((findings(0), findings(16)), (vec![], vec!["warp::blocked-landing a.tmx:3".to_owned()]));
}

#[test]
fn a_rule_reads_an_objects_names_and_its_maps_properties() {
    let manifest = r#"conventions: (any_case: true, warps: [
        (read: {"@name": "to{map}"}),
        (read: {"@name": "portal", "@class": "{map}"}),
        (counts_from_one: true, read: {"@layer": "exit {x} {y}", "@map.below": "{map}"}),
    ])"#;
    let body = [
        properties(&[("below", "DEEP-CAVE")]),
        object(r#"name="ToDeepCave""#, &[]),
        object(r#"name="portal" type="deep_cave" x="16""#, &[]),
        object_on("exit 4 3", r#"x="32""#, &[]),
    ];
    let game = game(manifest, &[("a.tmx", &tmx(&body.concat())), ("deep_cave.tmx", &tmx(""))]);
    assert_eq!(warps(&game), ["a:0,0 > deep_cave", "a:1,0 > deep_cave", "a:2,0 > deep_cave:3,2"]);
    game.write("questwright.ron", game.read("questwright.ron").replace("any_case: true", "any_case: false"));
    assert_eq!(game.findings("validate"), ["warp::unknown-map a.tmx:3"; 2]);
}
