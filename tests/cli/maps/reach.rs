//! What the player can get to, and back from.

use super::game;
use crate::support::NOTHING;

/// The findings of a game that starts at 0,0 of `a`. Each map is its rows, with `/` between them, and its entities.
fn findings(manifest: &str, maps: &[(&str, &str)], others: &[(&str, &str)]) -> Vec<String> {
    let game = game(&format!(r#"player: (start: "a:0,0"), {manifest}"#), others);
    for (name, (rows, entities)) in ["a", "b", "c"].iter().zip(maps) {
        let rows: Vec<_> = rows.split('/').collect();
        game.write(&format!("{name}.map.ron"), format!("(collision: {rows:?}, entities: [\n{entities}])"));
    }
    game.findings("validate")
}

fn of(maps: &[(&str, &str)]) -> Vec<String> {
    findings("", maps, &[])
}

#[test]
fn walls_holes_and_ledges_keep_the_player_away() {
    for rows in [".#..", ".~..", ".<.."] {
        assert_eq!(of(&[(rows, "Chest(at: (3, 0))")]), ["map::unreachable a.map.ron:2"], "{rows}");
    }
    assert_eq!(of(&[(".#..", "Door(at: (1, 0)), Chest(at: (3, 0))")]), NOTHING);
    assert_eq!(of(&[(".~..", "Bridge(at: (1, 0)), Chest(at: (3, 0))")]), NOTHING);
    assert_eq!(of(&[(".#..", "Npc(at: (1, 0)), Thing(at: (3, 0))")]), NOTHING);
}

#[test]
fn in_pixels_only_a_wide_radius_reaches_over_a_wall() {
    let sealed = |movement| findings(movement, &[(".#.", "Chest(at: (2, 0))")], &[]);
    assert_eq!(sealed("movement: Pixel"), ["map::unreachable a.map.ron:2"]);
    assert_eq!(sealed("movement: Pixel(talk_radius: 58)"), NOTHING);
}

#[test]
fn buildings_and_effects_lead_to_other_maps() {
    let back = ("..", r#"Warp(at: (1, 0), to: "a:0,0")"#);
    assert_eq!(of(&[("..", ""), back]), ["map::unreachable-map b.map.ron:1"]);
    assert_eq!(of(&[(".#", r#"Building(at: (1, 0), door: (1, 0), to: "b:0,0")"#), back]), NOTHING);
    assert_eq!(of(&[(".#", r#"Building(at: (1, 0), to: "b:0,0")"#), back]), ["map::unreachable-map b.map.ron:1"]);
    assert_eq!(of(&[("..", r#"Thing(at: (1, 0), touch: ["if true: warp b:0,0"])"#), back]), NOTHING);
    let ferry = ("ferry.talk.ron", r#"(nodes: {"start": (text: "Aboard!", run: ["warp b:0,0"])})"#);
    let boatman = ("..", r#"Npc(at: (1, 0), talk: ["ferry"])"#);
    assert_eq!(findings("", &[boatman, back], &[ferry]), NOTHING);
    assert_eq!(findings("", &[boatman, ("..", "")], &[ferry]), ["map::one-way-trap b.map.ron:1"]);
}

#[test]
fn an_area_with_no_way_back_is_one_finding() {
    assert_eq!(of(&[("..../v#vv/..../##v#/....", "")]), ["map::one-way-trap a.map.ron:1"]);
    assert_eq!(of(&[(".>..", r#"Warp(at: (3, 0), to: "0,0")"#)]), NOTHING);
    let ending = [("..", r#"Warp(at: (1, 0), to: "b:0,0")"#), ("..", "")];
    assert_eq!(of(&ending), ["map::one-way-trap b.map.ron:1"]);
    assert_eq!(findings(r#"goal: "at('b')""#, &ending, &[]), NOTHING);
}

#[test]
fn an_area_in_which_the_goal_is_met_needs_no_way_back() {
    let with = |entity: &str, goal: &str| {
        let files = [
            ("escape.quest.ron", r#"(stages: [(id: "go")])"#),
            ("game.data.ron", r#"(variables: {"$won": false})"#),
            ("pod.talk.ron", r#"(nodes: {"start": (run: ["complete escape"])})"#),
        ];
        findings(&format!("goal: {goal:?}"), &[(".>...", entity)], &files)
    };
    let pod = r#"Npc(at: (4, 0), talk: ["pod"])"#;
    assert_eq!(with(pod, "done('escape')"), NOTHING);
    assert_eq!(with(r#"Thing(at: (4, 0), touch: ["set $won = true"])"#, "$won"), NOTHING);
    assert_eq!(with(pod, "$won"), ["map::one-way-trap a.map.ron:1"]);
}

#[test]
fn a_faulty_warp_is_the_only_finding() {
    let beyond = (".#.", r#"Chest(at: (2, 0))"#);
    for (to, code) in
        [("b:1,0", "blocked-landing"), ("b:9,0", "out-of-bounds"), ("b:door", "unknown-spot"), ("x:0,0", "unknown-map")]
    {
        assert_eq!(
            of(&[("..", &format!(r#"Warp(at: (1, 0), to: "{to}")"#)), beyond]),
            [format!("warp::{code} a.map.ron:2")]
        );
    }
    assert_eq!(
        of(&[(".#", r#"Warp(at: (1, 0), to: "b:0,0")"#), ("..", r#"Warp(at: (1, 0), to: "a:0,0")"#)]),
        ["warp::blocked-trigger a.map.ron:2"]
    );
    let back = ("..", r#"Warp(at: (1, 0), to: "a:0,0")"#);
    assert_eq!(of(&[(".##", r#"Warp(at: (2, 0), to: "b:0,0")"#), back]), ["warp::blocked-trigger a.map.ron:2"]);
    assert_eq!(of(&[("..", r#"Warp(at: (7, 0), to: "b:0,0")"#), back]), ["map::out-of-bounds a.map.ron:2"]);
    assert_eq!(of(&[("#.", "Chest(at: (1, 0))"), beyond]), ["map::blocked-start questwright.ron:1"]);
}

#[test]
fn the_games_own_code_may_lead_anywhere() {
    let maps = [(".>.", r#"Warp(at: (2, 0), to: "sea:0,0")"#), (".", "")];
    assert_eq!(findings(r#"conventions: (external: ["sea"])"#, &maps, &[]), NOTHING);
}

#[test]
fn a_patrol_is_judged_by_the_way_that_it_really_takes() {
    let patrol = |points: &str, rest: &str| {
        let npc = format!("Npc(at: (0, 1), patrol: (points: [{points}], speed: 2, radius: 5, {rest}))");
        of(&[("...../..#../...../.....", &npc)])
    };
    assert_eq!(patrol("(128, 32)", ""), ["map::patrol-blocked a.map.ron:2"]);
    assert_eq!(patrol("(0, 96), (128, 96), (128, 32)", "turn: 0.5"), NOTHING);
    assert_eq!(
        patrol("(0, 96), (128, 96), (128, 32), (0, 32)", "turn: 0.5, looping: true"),
        ["map::patrol-blocked a.map.ron:2"]
    );
    assert_eq!(patrol("(0, 62)", "turn: 0.05"), ["map::patrol-orbit a.map.ron:2"]);
    assert_eq!(patrol("(0, 32), (1, 32)", "looping: true"), NOTHING);
}
