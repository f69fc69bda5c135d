//! `simulate --gif`.

use crate::support::{Game, starter};
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Frame, RgbaImage};

const PLAYER_MARKER: [u8; 4] = [225, 60, 70, 255];
const TEXT_BOX_BORDER: [u8; 4] = [247, 240, 222, 255];
const FAILURE_TEXT: [u8; 4] = [255, 130, 120, 255];

fn frames(game: &Game) -> Vec<Frame> {
    let bytes = std::io::Cursor::new(std::fs::read(game.path("out.gif")).unwrap());
    GifDecoder::new(bytes).unwrap().into_frames().collect_frames().unwrap()
}

fn leftmost(picture: &RgbaImage, colour: [u8; 4]) -> Option<u32> {
    picture.enumerate_pixels().filter(|pixel| pixel.2.0 == colour).map(|pixel| pixel.0).min()
}

/// A map with no art, one tile high and forty wide.
fn corridor(steps: &str) -> Game {
    Game::new(&[
        ("questwright.ron", r#"(format: 1, player: (start: "hall:0,0"), movement: Grid(delay: 0))"#),
        ("hall.map.ron", &format!(r#"(tile_size: 16, collision: ["{}"])"#, ".".repeat(40))),
        ("walk.play.ron", &format!("(steps: [{steps}])")),
    ])
}

#[test]
fn shows_the_real_tiles_and_the_lines_at_the_zoom() {
    let game = starter();
    game.write("win.play.ron", r#"(steps: [WalkTo("gardener"), Talk("gardener")])"#);
    assert_eq!(game.run("simulate --gif out.gif --zoom 2").status, 0);
    let frames = frames(&game);
    let (first, last) = (frames[0].buffer(), frames.last().unwrap().buffer());
    assert_eq!(first.dimensions(), (512, 352));
    // The map is centred, and its first tile is the sheet's fourth.
    let tiles = image::open(game.path("art/tiles.png")).unwrap().into_rgba8();
    for (x, y) in (0..16).flat_map(|x| (0..16).map(move |y| (x, y))) {
        assert_eq!(first.get_pixel(2 * (32 + x), 2 * (24 + y)), tiles.get_pixel(48 + x, y));
    }
    assert!(leftmost(first, TEXT_BOX_BORDER).is_none() && leftmost(last, TEXT_BOX_BORDER).is_some());
}

#[test]
fn the_camera_follows_and_stops_at_the_edges() {
    let game = corridor("Move(Right, 39)");
    game.run("simulate --gif out.gif");
    let places: Vec<_> = frames(&game).iter().map(|frame| leftmost(frame.buffer(), PLAYER_MARKER).unwrap()).collect();
    assert!(places[0] < 16 && (464..480).contains(places.last().unwrap()), "{places:?}");
    assert!(places.is_sorted() && places.windows(9).any(|run| run[0] == run[8]), "{places:?}");
}

#[test]
fn long_waits_are_cut_short() {
    let game = corridor("Wait(100000000), Wait(100000000), Hold([Left], 200000), Move(Right, 1)");
    assert_eq!(game.run("simulate --gif out.gif").status, 0);
    let milliseconds: u32 = frames(&game).iter().map(|frame| frame.delay().numer_denom_ms().0).sum();
    assert!((10_000..15_000).contains(&milliseconds), "{milliseconds}");
}

#[test]
fn a_failing_step_ends_the_film_with_its_message() {
    let game = corridor(r#"Move(Right, 2), Expect("at('9,0')")"#);
    assert_eq!(game.run("simulate --gif out.gif").status, 1);
    assert!(leftmost(frames(&game).last().unwrap().buffer(), FAILURE_TEXT).is_some());
}

#[test]
fn there_must_be_something_to_film() {
    let run = Game::new(&[("questwright.ron", "(format: 1)")]).run("simulate --gif out.gif");
    assert!(run.status == 2 && run.stderr.contains("needs a playthrough"), "{}", run.stderr);
}
