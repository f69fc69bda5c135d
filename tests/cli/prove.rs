//! `prove`: its verdicts, its words and its playthroughs.

use crate::support::{Game, NOTHING};

const DATA: &str = r#"(items: {"key": (name: "rusty key"), "gold": ()}, variables: {"$luck": 0})"#;

/// One row of tiles, to be walked to its last.
fn corridor(row: &str, start: usize, entities: &str, settings: &str) -> Game {
    let manifest =
        format!(r#"(player: (start: "hall:{start},0"), goal: "at('hall:{},0')", {settings})"#, row.len() - 1);
    let map = format!("(collision: [\"{row}\"], entities: [\n{entities}\n])");
    Game::new(&[("questwright.ron", &manifest), ("hall.map.ron", &map), ("game.data.ron", DATA)])
}

/// The goal's verdict. Its playthrough, if it has one, must pass.
fn verdict(game: &Game) -> String {
    let goal = &game.json("prove -o proofs")["goal"];
    if let Some(script) = goal["script"].as_str() {
        assert_eq!(game.json(&format!("simulate --script {script}"))["playthroughs"][0]["passed"], true);
    }
    goal["verdict"].as_str().unwrap().to_owned()
}

const TWO_DOORS: &str = r#"Door(id: "shed", at: (0, 0), key: "key"),
Pickup(at: (2, 0), item: "key"),
Door(id: "tower", at: (3, 0), key: "key"),"#;

#[test]
fn a_softlock_names_the_step_the_loss_and_the_need() {
    let game = corridor(".....", 1, TWO_DOORS, "");
    assert_eq!(verdict(&game), "softlock");
    assert_eq!(game.findings("prove"), ["prove::softlock hall.map.ron:2"]);
    let told = "after opening the door `shed`, the game can no longer be won: \
                the player's only rusty key is spent, and the door `tower` needs it";
    assert!(game.messages("prove")[0].starts_with(told));
    assert!(game.read("proofs/goal.play.ron").contains("// The step of no return: opening the door `shed`"));
}

#[test]
fn a_ledge_strands_the_player_without_the_key() {
    let game = corridor("..>...", 1, r#"Pickup(id: "key", at: (0, 0), item: "key"), Door(at: (4, 0), key: "key")"#, "");
    assert_eq!(verdict(&game), "softlock");
    assert_eq!(game.json("prove")["diagnostics"][0]["column"], r#"(collision: ["..>"#.len());
    assert!(game.messages("prove")[0].contains("there is no way back to the pickup `key`"));
}

#[test]
fn what_is_left_behind_is_named_by_the_step_that_would_have_saved_the_player() {
    let entities = r#"Thing(id: "forge", at: (0, 0), grab: ["if has('gold'): give key"]),
        Pickup(at: (1, 0), item: "gold"), Door(at: (5, 0), key: "key")"#;
    let message = &corridor("...>...", 2, entities, "").messages("prove")[0];
    assert!(message.contains("there is no way back to the thing `forge`"), "{message}");
}

#[test]
fn an_unwinnable_game_lists_what_is_never_reached() {
    let game = corridor(".....", 0, r#"Door(at: (1, 0), key: "key"), Pickup(id: "key", at: (3, 0), item: "key")"#, "");
    assert_eq!(verdict(&game), "unwinnable");
    assert_eq!(game.json("prove")["never"][0]["name"], "hall:key");
}

#[test]
fn an_unwinnable_game_names_its_first_obstacle() {
    let told = |entities: &str, words: &str| {
        let message = &corridor("......", 0, entities, "").messages("prove")[0];
        assert!(message.contains(words), "{message}");
    };
    told(r#"Npc(id: "guard", at: (2, 0)), Door(at: (4, 0))"#, "the NPC `guard` at `hall:2,0` is in the way");
    told(
        r#"Pickup(at: (1, 0), item: "gold", count: 4), Door(id: "toll", at: (2, 0), opens_when: "count('gold') >= 5"),
        Door(at: (4, 0), key: "key")"#,
        "the door `toll` needs 5 × gold, and the player can have at most 4",
    );
    told(
        r#"Door(id: "gate", at: (1, 0), key: "key"), Pickup(at: (3, 0), item: "key")"#,
        "the door `gate` needs 1 rusty key, and that can only be had by getting past it first",
    );
    told(
        r#"Thing(id: "ogre", at: (2, 0), solid: true, grab: ["hurt 9999", "remove hall:ogre"])"#,
        "the player does not survive grabbing the thing `ogre`, even at full health",
    );
}

#[test]
fn a_needed_step_that_comes_too_soon_names_what_it_cuts_off() {
    let entities = r#"Pickup(id: "key", at: (0, 0), item: "key"), Thing(at: (1, 0), solid: true, when: "$luck > 0"),
        Thing(id: "boss", at: (3, 0), solid: true, grab: ["set $luck = 1", "remove hall:boss"]),
        Door(at: (4, 0), key: "key", opens_when: "$luck > 0")"#;
    let message = &corridor("......", 2, entities, "").messages("prove")[0];
    assert!(message.contains("there is no way back to the pickup `key`, which is needed first"), "{message}");
}

/// Too many states to list, and too many sums for the diagrams.
#[test]
fn many_chests_pay_for_a_whole_shop_unless_one_coin_is_missing() {
    let with_first_chest = |gold: usize| {
        let price = |ware: usize| 10 + ware * ware;
        let chest =
            |x: usize| format!(r#"Chest(at: ({x}, 1), items: {{"gold": {}}}),"#, if x == 0 { gold } else { price(x) });
        let ware = |n: usize| format!(r#"(text: "Ware {n}.", run: ["buy w{n} {}"], goto: "start"),"#, price(n));
        let (chests, wares): (String, String) = (0..30).map(|n| (chest(n), ware(n))).unzip();
        let items: String = (0..30).map(|n| format!(r#""w{n}": (max: 1),"#)).collect();
        let row = ".".repeat(31);
        let map = format!(r#"(collision: ["{row}", "{row}"], entities: [{chests} Npc(at: (30, 1), talk: ["shop"])])"#);
        verdict(&Game::new(&[
            ("questwright.ron", r#"(player: (start: "m:0,0"), goal: "has('w7')")"#),
            ("m.map.ron", &map),
            ("m.data.ron", &format!(r#"(items: {{"gold": (), {items}}})"#)),
            ("shop.talk.ron", &format!(r#"(nodes: {{"start": (text: "Well?", choices: [{wares} (text: "Bye.")])}})"#)),
        ]))
    };
    assert_eq!([with_first_chest(10), with_first_chest(9)], ["proved", "softlock"]);
}

#[test]
fn an_income_pays_any_fare_but_a_purse_can_be_wasted() {
    let tolls = r#"Thing(at: (0, 0), grab: ["take gold 7"]), Door(at: (3, 0), opens_when: "count('gold') >= 500"),"#;
    let with = |source: &str| verdict(&corridor(".....", 1, &format!("{tolls}{source}"), ""));
    assert_eq!(with(r#"Thing(at: (2, 0), grab: ["give gold 3"])"#), "proved");
    assert_eq!(with(r#"Pickup(at: (2, 0), item: "gold", count: 900)"#), "softlock");
}

#[test]
fn every_roll_can_happen() {
    let gate = |grab: &str, once: bool| {
        let entities = format!(
            r#"Thing(at: (0, 0), once: {once}, grab: ["{grab}"]), Door(at: (2, 0), opens_when: "$luck > 0.9")"#
        );
        verdict(&corridor("....", 1, &entities, ""))
    };
    assert_eq!(gate("set $luck = random()", false), "proved");
    assert_eq!(gate("set $luck = random()", true), "softlock");
    assert_eq!(gate("set $luck = random() * 2", true), "unknown");
}

#[test]
fn the_hosts_values_are_enumerated_or_the_verdict_is_unknown() {
    let host = r#"host: (variables: ["$hour"], functions: {"tide": ["high", "low"]})"#;
    let gate = |condition: &str| corridor("...", 0, &format!(r#"Door(at: (1, 0), opens_when: "{condition}")"#), host);
    assert_eq!(verdict(&gate("tide() == 'low'")), "proved");

    let hourly = gate("$hour > 20");
    assert_eq!(hourly.run("prove").status, 3);
    assert!(hourly.messages("prove")[0].contains("it depends on `$hour`"));
}

#[test]
fn with_no_time_the_verdict_is_unknown() {
    let game = corridor(".....", 1, TWO_DOORS, "");
    assert_eq!(game.run("prove --budget 0").status, 3);
    assert!(game.messages("prove --budget 0")[0].contains("the time ran out"));
    assert_eq!(game.run("prove --budget -1").status, 2);
}

#[test]
fn an_endless_action_is_reported() {
    let game = corridor("...", 1, r#"Npc(at: (0, 0), talk: ["echo"])"#, "");
    game.write("echo.talk.ron", r#"(nodes: {"start": (next: "start")})"#);
    assert_eq!(game.findings("prove"), ["play::runaway echo.talk.ron:1"]);
}

#[test]
fn broken_content_gets_its_own_finding_and_no_verdict() {
    let game = corridor("...", 0, r#"Door(at: (1, 0), key: "kye")"#, "");
    assert_eq!(verdict(&game), "unknown");
    assert_eq!(game.findings("prove"), ["ref::unknown hall.map.ron:2"]);
}

#[test]
fn a_quest_is_lost_unless_it_is_missable() {
    let entities = r#"Thing(id: "bell", at: (0, 0), grab: ["start ring", "complete ring"])"#;
    let game = corridor("..>..", 1, entities, "");
    game.write("ring.quest.ron", r#"(stages: [(id: "go")])"#);
    assert_eq!(game.json("prove")["quests"]["ring"]["verdict"], "softlock");
    game.write("ring.quest.ron", r#"(stages: [(id: "go")], missable: true)"#);
    assert_eq!(game.findings("prove -o proofs"), NOTHING);
    assert_eq!(game.run("simulate --script proofs/quest-ring.play.ron").status, 0);
}

/// The verdict where the Yarn script of the node `A` has the key to the way on.
fn with_yarn(entities: &str, script: &str) -> Game {
    let game =
        corridor("....", 1, &format!(r#"Npc(at: (0, 0), talk: ["A"]), Door(at: (2, 0), key: "key"), {entities}"#), "");
    game.write("a.yarn", script);
    game
}

fn node(body: &str) -> String {
    format!("title: A\n---\n{body}\n===\n")
}

#[test]
fn each_member_of_a_group_gets_its_turn() {
    let member = |when: &str, body: &str| node(body).replace("---", &format!("when: {when}\n---"));
    let offer = "-> Key\n  <<give key>>\n-> Bye";
    for script in [
        node("=> a\n=> b\n  <<give key>>\n=> c"),
        member("once", "Hello.") + &member("always", offer),
        member("always", "Nice day.") + &member("not has(\"key\")", offer),
    ] {
        assert_eq!(verdict(&with_yarn("", &script)), "proved", "{script}");
    }
    let game = with_yarn("", &(member("once", offer) + &member("always", "Too late.")));
    assert_eq!(verdict(&game), "softlock");
    assert!(!game.messages("prove")[0].contains("once:"), "{:?}", game.messages("prove"));
}

#[test]
fn a_hub_or_a_shop_of_many_choices_is_proved() {
    let topics: String = (0..30).map(|topic| format!("-> Topic {topic} <<once>>\n  <<jump A>>\n")).collect();
    assert_eq!(verdict(&with_yarn("", &node(&(topics + "-> Key\n  <<give key>>\n-> Bye")))), "proved");
    let ware = |n| {
        format!(
            "-> Ware {n} <<if count(\"gold\") >= {n} and not $has{n}>>\n  <<take gold {n}>>\n  <<set $has{n} to true>>\n  <<jump A>>\n"
        )
    };
    let shop = node(&((1..=12).map(ware).collect::<String>() + "-> Key\n  <<buy key 15>>\n-> Bye"));
    let with_gold =
        |gold: u32| verdict(&with_yarn(&format!(r#"Pickup(at: (1, 0), item: "gold", count: {gold})"#), &shop));
    assert_eq!([with_gold(93), with_gold(92)], ["proved", "softlock"]);
}

#[test]
fn amounts_need_not_be_written_out() {
    let (income, thief) =
        (r#"Thing(at: (1, 0), grab: ["give gold"]),"#, r#"Thing(at: (1, 0), grab: ["take gold count('gold')"])"#);
    let priced = "<<declare $price = 5>>\n-> Key <<if count(\"gold\") >= $price>>\n  <<take gold {$price}>>\n  <<give key>>\n-> Bye";
    assert_eq!(verdict(&with_yarn(income, &node(priced))), "proved");
    assert_eq!(verdict(&with_yarn(thief, &node("<<give gold {dice(6)}>>\n<<buy key 20>>"))), "proved");
    let purse = r#"Pickup(at: (1, 0), item: "gold", count: 70),"#;
    assert_eq!(verdict(&with_yarn(&format!("{purse}{thief}"), &node(priced))), "softlock");
}

#[test]
fn quests_may_start_one_another_and_hold_a_loop_that_is_never_entered() {
    let game =
        corridor("...", 1, r#"Thing(at: (0, 0), grab: ["start a"]), Door(at: (2, 0), opens_when: "done('b')")"#, "");
    let quest = |other: &str, own: &str| {
        let run = format!(r#"["start {other}", "advance {other}", "if has('key'): advance {own} last", "give gold"]"#);
        format!(
            r#"(stages: [(id: "first", until: "has('gold')", run: {run}), (id: "last", until: "true", run: {run})], reward: {run})"#
        )
    };
    game.write("a.quest.ron", quest("b", "a")).write("b.quest.ron", quest("a", "b"));
    assert_eq!(verdict(&game), "proved");
}

#[test]
fn a_quest_that_nothing_completes_or_that_kills_is_unwinnable() {
    let bell = |grab: &str, reward: &str| {
        let game = corridor("...", 1, &format!(r#"Thing(at: (0, 0), grab: [{grab}])"#), "");
        game.write("ring.quest.ron", format!(r#"(stages: [(id: "go")], reward: ["{reward}"])"#));
        game.findings("prove")
    };
    assert_eq!(bell(r#""start ring", "complete ring""#, "hurt 1"), NOTHING);
    assert_eq!(bell(r#""start ring""#, "hurt 1"), ["prove::quest-unwinnable ring.quest.ron:1"]);
    assert_eq!(bell(r#""start ring", "complete ring""#, "hurt 10"), ["prove::quest-unwinnable ring.quest.ron:1"]);
}

#[test]
fn an_empty_purse_is_told_in_plain_words() {
    let entities = r#"Thing(id: "thief", at: (0, 0), grab: ["take gold 9"]), Pickup(at: (2, 0), item: "gold", count: 9),
        Door(id: "toll", at: (3, 0), opens_when: "count('gold') >= 5")"#;
    let message = &corridor(".....", 1, entities, "").messages("prove")[0];
    assert!(message.contains("the player is left with no gold, and the door `toll` needs it"), "{message}");
}

#[test]
fn the_need_is_what_the_loss_really_blocks() {
    let game = corridor(".....", 1, r#"Npc(at: (0, 0), talk: ["sage"]), Door(at: (3, 0), key: "key")"#, "");
    game.write(
        "sage.talk.ron",
        r#"(nodes: {"start": (text: "Well?", choices: [
            (text: "A coin?", when: "not has('gold')", run: ["give gold", "set $luck += 1"], goto: "start"),
            (text: "Fool.", run: ["set $luck = -5"], goto: "start"),
            (text: "The key?", when: "has('gold') and $luck >= 0", run: ["give key"]),
            (text: "Bye."),
        ])})"#,
    );
    let message = &game.messages("prove")[0];
    assert!(message.contains("`$luck` becomes -5, and the choice \"The key?\" depends on that"), "{message}");
}

#[test]
fn an_invariant_is_proved_or_broken_and_playthroughs_check_it() {
    let always = r#"always: ["has('key') or not at('hall:3,0')"]"#;
    let sound = corridor(".....", 1, r#"Pickup(at: (2, 0), item: "key")"#, always);
    assert_eq!(sound.findings("prove"), NOTHING);
    assert_eq!(sound.json("prove")["always"][0]["verdict"], "proved");

    let broken = corridor(".....", 1, r#"Pickup(at: (0, 0), item: "key")"#, always);
    assert_eq!(broken.findings("prove -o proofs"), ["prove::invariant questwright.ron:1"]);
    assert_eq!(broken.json("prove")["goal"]["verdict"], "proved");
    assert!(broken.findings("simulate --script proofs/always-1.play.ron")[0].starts_with("prove::invariant"));
    // The condition is false only in the middle of the walk.
    broken.write("past.play.ron", r#"(steps: [WalkTo("hall:4,0")])"#);
    assert_eq!(broken.findings("simulate --script past.play.ron"), ["prove::invariant past.play.ron:1"]);
}

#[test]
fn a_variable_of_the_hosts_takes_each_of_its_listed_values() {
    let gate = |values: &str| {
        let host = format!(r#"host: (values: {{{values}}})"#);
        corridor("...", 0, r#"Door(at: (1, 0), opens_when: "$level >= 5")"#, &host)
    };
    assert_eq!(verdict(&gate(r#""$level": [1, 5]"#)), "proved");
    assert_eq!(verdict(&gate(r#""$level": [1, 4]"#)), "unwinnable");
    assert_eq!(gate(r#""$level": [1, 5], "$luck": ["good"]"#).findings("prove"), ["expr::type questwright.ron:1"]);
    assert!(gate(r#""$level": [1, "high"]"#).messages("prove").iter().any(|text| text.contains("all of one type")));
}
