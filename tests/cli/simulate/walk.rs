//! The routes that `WalkTo` takes.

use super::{GRID, PIXEL, game};

const COIN: &str = r#"item: "gold""#;

#[test]
fn a_quiet_route_beats_a_short_one() {
    let entities = format!(r#"Pickup(at: (1, 0), {COIN}), Warp(at: (4, 0), to: "cave:0,0")"#);
    for movement in [GRID, PIXEL] {
        let game = game(movement, "...!. .....", &entities);
        game.write_map("cave", "....", r#"Thing(id: "altar", at: (3, 0), solid: true, grab: ["set $on = true"])"#)
            .passes(r#"WalkTo("cave:altar"), Grab("altar"), Expect("at('2,0') and $on and not has('gold') and health() == 11")"#);
    }
    assert_eq!(game("", "...!. .....", &entities).write_map("cave", ".", "").passes(r#"WalkTo("2,0")"#), 4 * 5);
}

#[test]
fn else_the_fewest_steps_change_something() {
    for movement in [GRID, PIXEL] {
        game(movement, ".!!. .##. ..!.", "").passes(r#"WalkTo("3,0"), Expect("health() == 10")"#);
    }
}

#[test]
fn keys_are_fetched_even_among_many_coins() {
    let coins = (2..20).flat_map(|x| [2, 4, 6].map(|y| format!("Pickup(at: ({x}, {y}), {COIN}),")));
    let entities = r#"Door(at: (1, 8), key: "key"), Door(at: (3, 8), key: "card"), Door(at: (5, 8), key: "ruby"),
        Pickup(at: (19, 0), item: "key"), Chest(at: (9, 0), items: {"card": 1}), Pickup(at: (0, 3), item: "ruby"),"#;
    let rows = format!("{}.{} {}", format!("{} ", ".".repeat(20)).repeat(7), "#".repeat(19), ".".repeat(20));
    let game = game("", &rows, &(entities.to_owned() + &coins.collect::<String>()));
    game.passes(r#"WalkTo("6,8"), Expect("at('6,8') and not has('gold')")"#);
}

#[test]
fn a_locked_door_is_opened_on_the_way() {
    for movement in [GRID, PIXEL] {
        game(movement, ".#. .## .##", r#"Door(at: (1, 0), key: "key"), Chest(at: (0, 2), items: {"key": 1})"#)
            .passes(r#"WalkTo("2,0"), ExpectPixel("player", 64, 0), Expect("not has('key')")"#);
    }
}

#[test]
fn a_walk_may_end_in_a_warp_or_a_conversation() {
    let entities =
        r#"Warp(id: "exit", at: (0, 1), to: "away:0,0"), Thing(id: "ghost", at: (2, 0), touch: ["talk boo"])"#;
    for movement in [GRID, PIXEL] {
        let game = game(movement, ".... .###", entities);
        game.write_map("away", ".", "")
            .write("boo.talk.ron", r#"(nodes: {"start": (text: "Boo.", choices: [(text: "Eek")])})"#);
        game.passes(r#"WalkTo("exit"), Expect("at('away')")"#);
        game.passes(r#"WalkTo("ghost"), ExpectLine("Boo."), Choose("Eek")"#);
        game.fails(r#"WalkTo("3,0")"#, "stops the player on the way");
    }
}

#[test]
fn a_wide_talking_radius_reaches_across_a_counter() {
    game("movement: Pixel(talk_radius: 70)", "...#.", r#"Npc(id: "clerk", at: (4, 0))"#)
        .passes(r#"WalkTo("clerk"), Talk("clerk")"#);
}

#[test]
fn a_large_entity_is_met_from_a_side_that_is_in_reach() {
    for (at, size) in [("2, 0", "2, 1"), ("0, 2", "1, 2"), ("2, 2", "2, 1"), ("2, 2", "1, 2")] {
        game(PIXEL, &["....."; 5].join(" "), &format!(r#"Chest(id: "box", at: ({at}), size: ({size}))"#))
            .passes(r#"WalkTo("box"), Expect("not gone('box')"), Grab("box"), Expect("gone('box')")"#);
    }
    // With no such side to be had, any will do.
    game(PIXEL, "....", r#"Door(id: "gate", at: (2, 0), size: (2, 1))"#)
        .passes(r#"WalkTo("gate"), Expect("at('1,0') and not gone('gate')")"#);
    game(PIXEL, "..... ..... .....", r#"Building(id: "inn", at: (2, 0), size: (3, 3))"#)
        .passes(r#"WalkTo("inn"), ExpectPixel("player", 32, 0)"#);
}

#[test]
fn a_patrol_is_caught_up_with() {
    let guard = r#"Npc(id: "guard", at: (4, 0), patrol: (points: [(256, 0), (128, 64)], looping: true))"#;
    for movement in ["", PIXEL] {
        game(movement, &["............"; 5].join(" "), guard).passes(r#"WalkTo("guard"), Talk("guard")"#);
    }
}

#[test]
fn with_no_route_it_says_what_is_in_the_way() {
    for (row, entities, words) in [
        (".#.", "", "the wall at `m:1,0`"),
        (".~.", "", "the hole at `m:1,0`"),
        (".<.", "", "the ledge at `m:1,0`"),
        (".~.", r#"Bridge(at: (1, 0), when: "$on")"#, "the bridge at `m:1,0` is absent"),
        ("...", r#"Door(at: (1, 0), key: "key")"#, "the player has no `key`"),
        ("...", r#"Npc(id: "troll", at: (1, 0))"#, "`troll` at `m:1,0` is in the way"),
    ] {
        game("", row, entities).fails(r#"WalkTo("2,0")"#, words);
    }
    game("", ".!!!!!!!!!!!.", "").fails(r#"WalkTo("12,0")"#, "would kill the player");
    game("", ".", "").write_map("moon", ".", "").fails(r#"WalkTo("moon")"#, "no warp or door leads from `m` to `moon`");
}

#[test]
fn a_patrol_that_has_left_the_map_is_said_to_have() {
    let game = game("", "...", r#"Npc(id: "guard", at: (2, 0), patrol: (points: [(900, 0)]))"#);
    game.fails(r#"Wait(99), WalkTo("guard")"#, "it is off the map just now");
}
