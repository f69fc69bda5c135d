//! What the manifest's `host` changes.

use super::{assert_in_game, assert_marked};

fn manifest(host: &str) -> String {
    format!(r#"(format: 1, name: "Test", host: ({host}))"#)
}

#[test]
fn aliases_let_the_rules_see_through_the_games_commands() {
    let host = manifest(
        r#"aliases: {"add_item {i} {n}": "give {i} {n}", "begin {q}": "start {q}", "flag {f}": "set ${f} = true"}"#,
    );
    let script = r#"title: A
---
<<begin errand>>
<<add_item "gold" 5>> //~ quest::repeatable-reward
<<add_item pearl 1>> //~ ref::unknown
<<flag met>>
Hi <<if $met>>
<<dance>> //~ ref::unknown
<<wait 2>>
==="#;
    let quest = r#"(stages: [(id: "s", until: "has('ore')")])"#;
    assert_in_game(&["A"], &[("questwright.ron", &host), ("a.yarn", script), ("errand.quest.ron", quest)]);
}

#[test]
fn an_alias_with_a_computed_name_may_give_anything() {
    let host = manifest(r#"aliases: {"add_item {i}": "give {i}"}, variables: ["$prize"], conversations: ["*"]"#);
    let script = "title: A\n---\n<<add_item {$prize}>>\nHi <<if has(\"ore\")>>\n===";
    assert_marked(&[("questwright.ron", &host), ("a.yarn", script), ("x.data.ron", r#"(items: {"ore": ()})"#)]);
}

#[test]
fn a_name_that_only_a_glob_declares_gets_its_type_from_its_uses() {
    let host = manifest(r#"variables: ["$clock_*"], items: ["relic_*"], conversations: ["a"]"#);
    let talk = r#"(nodes: {"start": (text: "It is {$clock_name}.", choices: [
        (text: "Late?", when: "$clock_hour > 20 and has('relic_one')"),
        (text: "Noon?", when: "$clock_hour == 'noon'"), //~ expr::type
        (text: "Bye", run: ["set $clock_stopped = true"]),
    ])})"#;
    assert_marked(&[("questwright.ron", &host), ("a.talk.ron", talk)]);
}

#[test]
fn in_yarn_the_hosts_names_hide_built_in_ones() {
    let host = manifest(r#"commands: ["give"], functions: {"has": false, "visited": true}, conversations: ["A"]"#);
    let script = "title: A\n---\n<<give Docker ticket now>>\nHi <<if has(1, 2) and visited(\"Paris\")>>\n===";
    assert_marked(&[("questwright.ron", &host), ("a.yarn", script)]);
}

#[test]
fn with_no_manifest_nothing_of_the_games_is_an_error() {
    let script = r#"title: A
---
<<start harbour_theme>>
<<set $name to player_name()>>
Hi {$name}, {mood()}. <<if has("ticket") and max(1, 2, 3) > party_size()>>
==="#;
    assert_marked(&[("a.yarn", script)]);
    let variadic = "title: A\n---\n{any_of(1)} {any_of(\"a\", \"b\")}\n===";
    assert_marked(&[("a.yarn", variadic), ("game.yarnproject", "{}")]);
}
