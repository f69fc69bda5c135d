//! The example game, and `init`.

use crate::support::{Game, NOTHING, copy_of, starter};

#[test]
fn init_creates_its_folder_and_says_what_to_try() {
    let game = Game::new(&[]);
    let run = game.run("init games/first");
    assert!(run.stdout.contains("`games/first`") && run.stdout.contains("questwright check"), "{}", run.stdout);
    assert_eq!(game.findings("check games/first"), NOTHING);
}

#[test]
fn init_writes_only_a_manifest_beside_content() {
    let game = Game::new(&[("field.map.ron", r#"(collision: [".."])"#), ("package.json", "{}")]);
    assert_eq!(game.run("init").status, 0);
    assert_eq!(std::fs::read_dir(game.root()).unwrap().count(), 3);
    assert_eq!(game.findings("check"), NOTHING);
}

#[test]
fn files_that_are_no_content_do_not_stop_a_new_game() {
    let game = Game::new(&[("README.md", "mine"), ("package.json", "{}")]);
    assert_eq!(game.run("init").status, 0);
    assert!(game.path("win.play.ron").exists());
}

#[test]
fn init_never_overwrites() {
    for name in ["questwright.ron", "art/hero.png"] {
        let game = Game::new(&[(name, "mine")]);
        let run = game.run("init");
        assert_eq!((run.status, game.read(name).as_str()), (2, "mine"));
        assert!(run.stderr.contains(name), "{}", run.stderr);
        assert!(!game.path("world.data.ron").exists());
    }
}

#[test]
fn a_manifest_for_yarn_leaves_the_games_own_commands_alone() {
    let game = Game::new(&[(
        "talk.yarn",
        "title: Start\n---\n<<shake_camera 3>>\n<<if hour() > 20>>\nLate.\n<<endif>>\n===\n",
    )]);
    assert_eq!(game.run("init").status, 0);
    assert_eq!(game.findings("check"), NOTHING);
}

#[test]
fn but_not_the_built_in_ones_of_a_game_with_quests() {
    let game = copy_of("honeyford");
    std::fs::remove_file(game.path("questwright.ron")).unwrap();
    game.write("bell.yarn", "title: Bell\n---\n<<ring loudly>>\n===\n");
    assert_eq!(game.run("init").status, 0);
    assert!(game.read("questwright.ron").contains(r#"commands: ["ring"]"#));
    assert_eq!(game.findings("lint"), NOTHING);
}

#[test]
fn both_games_pass_every_command_with_no_warning() {
    for game in [starter(), copy_of("honeyford")] {
        for command in ["check", "pack -o out", "simulate", "prove"] {
            assert_eq!(game.findings(command), NOTHING, "{command}");
            assert_eq!(game.run(command).status, 0, "{command}");
        }
        assert_eq!(game.json("simulate")["playthroughs"][0]["passed"], true);
        assert_eq!(game.json("prove")["goal"]["verdict"], "proved");
    }
}
