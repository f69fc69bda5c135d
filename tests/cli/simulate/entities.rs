//! What touches and verbs do to each kind of entity.

use super::{GRID, PIXEL, game};

#[test]
fn pickups_say_what_was_found() {
    let entities = r#"Pickup(at: (1, 0), item: "gold"), Pickup(at: (2, 0), item: "ruby", count: 3)"#;
    let steps = |one, many| {
        format!(
            r#"Move(Right, 1), ExpectMessage("{one}"), Grab("2,0"), ExpectMessage("{many}"), Move(Right, 1), Expect("count('ruby') == 3")"#
        )
    };
    game("", "...", entities).passes(&steps("Picked up a gold coin.", "Found 3 rubies!"));
    game(r#"messages: (picked_up: "+{name}", found: "{name} x{count}")"#, "...", entities)
        .passes(&steps("+gold coin", "rubies x3"));
}

#[test]
fn touches_go_in_file_order_until_a_warp() {
    let log = |letter| format!(r#"["set $log += '{letter}'"]"#);
    let (a, b, c) = (log('a'), log('b'), log('c'));
    let entities = format!(
        r#"Thing(at: (1, 0), touch: {a}), Warp(at: (1, 0), to: "3,0", run: {b}), Thing(at: (1, 0), size: (3, 1), touch: {c}),
        Thing(at: (4, 0), touch: {c}), Thing(at: (4, 0), solid: true, touch: {a})"#
    );
    game(GRID, ".#.!.", &entities).passes(r#"Move(Right, 1), Expect("$log == ''")"#);
    game(GRID, "...!.", &entities)
        .passes(r#"Move(Right, 2), Expect("$log == 'aba' and at('3,0') and health() == 11")"#);
}

#[test]
fn a_lock_takes_its_key() {
    let entities = r#"Door(id: "door", at: (1, 0), key: "key", keep_key: true),
        Chest(id: "box", at: (3, 0), key: "key", items: {"gold": 2}, run: ["set $n += 1"])"#;
    for movement in [GRID, PIXEL] {
        let game = game(movement, ".#..", entities);
        game.passes(r#"Move(Right, 2), ExpectMessage("It's locked and I don't have a key."), Expect("at('0,0')")"#);
        game.passes_with(
            r#"items: {"key": 1},"#,
            r#"Move(Right, 1), Expect("at('0,0') and gone('door') and has('key')"), Move(Right, 5),
            Expect("at('2,0') and gone('box') and not has('key') and count('gold') == 2 and $n == 1")"#,
        );
    }
}

#[test]
fn a_lock_may_be_picked_or_have_a_condition() {
    let entities = r#"Door(id: "gate", at: (1, 0), opens_when: "$on", locked_text: "Barred."),
        Chest(id: "box", at: (0, 1), key: "key", pick: "has('card')", run: ["set $on = true"]),
        Npc(id: "mark", at: (0, 1), steal: ["give card"])"#;
    game(GRID, ".. ..", entities).passes(
        r#"Grab("gate"), ExpectMessage("Barred."), Steal("gate"), Steal("box"), Expect("not gone('gate') and not gone('box')"),
        Steal("mark"), Steal("mark"), Expect("count('card') == 1 and not gone('mark')"),
        Steal("box"), Grab("gate"), Expect("gone('gate')")"#,
    );
}

#[test]
fn a_once_thing_is_spent_only_by_what_it_has() {
    let game = game(GRID, "..", r#"Thing(id: "herb", at: (1, 0), once: true, grab: ["give gold"])"#);
    game.passes(r#"Move(Right, 1), Expect("not gone('herb')"), Grab("herb"), Expect("gone('herb')")"#);
    game.fails(r#"Grab("herb"), Grab("herb")"#, "it is gone");
}

#[test]
fn a_shop_tells_its_quality() {
    let shop = |quality| {
        format!(r#"Building(id: "shop", at: (1, 0), size: (1, 2), door: (1, 0), to: "in:0,0", quality: {quality})"#)
    };
    let play = |manifest: &str, quality, steps: &str| {
        game(manifest, ".. ..", &shop(quality)).write_map("in", ".", "").passes(steps)
    };
    for (quality, word) in [
        (3, "shabby"),
        (4, "plain"),
        (7, "plain"),
        (8, "decent"),
        (13, "decent"),
        (14, "fine"),
        (17, "fine"),
        (18, "splendid"),
    ] {
        play("", quality, &format!(r#"Move(Right, 1), ExpectMessage("A {word} shop."), Expect("at('m:shop')")"#));
    }
    play("shop_quality: (show: Off)", 1, r#"Move(Right, 1), ExpectMessage(""), Expect("at('in')")"#);
    for movement in [GRID, PIXEL] {
        let popup = format!("shop_quality: (show: Popup), {movement}");
        play(&popup, 1, r#"WalkTo("in"), Expect("at('in')")"#);
        play(
            &popup,
            1,
            r#"Move(Right, 1), ExpectMessage("A shabby shop."), Move(Down, 1), Move(Right, 2), Move(Up, 1),
            Move(Right, 1), Expect("at('m')"), Move(Right, 1), Expect("at('in')")"#,
        );
    }
}

#[test]
fn info_finds_the_best_name() {
    let npcs = [
        (r#"name: "Bo", info: "Has {count('gold')} coins.""#, "Has 0 coins."),
        (r#"name: "Bo", faction: "crown""#, "You see Bo."),
        (r#"faction: "crown", actor: "hero""#, "You see The Queen."),
        (r#"faction: "gang", actor: "hero", names: "coast""#, "You see Pim."),
        // From seed 1 the numbers are 16838, 5758, 10113 and 17515.
        (r#"names: "coast""#, "You see Aldan Ashwood."),
        (r#"names: "coast", gender: Female"#, "You see Mara Reedwood."),
        ("", "You see npc."),
    ];
    for (fields, message) in npcs {
        game("", ".#.", &format!(r#"Npc(id: "npc", at: (2, 0), {fields})"#))
            .passes(&format!(r#"Info("npc"), ExpectMessage("{message}")"#));
    }
    game("", "....", r#"Npc(at: (3, 0)), Building(name: "the mill", at: (2, 0), size: (2, 1))"#)
        .passes(r#"Info("3,0"), ExpectMessage("You see the mill.")"#);
}

#[test]
fn effects_keep_their_bounds() {
    for (effects, condition) in [
        (r#""give key 5", "take gold 5""#, "count('key') == 1 and count('gold') == 0"),
        (r#""hurt 3", "heal 99""#, "health() == 11"),
        (r#""give gold 7", "buy ruby 4", "buy ruby 4""#, "count('ruby') == 1 and count('gold') == 3"),
        (r#""give ruby 2", "buy key 1 ruby", "buy key 1 ruby""#, "count('ruby') == 1"),
        (r#""rep crown -7""#, "rep('crown') == -7 and rep('guard') == -3 and rep('gang') == -2"),
        (r#""rep crown 300""#, "rep('crown') == 100 and rep('guard') == 100 and rep('gang') == -100"),
        (r#""warp 2,0", "if at('2,0'): remove it", "if $on: give key""#, "gone('it') and not has('key')"),
    ] {
        game("", "...", &format!(r#"Thing(id: "it", at: (1, 0), grab: [{effects}])"#))
            .passes(&format!(r#"Grab("it"), Expect("{condition}")"#));
    }
}
