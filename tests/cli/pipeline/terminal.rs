//! What reaches the terminal, and what happens when nobody reads it.

use std::process::Stdio;

use super::faulty_game;
use crate::support::Game;

const FORMATS: [&str; 6] = ["human", "short", "json", "github", "sarif", "junit"];

#[test]
fn a_closed_pipe_is_a_quiet_exit_with_the_usual_status() {
    let game = faulty_game();
    let checks = FORMATS.map(|format| (format!("check --format {format}"), 1));
    let others = [
        ("check --watch", 1),
        ("rules", 0),
        ("schema report", 0),
        ("simulate", 1),
        ("explain play::failed", 0),
        ("completions bash", 0),
        ("--help", 0),
    ];
    for (arguments, status) in
        checks.into_iter().chain(others.map(|(arguments, status)| (arguments.to_owned(), status)))
    {
        let (_, writer) = std::io::pipe().unwrap();
        let output = game.command(&arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(status), ""),
            "{arguments}"
        );
    }
}

#[test]
fn nor_does_a_closed_error_stream_stop_a_command() {
    let game = Game::new(&[("a.map.ron", r#"(collision: ["."])"#)]);
    for arguments in ["render a -o a.png", "build -o out", "pack -o atlas", "schema"] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(game.command(arguments).stderr(writer).output().unwrap().status.code(), Some(0), "{arguments}");
    }
}

#[test]
fn control_characters_in_content_never_reach_the_terminal() {
    const CONTROLS: &str = "\u{1b}[2J\u{7}\u{8}\u{7f}\u{9b}\u{202e}";
    let with_controls = |text: &str| text.replace('@', CONTROLS);
    let game = Game::new(&[]);
    for (name, text) in [
        ("questwright.ron", r#"(name: "@", player: (start: "m:0,0"))"#),
        ("m.map.ron", r#"(collision: [".."], entities: [Npc(id: "n", name: "@", at: (1, 0), talk: ["t"])])"#),
        ("t.talk.ron", r#"(nodes: {"start": (speaker: "@", text: "@", run: ["say @"], choices: [(text: "@")])})"#),
        (if cfg!(windows) { "p.play.ron" } else { "@.play.ron" }, r#"(steps: [Talk("n"), ExpectLine("not @")]) // @"#),
    ] {
        game.write(&with_controls(name), with_controls(text));
    }
    let is_clean = |output: &str| !output.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}');
    let assert_clean = |command: &str| {
        for format in FORMATS {
            let run = game.run(&format!("{command} --format {format}"));
            let output = run.stdout + &run.stderr;
            assert!(output.contains("[2J"), "`{command}` shows none of the text as {format}: {output}");
            assert!(is_clean(&output), "{output:?}");
        }
    };
    assert_clean("simulate");
    for command in [
        "graph --talk t",
        "graph --talk t --format mermaid",
        "simulate --coverage",
        "simulate --interactive",
        "prove -o proofs",
    ] {
        let run = game.run_with_input(command, "talk n\ninfo n\n1\n");
        assert!(is_clean(&(run.stdout + &run.stderr)), "{command}");
    }
    assert_clean("build -o out");
    game.write("u.talk.ron", with_controls(r#"(nodes: {"start": (text: "@", next: "@"), "@x": (), "@x": ()})"#));
    assert_clean("check");
    game.write("known.json", with_controls(r#"{"format": 1, "faults": "\u001b[2J"}"#));
    assert!(!game.run("check --baseline known.json").stderr.contains('\u{1b}'));
}
