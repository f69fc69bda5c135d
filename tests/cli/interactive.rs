//! `simulate --interactive`.

use crate::support::{Game, NOTHING, copy_of, starter};

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is missing or early in:\n{text}")).1;
    }
}

#[test]
fn the_starter_game_can_be_won_from_a_pipe() {
    let input = "help\ntalk gardener\n1\njournal\ngrab chest\nitems\ntalk gardener\nquit\nhelp";
    let run = starter().run_with_input("simulate --interactive", input);
    let shown = [
        " # @ . ",
        "save NAME",
        "Gardener: Would you fetch",
        "1. Of course.",
        "> journal\n[Sowing Time] Unlock the chest",
        "seeds             1",
        "[Sowing Time] done",
        "the game is won",
    ];
    assert_in_order(&run.stdout, &shown);
    assert!(run.stdout.ends_with("> quit\n") && !run.stdout.contains('\x1b'));
    assert_eq!(run.status, 0);
}

#[test]
fn a_recording_passes_whatever_was_mistyped_or_undone() {
    let input = "ddd\ngo 18,8\ngrab lost_coin\nundo\nfly\ntalk Tamsin\nleft\n9\n1\nwait 7\nhold up left 9\n\
                 grab 10,4\nlook goose\ntalk goose\nexpect count('plank') == 1\ngo bakery:mat\n";
    for movement in ["Grid(delay: 6)", "Pixel(speed: 90, hitbox: (2, 2, 12, 12), talk_radius: 20)"] {
        let game = copy_of("honeyford");
        game.write("questwright.ron", game.read("questwright.ron").replace("Grid(delay: 6)", movement));
        assert_eq!(game.run_with_input("simulate --interactive --record mine", input).status, 0);
        let recorded = game.read("mine.play.ron");
        assert_in_order(
            &recorded,
            &["Move(Right, 3)", "stage('bridge') == 'gather'", "A fine shop.", "at('bakery:5,6')"],
        );
        assert!(!recorded.contains("lost_coin") && !recorded.contains("18,8"), "{recorded}");
        assert_eq!(game.findings("simulate --script mine.play.ron"), NOTHING, "{recorded}");
    }
}

#[test]
fn a_recording_fails_once_the_game_changes() {
    let game = starter();
    game.run_with_input("simulate --interactive", "grab coin\nsave coin\n");
    game.write(
        "maps/garden.map.ron",
        game.read("maps/garden.map.ron").replace(r#"item: "gold""#, r#"item: "gold", count: 2"#),
    );
    assert_eq!(game.findings("simulate --script coin.play.ron"), ["play::failed coin.play.ron:5"]);
}

#[test]
fn a_hand_written_playthrough_is_never_overwritten() {
    let game = starter();
    let before = game.read("win.play.ron");
    assert!(game.run_with_input("simulate --interactive", "save win").stdout.contains("is no recording"));
    assert_eq!(game.run("simulate --interactive --record win.play.ron").status, 2);
    assert_eq!(game.read("win.play.ron"), before);
}

#[test]
fn play_goes_on_from_a_script() {
    let game = starter();
    let run = game.run_with_input("simulate --interactive --script win.play.ron --record more", "talk\n");
    assert_in_order(&run.stdout, &["the game is won", "Fine weather"]);
    assert_in_order(&game.read("more.play.ron"), &["Expect(\"has('seeds')\")", "Talk(\"garden:gardener\")"]);
    assert_eq!(game.findings("simulate"), NOTHING);
}

#[test]
fn only_a_failed_check_fails_the_run() {
    let game = starter();
    let typos = game.run_with_input("simulate --interactive", "jornal\ngo gardner\n\x1b[2J\nmove\n0\n");
    assert_in_order(&typos.stdout, &["did you mean `journal`?", "did you mean `gardener`?", "␛[2J"]);
    assert_eq!(typos.status, 0);
    assert_eq!(game.run_with_input("simulate --interactive", "expect has('key')").status, 1);
}

#[test]
fn one_yarn_node_plays_with_no_manifest_and_no_map() {
    let yarn = "title: Inn\n---\n<<declare $rich = false>>\nAda: A room?\n-> Yes <<if $rich>>\n    <<ring_bell>>\n-> No\n    Ada: Pity.\n===\n";
    let game = Game::new(&[("inn.yarn", yarn)]);
    let run = game.run_with_input("simulate --interactive --talk Inn", "1\nset $rich 3\nset $rich true\nagain\n1\nw\n");
    let shown =
        ["Ada: A room?", "1. No", "Ada: Pity.", "is over", "cannot be `3`", "1. Yes", "ring_bell", "needs a map"];
    assert_in_order(&run.stdout, &shown);
    assert_eq!(run.status, 0);

    let unknown = game.run("simulate --interactive --talk inn");
    assert!(unknown.status == 2 && unknown.stderr.contains("did you mean `Inn`?"), "{}", unknown.stderr);
}

#[test]
fn one_ron_conversation_plays_alone() {
    let talk = r#"(nodes: {"start": (text: "Well?", choices: [(text: "Loop", goto: "loop"), (text: "Leave")]),
        "loop": (next: "loop")})"#;
    let run =
        Game::new(&[("guard.talk.ron", talk)]).run_with_input("simulate --interactive --talk guard", "1\nchoose Lea\n");
    assert_in_order(&run.stdout, &["Well?", "never comes to rest", "guard.talk.ron:2", "is over"]);
    assert_eq!(run.status, 1);
}

#[test]
fn jumps_are_recorded_and_settle_the_quests() {
    let game = starter();
    let input =
        "warp gardener\nok\n1\ngive sedes\nset seeds 0\ngive seeds\nwarp chest\nwarp 99,99\nset $nothing 1\njournal\n";
    let run = game.run_with_input("simulate --interactive --record jumps", input);
    let shown = [
        "Gardener: Would you fetch",
        "did you mean `seeds`?",
        "[Sowing Time] Bring",
        "99,99",
        "no variable, item or quest `$nothing`",
    ];
    assert_in_order(&run.stdout, &shown);
    let steps = [
        r#"Warp("gardener")"#,
        "Talk(",
        r#"Set("seeds=0")"#,
        r#"Give("seeds", 1)"#,
        "stage('seeds') == 'return'",
        r#"Warp("chest")"#,
    ];
    assert_in_order(&game.read("jumps.play.ron"), &steps);
    assert_eq!(game.findings("simulate"), NOTHING);
}
