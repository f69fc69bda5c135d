//! Broken, outsized and foreign files.

use std::io::Write;

use base64::Engine;

use super::*;
use crate::support::{NOTHING, binary};

fn findings(name: &str, text: &str) -> Vec<String> {
    game("", &[(name, text)]).findings("validate")
}

fn zlib_layer(bytes: &[u8], times: usize, cut: usize) -> String {
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..times).for_each(|_| packed.write_all(bytes).unwrap());
    let packed = packed.finish().unwrap();
    let data = base64::engine::general_purpose::STANDARD.encode(&packed[..packed.len() - cut]);
    format!(r#"<layer name="l"><data encoding="base64" compression="zlib">{data}</data></layer>"#)
}

#[test]
fn a_bad_layer_hides_no_other_fault_and_causes_none() {
    for (bad, code) in [
        (layer("collision", "1,1"), "map::layer-size"),
        (layer("collision", "1,x"), "file::syntax"),
        (zlib_layer(&[0; 49], 1, 0), "map::layer-size"),
        (zlib_layer(&[0; 48], 1, 6), "file::syntax"),
        (zlib_layer(&[0; 48], 1, 0).replace("zlib", "lzma"), "file::syntax"),
        (layer("l", "0,0,0,0,0,0,0,0,0,0,0,5"), "map::unknown-tile"),
    ] {
        let found = findings("a.tmx", &tmx(&[bad, warp("a", 0, 0), warp("a", 4, 0)].join("\n")));
        assert_eq!(found, [format!("{code} a.tmx:3"), "warp::out-of-bounds a.tmx:5".into()]);
    }
}

#[test]
fn a_layer_that_swells_hits_the_limit() {
    assert_eq!(findings("a.tmx", &tmx(&zlib_layer(&[0; 1 << 20], 257, 0))), ["file::limit a.tmx:3"]);
}

#[test]
fn entities_expand_only_so_far() {
    let levels: String =
        (1..12).map(|level| format!("<!ENTITY e{level} \"{}\">", format!("&e{};", level - 1).repeat(10))).collect();
    let map = |name: &str| {
        format!("<!DOCTYPE map [<!ENTITY e0 'a'><!ENTITY loop '&loop;'>{levels}]>{}", tmx(&warp(name, 0, 0)))
    };
    assert_eq!(findings("a.tmx", &map("&e0;")), NOTHING);
    assert_eq!(findings("a.tmx", &map("&e11;")), ["file::limit a.tmx:3"]);
    assert_eq!(findings("a.tmx", &map("&loop;")), ["file::limit a.tmx:3"]);
}

#[test]
fn far_apart_chunks_are_small_but_a_vast_one_is_not() {
    let chunk = |x: i64, side: u32| format!(r#"<chunk x="{x}" y="{x}" width="{side}" height="{side}">1</chunk>"#);
    let map = |chunks: String| {
        let wall = object(r#"type="collision" x="0" y="0" width="1e12" height="1e12""#, &[]);
        tmx_with(r#"infinite="1""#, &[layer("l", &chunks), wall, warp("a", 2_000_000_000, 2_000_000_000)].join("\n"))
    };
    assert_eq!(
        findings("a.tmx", &map(chunk(-2_000_000_000, 1) + &chunk(2_000_000_000, 1))),
        ["warp::blocked-landing a.tmx:5"]
    );
    assert_eq!(findings("a.tmx", &map(chunk(0, 100_000))), ["file::limit a.tmx:3"]);
    assert_eq!(findings("a.tmx", &map(chunk(9_000_000_000, 1))), ["file::limit a.tmx:3"]);
}

#[test]
fn json_that_is_no_map_is_no_fault() {
    let game = game(
        "",
        &[("a.json", "{"), ("b.json", r#"{"layers": [], "defs": {"tilesets": []}}"#), ("sim.world", "<sdf/>")],
    );
    game.write("c.json", b"{\"layers\": \"caf\xe9\", \"orientation\": 1}").write("d.json", "[".repeat(9999));
    assert_eq!(game.findings("validate"), NOTHING);
    assert_eq!(findings("a.json", r#"{"layers": [], "tilesets": ["#), ["file::syntax a.json:1"]);
}

#[test]
fn a_fault_in_a_shared_file_is_reported_once_and_hides_what_it_may_hold() {
    let body = [
        r#"<tileset firstgid="5" source="t.tsj"/>"#.to_owned(),
        object(r#"template="gate.tx""#, &[]),
        object(r#"type="warp""#, &[("map", "a"), ("spot", "gate")]),
        layer("l", "9,0,0,0,0,0,0,0,0,0,0,0"),
    ];
    let map = tmx(&body.concat());
    let game = game("", &[("a.tmx", &map), ("b.tmx", &map), ("t.tsj", "{\n\"name\" 1}"), ("gate.tx", "<template>")]);
    assert_eq!(game.findings("validate"), ["file::syntax gate.tx:1", "file::syntax t.tsj:2"]);
}

#[test]
fn a_world_lists_maps_that_exist() {
    let world = "{\"maps\": [{\"fileName\": \"a.tmx\"},\n{\"fileName\": \"b.tmx\"}]}";
    assert_eq!(game("", &[("a.tmx", &tmx("")), ("w.world", world)]).findings("validate"), ["file::missing w.world:2"]);
}

#[test]
fn every_cut_of_a_map_is_a_syntax_fault() {
    let map = tmx(&(layer("é", "0,0,0,0,0,0,0,0,0,0,0,0") + &warp("&#97;", 0, 0)));
    let game = game("", &[]);
    (0..map.len()).for_each(|cut| _ = game.write(&format!("{cut}.tmx"), &map.as_bytes()[..cut]));
    let found = game.findings("validate");
    assert_eq!((found.len(), found.iter().find(|finding| !finding.starts_with("file::syntax"))), (map.len(), None));
}

#[test]
fn a_file_has_one_name_by_whichever_way_it_is_reached() {
    let map = |source: &str| tmx(&format!(r#"<tileset firstgid="5" source="{source}"/>"#));
    let game = game("", &[("a.tmx", &map("t.tsx")), ("t.tsx", "<tileset")]);
    game.write("b.tmx", map(&format!("../{}/t.tsx", game.root().file_name().unwrap().display())));
    assert_eq!(game.findings("validate"), ["file::syntax t.tsx:1"]);
}

#[test]
fn a_zstd_window_past_the_limit_is_one() {
    // The frame header asks for a window of 1 GiB.
    let data = base64::engine::general_purpose::STANDARD.encode(b"\x28\xb5\x2f\xfd\0\xa0\x01\0\0");
    let layer = format!(r#"<layer name="l"><data encoding="base64" compression="zstd">{data}</data></layer>"#);
    assert_eq!(findings("a.tmx", &tmx(&layer)), ["file::limit a.tmx:3"]);
}

#[cfg(target_os = "linux")]
#[test]
fn maps_cost_no_memory_for_only_declaring_a_size() {
    let game = game("", &[]);
    let map = r#"<map width="8192" height="8192" tilewidth="8" tileheight="8"/>"#;
    (0..30).for_each(|number| _ = game.write(&format!("{number}.tmx"), map));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -v 1000000; exec \"$0\" check", &binary()]);
    assert!(shell.env("RAYON_NUM_THREADS", "2").current_dir(game.root()).output().unwrap().status.success());
}

#[test]
fn a_missing_tileset_leaves_the_other_walls_standing() {
    let manifest = r#"conventions: (collision: [Tiles(layer: "c"), TileProperty(name: "solid")], warps: [(read: {"map": "{map}", "x": "{x}", "y": "{y}"})])"#;
    let body =
        [r#"<tileset firstgid="5" source="gone.tsx"/>"#.into(), layer("c", "1,0,0,0,0,0,0,0,0,0,0,0"), warp("a", 0, 0)];
    let found = game(manifest, &[("a.tmx", &tmx(&body.join("\n")))]).findings("validate");
    assert_eq!(found, ["file::missing a.tmx:3", "warp::blocked-landing a.tmx:5"]);
}

#[test]
fn an_animation_may_show_only_tiles_that_its_tileset_has() {
    let showing = |tile: u32| {
        let frames = format!("<tile id='0'><animation>\n<frame tileid='{tile}' duration='100'/></animation></tile>");
        findings("a.tmx", &tmx("").replace("</tileset>", &format!("{frames}</tileset>")))
    };
    assert_eq!(showing(3), NOTHING);
    assert_eq!(showing(4), ["map::animation-tile a.tmx:3"]);
}

#[test]
fn two_objects_may_not_share_an_id() {
    let with_ids = |ids: [&str; 2]| findings("a.tmx", &tmx(&ids.map(|id| object(id, &[])).join("\n")));
    assert_eq!(with_ids(["id='7'", "id='7'"]), ["map::duplicate-object-id a.tmx:4"]);
    assert_eq!(with_ids(["id='7'", "id='8'"]), NOTHING);
    // Old versions of Tiled gave objects no ids.
    assert_eq!(with_ids(["id='0'", "id='0'"]), NOTHING);
    assert_eq!(with_ids(["", ""]), NOTHING);
}

#[test]
fn a_tileset_may_not_reach_into_the_numbers_of_the_next() {
    let next_starts_at = |first: u32| {
        let image = "<image source='tiles.png'/>";
        findings(
            "a.tmx",
            &tmx(&format!("<tileset firstgid='{first}' name='u' tilewidth='16' tileheight='16'>{image}</tileset>")),
        )
    };
    assert_eq!(next_starts_at(5), NOTHING);
    assert_eq!(next_starts_at(4), ["map::tileset-overlap a.tmx:2"]);
}
