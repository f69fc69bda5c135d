//! The `sprite` family, and images that cannot be read.

use super::{Packed, save, sheet};
use crate::support::{Game, NOTHING};

/// A sheet of three cells, of which the last is empty.
fn with_sprite(fields: &str) -> Game {
    let game =
        Game::new(&[("questwright.ron", "(format: 1)"), ("a.sprite.ron", &format!("(image: \"a.png\",\n{fields})"))]);
    save(&game, "a.png", &sheet(&[Some(0), Some(1), None]));
    game
}

#[test]
fn an_animation_must_stay_within_its_sprite() {
    let messages =
        |animation: &str| with_sprite(&format!("cell: (8, 8), animations: {{\"x\": {animation}}}")).messages("check");
    assert_eq!(messages("(frames: [1, 0])"), NOTHING);
    assert!(messages("(frames: [0, 3])")[0].starts_with("`a/x` needs frame 3, but the sprite has 3 frames, 0 to 2"));
    assert!(messages("(row: 1, count: 1)")[0].starts_with("`a/x` needs row 1, but the sprite has only row 0"));
    assert!(messages("(row: 0, from: 4294967295, count: 4294967295)")[0].starts_with("`a/x` needs column 8589934589"));
}

#[test]
fn a_shared_table_puts_the_fault_on_the_sprite() {
    let game = with_sprite("cell: (8, 8),\ntable: \"t\"");
    game.write("t.data.ron", r#"(animations: {"t": {"x": (row: 1, count: 1), "y": (row: 0, count: 3)}})"#);
    assert_eq!(
        game.findings("check"),
        ["sprite::empty-frame a.sprite.ron:3", "sprite::frame-out-of-range a.sprite.ron:3"]
    );
    assert_eq!(game.run("pack -o out").status, 1);
    assert!(!game.path("out").exists());
}

#[test]
fn a_sheet_should_be_whole_cells() {
    let findings = |fields: &str| with_sprite(fields).findings("check");
    for whole in [
        "",
        "cell: (12, 4)",
        "cell: (10, 6), margin: 1, spacing: 2",
        "cell: (6, 6), spacing: 2",
        "cell: (11, 6), margin: 2",
    ] {
        assert_eq!(findings(whole), NOTHING, "{whole}");
    }
    for odd in ["cell: (7, 8)", "cell: (8, 9)", "cell: (4294967295, 8), spacing: 9", "cell: (8, 8), margin: 99"] {
        assert_eq!(findings(odd), ["sprite::sheet-size a.sprite.ron:2"], "{odd}");
    }
}

#[test]
fn size_is_measured_after_trimming_and_with_the_extrusion() {
    let game = with_sprite("cell: (8, 8)");
    assert_eq!(game.findings("pack -o out --max-size 4"), NOTHING);
    for flags in [
        "--max-size 3",
        "--max-size 5 --extrude 1",
        "--max-size 7 --no-trim",
        "--max-size 7 --extrude 1 --power-of-two",
    ] {
        assert_eq!(game.findings(&format!("pack -o out {flags}")), ["sprite::too-large a.sprite.ron:2"], "{flags}");
    }
}

#[test]
fn what_is_allowed_to_be_faulty_is_left_out() {
    let game = with_sprite(r#"cell: (8, 8), animations: {"x": (frames: [0]), "y": (frames: [9])}"#);
    game.write("questwright.ron", r#"(format: 1, atlas: (max_size: 2), rules: {"sprite::*": Allow})"#);
    let packed = Packed::new(&game, "--export phaser,pixi,libgdx,godot,ron");
    assert_eq!((packed.names("frames"), packed.names("animations")), (vec!["a/2"], vec![]));
}

#[test]
fn an_image_that_does_not_decode_is_reported_once_with_its_cause() {
    let game = with_sprite(r#"cell: (8, 8), animations: {"x": (row: 0, count: 3)}"#);
    let whole = std::fs::read(game.path("a.png")).unwrap();
    let mut damaged = whole.clone();
    // The header's checksum.
    damaged[30] ^= 0xff;
    let pointer = b"version https://git-lfs.github.com/spec/v1\n";
    for (bytes, cause) in
        [(&whole[..60], "truncated"), (&damaged, "checksum does not match"), (b"", "empty"), (pointer, "LFS")]
    {
        game.write("a.png", bytes).write("b.ase", "");
        for command in ["check", "pack -o out"] {
            assert_eq!(game.findings(command), ["file::syntax a.png:1", "file::syntax b.ase:1"]);
            assert!(game.messages(command)[0].contains(cause), "{:?}", game.messages(command));
        }
    }
}

#[test]
fn check_also_decodes_tilesets() {
    let game = Game::new(&[("m.map.ron", r#"(tile_size: 8, tilesets: ["t.png"], collision: ["."])"#)]);
    assert_eq!(game.write_png("t.png", 8, 8).findings("check"), NOTHING);
    let whole = std::fs::read(game.path("t.png")).unwrap();
    assert_eq!(game.write("t.png", &whole[..60]).findings("check"), ["file::syntax t.png:1"]);
}

#[test]
fn one_image_can_be_packed_alone() {
    let game = Game::new(&[]);
    assert_eq!(Packed::new(game.write_png("a.png", 2, 2).write_png("b.png", 3, 3), "a.png").names("frames"), ["a"]);
    assert_eq!(game.write("a.png", "").findings("pack a.png -o out"), ["file::syntax a.png:1"]);
}

#[test]
fn two_images_cannot_give_one_frame_name() {
    let game = Game::new(&[]);
    game.write_png("a.png", 2, 2).write_png("a.bmp", 3, 3);
    assert_eq!(game.findings("pack -o out"), ["file::duplicate-id a.png:1"]);
}

#[test]
fn senseless_settings_are_refused() {
    assert_eq!(with_sprite("cell: (8, 8), border: (5, 0, 4, 0)").findings("check"), ["file::syntax a.sprite.ron:2"]);
    assert_eq!(
        with_sprite("cell: (1, 1)").write_png("a.png", 1025, 1024).findings("check"),
        ["file::limit a.sprite.ron:2"]
    );
    let game = Game::new(&[("questwright.ron", r#"(format: 1, atlas: (exports: ["godo"]))"#)]);
    assert_eq!(game.messages("check"), ["there is no export named `godo` (did you mean `godot`?)"]);
}

#[test]
fn a_broken_map_does_not_keep_sprites_from_being_packed() {
    assert_eq!(with_sprite("").write("m.map.ron", "(").findings("pack -o out"), NOTHING);
}

#[test]
fn a_glob_of_frames_minds_letter_case_but_for_endings() {
    let game = Game::new(&[("questwright.ron", "()"), ("a.sprite.ron", r#"(files: "run/*.png")"#)]);
    assert_eq!(
        Packed::new(game.write_png("run/1.png", 2, 2).write_png("run/2.PNG", 3, 3), "").names("frames").len(),
        2
    );
    assert_eq!(game.write("a.sprite.ron", r#"(files: "Run/*.png")"#).findings("check"), ["file::case a.sprite.ron:1"]);
}

#[test]
fn an_image_gets_no_more_memory_than_its_bytes_can_fill() {
    let game = Game::new(&[("a.sprite.ron", r#"(image: "a.gif")"#)]);
    // A screen of 4x4, and a frame of 65000x65000.
    let gif = b"GIF89a\x04\0\x04\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\xe8\xfd\xe8\xfd\0\x02\x02D\x01\0;";
    assert_eq!(game.write("a.gif", gif).findings("check"), ["file::limit a.gif:1"]);
}

#[test]
fn a_sprite_needs_an_image_that_can_be_read() {
    for image in ["a.psd", ""] {
        let game = Game::new(&[("a.sprite.ron", &format!("(image: \"{image}\")")), ("a.psd", "8BPS")]);
        assert_eq!(game.findings("pack -o out"), ["file::syntax a.sprite.ron:1"], "{image}");
    }
}

#[test]
fn an_image_that_is_named_is_packed_in_a_project_too() {
    let game = Game::new(&[("questwright.ron", "()")]);
    assert_eq!(Packed::new(game.write_png("a.png", 2, 2).write_png("b.png", 3, 3), "a.png").names("frames"), ["a"]);
}

#[test]
fn with_no_manifest_aseprite_files_of_one_name_go_by_their_paths() {
    let (game, file) = (Game::new(&[]), include_bytes!("../../../fixtures/frozen/endings/moth.ase"));
    game.write("bat/idle.ase", file).write("moth/idle.ase", file).write("moth/rest.ase", file);
    assert_eq!(Packed::new(&game, "").names("animations"), ["bat/idle/fly", "moth/idle/fly", "rest/fly"]);
}
