//! Terrain and time, on the grid and in pixels.

use super::{GRID, PIXEL, game};

#[test]
fn terrain_stops_or_hurts() {
    let bridge = r#"Bridge(at: (1, 0)), Bridge(at: (3, 0), when: "$on")"#;
    for movement in [GRID, PIXEL] {
        for (row, end) in [("...", 2), ("..#.", 1), (".~.~.", 2), ("..~.", 1), (".>..", 3), ("..<.", 1), ("<...", 0)] {
            game(movement, row, if row.len() > 4 { bridge } else { "" })
                .passes(&format!(r#"Move(Up, 1), Move(Right, 9), Expect("at('{end},0')")"#));
        }
        game(movement, "!!!.", "").passes(r#"Move(Right, 3), Wait(60), Expect("health() == 9")"#);
    }
}

#[test]
fn death_ends_the_action_and_all_others() {
    let entities = r#"Pickup(at: (1, 0), item: "gold"), Thing(id: "trap", at: (0, 1), grab: ["hurt 99", "give key"])"#;
    let game = game(GRID, ".!. ...", entities);
    game.passes_with("health: 1,", r#"Move(Right, 2), Expect("health() == 0 and at('1,0') and not has('gold')")"#);
    game.passes(r#"Grab("trap"), Move(Down, 1), Expect("at('0,0') and not has('key')")"#);
    game.fails(r#"Grab("trap"), WalkTo("2,1")"#, "the player is dead");
}

#[test]
fn a_held_key_steps_once_the_delay_is_over() {
    let game = game("", "....", "");
    game.passes(r#"Hold([Right], 5), Expect("at('1,0')"), Hold([Right], 1), Expect("at('2,0')")"#);
    game.passes(r#"Hold([Up], 1), Hold([Right], 1), Expect("at('1,0')")"#);
    assert_eq!(game.passes("Move(Right, 7), Wait(3)"), 38);
    assert_eq!(game.passes_with("movement: Grid(delay: 0),", r#"Move(Right, 2), WalkTo("0,0")"#), 0);
}

#[test]
fn a_message_lasts_150_ticks() {
    game("", "..", r#"Thing(at: (1, 0), touch: ["say Hi."])"#)
        .passes(r#"Move(Right, 1), Wait(144), ExpectMessage("Hi."), Wait(1), ExpectMessage("")"#);
}

#[test]
fn boxes_stop_the_player_without_sliding() {
    let game = game(PIXEL, "..# ... ...", "");
    game.passes(r#"Hold([Down, Right], 3), ExpectPixel("player", 7.07, 7.07), Hold([Up, Down, Left, Right], 9), ExpectPixel("player", 0, 0)"#);
    game.passes(
        r#"Hold([Right], 60), ExpectPixel("player", 40, 0), Hold([Right, Down], 9), ExpectPixel("player", 40, 0)"#,
    );
}

#[test]
fn a_small_box_goes_nearer_to_a_wall_but_not_onto_its_tile() {
    game("movement: Pixel(speed: 60, hitbox: (12, 12, 8, 8))", ".#", "")
        .passes(r#"Hold([Right], 60), ExpectPixel("player", 24, 0), Expect("at('0,0')")"#);
}

#[test]
fn each_contact_is_one_touch() {
    let game = game(
        PIXEL,
        "....",
        r#"Thing(at: (1, 0), touch: ["set $n += 1"]), Thing(at: (3, 0), solid: true, touch: ["set $n += 10"])"#,
    );
    game.passes(r#"Hold([Right], 2), Expect("$n == 0"), Hold([Right], 1), Expect("$n == 1")"#);
    game.passes(r#"Hold([Right], 90), Expect("$n == 11"), Hold([Left], 90), Expect("$n == 12")"#);
}

#[test]
fn verbs_reach_less_than_the_talking_radius() {
    let game = game(PIXEL, "..", r#"Thing(id: "lever", at: (1, 0), grab: ["set $on = true"])"#);
    game.fails(r#"Grab("lever")"#, "32.0 pixels away");
    game.passes(r#"Hold([Right], 1), Grab("lever"), Expect("$on")"#);
}

#[test]
fn the_animation_runs_only_while_a_key_is_held() {
    let game = game("", ".", "");
    game.write("questwright.ron", r#"(player: (start: "m:0,0", sprite: "pim"), movement: Pixel)"#)
        .write("pim.sprite.ron", r#"(image: "pim.png", cell: (4, 4), animations: {"left": (row: 0, count: 2)})"#)
        .write_png("pim.png", 8, 4)
        .passes(
            r#"Hold([Up, Left], 12), Wait(50), ExpectFrame("left", 0), Hold([Left], 1), ExpectFrame("left", 1),
            Hold([Left], 12), ExpectFrame("left", 0), Hold([Up], 1), ExpectFrame("up", 0)"#,
        );
}

#[test]
fn patrols_and_followers_move_while_the_player_is_there() {
    let entities = r#"Npc(id: "guard", at: (1, 0), patrol: (points: [(40, 0), (100, 0)], speed: 2)),
        Npc(id: "dog", at: (0, 0), follow: (target: "guard", speed: 1)),
        Npc(id: "owl", at: (0, 1), patrol: (points: [(0, 32), (60, 32)], speed: 4, turn: 4, looping: true)),
        Warp(at: (0, 1), to: "away:0,0")"#;
    let game = game(GRID, ".#... .....", entities);
    game.write_map("away", ".", "").passes(
        r#"Wait(10), ExpectWaypoint("guard", 1), ExpectPixel("guard", 52, 0), ExpectPixel("dog", 10, 0),
        Wait(20), ExpectWaypoint("guard", 2), ExpectPixel("guard", 82, 0), ExpectWaypoint("owl", 4),
        Move(Down, 1), Wait(99), ExpectPixel("m:dog", 30, 0)"#,
    );
}
