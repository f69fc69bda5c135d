//! `build`, and `simulate` on what it wrote.

use std::fs;

use serde_json::{Value, json};

use super::{MANIFEST, faulty_game, giving};
use crate::support::{Game, copy_of, files_under, fixture};

const INDEX: &str = "questwright-index.json";

fn build(game: &Game, arguments: &str) {
    let run = game.run(&format!("build {arguments}"));
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
}

#[test]
fn every_playthrough_of_the_fixtures_plays_the_same_with_the_sources_gone() {
    let manifests = files_under(&fixture(""));
    let projects = manifests.iter().filter_map(|name| name.strip_suffix("/questwright.ron"));
    let mut played = 0;
    for project in projects.filter(|&project| project != "frozen/faulty") {
        let game = copy_of(project);
        let (scripts, sources): (Vec<_>, Vec<_>) =
            files_under(game.root()).into_iter().partition(|name| name.ends_with(".play.ron"));
        build(&game, "-o out");
        build(&game, "-o zipped --zip");
        build(&game, "-o named.zip");
        // A failure shows the last events and the map around the player, so those are compared too.
        for script in &scripts {
            let text = game.read(script);
            let steps = text[..text.rfind(']').unwrap()].trim_end().trim_end_matches(',');
            game.write(&format!("failing-{script}"), format!("{steps}\n, Expect(\"false\")])"));
        }
        let named: String =
            scripts.iter().map(|script| format!(" --script {script} --script failing-{script}")).collect();
        let expected = game.json(&format!("simulate{named}"));
        assert_eq!(expected["summary"]["errors"], scripts.len());
        sources.iter().for_each(|name| fs::remove_file(game.path(name)).unwrap());
        for package in ["out", "zipped", "zipped/game.zip", "named.zip"] {
            let found = game.json(&format!("simulate {package}{named}"));
            assert_eq!(
                (&found["playthroughs"], &found["diagnostics"]),
                (&expected["playthroughs"], &expected["diagnostics"])
            );
        }
        played += scripts.len();
    }
    assert!(played >= 4);
}

#[test]
fn the_same_content_gives_the_same_bytes_anywhere() {
    let built = |threads| {
        let game = copy_of("frozen/content");
        assert!(game.command("build -o a.zip").env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        fs::read(game.path("a.zip")).unwrap()
    };
    assert!(built("1") == built("4"));
}

#[test]
fn a_package_holds_what_a_renderer_needs() {
    let game = copy_of("frozen/content");
    build(&game, "-o out");
    assert!(game.run("build -o out").stderr.contains("nothing changed"));
    let art = ["images/tiles.png", "maps/attic.json", "maps/cellar.json", "maps/yard.json"];
    assert_eq!(
        files_under(&game.path("out")),
        [&["atlas-0.png", "atlas.json", "game.json"], &art[..], &[INDEX]].concat()
    );
    assert_eq!(fs::read(game.path("out/images/tiles.png")).unwrap(), fs::read(game.path("tiles.png")).unwrap());
    let cellar = game.read_json("out/maps/cellar.json");
    assert_eq!(cellar["tilesets"][0]["sheet"]["image"], "images/tiles.png");
    assert_eq!(
        cellar["layers"][0]["paint"]["tiles"],
        json!([{"at": [0, 0], "size": [3, 2], "tiles": [0, 0, 0, 2, 2147483650_u32, 2]}])
    );
    assert_eq!(cellar["layers"][1]["paint"]["stamps"][0]["picture"]["at"], json!([8, 0]));
}

#[test]
fn nothing_is_written_unless_check_pack_and_simulate_all_pass() {
    for (name, text, code) in [
        ("extra.talk.ron", giving(&["sword"]).as_str(), "ref::unknown"),
        ("big.sprite.ron", r#"(image: "big.png")"#, "sprite::too-large"),
        ("lose.play.ron", r#"(steps: [Expect("has('key')")])"#, "play::failed"),
    ] {
        let game = copy_of("frozen/content");
        let run = game.write_png("big.png", 65, 1).write(name, text).run("build -o out --format short");
        assert!(run.status == 1 && run.stdout.contains(code) && !game.path("out").exists(), "{}", run.stdout);
    }
}

#[test]
fn an_excused_fault_is_built_only_if_a_package_can_hold_it() {
    let game = faulty_game();
    let run = game.run("build -o out --baseline known.json --update-baseline");
    assert!(run.status == 1 && run.stdout.contains("cannot hold this fault") && !game.path("out").exists());

    let map =
        "(collision: [\"..\"], entities: [\n// questwright: allow(warp::*)\nWarp(at: (1, 0), to: \"later:1,1\")])";
    let game = Game::new(&[MANIFEST, ("a.map.ron", map)]);
    build(&game, "-o out");
    assert_eq!(
        game.read_json("out/game.json")["maps"][0]["entities"][0]["kind"]["warp"]["to"],
        json!({"outside": "later:1,1"})
    );
    let run = game.write("a.play.ron", r#"(start: "a:0,0", steps: [Move(Right, 1)])"#).run("build -o again");
    assert!(run.status == 1 && run.stdout.contains("play::failed") && !game.path("again").exists());
}

#[test]
fn only_an_earlier_package_is_overwritten() {
    let game = Game::new(&[MANIFEST, ("mine.zip", "mine"), ("out/game.json", "mine"), ("out/game.zip", "mine")]);
    for output in ["mine.zip", "out", "out --zip"] {
        assert_eq!(game.run(&format!("build -o {output}")).status, 2);
    }
    assert_eq!(["mine.zip", "out/game.json", "out/game.zip"].map(|name| game.read(name)), ["mine"; 3]);
    build(&game, "-o new.zip");
    build(&game, "-o new.zip");
}

#[test]
fn a_part_of_a_project_is_not_built() {
    let run = faulty_game().write("b.talk.ron", giving(&[])).run("build b.talk.ron -o out");
    assert!(run.status == 2 && run.stderr.contains("only a whole project"));
}

#[test]
fn a_wrong_path_neither_builds_nor_passes() {
    let game = copy_of("frozen");
    fs::create_dir(game.path("empty")).unwrap();
    for (arguments, words) in
        [("build empty -o out", "no content"), ("check package", "is a package"), ("prove package", "is a package")]
    {
        let run = game.run(arguments);
        assert!(run.status == 2 && run.stderr.contains(words), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn scripts_as_deep_as_the_limit_fit_in_a_package() {
    let goal = format!("{}true", "not ".repeat(120));
    let game = Game::new(&[("questwright.ron", &format!("(goal: \"{goal} and {}true\")", "true and ".repeat(1000)))]);
    build(&game, "-o out");
}

fn refusal(game: &Game, package: &str) -> String {
    game.write("a.play.ron", "(steps: [])");
    let run = game.run(&format!("simulate {package} --script a.play.ron"));
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    run.stderr
}

#[test]
fn a_damaged_or_missing_file_is_named() {
    for name in files_under(&fixture("frozen/package")) {
        let game = copy_of("frozen/package");
        let mut bytes = fs::read(game.path(&name)).unwrap();
        bytes[0] ^= 1;
        assert!(refusal(game.write(&name, bytes), ".").contains(&format!("`{name}`")), "{name}");
        fs::remove_file(game.path(&name)).unwrap();
        assert!(refusal(&game, ".").contains(&format!("`{name}` is missing")), "{name}");
    }
}

#[test]
fn a_damaged_archive_is_refused() {
    let (game, mut bytes) = (Game::new(&[]), fs::read(fixture("frozen/package.zip")).unwrap());
    assert!(refusal(game.write("cut.zip", &bytes[..bytes.len() / 2]), "cut.zip").contains("`cut.zip` is cut short"));
    let first_image = memchr::memmem::find(&bytes, b"IDAT").unwrap();
    bytes[first_image] ^= 1;
    assert!(refusal(game.write("bit.zip", bytes), "bit.zip").contains("`images/tiles.png`"));
}

#[test]
fn an_index_that_cannot_be_trusted_is_refused() {
    let refused = |edit: fn(&mut Value)| {
        let game = copy_of("frozen/package");
        let mut index = game.read_json(INDEX);
        edit(&mut index);
        refusal(game.write(INDEX, index.to_string()), ".")
    };
    assert!(refused(|index| *index = json!({"format": 2})).contains("has format 2"));
    assert!(
        refused(|index| index["files"]["../x"] = index["files"]["game.json"].clone()).contains("outside the package")
    );
    assert!(refused(|index| index["files"]["game.json"]["bytes"] = json!(u64::MAX)).contains("more than 256 MiB"));
    let unlisted = refused(|index| _ = index["files"].as_object_mut().unwrap().remove("images/tiles.png"));
    assert!(unlisted.contains("`images/tiles.png` is needed"));
}

#[test]
fn a_budget_without_prove_gets_a_warning() {
    let game = Game::new(&[("a.map.ron", r#"(collision: [".."])"#)]);
    let run = game.run("build -o out --budget 5");
    assert!(run.status == 0 && run.stderr.contains("`--budget` does nothing without `--prove`"), "{}", run.stderr);
    assert!(!game.run("build -o out").stderr.contains("--budget"));
}

#[test]
fn a_game_that_is_not_proved_is_not_built() {
    let map = |keys: u32| {
        let doors = r#"Door(at: (0, 0), key: "key"), Door(at: (3, 0), key: "key")"#;
        format!(r#"(collision: ["....."], entities: [Pickup(at: (2, 0), item: "key", count: {keys}), {doors}])"#)
    };
    let manifest = r#"(player: (start: "a:1,0"), goal: "at('a:4,0')", rules: {"prove::*": Allow})"#;
    let game =
        Game::new(&[("questwright.ron", manifest), ("a.data.ron", r#"(items: {"key": ()})"#), ("a.map.ron", &map(1))]);
    let stuck = game.run("build -o out --prove");
    assert!(stuck.status == 1 && stuck.stderr.contains("not proved"), "{}", stuck.stderr);
    game.write("a.map.ron", map(2));
    assert_eq!(game.run("build -o out --prove --budget 0").status, 3);
    assert!(!game.path("out").exists());
    assert_eq!(game.json("build -o out --prove")["goal"]["verdict"], "proved");
    assert!(game.path("out/game.json").exists());
    assert_eq!(game.write("questwright.ron", "()").run("build -o out --prove").status, 2);
}
