//! `give`, `set` and `warp`.

use serde_json::json;

use super::editor::trace;
use crate::support::{NOTHING, copy_of};

#[test]
fn a_recording_with_jumps_replays_and_can_be_traced() {
    let game = copy_of("gullrock");
    let input = "wait\ngive 2 Lamp oil\ngive gold 7\ngive gold -3\nset Asked to help\nset V1 417\nset S1 off\n\
                 give Lamp oyl\nwarp Tower\nwarp Sea cave:Crab\nexpect count('gold') == 4 and variable(1) == 417\n";
    let run = game.run_with_input("simulate --interactive --record jumps", input);
    assert!(run.status == 0 && run.stdout.contains("did you mean `Lamp oil`?"), "{}", run.stdout);
    let recorded = game.read("jumps.play.ron");
    for step in [r#"Give("Lamp oil", 2)"#, r#"Set("V1=417")"#, r#"Set("S1=off")"#, r#"Warp("Sea cave:Crab")"#] {
        assert!(recorded.contains(step), "{step} in {recorded}");
    }
    assert_eq!(game.findings("simulate"), NOTHING);

    let lines = game.run("simulate --trace --script jumps.play.ron").stdout;
    let states: Vec<serde_json::Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let inputs: Vec<&str> = states.iter().map(|state| state["input"].as_str().unwrap()).collect();
    assert_eq!(trace(&game, &inputs.join(",")), states);
    assert_eq!((&states.last().unwrap()["gold"], &states.last().unwrap()["switches"]), (&json!(4), &json!([])));
}

#[test]
fn a_jump_waits_for_an_answer_and_its_names_are_checked() {
    let game = copy_of("gullrock");
    let run = game.run_with_input("simulate --interactive", "talk Keeper\nwarp Tower\n");
    assert!(run.stdout.contains("! an event is waiting for a choice"), "{}", run.stdout);
    game.write("bad.play.ron", "(steps: [\nGive(\"Oil\", 1),\nSet(\"S99\"),\nWarp(\"Tower:99,1\")])");
    assert_eq!(
        game.findings("lint"),
        ["ref::unknown bad.play.ron:2", "ref::unknown bad.play.ron:3", "ref::unknown bad.play.ron:4"]
    );
}
