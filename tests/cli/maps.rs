//! `validate`, `render`, and what `init` guesses.

use crate::support::Game;

mod classes;
mod conventions;
mod copies;
mod detect;
mod edges;
mod editors;
mod entities;
mod faults;
mod inspect;
mod ldtk;
mod reach;
mod render;
mod terrain;

/// A 4x3 map of 16-pixel tiles, with the four tiles of `tiles.png`. Its `body` starts on line 3.
fn tmx(body: &str) -> String {
    tmx_with(r#"orientation="orthogonal""#, body)
}

fn tmx_with(attributes: &str, body: &str) -> String {
    let tileset =
        r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>"#;
    format!("<map {attributes} width=\"4\" height=\"3\" tilewidth=\"16\" tileheight=\"16\">\n{tileset}\n{body}\n</map>")
}

/// All on one line, as are the other pieces.
fn layer(name: &str, cells: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{cells}</data></layer>"#)
}

fn properties(values: &[(&str, &str)]) -> String {
    let each = values.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", each.collect::<String>())
}

fn object(attributes: &str, values: &[(&str, &str)]) -> String {
    format!("<objectgroup><object {attributes}>{}</object></objectgroup>", properties(values))
}

/// An object with its layer.
fn object_on(layer: &str, attributes: &str, values: &[(&str, &str)]) -> String {
    object(attributes, values).replacen("<objectgroup>", &format!(r#"<objectgroup name="{layer}">"#), 1)
}

fn warp(map: &str, x: i32, y: i32) -> String {
    object(r#"type="warp""#, &[("map", map), ("x", &x.to_string()), ("y", &y.to_string())])
}

fn game(manifest: &str, files: &[(&str, &str)]) -> Game {
    let game = Game::new(files);
    game.write("questwright.ron", format!("(format: 1, name: \"Test\", {manifest})")).write_png("tiles.png", 32, 32);
    game
}

/// The walls of the 4x3 map `a`, found by warping to each of its tiles.
fn walls(game: &Game) -> [String; 3] {
    let warps: String =
        (0..12).map(|cell| format!("Warp(at: (0, 0), to: \"a:{},{}\"),\n", cell % 4, cell / 4)).collect();
    game.write("probe.map.ron", format!("(collision: [\".\"], entities: [{warps}])"));
    let found = game.findings("validate");
    assert!(found.iter().all(|finding| finding.starts_with("warp::blocked-landing probe")), "{found:?}");
    let is_wall = |cell: usize| found.iter().any(|finding| finding.ends_with(&format!(":{}", cell + 1)));
    [0, 4, 8].map(|row| (row..row + 4).map(|cell| if is_wall(cell) { '#' } else { '.' }).collect())
}

/// Each warp that `inspect` shows, as `MAP:X,Y > ADDRESS`.
fn warps(game: &Game) -> Vec<String> {
    let mut found = Vec::new();
    for map in game.json("inspect")["maps"].as_array().unwrap() {
        for warp in map["warps"].as_array().unwrap() {
            let (id, to) = (map["id"].as_str().unwrap(), warp["to"].as_str().unwrap());
            found.push(format!("{id}:{},{} > {to}", warp["at"][0], warp["at"][1]));
        }
    }
    found
}

/// The file of each map that is read.
fn map_files(game: &Game) -> Vec<String> {
    let report = game.json("inspect");
    report["maps"].as_array().unwrap().iter().map(|map| map["file"].as_str().unwrap().to_owned()).collect()
}
