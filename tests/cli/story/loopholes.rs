//! Faults that only show when several answers, trades, conversations or branches are seen together.

use crate::support::{Game, NOTHING};

/// An NPC who opens `Start`, whose body begins on line 3.
fn npc(body: &str) -> Game {
    let map = r#"(collision: [".."], entities: [Npc(at: (1, 0), talk: ["Start"]), Pickup(at: (0, 0), item: "gold")])"#;
    Game::new(&[
        ("questwright.ron", "()"),
        ("a.data.ron", r#"(items: {"gold": (), "ore": (), "bar": (), "sword": (max: 1)})"#),
        ("m.map.ron", map),
        ("a.yarn", &format!("title: Start\n---\n{body}\n===\n")),
    ])
}

#[test]
fn every_answer_must_close_a_rewards_guard() {
    let after_gift = |answers: &str| {
        npc(&format!("<<if $paid>>\n<<stop>>\n<<endif>>\n<<give gold 50>>\n{answers}")).findings("lint")
    };
    let paid = "<<set $paid = true>>";
    for endless in [format!("-> A\n  {paid}\n-> B"), format!("-> A\n  {paid}\n-> B\n  -> C\n    {paid}\n  -> D")] {
        assert_eq!(after_gift(&endless), ["quest::repeatable-reward a.yarn:6"], "{endless}");
    }
    for closed in [
        format!("-> A\n  {paid}\n-> B\n  {paid}"),
        format!("-> A\n-> B\n{paid}"),
        format!("{paid}\n-> A\n-> B"),
        format!("-> A\n  {paid}\n-> B\n  <<hurt 1>>"),
        format!("<<jump Ask>>\n===\ntitle: Ask\n---\n-> A\n  {paid}\n-> Again?\n  <<jump Ask>>"),
    ] {
        assert_eq!(after_gift(&closed), NOTHING, "{closed}");
    }
}

#[test]
fn two_answers_may_close_two_guards() {
    let body =
        "<<if not $a and not $b>>\n<<give gold 5>>\n-> A\n  <<set $a = true>>\n-> B\n  <<set $b = true>>\n<<endif>>";
    assert_eq!(npc(body).findings("lint"), NOTHING);
}

fn sell(item: &str, price: u32) -> String {
    format!("-> Sell <<if has(\"{item}\")>>\n  <<take {item}>>\n  <<give gold {price}>>\n")
}

#[test]
fn trades_must_not_gain_in_a_circle() {
    let shop = |trades: &[&str]| npc(&format!("{}-> Leave", trades.concat())).messages("lint");
    let buy = "-> Buy\n  <<buy ore 4>>\n";
    assert_eq!(
        shop(&[buy, &sell("ore", 6)]),
        ["the player can gain `gold` without end, by trading 4 `gold` for 1 `ore`, then 1 `ore` for 6 `gold` \
          (change a price, or limit how often one of these trades can be made)"]
    );
    assert_eq!(shop(&[buy, &sell("ore", 4)]), NOTHING);

    let smelt = "-> Smelt <<if count(\"ore\") >= 3>>\n  <<take ore 3>>\n  <<give bar>>\n";
    assert_eq!(shop(&[buy, smelt, &sell("bar", 13)]).len(), 1);
    assert_eq!(shop(&[buy, smelt, &sell("bar", 12)]), NOTHING);

    let sword = "-> Buy <<if count(\"gold\") >= 4 and not has(\"sword\")>>\n  <<take gold 4>>\n  <<give sword>>\n";
    assert_eq!(shop(&[sword, &sell("sword", 6)]).len(), 1);
}

#[test]
fn a_limited_trade_makes_no_circle() {
    let sale = sell("ore", 6);
    for trades in [
        format!("-> Buy <<once>>\n  <<buy ore 4>>\n{sale}"),
        format!("<<declare $stock = 3>>\n-> Buy <<if $stock > 0>>\n  <<buy ore 4>>\n  <<set $stock -= 1>>\n{sale}"),
        format!("<<declare $price = 4>>\n-> Buy\n  <<buy ore {{$price}}>>\n  <<set $price += 1>>\n{sale}"),
        format!("-> Buy <<if count(\"gold\") < 9>>\n  <<buy ore 4>>\n{sale}"),
    ] {
        assert_eq!(npc(&format!("{trades}-> Leave")).findings("lint"), NOTHING, "{trades}");
    }
    let seasons = npc(&format!("<<if $war>>\n{sale}-> Leave\n<<else>>\n-> Buy\n  <<buy ore 4>>\n-> Leave\n<<endif>>"));
    seasons.write("b.data.ron", r#"(variables: {"$war": false})"#);
    seasons.write("n.map.ron", r#"(collision: ["."], entities: [Thing(at: (0, 0), touch: ["set $war = true"])])"#);
    assert_eq!(seasons.findings("lint"), NOTHING);
}

#[test]
fn an_earlier_conversation_must_not_always_hide_a_later_one() {
    let order = |first: &str, second: &str| {
        let talk = |when: &str| format!(r#"({when} nodes: {{"start": (text: "{{$n}}", run: ["set $n += 1"])}})"#);
        Game::new(&[
            ("questwright.ron", "()"),
            ("a.data.ron", r#"(variables: {"$n": 0})"#),
            ("m.map.ron", "(collision: [\".\"], entities: [Npc(at: (0, 0), talk: [\"a\",\n\"b\"])])"),
            ("a.talk.ron", &talk(first)),
            ("b.talk.ron", &talk(second)),
        ])
        .findings("lint")
    };
    let (some, many) = (r#"when: "$n > 1","#, r#"when: "$n > 5","#);
    assert_eq!([order("", some), order(some, many)], [["talk::unused m.map.ron:2"]; 2]);
    assert_eq!([order(some, ""), order(many, some)], [NOTHING; 2]);
}

#[test]
fn a_loop_has_no_exit_if_its_branches_cover_each_other() {
    let findings = |body: &str| npc(&format!("<<set $n = dice(6)>>\nRolled {{$n}}.\n{body}")).findings("lint");
    let again = "<<jump Start>>";
    let shapes = |low: &str, high: &str| {
        let member = |when| format!("title: Group\nwhen: {when}\n---\nHi\n{again}");
        [
            format!("<<if {low}>>\n{again}\n<<elseif {high}>>\n{again}\n<<endif>>"),
            format!("<<if {low}>>\n{again}\n<<endif>>\nSo.\n<<if {high}>>\n{again}\n<<endif>>"),
            format!("=> A <<if {low}>>\n  {again}\n=> B <<if {high}>>\n  {again}"),
            format!("<<jump Group>>\n===\n{}\n===\n{}", member(low), member(high)),
        ]
    };
    for body in shapes("$n <= 3", "$n > 3") {
        assert_eq!(findings(&body), ["talk::no-exit a.yarn:1"], "{body}");
    }
    for body in shapes("$n < 3", "$n > 3") {
        assert_eq!(findings(&body), NOTHING, "{body}");
    }
    let changed_between =
        format!("<<if $n <= 3>>\n{again}\n<<endif>>\n<<set $n -= 2>>\n<<if $n > 3>>\n{again}\n<<endif>>");
    assert_eq!(findings(&changed_between), NOTHING);
}

#[test]
fn a_detour_is_a_way_out_only_if_it_can_end_the_conversation() {
    let aside = |body: &str| {
        npc(&format!("<<detour Aside>>\n<<jump Start>>\n===\ntitle: Aside\n---\nHi\n{body}")).findings("lint")
    };
    assert_eq!([aside(""), aside("<<jump Start>>")], [["talk::no-exit a.yarn:1"]; 2]);
    assert_eq!([aside("<<stop>>"), aside("<<jump End>>\n===\ntitle: End\n---\nBye")], [NOTHING; 2]);
}
