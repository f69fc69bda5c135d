//! `rules`, `overrides` and `allow` comments.

use super::{MANIFEST, faulty_game, giving};
use crate::support::{Game, NOTHING};

fn levels(manifest_fields: &str) -> Vec<String> {
    let game = faulty_game();
    game.write("drafts/b.talk.ron", giving(&["shield"]));
    game.write("questwright.ron", format!(r#"(host: (conversations: ["*"]), {manifest_fields})"#));
    let report = game.json("check");
    let entries = report["diagnostics"].as_array().unwrap().iter();
    entries.map(|entry| format!("{} {}", entry["severity"], entry["file"]).replace('"', "")).collect()
}

#[test]
fn rules_change_a_level_and_the_most_specific_wins() {
    assert_eq!(levels(""), ["error a.talk.ron", "error drafts/b.talk.ron"]);
    assert_eq!(levels(r#"rules: {"ref::*": Allow}"#), NOTHING);
    for rules in [r#""*": Allow, "ref::unknown": Warning"#, r#""ref::*": Warning, "*": Allow"#] {
        assert_eq!(levels(&format!("rules: {{{rules}}}")), ["warning a.talk.ron", "warning drafts/b.talk.ron"]);
    }
}

#[test]
fn the_last_override_of_a_file_beats_the_rules() {
    let drafts = r#"(paths: ["drafts/**"], rules: {"*": Allow})"#;
    assert_eq!(levels(&format!(r#"rules: {{"ref::unknown": Error}}, overrides: [{drafts}]"#)), ["error a.talk.ron"]);
    let later = r#"(paths: ["b.*"], rules: {"ref::*": Warning}), (paths: ["**"], rules: {"map::*": Error})"#;
    assert_eq!(levels(&format!("overrides: [{drafts}, {later}]")), ["error a.talk.ron", "warning drafts/b.talk.ron"]);
}

#[test]
fn a_warning_fails_only_when_denied() {
    let game = faulty_game();
    game.write("questwright.ron", r#"(host: (conversations: ["*"]), rules: {"ref::unknown": Warning})"#);
    assert_eq!((game.run("check").status, game.run("check --deny-warnings").status), (0, 1));
}

#[test]
fn a_comment_silences_only_its_codes_in_the_next_item() {
    let talk = r#"(nodes: {
        "start": (text: "// questwright: allow(*)", run: ["give a"], next: "second"),
        // questwright: allow(map::*, ref::unknown) until the item is drawn
        // and another comment
        "second": (text: "Two.", run: ["give b"], next: "third"),
        "third": (text: "Three.", run: [
            /* questwright: allow(ref::*) */ "give c",
            "give d", // questwright: allow(talk::*)
            "give e",
        ]),
    })"#;
    let game = Game::new(&[MANIFEST, ("a.talk.ron", talk)]);
    assert_eq!(game.findings("check"), [2, 8, 9].map(|line| format!("ref::unknown a.talk.ron:{line}")));
}

#[test]
fn a_comment_at_the_top_covers_the_file_as_a_whole() {
    let findings = |map| Game::new(&[("a.map.ron", map)]).findings("check");
    assert_eq!(findings("(tile_size: 8,\n// questwright: allow(file::*)\nlayers: [])"), ["file::syntax a.map.ron:1"]);
    assert_eq!(findings("// questwright: allow(file::*)\n(tile_size: 8)"), NOTHING);
    assert_eq!(findings("(\n// questwright: allow(file::*)\ntile_size: 8)"), NOTHING);
}

#[test]
fn a_misspelt_code_is_pointed_out() {
    let game = faulty_game();
    game.write("a.talk.ron", format!("// questwright: allow(ref::unkown)\n{}", giving(&["sword"])));
    let note = "note: a.talk.ron:1: no code matches `ref::unkown`: did you mean `ref::unknown`?";
    assert!(game.run("check").stdout.contains(note));
}

#[test]
fn comments_work_in_xml_and_yarn_too() {
    let map = r#"<?xml version="1.0"?>
        <map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
          <!-- HERE --><properties/>
        </map>"#;
    let yarn = "title: Loud\n---\nHello.\n===\n// HERE\ntitle: Quiet\n---\nHello.\n===\n";
    let findings = |comment| {
        let game =
            Game::new(&[("questwright.ron", r#"(player: (start: "a:0,0"))"#), ("a.map.ron", r#"(collision: ["."])"#)]);
        game.write("b.tmx", map.replace("HERE", comment)).write("c.yarn", yarn.replace("HERE", comment));
        game.findings("check").iter().map(|finding| finding.split(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(findings(""), ["map::unreachable-map", "talk::unused", "talk::unused"]);
    assert_eq!(findings("questwright: allow(map::unreachable-map, talk::*)"), ["talk::unused"]);
}
