//! `render`.

use super::*;
use crate::support::Game;

fn picture(game: &Game, arguments: &str) -> image::RgbaImage {
    assert_eq!(game.run(&format!("render {arguments} -o out.png")).status, 0);
    image::open(game.path("out.png")).unwrap().into_rgba8()
}

#[test]
fn tiles_are_drawn_with_their_flips_and_opacity() {
    let flipped = [4_u32, 4 | 1 << 31, 4 | 1 << 30, 4 | 1 << 29].map(|gid| gid.to_string()).join(",");
    let faint = format!(r#"<group opacity="0.5">{}</group>"#, layer("l", "0,0,0,0,1,0,0,0,0,0,0,0"));
    let hidden = format!(r#"<group visible="0">{}</group>"#, layer("l", "1,1,1,1,1,1,1,1,1,1,1,1"));
    let game = game("", &[("a.tmx", &tmx(&[layer("l", &(flipped + ",0,0,0,0,0,0,0,0")), faint, hidden].concat()))]);
    let image = picture(&game, "a.tmx --bare");
    assert_eq!(image.dimensions(), (64, 48));
    // The red and green of the tileset's pixels are their own coordinates.
    let sources = [1, 17, 33, 49].map(|x| (image[(x, 2)][0], image[(x, 2)][1]));
    assert_eq!(sources, [(17, 18), (30, 18), (17, 29), (18, 17)]);
    assert_eq!([image[(1, 18)].0, image[(17, 18)].0], [[1, 2, 3, 128], [0; 4]]);
}

#[test]
fn faults_are_numbered_where_they_land() {
    let game =
        game("", &[("a.tmx", &tmx(&layer("collision", "0,0,0,0,0,0,1,0,0,0,0,0"))), ("b.tmx", &tmx(&warp("a", 2, 1)))]);
    let red = |image: image::RgbaImage| image.pixels().filter(|pixel| pixel.0 == [220, 0, 0, 255]).count();
    assert!(red(picture(&game, "a")) > 50);
    assert!(game.run("render a.tmx -o out.png").stdout.starts_with("1. b.tmx:3:14: error[warp::blocked-landing]"));
    assert_eq!(red(picture(game.write("b.tmx", tmx(&warp("a", 1, 1))), "a")), 0);
}

#[test]
fn a_package_keeps_tile_animations() {
    let frames = r#"<tile id="1"><animation><frame tileid="1" duration="80"/><frame tileid="3" duration="120"/></animation></tile>"#;
    let map = tmx(&layer("l", &["2"; 12].join(","))).replace("</tileset>", &format!("{frames}</tileset>"));
    let game = game("", &[("a.tmx", &map)]);
    assert_eq!(game.run("build -o out").status, 0);
    let art: serde_json::Value = serde_json::from_str(&game.read("out/maps/a.json")).unwrap();
    assert_eq!(art["tilesets"][0]["animations"], serde_json::json!({"1": [[1, 80], [3, 120]]}));
}

#[test]
fn what_cannot_be_drawn_is_explained() {
    let game = game("", &[("cellar.tmx", "<map")]);
    let (broken, unknown) = (game.run("render cellar.tmx -o out.png"), game.run("render celar -o out.png"));
    assert_eq!((broken.status, unknown.status, game.path("out.png").exists()), (1, 2, false));
    assert!(broken.stdout.contains("truncated") && unknown.stderr.contains("did you mean `cellar`?"));
}

#[test]
fn an_aseprite_file_may_be_a_tileset() {
    let map = |cells| {
        let tileset = r#"<tileset firstgid="5" tilewidth="1" tileheight="1"><image source="moth.ase"/></tileset>"#;
        tmx(&(tileset.to_owned() + &layer("l", cells)))
    };
    let game = game("", &[("a.tmx", &map("5,6,7,0,0,0,0,0,0,0,0,0"))]);
    game.write("moth.ase", include_bytes!("../../../fixtures/frozen/endings/moth.ase"));
    assert!(picture(&game, "a.tmx --bare").pixels().any(|pixel| pixel[3] > 0));
    assert_eq!(game.write("a.tmx", map("99,0,0,0,0,0,0,0,0,0,0,0")).findings("check"), ["map::unknown-tile a.tmx:3"]);
}
