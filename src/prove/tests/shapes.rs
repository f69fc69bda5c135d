//! Patterns of real games, each in a game small enough for the plain search. The intervals alone must decide them.

use super::{expected, found, load, things};
use crate::prove::Verdict::{self, *};
use crate::prove::refinement::Methods;

/// The game is a row of [`things`].
#[track_caller]
fn decides(verdict: Verdict, effects: &[&str]) {
    decides_with(verdict, effects, &[]);
}

#[track_caller]
fn decides_with(verdict: Verdict, effects: &[&str], more_files: &[(&str, String)]) {
    let entities = things(effects);
    let rows = [".".repeat(effects.len()), "#".repeat(effects.len())];
    let data = r#"(items: {"ammo": (max: 250), "ore": (max: 1)},
        variables: {"$a": false, "$b": false, "$c": false, "$won": false, "$capacity": 5, "$xp": 0, "$level": 1,
            "$foe": 0, "$side": 0})"#;
    let files = [
        ("questwright.ron", r#"(player: (start: "m:0,0", health: 12), goal: "$won")"#.to_owned()),
        ("m.map.ron", format!("(collision: {rows:?}, entities: [{entities}])")),
        ("m.data.ron", data.to_owned()),
    ];
    let files = files.iter().chain(more_files).map(|(name, text)| (name.to_string(), text.clone()));
    let project = load(&Vec::from_iter(files));
    assert_eq!(expected(&project).unwrap(), [verdict]);
    assert_eq!(found(&project, Methods::Intervals, None), [verdict]);
}

#[test]
fn ammunition_that_is_refilled_up_to_a_growing_capacity() {
    let tank = "once set $capacity += 15";
    let refill = "give ammo {$capacity - count('ammo')}";
    decides(Proved, &[tank, tank, refill, "take ammo 9", "if count('ammo') >= 30: set $won = true"]);
}

#[test]
fn a_price_above_all_that_the_tanks_hold() {
    let tank = "once set $capacity += 15; give ammo 15";
    let refill = "give ammo {$capacity - count('ammo')}";
    decides(Unwinnable, &[tank, tank, refill, "take ammo 9", "if count('ammo') >= 36: set $won = true"]);
}

#[test]
fn experience_that_is_capped_far_up() {
    decides(
        Proved,
        &["set $xp = min($xp + 70, 1000)", "set $xp = max(0, $xp - 350)", "if $xp >= 990: set $won = true"],
    );
}

#[test]
fn a_boss_who_strikes_several_times() {
    let boss = "if not $a: hurt 3; if not $b: hurt 2; if not $c: hurt 2; hurt 1; hurt 4; set $won = true";
    decides(Proved, &["set $a = true", "set $b = true", "set $c = true", "heal 12", "hurt 1", boss]);
}

#[test]
fn monsters_that_hurt_and_pay_and_teach() {
    let monster =
        "hurt 2; give ammo 25; set $xp += 3; if $xp >= 10 and $level < 3: set $level += 1; if $xp >= 10: set $xp -= 10";
    let shop = "if count('ammo') >= 75: give ore; take ammo 75";
    let boss = "hurt 8; if has('ore') and $level >= 3 and count('ammo') >= 30: set $won = true";
    decides(Proved, &[monster, "heal 12", shop, "if has('ore'): give ammo 25; take ore", boss]);
}

#[test]
fn a_blow_that_comes_after_many_tests() {
    let tests = "if $a: give ore; if $b: give ore; if $c: give ore; if $xp > 0: give ore; if $level > 1: give ore";
    let boss = format!("{tests}; hurt 5; if has('ore'): set $won = true");
    decides(
        Proved,
        &["set $a = not $a", "set $b = true; set $c = true; set $xp = 1; set $level = 2", "heal 12", "hurt 1", &boss],
    );
}

#[test]
fn the_only_ore_is_sold_before_it_is_forged() {
    let forge = "if has('ore'): set $a = true; take ore";
    decides(Softlock, &["once give ore", forge, "take ore", "if $a: set $won = true"]);
}

#[test]
fn two_oaths_of_which_either_alone_would_do() {
    decides(Softlock, &["set $a = true", "set $b = true", "if not ($a and $b): set $won = true"]);
}

/// A foe who takes four blows and strikes back three times, or less with the weapon `$a` or with ammunition.
fn battle(spoils: &str) -> (&'static str, String) {
    let talk = format!(
        r#"(nodes: {{
            "start": (run: ["set $foe = 20"], next: "round"),
            "round": (text: "Well?", choices: [
                (text: "Strike.", run: ["set $foe -= 5", "if $a: set $foe -= 2"], goto: "result"),
                (text: "Shoot.", when: "has('ore')", run: ["take ore", "set $foe -= 30"], goto: "result"),
                (text: "Flee.")]),
            "result": (branches: [(when: "$foe <= 0", goto: "won")], next: "answer"),
            "answer": (run: ["hurt 3"], next: "round"),
            "won": (run: ["{spoils}"])}})"#
    );
    ("foe.talk.ron", talk)
}

#[test]
fn a_battle_in_rounds() {
    let effects = ["talk foe", "heal 12", "once give ore", "take ore", "set $a = not $a"];
    decides_with(Proved, &effects, &[battle("set $won = true")]);
}

#[test]
fn a_battle_that_is_fought_again_and_again_for_its_pay() {
    let effects = ["talk foe", "heal 12", "take ammo 25", "if count('ammo') >= 100: set $won = true"];
    decides_with(Proved, &effects, &[battle("give ammo 25")]);
}

#[test]
fn a_battle_with_one_rest_before_it() {
    decides_with(Softlock, &["talk foe", "once heal 12"], &[battle("set $won = true")]);
}

#[test]
fn a_battle_whose_count_is_reset_at_its_end() {
    let talk = r#"(nodes: {
        "start": (text: "Well?", choices: [
            (text: "Strike.", run: ["set $foe += 1", "hurt 2"], goto: "result"), (text: "Flee.", run: ["set $foe = 0"])]),
        "result": (branches: [(when: "$foe >= 5", goto: "won")], next: "start"),
        "won": (run: ["set $foe = 0", "set $won = true"])})"#;
    decides_with(Proved, &["talk foe", "heal 12"], &[("foe.talk.ron", talk.to_owned())]);
}

#[test]
fn one_ore_for_either_of_two_smiths() {
    let smith = |side: u32| format!("if has('ore'): set $side = {side}; take ore");
    let pay = |side: u32, flag: &str| {
        format!("if $side == {side} and not {flag}: give ammo; if $side == {side}: set {flag} = true")
    };
    let effects =
        ["once give ore", &smith(1), &smith(2), &pay(1, "$a"), &pay(2, "$b"), "if has('ammo'): set $won = true"];
    decides(Proved, &effects);
}

#[test]
fn a_price_above_five_for_each_tank() {
    let tank = "once set $xp += 1; give ammo 5";
    let refill = "give ammo {$xp * 5 - count('ammo')}";
    decides(Unwinnable, &[tank, tank, tank, refill, "take ammo 2", "if count('ammo') >= 16: set $won = true"]);
}

#[test]
fn a_blow_that_only_armour_makes_bearable() {
    let tests =
        "if $b: give ammo; if $c: give ammo; if $xp > 0: give ammo; if $level > 1: give ammo; if $side > 0: give ammo";
    let boss = format!("{tests}; if $a: hurt 5; if not $a: hurt 50; if has('ammo'): set $won = true");
    let gifts = "set $b = true; set $c = true; set $xp = 1; set $level = 2; set $side = 1";
    decides(Proved, &["set $a = not $a", gifts, "heal 12", "hurt 1", &boss]);
}
