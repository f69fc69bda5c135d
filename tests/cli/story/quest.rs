//! `quest`.

use super::{assert_in_game, assert_node};

const ERRAND: (&str, &str) = ("errand.quest.ron", r#"(stages: [(id: "go", until: "has('ore')"), (id: "back")])"#);

#[track_caller]
fn assert_with_errand(body: &str, more: &[(&str, &str)]) {
    let script = format!("title: A\n---\n{body}\n===\n");
    assert_in_game(&["A"], &[&[("a.yarn", script.as_str()), ERRAND], more].concat());
}

#[test]
fn an_advance_only_counts_for_the_stages_at_which_it_can_run() {
    let quest =
        "(stages: [\n(id: \"one\"),\n(id: \"two\"), //~ quest::never-ends\n(id: \"lost\", run: [\"fail q\"]),\n])";
    let script = "title: A\n---\n<<start q>>\n<<if stage(\"q\") == \"one\">>\n-> Done\n  <<advance q>>\n<<endif>>\n===";
    assert_in_game(&["A"], &[("a.yarn", script), ("q.quest.ron", quest)]);
}

#[test]
fn quests_that_only_start_each_other_never_start() {
    let quest = |next| {
        format!("( //~ quest::never-started\nstages: [(id: \"s\", until: \"true\")], reward: [\"start {next}\"])")
    };
    assert_in_game(&[], &[("a.quest.ron", &quest("b")), ("b.quest.ron", &quest("a"))]);
}

#[test]
fn a_cycle_needs_every_way_to_be_shut() {
    let quest = |requires, mark| format!("(requires: \"{requires}\", {mark}\nstages: [(id: \"s\", until: \"true\")])");
    let talk = ("t.talk.ron", r#"(nodes: {"start": (run: ["start a", "start b"])})"#);
    let second = quest("done('a')", "");
    assert_in_game(&["t"], &[talk, ("a.quest.ron", &quest("done('b')", "//~ quest::cycle")), ("b.quest.ron", &second)]);
    assert_in_game(&["t"], &[talk, ("a.quest.ron", &quest("done('b') or has('key')", "")), ("b.quest.ron", &second)]);
}

#[test]
fn a_start_that_contradicts_its_requires_is_early() {
    let next = ("next.quest.ron", r#"(requires: "done('errand')", stages: [(id: "s", until: "true")])"#);
    assert_with_errand(
        r#"<<if not started("errand")>>
    <<start errand>>
    <<start next>> //~ quest::early-start
<<elseif active("errand")>>
    -> Now?
        <<start next>> //~ quest::early-start
    -> Here.
        <<complete errand>>
        <<start next>>
<<else>>
    <<start next>>
<<endif>>"#,
        &[next],
    );
}

#[test]
fn a_giver_may_start_its_quest_through_jumps_and_rewards() {
    let map = r#"(collision: [".."], entities: [
        Npc(at: (0, 0), talk: ["A"], quests: ["first", "second"]),
        Npc(at: (1, 0), quests: ["first"]), //~ quest::giver
    ])"#;
    let script = "title: A\n---\n<<jump B>>\n===\ntitle: B\n---\n<<start first>>\n===";
    let first = r#"(stages: [(id: "s", until: "true")], reward: ["start second"])"#;
    let second = r#"(stages: [(id: "s", until: "true")])"#;
    assert_in_game(
        &[],
        &[("room.map.ron", map), ("a.yarn", script), ("first.quest.ron", first), ("second.quest.ron", second)],
    );
}

#[test]
fn what_needs_an_item_that_nothing_gives_is_an_error() {
    let map = r#"(collision: ["...."], entities: [
        Door(at: (0, 0), key: "key"), //~ quest::unobtainable-item
        Door(at: (1, 0), key: "key", pick: "true"),
        Thing(at: (2, 0), when: "not has('ore')"), //~ expr::never-set
        Thing(at: (3, 0), when: "count('gold') > 2"), //~ quest::unobtainable-item
    ])"#;
    assert_in_game(&[], &[("room.map.ron", map)]);
}

#[test]
fn a_gift_needs_a_guard_that_the_talk_closes() {
    assert_node("<<if not $had>>\n<<give gold>>\n<<set $had to true>>\n<<endif>>");
    assert_node("<<if not has(\"ore\")>>\n<<give ore>>\n<<endif>>\n<<give key>>");
    assert_node("<<set $friend to true>>\n<<if $friend>>\n<<give gold>> //~ quest::repeatable-reward\n<<endif>>");
    assert_node("<<if has(\"ore\")>>\n<<give gold>> //~ quest::repeatable-reward\n<<endif>>");
    assert_node("<<if has(\"ore\")>>\n<<give gold>>\n<<take ore>>\n<<endif>>");
    assert_node("<<if visited_count(\"A\") < 3>>\n<<give gold>>\n<<endif>>");
}

#[test]
fn another_choices_payment_guards_nothing() {
    assert_node(
        r#"-> Buy <<if has("gold")>>
    <<take gold>>
    <<give ore>>
-> Beg
    <<give gold>> //~ quest::repeatable-reward
-> Leave
    <<stop>>
<<jump A>>"#,
    );
}

#[test]
fn a_quest_guards_a_gift_if_the_talk_moves_it_on() {
    assert_with_errand(
        r#"<<if not started("errand")>>
    <<give gold>>
    <<start errand>>
<<elseif stage("errand") == "back">>
    <<give gold>>
    <<advance errand>>
<<else>>
    <<give gold>> //~ quest::repeatable-reward
<<endif>>"#,
        &[],
    );
}

#[test]
fn an_earlier_conversation_of_the_npc_can_be_the_guard() {
    let map = r#"(collision: ["."], entities: [Npc(at: (0, 0), talk: ["after", "gift"])])"#;
    let data = r#"(items: {"gold": ()}, variables: {"$had": false})"#;
    let after = r#"(when: "$had", nodes: {"start": (text: "No more.")})"#;
    let gift = r#"(nodes: {"start": (run: ["give gold", "set $had = true"])})"#;
    assert_in_game(
        &[],
        &[("room.map.ron", map), ("game.data.ron", data), ("after.talk.ron", after), ("gift.talk.ron", gift)],
    );
}

#[test]
fn a_take_needs_a_check_on_every_way_to_it() {
    assert_with_errand(
        r#"<<start errand>>
-> Pay
    <<take gold 5>> //~ quest::unchecked-take
-> Pay carefully
    <<if count("gold") < 5>>
        <<stop>>
    <<endif>>
    <<take gold 5>>
-> Hand in <<if stage("errand") == "back">>
    <<take ore>>
    <<complete errand>>"#,
        &[],
    );
}

#[test]
fn a_theft_needs_no_check_and_a_withdrawal_is_no_gift() {
    assert_node("Thief: Your money!\n<<take gold 999>>");
    assert_node(
        "-> Deposit\n  <<set $bank += count(\"gold\")>>\n  <<take gold {count(\"gold\")}>>\n-> Withdraw\n  <<give gold {$bank}>>\n  <<set $bank = 0>>",
    );
}

#[test]
fn a_stage_in_which_the_quest_fails_needs_no_end() {
    let quest = r#"(stages: [(id: "try", until: "has('ore')"), (id: "doom")], fail_when: "stage('q') == 'doom'")"#;
    assert_in_game(&["A"], &[("a.yarn", "title: A\n---\n<<start q>>\n==="), ("q.quest.ron", quest)]);
}
