//! `talk`.

use super::{assert_in_game, assert_marked, assert_node};

#[test]
fn a_loop_is_one_finding_however_it_is_entered() {
    let talk = r#"(nodes: {
        "start": (text: "Sit.", choices: [(text: "Why?", goto: "lead"), (text: "No.")]),
        "lead": (text: "Well.", next: "war"),
        "war": (text: "Rain.", next: "siege"), //~ talk::no-exit
        "siege": (text: "Boots.", choices: [(text: "Again", goto: "war")]),
        "old": (text: "Unheard."), //~ talk::unreachable-node
    })"#;
    assert_in_game(&["a"], &[("a.talk.ron", talk)]);
}

#[test]
fn a_detour_is_a_way_out_only_if_it_may_not_come_back() {
    let script =
        |mark, end| format!("title: A {mark}\n---\n<<detour B>>\n<<jump A>>\n===\ntitle: B\n---\nHi\n{end}\n===");
    assert_in_game(&["A"], &[("a.yarn", &script("//~ talk::no-exit", "<<return>>"))]);
    assert_in_game(&["A"], &[("a.yarn", &script("", "<<stop>>"))]);
}

#[test]
fn with_no_manifest_the_games_commands_may_end_a_loop() {
    assert_marked(&[("a.yarn", "title: A\n---\n<<close_shop>>\n<<jump A>>\n===")]);
    assert_marked(&[("a.yarn", "title: A //~ talk::no-exit\n---\n<<wait 1>>\n<<jump A>>\n===")]);
}

#[test]
fn no_choice_finds_gaps() {
    assert_node("-> A <<if count(\"gold\") > 5>> //~ talk::no-choice\n-> B <<if count(\"gold\") < 5>>");
    assert_node("-> A <<if count(\"gold\") >= 5>>\n-> B <<if count(\"gold\") <= 4>>");
    assert_node("-> A <<once>> //~ talk::no-choice\n-> B <<once>>\nBye.");
}

#[test]
fn no_choice_knows_the_way_to_the_menu() {
    let menu = "-> A <<if has(\"ore\")>>\n-> B <<if has(\"key\")>>";
    assert_node(&format!("<<if has(\"ore\") or has(\"key\")>>\n{menu}\n<<endif>>"));
    assert_node("<<set $side to dice(2)>>\n-> A <<if $side == 1>>\n-> B <<if $side == 2>>");
    assert_node(
        "-> Left\n  <<set $left to true>>\n-> Right\n  <<set $right to true>>\nSo.\n-> A <<if $left>>\n-> B <<if $right>>",
    );
}

#[test]
fn no_choice_sees_what_keeps_play_from_a_used_up_menu() {
    let menu = "-> A <<once>> MARK\n  <<set $asked += 1>>\n-> B <<once>>\n  <<set $asked += 1>>";
    let (sound, faulty) = (menu.replace("MARK", ""), menu.replace("MARK", "//~ talk::no-choice"));
    assert_node(&format!("<<if $asked < 2>>\n{sound}\n<<jump A>>\n<<endif>>"));
    assert_node(&format!("<<once>>\n{sound}\n{{$asked}}\n<<endonce>>"));
    assert_node(&format!("<<if has(\"ore\")>>\n{faulty}\n{{$asked}}\n<<endif>>"));
    assert_node(&format!("{faulty}\n<<if $asked < 2>>\n<<jump A>>\n<<endif>>"));
    let script = format!(
        "title: A\n---\n<<once>>\n<<jump B>>\n<<endonce>>\n===\ntitle: B\n---\n{faulty}\n{{$asked}}\n<<if has(\"ore\")>>\n<<jump B>>\n<<endif>>\n==="
    );
    assert_in_game(&["A"], &[("a.yarn", &script)]);
    // These can both be hidden on the only visit.
    assert_node("<<once>>\n-> A <<if has(\"ore\")>> //~ talk::no-choice\n-> B <<if has(\"key\")>>\n<<endonce>>");
}

#[test]
fn no_choice_accepts_a_fallback() {
    assert_node("-> A <<once>>\n  <<jump A>>\n-> B <<once>>\n  <<jump A>>\nThat is all.");
    let talk =
        r#"(nodes: {"start": (choices: [(text: "Ore!", when: "has('ore')")], next: "none"), "none": (text: "No?")})"#;
    assert_in_game(&["a"], &[("a.talk.ron", talk)]);
}

#[test]
fn twins_and_blanks() {
    assert_node(
        r#"Cook: //~ talk::empty-text
As follows\:
-> Same <<if has("ore")>>
-> Same <<if not has("ore")>>
-> Same <<if has("key")>> //~ talk::duplicate-choice
-> {count("ore")}
-> {count("gold")}"#,
    );
}

#[test]
fn a_yarn_node_is_used_if_play_can_get_there() {
    let script = "title: A\n---\n<<detour B>>\n===\ntitle: B\nwhen: always\n---\nHi\n===\n\
        title: Globals\n---\n<<declare $x = 1>>\n===\ntitle: Old //~ talk::unused\n---\nHi\n===";
    assert_in_game(&["A"], &[("a.yarn", script)]);
    let computed = "title: A\n---\n<<jump {\"B\" + string(dice(1))}>>\n===\ntitle: B1\n---\nHi\n===";
    assert_in_game(&["A"], &[("a.yarn", computed)]);
}

#[test]
fn no_choice_counts_only_what_can_happen() {
    let menu = "-> A <<if not started(\"q\")>> MARK\n  <<start q>>\n-> B <<if active(\"q\")>>\n  <<complete q>>\n-> C <<if done(\"q\")>>";
    for (mark, fields) in [("", ""), ("//~ talk::no-choice", "fail_when: \"has('ore')\"")] {
        let (script, quest) = (
            format!("title: A\n---\n{}\n===", menu.replace("MARK", mark)),
            format!("(stages: [(id: \"s\")], {fields})"),
        );
        assert_in_game(&["A"], &[("a.yarn", &script), ("q.quest.ron", &quest)]);
    }
    assert_node("-> A <<if health() < 10>>\n-> B <<if health() == 10>>");
    assert_node("-> Hello <<if visited_count(\"A\") == 0>>\n-> Hello <<if visited(\"A\")>>");
}
