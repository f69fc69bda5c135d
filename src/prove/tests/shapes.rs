//! Patterns of real games, each in a game small enough for the plain search. The intervals alone must decide them.

use super::{expected, found, load, things};
use crate::prove::Verdict::{self, *};
use crate::prove::refinement::Methods;

/// The game is a row of [`things`].
#[track_caller]
fn decides(verdict: Verdict, effects: &[&str]) {
    let entities = things(effects);
    let rows = [".".repeat(effects.len()), "#".repeat(effects.len())];
    let data = r#"(items: {"ammo": (max: 250), "ore": (max: 1)},
        variables: {"$a": false, "$b": false, "$c": false, "$won": false, "$capacity": 5, "$xp": 0, "$level": 1})"#;
    let files = [
        ("questwright.ron", r#"(player: (start: "m:0,0", health: 12), goal: "$won")"#.to_owned()),
        ("m.map.ron", format!("(collision: {rows:?}, entities: [{entities}])")),
        ("m.data.ron", data.to_owned()),
    ];
    let project = load(&files.map(|(name, text)| (name.to_owned(), text)));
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
