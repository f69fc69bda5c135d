//! `ref` and `expr`.

use super::{assert_in_game, assert_marked, assert_node};
use crate::support::Game;

#[test]
fn a_mistyped_flag_is_reported_at_both_ends_with_the_other_spelling() {
    let script =
        "title: A\n---\n<<set $harbour to true>> //~ expr::never-read\nHi <<if $harbor>> //~ expr::never-set\n===";
    assert_marked(&[("a.yarn", script)]);
    let messages = Game::new(&[("a.yarn", script)]).messages("lint");
    assert!(messages[0].ends_with("(did you mean `$harbor`?)") && messages[1].ends_with("(did you mean `$harbour`?)"));
}

#[test]
fn fixed_limits_and_shown_values_need_no_set() {
    assert_node(
        r#"<<declare $price = 5>>
<<declare $name = "Al">>
<<declare $debug = false>>
{$name} can pay. <<if count("gold") >= $price>>
Debugging. <<if $debug>> //~ expr::never-set
<<set $talks += 1>> //~ expr::never-read
<<set $steps to $steps + 1>> //~ expr::never-read"#,
    );
}

#[test]
fn a_smart_variable_reads_what_it_is_made_of() {
    assert_node(
        "<<declare $rich = $coins > 3 and $awake>> //~ expr::never-set\n<<set $coins += 1>>\nHi <<if $rich>>\nHo <<if not $rich>>",
    );
}

#[test]
fn constants_follow_ranges_limits_and_what_is_ever_set() {
    assert_node(
        r#"<<set $mood to "happy">>
<<set $heat to random()>>
A <<if $mood == "hapy">> //~ expr::constant
B <<if $mood == "happy">>
C <<if count("gold") > 2 and count("gold") < 3>> //~ expr::constant
D <<if $heat > 0 and $heat < 1>>
E <<if count("key") >= 2>> //~ expr::constant
F <<if has("ore") or count("ore") == 0>> //~ expr::constant
G <<if dice(6) == dice(6)>>
H <<if $heat > count("ore") and count("ore") > $heat>> //~ expr::constant"#,
    );
}

#[test]
fn one_slip_draws_one_finding() {
    let quest = r#"(stages: [(id: "only")])"#;
    let talk = r#"(nodes: {"start": (text: "Hi", run: [
        "start lamq", //~ ref::unknown
        "compleet lamp", //~ ref::unknown
        "set $sene = true", //~ ref::unknown
        "if $seen: say Again?",
    ])})"#;
    let data = r#"(items: {"gold": (), "ore": (), "key": ()}, variables: {"$seen": false})"#;
    assert_in_game(&["a"], &[("a.talk.ron", talk), ("lamp.quest.ron", quest), ("game.data.ron", data)]);
}

#[test]
fn a_broken_script_withholds_what_hangs_on_it() {
    let broken = "title: B\n---\n<<if $late>> //~ file::syntax\n<<set $seen to true>>\n===";
    let sound = "title: A\n---\nHi <<if $other>>\n<<give glod>> //~ ref::unknown\n<<jump Lost>> MARK\n===";
    assert_in_game(&["A"], &[("a.yarn", &sound.replace("MARK", "//~ talk::unknown-node")), ("b.yarn", broken)]);
    let hides_a_node = "title: B\n---\nHi\n===\ntitel: Lost //~ file::syntax\n---\nHo\n===";
    assert_in_game(&["A"], &[("a.yarn", &sound.replace("MARK", "")), ("b.yarn", hides_a_node)]);
}

#[test]
fn maps_see_only_the_variables_of_data_files() {
    let map = r#"(collision: [".."], entities: [
        Npc(at: (0, 0), talk: ["A"], when: "not $left"), //~ ref::unknown
    ])"#;
    assert_in_game(&[], &[("room.map.ron", map), ("a.yarn", "title: A\n---\n<<set $left to true>>\n===")]);
}

#[test]
fn a_number_before_its_item_is_one_finding() {
    assert_node("<<give 5 gold>> //~ expr::syntax");
}
