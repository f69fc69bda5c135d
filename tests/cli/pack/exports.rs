//! The exports, read as their engines' loaders read them. `tests/consumers` runs the real Phaser and PixiJS.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Packed, save, sheet};
use crate::support::{Game, NOTHING};

fn game() -> Game {
    let hero = r#"(image: "hero.png", cell: (8, 8), pivot: (4, 6), animations: {
        "sway": (frames: [0, 1, 2], ms: [100, 200, 100], mode: PingPong), "fall": (frames: [2], mode: Once)})"#;
    let game =
        Game::new(&[("hero.sprite.ron", hero), ("panel.sprite.ron", r#"(image: "panel.png", border: (1, 2, 3, 4))"#)]);
    save(&game, "hero.png", &sheet(&[Some(0), Some(1), Some(2)]));
    save(&game, "panel.png", &sheet(&[Some(3)]));
    save(&game, "ui/coin.png", &sheet(&[Some(4)]));
    game
}

/// One turn of `hero/sway`, at 100 ms a frame.
const SWAY: [u8; 6] = [0, 1, 1, 2, 1, 1];

fn integers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}

#[test]
fn pivots_and_borders_reach_every_table() {
    let game = game();
    let packed = Packed::new(&game, "--export phaser --export pixi");
    assert_eq!(packed.index["frames"]["hero/1"]["pivot"], json!({"x": 4, "y": 6}));
    let border = json!({"left": 1, "top": 2, "right": 3, "bottom": 4});
    assert_eq!(packed.index["frames"]["panel/0"]["border"], border);
    assert_eq!(packed.place("panel/0")[3..], [8, 8], "a nine-patch is not trimmed");
    let (phaser, pixi) = (game.read_json("out/phaser.json"), game.read_json("out/pixi-0.json"));
    assert_eq!(phaser["textures"][0]["frames"][3]["scale9Borders"], json!({"x": 1, "y": 2, "w": 4, "h": 2}));
    assert_eq!(pixi["frames"]["panel/0"]["borders"], border);
    assert_eq!(pixi["frames"]["hero/1"]["anchor"], json!({"x": 0.5, "y": 0.75}));
    assert_eq!(pixi["animations"]["hero/sway"], json!(SWAY.map(|frame| format!("hero/{frame}"))));
    assert_eq!(pixi["playback"]["hero/fall"], json!({"ms": 200, "loop": false}));
}

#[test]
fn libgdx_regions_draw_the_frames() {
    let game = game();
    let packed = Packed::new(&game, "--export libgdx --max-size 10");
    let text = game.read("out/atlas.atlas");
    // By name and index: the page and the fields. A line with no colon starts a region, and an empty one a page.
    let mut regions = BTreeMap::new();
    for (page, lines) in (0..).zip(text.split("\n\n")) {
        let lines: Vec<&str> = lines.lines().collect();
        let mut blocks = lines.chunk_by(|_, next| next.contains(':'));
        assert_eq!(blocks.next().unwrap()[0], format!("atlas-{page}.png"));
        for block in blocks {
            let fields = block[1..].iter().map(|line| line.trim().split_once(':').unwrap());
            let fields: BTreeMap<_, _> = fields.map(|(key, value)| (key, integers(value))).collect();
            regions.insert((block[0], fields.get("index").map(|index| index[0])), (page, fields));
        }
    }
    let drawn = |name, index| {
        let (page, fields) = &regions[&(name, index)];
        let (&[x, y, w, h], &[left, below, width, height]) = (&fields["bounds"][..], &fields["offsets"][..]) else {
            panic!()
        };
        packed.cut([*page, x, y, w, h], [left, height - below - h, width, height])
    };
    assert!(packed.pages.len() > 1);
    assert_eq!(drawn("ui/coin", None), sheet(&[Some(4)]));
    assert!((0..).zip(SWAY).all(|(index, cell)| drawn("hero/sway", Some(index)) == sheet(&[Some(cell)])));
    assert_eq!(regions[&("panel/0", None)].1["split"], [1, 3, 2, 4]);
}

#[test]
fn godot_textures_draw_the_frames() {
    let game = game();
    let packed = Packed::new(&game, "--export godot");
    let drawn = |section: &str| {
        let field = |key: &str| integers(section.lines().find_map(|line| line.strip_prefix(key)).unwrap());
        let (&[x, y, w, h], &[left, top, more_w, more_h]) =
            (&field("region = Rect2")[..], &field("margin = Rect2")[..])
        else {
            panic!()
        };
        packed.cut([field("atlas = ExtResource")[0], x, y, w, h], [left, top, w + more_w, h + more_h])
    };
    let hero = game.read("out/hero.tres");
    assert!(hero.starts_with("[gd_resource type=\"SpriteFrames\" load_steps=5 format=3]\n"));
    // Godot writes its arrays and dictionaries as JSON does, but for references and names.
    let animations = hero.split_once("animations = ").unwrap().1.replace("SubResource(", "").replace(['&', ')'], "");
    let sway = &serde_json::from_str::<Value>(&animations).unwrap()[0];
    assert_eq!((&sway["name"], &sway["loop"], &sway["speed"]), (&json!("sway"), &json!(true), &json!(10.0)));
    let frames = sway["frames"].as_array().unwrap().iter().map(|frame| {
        (drawn(hero.split_once(&format!("id={}]", frame["texture"])).unwrap().1), frame["duration"].as_f64().unwrap())
    });
    assert!(frames.eq([(0, 1.0), (1, 2.0), (2, 1.0), (1, 2.0)].map(|(cell, time)| (sheet(&[Some(cell)]), time))));
    assert!(game.read("out/panel.tres").contains(r#""name": &"default""#));
    let coin = game.read("out/images/ui/coin.tres");
    assert!(coin.contains(r#"path="../../atlas-0.png""#) && drawn(&coin) == sheet(&[Some(4)]));
}

#[test]
fn ron_holds_what_json_does() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Atlas {
        frames: BTreeMap<String, Frame>,
        animations: BTreeMap<String, Animation>,
    }
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Frame {
        x: u32,
        offset_x: u32,
    }
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Animation {
        mode: Mode,
    }
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Mode {
        Once,
        PingPong,
    }
    let game = game();
    let from_json: Atlas = serde_json::from_value(Packed::new(&game, "--export ron").index).unwrap();
    assert_eq!(ron::from_str::<Atlas>(&game.read("out/atlas.ron")).unwrap(), from_json);
}

#[test]
fn an_export_warns_of_what_it_cannot_hold() {
    let game = game();
    let lost = |flags: &str| game.messages(&format!("pack -o out {flags}"));
    assert_eq!(lost("--export phaser,pixi,libgdx,godot,ron"), NOTHING);
    game.write("panel.sprite.ron", r#"(image: "panel.png", animations: {"a:b": (frames: [0, 0], ms: [1001, 1000])})"#);
    assert_eq!(lost("--export phaser,godot"), NOTHING);
    let libgdx = lost("--export libgdx");
    assert!(libgdx[0].starts_with("libGDX cannot hold the name `panel/a:b`, so it is `panel/a_b`"), "{libgdx:?}");
    assert!(libgdx[1].starts_with("libGDX shows every frame of `panel/a:b` for the same 1000 ms"), "{libgdx:?}");
    assert!(lost("--export pixi --max-size 4")[0].starts_with("`hero/sway` is left out for PixiJS"));
}
