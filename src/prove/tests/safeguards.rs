//! Takes each safeguard away in turn, and shows a game that then gets a wrong verdict. `unknown` does not count as one.

use super::{expected, fair_game, found, is_wrong, load, things};
use crate::project::Project;
use crate::prove::Verdict::{self, *};
use crate::prove::refinement::Methods;
use crate::prove::safeguard::Safeguard::{self, *};

/// Each search begins at a seed that is known to go wrong, and looks further if the games have changed.
#[test]
fn random_games_go_wrong_without_a_safeguard() {
    for (safeguard, first) in [(Guards, 2001), (Exits, 43), (Forks, 287), (Places, 46), (Offers, 4)] {
        let goes_wrong = |seed| {
            fair_game(seed).is_some_and(|(project, expected)| {
                is_wrong(&found(&project, Methods::Diagrams, Some(safeguard)), &expected)
            })
        };
        let found = (first..first + 12_000).find(|&seed| goes_wrong(seed));
        println!("{safeguard:?} is needed by the game {found:?}");
        assert!(found.is_some(), "no game needs {safeguard:?}");
    }
}

/// A room in which the player starts with 10 of at most 200 gold.
fn room(goal: &str, entities: &str, more: &[(&str, &str)]) -> Project {
    let manifest = format!(r#"(player: (start: "m:0,0", health: 2, items: {{"gold": 10}}), goal: "{goal}")"#);
    let map = format!(r#"(collision: [".......", ".......", "......."], entities: [{entities}])"#);
    let data =
        r#"(items: {"gold": (max: 200)}, variables: {"$a": false, "$b": false, "$c": false, "$won": false, "$n": 0})"#;
    let files = [("questwright.ron", &*manifest), ("m.map.ron", &map), ("m.data.ron", data)];
    load(&files.iter().chain(more).map(|&(name, text)| (name.to_owned(), text.to_owned())).collect::<Vec<_>>())
}

#[track_caller]
fn needs(safeguard: Safeguard, methods: Methods, project: &Project, truth: &[Verdict]) {
    assert!(!is_wrong(&found(project, methods, None), truth), "{safeguard:?}");
    let without = found(project, methods, Some(safeguard));
    assert!(is_wrong(&without, truth), "{safeguard:?} is not needed: {without:?}");
}

/// Random games are too cramped for piles, and too poor for "many", to show these two.
#[test]
fn the_diagrams_go_wrong_without_a_safeguard() {
    let coins = r#"Pickup(at: (1, 1), item: "gold"), Pickup(at: (3, 1), item: "gold", run: ["set $a = true"])"#;
    let coins = room("$a and count('gold') > 11", coins, &[]);
    let toll = room(
        "$a and count('gold') > 61",
        &things(&["once give gold 110; set $b = true", "if $b and not $a: take gold 50; if $b: set $a = true"]),
        &[],
    );
    for (safeguard, project) in [(Likeness, coins), (Representatives, toll)] {
        assert_eq!(expected(&project).unwrap(), [Proved]);
        needs(safeguard, Methods::Diagrams, &project, &[Proved]);
    }
}

/// The quest settles after the choice has been offered, and the choice can still be taken.
#[test]
fn a_menu_that_a_quest_disturbs_is_not_steady() {
    let talk = r#"(nodes: {"start": (run: ["start q"], choices: [(text: "Now.", when: "not $a", run: ["set $won = true"])])})"#;
    let quest = r#"(stages: [(id: "s", until: "true")], reward: ["set $a = true"])"#;
    let project = room("$won", r#"Npc(at: (1, 1), talk: ["t"])"#, &[("t.talk.ron", talk), ("q.quest.ron", quest)]);
    assert_eq!(expected(&project).unwrap(), [Proved, Proved]);
    needs(Steadiness, Methods::Diagrams, &project, &[Proved, Proved]);
}

/// The host can complete the quest while the menu waits. That does not put the winning choice on offer.
#[test]
fn a_menu_that_the_host_disturbs_through_a_quest_is_not_steady() {
    let manifest = r#"(player: (start: "m:0,0", health: 2), goal: "$won", host: (variables: ["$night"]))"#;
    let entities = things(&["start q", "set $won = true"]);
    let map = format!(r#"(collision: ["...", "..."], entities: [{entities} Npc(at: (2, 1), talk: ["t"])])"#);
    let talk = r#"(when: "started('q')", nodes: {"start": (text: "Well?", choices: [
        (text: "Yes.", when: "done('q')", run: ["set $won = true"]), (text: "No.", when: "active('q')", run: ["hurt 99"])])})"#;
    let files = [
        ("questwright.ron", manifest),
        ("m.map.ron", &map),
        ("m.data.ron", r#"(variables: {"$won": false, "$night": false})"#),
        ("t.talk.ron", talk),
        ("q.quest.ron", r#"(stages: [(id: "s", until: "$night")])"#),
    ];
    let project = load(&files.map(|(name, text)| (name.to_owned(), text.to_owned())));
    assert_eq!(expected(&project).unwrap(), [Softlock, Proved]);
    needs(Steadiness, Methods::Diagrams, &project, &[Softlock, Proved]);
}

#[test]
fn the_intervals_go_wrong_without_a_safeguard() {
    let win_with = |gold: u32| format!("if count('gold') >= {gold}: set $won = true");
    let twin_levers =
        ["set $a = not $a; set $c = not $c", "set $b = true", "if not $b or ($a and not $c): set $won = true"];
    let late_blow = "set $won = true; if $a: give gold; if $b: give gold; if $c: give gold; \
        if count('gold') > 90: give gold; if count('gold') > 60: give gold; if count('gold') > 30: give gold; \
        if has('gold'): hurt 1";
    let games: [(Safeguard, &[&str]); 14] = [
        // The fine takes less than the refund gives back, as the purse is nearly empty.
        (Sums, &["once take gold 15; give gold 15", &win_with(15)]),
        // The gift takes the purse past what the wages stop at.
        (Capacities, &["once set $n += 12", "if count('gold') < $n: give gold 1", "once give gold 30", &win_with(30)]),
        // There are ten coins to spend, so the first choice is not the last.
        (
            Tokens,
            &[
                "if has('gold'): set $n = 1; if has('gold'): take gold 1",
                "if has('gold'): set $n = 2; if has('gold'): take gold 1",
                "if $n < 2 or has('gold'): set $won = true",
            ],
        ),
        // The flag can be cleared, so the bounty can be had again.
        (Quotas, &["if not $a: give gold 5; set $a = true", "set $a = false", &win_with(50)]),
        // In the dead end `$a` is clear, but it was set on the way there.
        (Returns, &["once set $a = true", "if $a: set $b = true; set $a = false", "if not $b: set $won = true"]),
        // The purse was full enough for the second gift, and was emptied afterwards.
        (
            LateGains,
            &[
                "once give gold 5",
                "if count('gold') >= 15 and not $b: give gold 5; if count('gold') >= 20: set $b = true",
                "if $b: take gold 30",
                "if not $b or has('gold'): set $won = true",
            ],
        ),
        // One gift both uses its thing up and sets a flag.
        (Landmarks, &["once give gold 10; set $a = true", "once if $a: take gold 15", &win_with(10)]),
        // Most of the treasure does not fit in the purse.
        (Ceilings, &["once give gold 500", "once take gold 150", &win_with(100)]),
        // The two levers move together, and have no one position in the dead end.
        (Swings, &twin_levers),
        // Either lever can be put right, but never both.
        (Mishaps, &twin_levers),
        // The gift sets `$a`, which can be cleared again.
        (Aftermath, &["once set $a = true", "set $a = false", "if $a: set $won = true"]),
        // The story has to pass through 1 to get to 3.
        (
            Detours,
            &[
                "if $n == 0: set $n = 1",
                "if $n == 1: set $n = 2",
                "if $n == 2: set $n = 3",
                "if $n < 3: set $won = true",
            ],
        ),
        // So many tests come before the blow that the action is cut there.
        (Blows, &["once hurt 1", "set $a = true; set $b = true; set $c = true", late_blow]),
        // The last thing that is left to do kills the player.
        (Survival, &["once hurt 1", "hurt 1; set $won = true"]),
    ];
    for (safeguard, effects) in games {
        let project = room("$won", &things(effects), &[]);
        needs(safeguard, Methods::Refutation, &project, &expected(&project).unwrap());
    }
}

/// The quest is watching `$n` when the conversation ends. If `$n` seemed to be 0 again, the quest could not be left open.
#[test]
fn a_variable_that_a_quest_watches_is_no_local() {
    let talk = r#"(nodes: {"start": (run: ["set $n = dice(2)"], choices: [
        (text: "Agree.", run: ["start q", "if $n == 1: set $n = 0"])])})"#;
    let quest = r#"(stages: [(id: "s", until: "$n == 0")])"#;
    let entities = things(&["once talk t", "set $won = true"]);
    let project = room("$won", &entities, &[("t.talk.ron", talk), ("q.quest.ron", quest)]);
    assert_eq!(expected(&project).unwrap(), [Proved, Softlock]);
    needs(Locals, Methods::Refutation, &project, &[Proved, Softlock]);
}

#[test]
fn what_held_on_arrival_may_change_afterwards() {
    let entities = things(&["once set $a = true", "if not $a: set $won = true"]);
    let island = format!(r#"(collision: ["...", "...", "..."], entities: [{entities}])"#);
    let project = room("$won", &things(&["set $a = false; warp n:0,0"]), &[("n.map.ron", &island)]);
    assert_eq!(expected(&project).unwrap(), [Softlock]);
    needs(Progress, Methods::Refutation, &project, &[Softlock]);
}

#[test]
fn winning_is_no_way_out_of_a_lost_quest() {
    let effects = ["start q", "once set $a = true", "if not $a: complete q", "set $won = true"];
    let project = room("$won", &things(&effects), &[("q.quest.ron", r#"(stages: [(id: "s")])"#)]);
    assert_eq!(expected(&project).unwrap(), [Proved, Softlock]);
    needs(Endings, Methods::Refutation, &project, &[Proved, Softlock]);
}

/// The plain search cannot take these games, so their verdicts are worked out by hand.
#[test]
fn endless_games_go_wrong_without_a_safeguard() {
    // The fraction cannot be followed, and it is the only way to win.
    let fraction = room("$n > 0", &things(&["set $n += 0.5"]), &[]);
    needs(Completeness, Methods::Refutation, &fraction, &[Proved]);

    // Once `$a` is set, the one thing left to do never ends.
    let entities = things(&["once set $a = true", "if not $a: set $won = true", "talk echo"]);
    let echo = r#"(nodes: {"start": (branches: [(when: "$a", goto: "again")]), "again": (run: ["set $b = true"], next: "again")})"#;
    let project = room("$won", &entities, &[("echo.talk.ron", echo)]);
    needs(Termination, Methods::Refutation, &project, &[Softlock]);
}
