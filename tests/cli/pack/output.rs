//! What `pack` does to its output folder.

use std::fs;

use super::Packed;
use crate::support::{Game, binary};

fn images(count: u32) -> Game {
    let game = Game::new(&[]);
    (0..count)
        .for_each(|number| _ = game.write_png(&format!("{number}.png"), 5 + number * 7 % 23, 4 + number * 5 % 17));
    game
}

#[test]
fn a_second_run_rewrites_nothing_and_does_not_pack_the_first_ones_pages() {
    let game = images(3);
    let first = game.run("pack -o out").stderr;
    assert!(
        first.starts_with("packed 3 frames (3 distinct) on 1 page of ") && first.ends_with("; wrote 2 files\n"),
        "{first}"
    );
    let times = || {
        ["out", "out/atlas-0.png", "out/atlas.json"].map(|name| game.path(name).metadata().unwrap().modified().unwrap())
    };
    let before = times();
    assert_eq!(game.run("pack -o out").stderr, first.replace("wrote 2 files", "nothing changed"));
    assert_eq!(times(), before);
}

#[test]
fn stale_pages_and_exports_go_and_other_files_stay() {
    let game = images(12);
    assert!(Packed::new(&game, "--max-size 32 --export pixi,godot").pages.len() > 2);
    game.write("out/atlas-99.txt", "mine").write("out/pixi-99.json", "mine");
    Packed::new(&game, "");
    let names: Vec<String> = game.contents("out").into_keys().collect();
    assert_eq!(names, ["atlas-0.png", "atlas-99.txt", "atlas.json", "pixi-99.json"]);
    assert!(!game.path("out/images").exists());
}

#[test]
fn a_fault_or_a_strangers_file_leaves_the_folder_as_it_was() {
    let game = images(3);
    Packed::new(&game, "");
    game.write("out/atlas.ron", "mine").write_png("new.png", 9, 9);
    let before = game.contents("out");
    let run = game.run("pack -o out --export ron");
    assert!(run.status == 2 && run.stderr.contains("atlas.ron` is in the way"), "{}", run.stderr);
    assert_eq!(game.write("broken.png", "").run("pack -o out").status, 1);
    assert_eq!(game.contents("out"), before);
}

#[cfg(unix)]
#[test]
fn running_out_of_room_leaves_the_earlier_output_whole() {
    let game = images(3);
    Packed::new(&game, "");
    let before = game.contents("out");
    game.write_png("large.png", 256, 256);
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" pack -o out";
    let mut shell = std::process::Command::new("sh");
    let run = shell.args(["-c", script, &binary()]).current_dir(game.root()).output().unwrap();
    assert_eq!(run.status.code(), Some(2));
    assert_eq!(game.contents("out"), before);
    assert_eq!(fs::read_dir(game.path("out")).unwrap().count(), before.len() + 1, "nothing is left but the record");
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let game = images(80);
    let outputs = ["1", "5"].map(|threads| {
        _ = fs::remove_dir_all(game.path("out"));
        let mut command = game.command("pack -o out --max-size 100 --animations --export phaser,libgdx");
        assert!(command.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        game.contents("out")
    });
    assert!(outputs[0] == outputs[1]);
}
