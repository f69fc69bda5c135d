//! Bleeding, rotation, scaled variants, WebP and groups. `round_trip.rs` cuts frames back out under all of them.

use image::{Rgba, RgbaImage};
use serde_json::json;

use super::{Packed, save, sheet};
use crate::support::{Game, NOTHING};

/// A lying plank and a standing one, which leave a large corner empty unless one is turned.
fn planks() -> Game {
    let game = Game::new(&[]);
    game.write_png("lying.png", 40, 4).write_png("standing.png", 4, 40);
    game
}

fn area(packed: &Packed) -> u32 {
    packed.pages.iter().map(|page| page.width() * page.height()).sum()
}

#[test]
fn bleeding_leaves_no_black_beside_a_visible_pixel() {
    let game = Game::new(&[]);
    for side in [5, 9, 12] {
        let triangle =
            RgbaImage::from_fn(side, side, |x, y| Rgba(if x <= y { [250, 200, side as u8, 255] } else { [0; 4] }));
        save(&game, &format!("{side}.png"), &triangle);
    }
    let has_fringe = |flags: &str| {
        let page = &Packed::new(&game, flags).pages[0];
        let is_black = |x: u32, y: u32| page.get_pixel_checked(x, y).is_some_and(|pixel| pixel[0] == 0);
        page.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0).any(|(x, y, _)| {
            (x.saturating_sub(1)..=x + 1).any(|x| (y.saturating_sub(1)..=y + 1).any(|y| is_black(x, y)))
        })
    };
    assert!(has_fringe(""));
    for flags in ["", "--padding 1", "--webp", "--optimize", "--no-trim"] {
        assert!(!has_fringe(&format!("--bleed {flags}")), "{flags}");
    }
}

#[test]
fn frames_are_turned_only_where_that_saves_room() {
    let game = planks();
    let upright = area(&Packed::new(&game, ""));
    let turned = Packed::new(&game, "--rotate");
    assert!(area(&turned) < upright);
    assert_eq!(turned.index["rotation"], "clockwise");
    std::fs::remove_file(game.path("lying.png")).unwrap();
    assert_eq!(Packed::new(&game, "--rotate").index, Packed::new(&game, "").index);
}

#[test]
fn a_nine_patch_stays_upright() {
    let game = planks();
    for name in ["lying", "standing"] {
        game.write(&format!("{name}.sprite.ron"), format!("(image: \"{name}.png\", border: (1, 1, 1, 1))"));
    }
    assert_eq!(Packed::new(&game, "--rotate").index.get("rotation"), None);
}

#[test]
fn frames_are_turned_as_the_exports_need_or_not_at_all() {
    let game = planks();
    let for_libgdx = Packed::new(&game, "--rotate --export libgdx");
    assert_eq!(for_libgdx.index["rotation"], "counterclockwise");
    assert_eq!(game.read("out/atlas.atlas").matches("rotate: true").count(), 1);
    for name in ["lying", "standing"] {
        assert_eq!(for_libgdx.frame(name), image::open(game.path(&format!("{name}.png"))).unwrap().into_rgba8());
    }
    assert_eq!(game.findings("pack -o out --rotate --export pixi,ron"), NOTHING);
    for exports in ["phaser", "godot", "pixi,libgdx"] {
        let messages = game.messages(&format!("pack -o out --rotate --export {exports}"));
        assert!(messages.len() == 1 && messages[0].starts_with("no frame is rotated, as"), "{messages:?}");
        assert!(!game.read("out/atlas.json").contains("rotat"));
    }
}

#[test]
fn a_variant_scales_pivots_and_borders_and_leaks_nothing_between_cells() {
    let game = Game::new(&[
        ("questwright.ron", r#"(atlas: (scales: [0.5, 2], exports: ["pixi"]))"#),
        ("a.sprite.ron", r#"(image: "a.png", cell: (6, 6), pivot: (2, 6), border: (3, 1, 3, 2))"#),
    ]);
    let colours = [[255, 0, 0, 255], [0, 0, 255, 255]];
    save(&game, "a.png", &RgbaImage::from_fn(12, 6, |x, _| Rgba(colours[x as usize / 6])));
    Packed::new(&game, "");
    let [half, double] = ["out/@0.5x", "out/@2x"].map(|folder| Packed::read(&game, folder));
    assert_eq!(half.frame("a/0"), RgbaImage::from_pixel(3, 3, Rgba(colours[0])));
    assert_eq!(double.frame("a/1"), RgbaImage::from_pixel(12, 12, Rgba(colours[1])));
    assert_eq!(double.index["frames"]["a/0"]["pivot"], json!({"x": 4, "y": 12}));
    assert_eq!(half.index["frames"]["a/0"]["border"], json!({"left": 2, "top": 1, "right": 1, "bottom": 1}));
    assert_eq!(game.read_json("out/@0.5x/pixi-0.json")["meta"]["scale"], 0.5);
}

#[test]
fn a_frame_may_be_too_large_at_one_scale_only() {
    let game = Game::new(&[
        ("questwright.ron", "(atlas: (max_size: 16, scales: [2]))"),
        ("a.sprite.ron", r#"(image: "a.png")"#),
    ]);
    game.write_png("a.png", 9, 9);
    for command in ["check", "pack -o out"] {
        let messages = game.messages(command);
        assert!(messages.len() == 1 && messages[0].starts_with("`a/0` is 18x18 pixels at scale 2"), "{messages:?}");
    }
}

#[test]
fn bad_scales_and_names_of_groups_are_refused() {
    let game = Game::new(&[("questwright.ron", "(atlas: (scales: [0],\ngroups: {\"../up\": \"a\"}))")]);
    assert_eq!(game.findings("check"), ["file::syntax questwright.ron:1", "file::syntax questwright.ron:2"]);
    for flags in ["--scale 0", "--scale 9", "--scale NaN", "--group forest", "--group ../up=a"] {
        assert_eq!(planks().run(&format!("pack -o out {flags}")).status, 2, "{flags}");
    }
}

#[test]
fn a_group_has_pages_and_tables_of_its_own() {
    let game = Game::new(&[
        ("questwright.ron", r#"(atlas: (images: "cave", groups: {"cave": ["bat", "cave"]}))"#),
        ("hero.sprite.ron", r#"(image: "cells.png", cell: (8, 8))"#),
        ("bat.sprite.ron", r#"(image: "cells.png", cell: (8, 8), animations: {"fly": (row: 0, count: 2)})"#),
    ]);
    save(&game, "cells.png", &sheet(&[Some(0), Some(1)]));
    game.write_png("cave/rock.png", 5, 5);
    let packed = Packed::new(&game, "--export phaser,pixi,libgdx,godot");
    assert_eq!(["hero/0", "bat/0", "cave/rock"].map(|name| packed.place(name)[0]), [0, 1, 1]);
    assert_eq!(packed.frame("bat/1"), packed.frame("hero/1"));
    assert_eq!(packed.index["pages"][1]["group"], "cave");
    for table in ["phaser.json", "pixi-0.json", "atlas.atlas"] {
        let [common, cave] = ["", "cave-"].map(|group| game.read(&format!("out/{group}{table}")));
        assert!(common.contains("hero/0") && !common.contains("cave") && !common.contains("bat"), "{common}");
        assert!(cave.contains("bat/0") && cave.contains("cave-atlas-0.png") && !cave.contains("hero"), "{cave}");
    }
    assert_eq!(game.read_json("out/cave-phaser-animations.json")["anims"][0]["frames"][0]["key"], "cave-atlas");
    assert!(game.read("out/bat.tres").contains("cave-atlas-0.png"));
    assert_eq!(game.findings("check"), NOTHING);
    let messages = game.messages("pack -o out --group all=* --group late=bat");
    assert!(messages.len() == 1 && messages[0].starts_with("the group `late` is empty"), "{messages:?}");
}

#[test]
fn an_image_that_nobody_named_is_left_out_if_it_is_too_large() {
    let game = planks();
    game.write_png("sky.png", 70, 70).write_png("horizon.png", 16_385, 1);
    let report = game.json("pack -o out --max-size 64");
    assert_eq!((&report["summary"]["errors"], &report["summary"]["warnings"]), (&json!(0), &json!(2)), "{report}");
    assert_eq!(Packed::read(&game, "out").names("frames"), ["lying", "standing"]);
    game.write("questwright.ron", r#"(atlas: (images: "sky.png"))"#);
    assert_eq!(game.json("pack -o out --max-size 64")["summary"]["errors"], 1);
}

fn with_entities(sprites: &[&str]) -> Game {
    let entities: String = sprites.iter().map(|sprite| format!("Thing(at: (0, 0), sprite: \"{sprite}\"),\n")).collect();
    let map = format!("(collision: [\".\"], entities: [{entities}])");
    let game = Game::new(&[
        ("questwright.ron", "()"),
        ("maps/a.map.ron", &map),
        ("art/guard.sprite.ron", r#"(image: "man.png")"#),
    ]);
    game.write_png("art/man.png", 4, 4).write_png("art/sign.png", 3, 5);
    game
}

#[test]
fn a_loose_image_can_be_an_entitys_sprite() {
    let game = with_entities(&["art/sign.png", "art/sign", "../art/sign.png"]);
    assert_eq!(game.findings("build -o out"), NOTHING);
    let entities = &game.read_json("out/game.json")["maps"][0]["entities"];
    assert_eq!([0, 1, 2].map(|entity| &entities[entity]["sprite"]), ["art/sign"; 3]);
    assert_eq!(Packed::read(&game, "out").frame("art/sign/0").dimensions(), (3, 5));
}

#[test]
fn a_sprite_that_is_named_by_its_image_is_told_its_name() {
    for path in ["art/man.png", "man.png", "../art/man.png", "guard.png"] {
        let told = format!("unknown sprite `{path}` (write `guard`, which is the name of that sprite)");
        assert_eq!(with_entities(&[path]).messages("check"), [told]);
    }
    assert!(with_entities(&["sign.png"]).messages("check")[0].contains("no image has this path"));
}

#[test]
fn a_walker_needs_an_animation_for_each_way_that_it_faces() {
    let messages = |is_player: bool, names: &[&str]| {
        let animations: String = names.iter().map(|name| format!("\"{name}\": (frames: [0]),")).collect();
        let (player, npc) = if is_player {
            (r#"sprite: "s""#, "")
        } else {
            ("", r#"Npc(at: (1, 0), sprite: "s", follow: (target: "player"))"#)
        };
        let game = Game::new(&[
            ("questwright.ron", &format!(r#"(player: (start: "a:0,0", {player}))"#)),
            ("a.map.ron", &format!(r#"(collision: [".."], entities: [{npc}])"#)),
            ("s.sprite.ron", &format!(r#"(image: "s.png", animations: {{{animations}}})"#)),
        ]);
        game.write_png("s.png", 4, 4).messages("check")
    };
    let told = "the player walks, but the sprite `s` has no animation `left` (rename its animation `lfet` to `left`)";
    assert_eq!(messages(true, &["up", "down", "lfet", "right"]), [told]);
    assert_eq!(messages(true, &["left", "right"]).len(), 1);
    assert_eq!(messages(false, &["down", "left", "right"]).len(), 1);
    assert_eq!(messages(true, &["up", "down", "left", "right"]), NOTHING);
    assert_eq!(messages(true, &[]), NOTHING);
    assert_eq!(messages(false, &["left", "right"]), NOTHING);
}
