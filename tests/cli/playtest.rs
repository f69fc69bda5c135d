//! `playtest` on games in questwright's own formats.

use serde_json::json;

use crate::support::{Game, copy_of};

#[test]
fn it_wins_the_example_game_and_reaches_every_map() {
    let game = copy_of("honeyford");
    let report = game.json("playtest --actions 3000 -o found");
    assert_eq!(report["diagnostics"], json!([]));
    assert_eq!(report["playtest"]["maps_not_reached"], json!([]));
    assert_eq!(report["playtest"]["endings"], json!(["found/ending-1.play.ron"]));
    assert_eq!(game.run("simulate --script found/ending-1.play.ron").status, 0);
}

#[test]
fn it_finds_an_endless_conversation_and_a_broken_invariant_and_says_what_stayed_shut() {
    let map = r#"(collision: [".....", "....."], entities: [
        Npc(at: (4, 0), talk: ["bore"]), Pickup(at: (0, 1), item: "crown"),
        Warp(at: (4, 1), to: "vault:0,0", when: "count('crown') > 1"),
    ])"#;
    let game = Game::new(&[
        ("questwright.ron", r#"(player: (start: "hall:0,0"), always: ["not has('crown')"])"#),
        ("game.data.ron", r#"(items: {"crown": ()})"#),
        ("hall.map.ron", map),
        ("vault.map.ron", r#"(collision: [".."])"#),
        ("bore.talk.ron", r#"(nodes: {"start": (text: "And then?", choices: [(text: "Go on.", goto: "start")])})"#),
    ]);
    assert_eq!(
        game.findings("playtest --actions 500"),
        ["play::frozen bore.talk.ron:1", "prove::invariant questwright.ron:1"]
    );
    let border = &game.json("playtest --actions 500")["playtest"]["borders"][0];
    assert_eq!(border["obstacle"], "it is there only when `count('crown') > 1`");
}

#[cfg(unix)]
#[test]
fn ctrl_c_still_reports() {
    use std::process::{Command, Stdio};
    let game = copy_of("gullrock");
    // Until its handler is set, the signal simply ends the process; so it gets more time with each try.
    let reported = (0..8).any(|attempt| {
        let child = game.command("playtest --budget 600").stdout(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(200 << attempt));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap().contains("Reached ")
    });
    assert!(reported);
}
