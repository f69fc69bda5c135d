//! `graph`.

use crate::support::Game;

fn game() -> Game {
    let script = r#"title: Smith
---
Smith: <b>"Ore"</b> & more\\
-> Here. <<if has("ore")>>
    <<take ore>>
    <<complete forge>>
-> No. <<if not has("ore")>>
    Smith: Pity.
    <<start forge>>
    <<jump Lost>>
==="#;
    Game::new(&[
        ("questwright.ron", r#"(format: 1, name: "Test", player: (start: "town:0,0"))"#),
        ("x.data.ron", r#"(items: {"ore": ()})"#),
        (
            "town.map.ron",
            r#"(collision: ["..."], entities: [Npc(at: (2, 0), talk: ["Smith"]), Warp(at: (1, 0), to: "mine:0,0")])"#,
        ),
        (
            "mine.map.ron",
            r#"(collision: ["..."], entities: [Pickup(id: "vein", at: (1, 0), item: "ore"), Warp(at: (2, 0), to: "pit:0,0")])"#,
        ),
        ("forge.quest.ron", r#"(stages: [(id: "dig", until: "has('ore')"), (id: "deliver")])"#),
        ("smith.yarn", script),
    ])
}

#[test]
fn a_conversation_shows_its_lines_choices_and_faults() {
    insta::assert_snapshot!(game().run("graph --talk Smith").stdout, @r##"
    digraph "Smith" {
      // Written by questwright
      node [fontname="sans-serif", fontsize=11];
      edge [fontname="sans-serif", fontsize=9];
      n0 [label="Smith\nSmith: <b>\"Ore\"</b> &amp; more\\\nerror: talk::unknown-node", shape=box, style="solid,filled", fillcolor="#ffd9d6", color="#b3261e", tooltip="no node has the title `Lost`", penwidth=3];
      n1 [label="end", shape=circle, style=solid];
      n2 [label="Smith: Pity.\nstart forge", shape=box, style=rounded];
      n3 [label="Lost", shape=box, style=dashed];
      n0 -> n1 [label="Here.\nif has(\"ore\")\ntake ore\ncomplete forge", style=bold];
      n0 -> n2 [label="No.\nif not has(\"ore\")", style=bold];
      n2 -> n3 [label="", style=solid];
    }
    "##);
}

#[test]
fn quests_are_linked_by_their_items() {
    insta::assert_snapshot!(game().run("graph --quests --format mermaid").stdout, @r##"
    flowchart TD
      %% Written by questwright
      n0[["forge<br>dig → deliver"]]
      n1("Smith<br>error#58; talk#58;#58;unknown#45;node")
      style n1 fill:#ffd9d6,stroke:#b3261e,color:#000
      n2(["ore"])
      n3[/"Pickup mine#58;vein"/]
      n1 -->|"completes, starts"| n0
      n3 -->|"gives"| n2
      n2 -.->|"tested"| n0
      n2 -.->|"tested, taken"| n1
    "##);
}

#[test]
fn the_world_is_the_default_and_can_go_to_a_file() {
    let game = game();
    assert_eq!(game.run("graph --format mermaid -o out/world.mmd").status, 0);
    insta::assert_snapshot!(game.read("out/world.mmd"), @r##"
    flowchart TD
      %% Written by questwright
      n0["mine<br>error#58; warp#58;#58;unknown#45;map"]
      style n0 fill:#ffd9d6,stroke:#b3261e,color:#000
      n1["town"]
      style n1 stroke-width:4px
      n2["pit#58;0,0"]
      style n2 stroke-dasharray:4
      n0 --> n2
      n1 --> n0
    "##);
}

#[test]
fn mermaid_gets_no_markup_from_the_author() {
    let text = game().run("graph --talk Smith --format mermaid").stdout;
    assert!(text.contains("#60;b#62;#34;Ore#34;") && !text.contains("<b>"), "{text}");
}

#[test]
fn an_unknown_conversation_is_wrong_usage() {
    let run = game().run("graph --talk Smit");
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("did you mean `Smith`?"));
}
