//! Conversations and quests in play.

use super::{GRID, game};
use crate::support::Game;

fn with_talk() -> Game {
    let entities =
        r#"Npc(id: "bo", at: (0, 1), talk: ["later", "chat"]), Thing(at: (1, 0), touch: ["talk chat", "set $n = 5"])"#;
    let game = game(GRID, "... ...", entities);
    game.write("later.talk.ron", r#"(when: "has('key')", nodes: {"start": (text: "Enjoy it.")})"#).write(
        "chat.talk.ron",
        r#"(nodes: {
            "start": (run: ["set $n += 1"], speaker: "Bo", text: "Visit {$n}.", branches: [(when: "$on", goto: "end")], next: "end", choices: [
                (text: "Secret", when: "$on"), (text: "Key, please", run: ["give key"], goto: "end"), (text: "Keep on", run: ["set $on = true"]),
            ]),
            "end": (text: "Bye.", choices: [(text: "Wait", when: "has('ruby')")], next: "last"),
            "last": (text: "Really."),
        })"#,
    );
    game
}

#[test]
fn a_conversation_runs_until_it_needs_a_choice() {
    let game = with_talk();
    game.passes(
        r#"Talk("bo"), ExpectLine("Visit 1."), ExpectChoices(["Key, please", "Keep on"]), Save("a"),
        Choose("Key"), ExpectLine("Bye."), ExpectLine("Really."), ExpectChoices([]), Talk("bo"), ExpectLine("Enjoy it."),
        Load("a"), ChooseNumber(2), Talk("bo"), ExpectLine("Bye."), Expect("not has('key')")"#,
    );
    game.passes(r#"Move(Right, 2), Hold([Right], 9), ExpectLine("Visit 6."), Expect("at('1,0')")"#);
}

#[test]
fn a_choice_must_be_on_offer_and_unique() {
    let game = with_talk();
    game.fails(r#"Choose("Key")"#, "no conversation is waiting");
    for (step, words) in [
        (r#"Choose("Secret")"#, "is not on offer"),
        (r#"Choose("Ke")"#, "write more of the text"),
        ("ChooseNumber(0)", "no choice 0"),
        ("ChooseNumber(3)", "no choice 3"),
        (r#"WalkTo("2,1")"#, "waiting for a choice"),
        (r#"ExpectChoices(["Keep on"])"#, "the game offers `Key, please` and `Keep on`"),
        (r#"Choose("Keep"), ExpectLine("Visit 1.")"#, "showed none"),
    ] {
        game.fails(&format!(r#"Talk("bo"), {step}"#), words);
    }
}

/// Grabbing `it` runs the effects.
fn with_quests(effects: &str, quests: &[(&str, &str)]) -> Game {
    let game = game(GRID, "...", &format!(r#"Thing(id: "it", at: (0, 0), grab: [{effects}])"#));
    for (path, quest) in quests {
        game.write(&format!("{path}.quest.ron"), quest);
    }
    game
}

#[test]
fn effects_move_only_the_quests_that_they_can() {
    let quest = r#"(requires: "not $on", stages: [(id: "a"), (id: "b", run: ["give ruby"]), (id: "c")], reward: ["give gold"])"#;
    for (effects, condition) in [
        (r#""advance q", "complete q", "fail q""#, "not started('q')"),
        (r#""set $on = true", "start q""#, "not started('q')"),
        (r#""start q", "advance q", "start q""#, "stage('q') == 'b' and has('ruby')"),
        (
            r#""start q", "advance q c", "advance q", "complete q""#,
            "done('q') and count('gold') == 1 and not has('ruby')",
        ),
        (r#""start q", "fail q", "complete q""#, "failed('q') and started('q') and stage('q') == ''"),
    ] {
        with_quests(effects, &[("q", quest)]).passes(&format!(r#"Grab("it"), Expect("{condition}")"#));
    }
}

#[test]
fn quests_settle_in_id_order_one_stage_a_pass() {
    let quest = |name: &str| {
        format!(
            r#"(stages: [(id: "x", until: "$on"), (id: "y", until: "$on", run: ["set $log += '{name}'"])], reward: ["set $log += '{name}!'"])"#
        )
    };
    with_quests(r#""start b", "start a", "set $on = true""#, &[("z/a", &quest("a")), ("b", &quest("b"))])
        .passes(r#"Grab("it"), Expect("$log == 'aba!b!'")"#);
    let doomed = r#"(places: {"end": "m:2,0"}, fail_when: "at('end')", stages: [(id: "x", until: "at('end')")])"#;
    with_quests(r#""start q""#, &[("q", doomed)])
        .passes(r#"Grab("it"), Move(Right, 1), Expect("active('q')"), Move(Right, 1), Expect("failed('q')")"#);
}

#[test]
fn only_an_endless_action_is_a_runaway() {
    let counting = |passes: u32| {
        format!(
            r#"(stages: [(id: "a", until: "$n >= 0"), (id: "b", run: ["set $n += 1", "if $n < {passes}: advance q a"])])"#
        )
    };
    with_quests(r#""start q""#, &[("q", &counting(9_000))]).passes(r#"Grab("it"), Expect("$n == 9000")"#);
    for (effects, quest) in [
        (r#""start q""#, &*counting(11_000)),
        (r#""start q""#, r#"(stages: [(id: "a", run: ["advance q a"])])"#),
        (r#""talk echo""#, r#"(stages: [(id: "a")])"#),
    ] {
        let game = with_quests(effects, &[("q", quest)]);
        game.write("echo.talk.ron", r#"(nodes: {"start": (text: "Echo.", next: "start")})"#)
            .write("a.play.ron", r#"(steps: [Grab("it")])"#);
        assert_eq!(game.findings("simulate"), ["play::runaway a.play.ron:1"]);
    }
}
