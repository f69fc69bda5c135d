//! Every frame, cut back out of its page, equals its source.

use std::collections::BTreeSet;

use image::{DynamicImage, Rgba, RgbaImage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{Packed, save, sheet};
use crate::support::Game;

/// A patch of some pattern in a frame whose other pixels have colour but no alpha. Patterns and sizes recur.
fn frame() -> impl Strategy<Value = RgbaImage> {
    let side = || prop_oneof![Just(4u32), 0..20u32];
    (side(), side(), 0..3u32, 0..3u32, 0..3u32).prop_map(|(w, h, left, top, pattern)| {
        RgbaImage::from_fn(w + left + 1, h + top + 1, |x, y| match (x.checked_sub(left), y.checked_sub(top)) {
            (Some(x), Some(y)) if x < w && y < h => {
                Rgba([x * 9, y * 7, pattern, (x + y * pattern) % 3 * 127].map(|c| c as u8))
            }
            _ => Rgba([200, 0, left as u8, 0]),
        })
    })
}

fn visible(mut image: RgbaImage) -> RgbaImage {
    image.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
    image
}

fn assert_spaced(packed: &Packed, padding: u32, extrude: u32) {
    let places =
        Vec::from_iter(packed.names("frames").into_iter().map(|name| packed.place(name)).collect::<BTreeSet<_>>());
    let gap = padding + 2 * extrude;
    for (count, &[page, x, y, w, h]) in places.iter().enumerate() {
        let is_apart = |&[other, ox, oy, ow, oh]: &[u32; 5]| {
            other != page || x + w + gap <= ox || ox + ow + gap <= x || y + h + gap <= oy || oy + oh + gap <= y
        };
        assert!(places[..count].iter().all(is_apart), "too near another: {:?}", places[count]);
        let pixel = |x, y| packed.pages[page as usize].get_pixel(x, y);
        for (at_x, at_y) in
            (y - extrude..y + h + extrude).flat_map(|y| (x - extrude..x + w + extrude).map(move |x| (x, y)))
        {
            assert_eq!(pixel(at_x, at_y), pixel(at_x.clamp(x, x + w - 1), at_y.clamp(y, y + h - 1)), "the extrusion");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, max_shrink_iters: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn under_any_settings(
        frames in prop::collection::vec(frame(), 1..25),
        (max_size, padding, extrude) in (64..100u32, 0..4u32, 0..3u32),
        (trim, power_of_two, optimize) in any::<(bool, bool, bool)>(),
        (bleed, rotate, webp) in any::<(bool, bool, bool)>(),
        more in prop::sample::select(&["", "--group odd=f1_* --group odd=f3_*", "--export libgdx"][..]),
    ) {
        let game = Game::new(&[]);
        frames.iter().enumerate().for_each(|(number, frame)| save(&game, &format!("f{}_{number}.png", number % 5), frame));
        let optimize = if optimize { "--optimize" } else { "" };
        let flags = format!("--max-size {max_size} --padding {padding} --extrude {extrude} --trim={trim} --power-of-two={power_of_two}");
        let looks = format!("--bleed={bleed} --rotate={rotate} --webp={webp} --scale 0.5,2 --pixel-art");
        let packed = Packed::new(&game, &format!("{flags} {looks} {more} --animations {optimize}"));
        let [half, double] = ["out/@0.5x", "out/@2x"].map(|folder| Packed::read(&game, folder));
        let shown = |frame: RgbaImage| if bleed { visible(frame) } else { frame };
        prop_assert_eq!(packed.names("frames").len(), frames.len());
        for (number, frame) in frames.into_iter().enumerate() {
            let name = format!("f{}_{number}", number % 5);
            let (width, height) = frame.dimensions();
            prop_assert!(trim || packed.place(&name)[3..].iter().product::<u32>() == width * height);
            let frame = visible(frame);
            prop_assert_eq!(shown(double.frame(&name)), RgbaImage::from_fn(2 * width, 2 * height, |x, y| frame[(x / 2, y / 2)]));
            let halved = shown(half.frame(&name));
            prop_assert_eq!(halved.dimensions(), (width.div_ceil(2), height.div_ceil(2)));
            let is_from_nearby = |(x, y, pixel): (u32, u32, &Rgba<u8>)| {
                let near = |at: u32| (2 * at).saturating_sub(1)..=2 * at + 1;
                near(x).any(|x| near(y).any(|y| frame.get_pixel_checked(x, y) == Some(pixel)))
            };
            prop_assert!(halved.enumerate_pixels().all(is_from_nearby));
            prop_assert_eq!(shown(packed.frame(&name)), frame);
        }
        for atlas in [&packed, &half, &double] {
            assert_spaced(atlas, padding, extrude);
        }
        let mut sides = packed.pages.iter().flat_map(|page| [page.width(), page.height()]);
        prop_assert!(sides.all(|side| side <= max_size && (!power_of_two || side.is_power_of_two())));
    }
}

#[test]
fn of_a_sheet_with_its_animations() {
    let game = Game::new(&[
        ("questwright.ron", "(format: 1)"),
        ("moves.data.ron", r#"(animations: {"walker": {"down": (row: 0, count: 2), "wave": (frames: [0])}})"#),
        (
            "hero.sprite.ron",
            r#"(image: "hero.png", cell: (8, 8), table: "walker", animations: {"wave": (frames: [2, 0], fps: 8, mode: Once)})"#,
        ),
    ]);
    let cells = [Some(0), Some(3), Some(0), None];
    save(&game, "hero.png", &sheet(&cells));
    game.write_png("unused.png", 4, 4);
    let packed = Packed::new(&game, "");
    assert_eq!(packed.names("frames"), ["hero/0", "hero/1", "hero/2", "hero/3"]);
    for (number, cell) in cells.into_iter().enumerate() {
        assert_eq!(packed.frame(&format!("hero/{number}")), sheet(&[cell]));
    }
    assert_eq!(packed.place("hero/0"), packed.place("hero/2"));
    assert_eq!(packed.place("hero/1")[3..], [3, 4]);
    let animations = json!({
        "hero/down": {"mode": "loop", "frames": [{"frame": "hero/0", "ms": 200}, {"frame": "hero/1", "ms": 200}]},
        "hero/wave": {"mode": "once", "frames": [{"frame": "hero/2", "ms": 125}, {"frame": "hero/0", "ms": 125}]},
    });
    assert_eq!(packed.index["animations"], animations);
}

#[test]
fn of_a_sheet_with_margin_and_spacing() {
    let game = Game::new(&[("a.sprite.ron", r#"(image: "a.png", cell: (4, 3), margin: 1, spacing: 2)"#)]);
    let packed = Packed::new(game.write_png("a.png", 12, 10), "");
    let corners: Vec<_> =
        packed.names("frames").iter().map(|name| packed.frame(name)[(0, 0)].0[..2].to_vec()).collect();
    assert_eq!(corners, [[1, 1], [7, 1], [1, 6], [7, 6]]);
}

#[test]
fn of_files_in_natural_order() {
    let game = Game::new(&[("run.sprite.ron", r#"(files: "art/**/run*.png")"#)]);
    let packed = Packed::new(game.write_png("art/z/run10.png", 10, 1).write_png("art/z/run2.png", 2, 1), "");
    assert_eq!(packed.names("frames"), ["run/0", "run/1"]);
    assert_eq!([packed.frame("run/0").width(), packed.frame("run/1").width()], [2, 10]);
}

#[test]
fn of_every_kind_of_image() {
    let grey = RgbaImage::from_fn(5, 3, |x, y| Rgba([40 * x, 40 * x, 40 * x, 255 - y].map(|value| value as u8)));
    let (game, grey) = (Game::new(&[]), DynamicImage::from(grey));
    let kinds: [(&str, DynamicImage); 7] = [
        ("a.png", grey.to_luma8().into()),
        ("b.png", grey.to_luma_alpha8().into()),
        ("c.png", grey.to_luma_alpha16().into()),
        ("d.PNG", grey.to_rgb16().into()),
        ("e.bmp", grey.to_rgb8().into()),
        ("f.webp", grey.clone()),
        ("g.tga", grey),
    ];
    kinds.iter().for_each(|(name, image)| image.save(game.path(name)).unwrap());
    let packed = Packed::new(&game, "");
    for (name, image) in kinds {
        assert_eq!(packed.frame(&name[..1]), image.to_rgba8(), "{name}");
    }
}

#[test]
fn of_a_page_of_many_bands_in_flat_and_in_smooth_colours() {
    let game = Game::new(&[]);
    let smooth = |x: u32, y: u32| Rgba([x + y / 3, x * y / 97, y + x * x / 500, 255].map(|value| value as u8));
    let image = RgbaImage::from_fn(700, 1200, |x, y| if y < 500 { smooth(x / 9 % 3, y / 5 % 4) } else { smooth(x, y) });
    save(&game, "a.png", &image);
    let mut lengths = Vec::new();
    for flags in ["", "--optimize"] {
        assert!(Packed::new(&game, flags).frame("a") == image);
        lengths.push(game.path("out/atlas-0.png").metadata().unwrap().len());
    }
    assert!(lengths[1] < lengths[0] && lengths[0] < 500_000, "{lengths:?}");
}

#[test]
fn numbered_frames_become_animations_that_stay_on_one_page() {
    let game = Game::new(&[]);
    for (kind, name) in (0..).zip(["fx/run_#", "jump.00#", "die/#", "hit#"]) {
        for number in [9, 10, 11] {
            game.write_png(&(name.replace('#', &number.to_string()) + ".png"), 10 + kind, number);
        }
        save(&game, &(name.replace('#', "12") + ".png"), &RgbaImage::new(9, 9));
    }
    game.write_png("alone_1.png", 3, 3);
    assert_eq!(Packed::new(&game, "").names("animations"), [""; 0]);
    let packed = Packed::new(&game, "--animations --fps 10 --max-size 32");
    assert_eq!(packed.names("animations"), ["die", "fx/run", "hit", "jump"]);
    assert_eq!(packed.index["animations"]["fx/run"]["frames"][1], json!({"frame": "fx/run_10", "ms": 100}));
    assert!(packed.pages.len() > 1);
    for animation in packed.index["animations"].as_object().unwrap().values() {
        let frames = animation["frames"].as_array().unwrap().iter();
        assert_eq!(
            frames.map(|step| packed.place(step["frame"].as_str().unwrap())[0]).collect::<BTreeSet<_>>().len(),
            1
        );
    }
}

#[test]
fn a_picture_is_copied_only_where_sharing_it_would_split_an_animation() {
    let game = Game::new(&[]);
    for (width, name) in (10..).zip(["a", "b", "c", "d"]) {
        game.write_png(&format!("{name}1.png"), 4, 4).write_png(&format!("{name}2.png"), width, 20);
    }
    let packed = Packed::new(&game, "--animations");
    assert_eq!(packed.place("a1"), packed.place("d1"));
    let packed = Packed::new(&game, "--animations --max-size 28");
    for name in ["a", "b", "c", "d"] {
        assert_eq!(packed.place(&format!("{name}1"))[0], packed.place(&format!("{name}2"))[0]);
        assert_eq!(packed.frame(&format!("{name}1")), packed.frame("a1"));
    }
}

#[test]
fn flags_override_the_manifest() {
    let manifest = r#"(format: 1, atlas: (power_of_two: true, trim: false, images: ["ui"], exports: ["ron"]))"#;
    let game = Game::new(&[("questwright.ron", manifest)]);
    save(&game, "ui/a.png", &sheet(&[Some(1), None, None]));
    game.write_png("b.png", 5, 5);
    assert_eq!(Packed::new(&game, "").pages[0].dimensions(), (32, 8));
    assert!(game.path("out/atlas.ron").exists());
    assert_eq!(Packed::new(&game, "--trim --power-of-two=false").pages[0].dimensions(), (3, 4));
    assert_eq!(Packed::new(&game, "--images b.*").names("frames"), ["b"]);
}
