//! `render`, `simulate --gif` and `report`.

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Frame, Rgba, RgbaImage};
use serde_json::json;

use super::editor::*;
use crate::support::{Game, copy_of};

const RED: [u8; 4] = [200, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];
const PLAIN_WALL: [u8; 4] = [72, 70, 84, 255];
const FAILURE_TEXT: [u8; 4] = [255, 130, 120, 255];

/// Each pixel tells which quarter of a tile of the sheet it lies in.
fn quarter(column: u32, row: u32) -> [u8; 4] {
    [column as u8 * 8, row as u8 * 8, 99, 255]
}

fn write_image(game: &Game, name: &str, size: (u32, u32), colour: impl Fn(u32, u32) -> [u8; 4]) {
    game.write(name, "");
    RgbaImage::from_fn(size.0, size.1, |x, y| Rgba(colour(x, y))).save(game.path(name)).unwrap();
}

/// Its tileset has the sheets A2 and B. In `People`, the sixth character is red if it faces left, and else blue.
fn with_art(editor: Editor) -> Game {
    let game = editor.save();
    let names = json!(["", "Ground", "", "", "", "Things"]);
    let mut tilesets = game.read_json("data/Tilesets.json");
    tilesets[1]["tilesetNames"] = names;
    game.write("data/Tilesets.json", tilesets.to_string());
    for name in ["Ground", "Things"] {
        write_image(&game, &format!("img/tilesets/{name}.png"), (384, 144), |x, y| quarter(x / 24, y / 24));
    }
    write_image(&game, "img/characters/!People.png", (96, 64), |x, y| match (x / 24, y / 8) {
        (1, 5) => RED,
        (1, 4..) => BLUE,
        _ => [0; 4],
    });
    game
}

fn person(direction: u32) -> serde_json::Value {
    json!({"image": {"characterName": "!People", "characterIndex": 5, "direction": direction}})
}

fn rendered(game: &Game, arguments: &str) -> RgbaImage {
    let run = game.run(&format!("render {arguments} -o out.png"));
    assert_eq!(run.status, 0, "{}", run.stderr);
    image::open(game.path("out.png")).unwrap().into_rgba8()
}

fn frames(game: &Game, name: &str) -> Vec<Frame> {
    let bytes = std::io::Cursor::new(std::fs::read(game.path(name)).unwrap());
    GifDecoder::new(bytes).unwrap().into_frames().collect_frames().unwrap()
}

fn has(picture: &RgbaImage, colour: [u8; 4]) -> bool {
    picture.pixels().any(|pixel| pixel.0 == colour)
}

#[test]
fn a_map_has_its_tiles_autotiles_shadows_and_characters() {
    // An autotile that ends on its left and top, a plain tile in shadow, and a person.
    let tiles = [[2816 + 34, 1, 1], [0; 3], [0; 3], [0; 3], [0, 0b0001, 0], [0; 3]].concat();
    let editor = Editor::on(&["..."]).event(2, 0, &[page(ACTION, &[]).with(person(4))]);
    let game = with_art(editor.change("Map001", json!({"data": tiles})).change("System", json!({"startY": 0})));
    let picture = rendered(&game, "Map001 --bare");
    assert_eq!(picture.dimensions(), (144, 48));
    let at = |x, y| picture.get_pixel(x, y).0;
    assert_eq!(
        [at(0, 0), at(24, 0), at(0, 24), at(24, 24)],
        [quarter(0, 2), quarter(1, 2), quarter(0, 3), quarter(1, 3)]
    );
    assert_eq!([at(48, 0), at(72, 0)], [[7, 0, 49, 255], quarter(3, 0)]);
    assert_eq!([at(120, 44), at(120, 30)], [RED, quarter(3, 1)]);
    assert_eq!(rendered(&game, "data/Map001.json --scale 0.5").dimensions(), (72, 24));
}

#[test]
fn plain_colours_stand_in_for_encrypted_images() {
    let game = with_art(Editor::new());
    for name in ["Ground", "Things"] {
        let path = game.path(&format!("img/tilesets/{name}.png"));
        std::fs::rename(&path, path.with_extension("rpgmvp")).unwrap();
    }
    assert_eq!(rendered(&game, "Hall --bare").get_pixel(0, 0).0, PLAIN_WALL);
    assert!(game.run("render Hall -o out.png").stderr.contains("Plain colours stand in for 2 images"));
}

#[test]
fn render_lists_the_faults_of_its_map_and_names_a_map_that_was_meant() {
    let game = Editor::new().event(2, 2, &[page(TOUCH, &[transfer(2, 0, 0)])]).map("Cellar", &ROOM).save();
    for map in ["Hall", "Cellar"] {
        assert!(game.run(&format!("render {map} -o out.png")).stdout.contains("warp::blocked-landing"), "{map}");
    }
    let run = game.run("render Celar -o out.png");
    assert!(run.status == 2 && run.stderr.contains("did you mean `Cellar`?"), "{}", run.stderr);
}

#[test]
fn a_film_follows_what_routes_do_to_a_character() {
    let turn_and_vanish = [route(THIS, json!([17, [15, 20], 39]), "wait")];
    let game = with_art(Editor::new().event(2, 1, &[page(ACTION, &turn_and_vanish).with(person(2))]));
    game.write("a.play.ron", "(steps: [Idle, Move(Right, 1), Confirm, Idle])");
    assert_eq!(game.run("simulate --gif out.gif").status, 0);
    let mut looks: Vec<_> =
        frames(&game, "out.gif").iter().map(|frame| (has(frame.buffer(), BLUE), has(frame.buffer(), RED))).collect();
    looks.dedup();
    assert_eq!(looks, [(true, false), (false, true), (false, false)]);
}

#[test]
fn the_report_films_a_failure_briefly_and_shows_what_ran() {
    let editor = Editor::new()
        .named_event("Trap", 2, 1, &[page(TOUCH, &[route(PLAYER, json!([UP]), "wait")])])
        .named_event("<Idle>", 4, 3, &[page(ACTION, &[say("Hi")])])
        .map("Attic", &ROOM);
    let game = editor.save();
    game.write("stuck.play.ron", r#"(steps: [Move(Right, 1), WalkTo("4,1")])"#);
    assert_eq!(game.run("report -o out").status, 1);
    let (page, files) = (game.read("out/index.html"), game.contents("out"));
    for part in
        ["The last steps of <code>stuck.play.ron</code>", "not reached", "&lt;Idle&gt;", "ran-all", "maps/2.png"]
    {
        assert!(page.contains(part), "{part}");
    }
    let films =
        files.keys().filter(|name| name.starts_with("films/")).map(|name| frames(&game, &format!("out/{name}")));
    let film = films.into_iter().find(|film| has(film.last().unwrap().buffer(), FAILURE_TEXT)).unwrap();
    // The game is frozen for an hour.
    assert!(film.iter().map(|frame| frame.delay().numer_denom_ms().0).sum::<u32>() < 15_000);
    game.run("report -o out");
    assert!(files == game.contents("out"));
}

#[test]
fn what_does_not_apply_says_so() {
    let game = copy_of("gullrock");
    for arguments in ["simulate --talk Keeper", "inspect"] {
        let run = game.run(arguments);
        assert!(run.status == 2 && run.stderr.contains("this is an RPG Maker game"), "{}", run.stderr);
    }
}
