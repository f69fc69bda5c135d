//! `simulate`: each rule of play and each step of a playthrough.

use crate::support::{Game, NOTHING};

mod entities;
mod failures;
mod movement;
mod story;
mod walk;

const DATA: &str = r#"(
    items: {"gold": (name: "gold coin"), "key": (max: 1), "ruby": (plural: "rubies"), "card": ()},
    variables: {"$n": 0, "$log": "", "$on": false},
    factions: {"crown": (name: "The Queen", individual: true, allies: ["guard"], enemies: ["gang"]), "guard": (enemies: ["crown"]), "gang": (rep: -5)},
    actors: {"hero": (name: "Pim", attributes: {"CON": 4}, health: "6|CON|1", mana: "0|0|0")},
    names: {"coast": (male: [["Al", "Bren"], ["ric", "dan", "to"]], female: [["Mara", "Nell"]], surname: [["Reed", "Ash"], ["wood"]])},
)"#;
const GRID: &str = "movement: Grid(delay: 0)";
const PIXEL: &str = "movement: Pixel";

/// The player starts on the top left tile of the map `m`, whose rows are parted by spaces.
fn game(manifest: &str, rows: &str, entities: &str) -> Game {
    let manifest = format!(r#"(player: (start: "m:0,0", actor: "hero"), {manifest})"#);
    let game = Game::new(&[("questwright.ron", &manifest), ("a.data.ron", DATA)]);
    game.write_map("m", rows, entities);
    game
}

impl Game {
    fn write_map(&self, id: &str, rows: &str, entities: &str) -> &Game {
        let rows: Vec<_> = rows.split(' ').collect();
        self.write(&format!("{id}.map.ron"), format!("(collision: {rows:?}, entities: [{entities}])"))
    }

    /// Plays steps that must pass, after the other fields of a playthrough, and gives the ticks.
    #[track_caller]
    fn passes_with(&self, fields: &str, steps: &str) -> u64 {
        let report = self.write("a.play.ron", format!("({fields} steps: [{steps}])")).json("simulate");
        assert_eq!(report["playthroughs"][0]["passed"], true, "{:#}", report["diagnostics"]);
        report["playthroughs"][0]["ticks"].as_u64().unwrap()
    }

    #[track_caller]
    fn passes(&self, steps: &str) -> u64 {
        self.passes_with("", steps)
    }

    /// The one diagnostic of these steps must hold `words`.
    #[track_caller]
    fn fails(&self, steps: &str, words: &str) {
        let messages = self.write("a.play.ron", format!("(steps: [{steps}])")).messages("simulate");
        assert!(matches!(&messages[..], [message] if message.contains(words)), "{steps}: {messages:?}");
    }
}

#[test]
fn a_playthrough_overrides_the_manifest() {
    let game = game("", "...", "");
    let fields = r#"start: "m:2,0", items: {"key": 5}, health: 3, movement: Grid(delay: 7),"#;
    let steps = r#"Move(Left, 1), Expect("at('1,0') and count('key') == 1 and health() == 3")"#;
    assert_eq!(game.passes_with(fields, steps), 7);
    game.passes(r#"Expect("health() == 11 and attribute('CON') == 4 and attribute('mana') == 0")"#);
}

#[test]
fn only_the_named_scripts_run() {
    let game = game("", ".", "");
    game.write("good.play.ron", "(steps: [])").write("bad.play.ron", "(steps: [Wait(");
    assert_eq!(game.findings("simulate --script good.play.ron"), NOTHING);
    assert_eq!(game.findings("simulate"), ["file::syntax bad.play.ron:1"]);
    assert_eq!(game.run("simulate --script m.map.ron").status, 2);
}

#[test]
fn a_load_restores_everything() {
    let entities = r#"Pickup(id: "coin", at: (1, 0), item: "gold", run: ["set $n = 2", "rep gang 1", "hurt 1"]),
        Npc(id: "guard", at: (0, 1), patrol: (points: [(900, 32)], speed: 2))"#;
    for movement in [GRID, PIXEL] {
        game(movement, "... ...", entities).passes(
            r#"Wait(10), Save("a"), Move(Right, 2), Wait(5), Save("b"), Load("a"), ExpectMessage(""), ExpectPixel("guard", 20, 32),
            Expect("at('0,0') and $n == 0 and not gone('coin') and health() == 11 and rep('gang') == -5"),
            Load("b"), ExpectMessage("Picked up a gold coin."),
            Expect("at('2,0') and $n == 2 and gone('coin') and has('gold') and health() == 10 and rep('gang') == -4")"#,
        );
    }
}

#[test]
fn chance_follows_the_seed_unless_it_is_fixed() {
    let game = game("", "..", r#"Thing(id: "die", at: (1, 0), grab: ["set $n = dice(1000)"])"#);
    game.passes(r#"Roll(3), Roll(1000), Grab("die"), Expect("$n == 3"), Grab("die"), Expect("$n == 1000")"#);
    game.fails(r#"Roll(0), Grab("die")"#, "from 1 to 1000");
    // SplitMix64's second number from seed 0 is 0x6e789e6a…; the first went to the health formula.
    game.passes_with("seed: 0,", r#"Grab("die"), Expect("$n == 432")"#);
    game.passes(r#"Grab("die"), Expect("$n != 432")"#);
}

#[test]
fn the_host_gives_values_and_takes_commands() {
    let host = r#"host: (variables: ["$night"], commands: ["chime"], functions: {"tide": [1, 2]}, aliases: {"pay {n}": "give gold {n}"})"#;
    let game = game(
        host,
        "..",
        r#"Thing(id: "bell", at: (1, 0), when: "$night", grab: ["chime 2", "pay 4", "set $n = tide()"])"#,
    );
    game.passes(
        r#"Host("$night", true), Grab("bell"), Expect("$n == 1 and count('gold') == 4"),
        Host("tide()", 2), Grab("bell"), Expect("$n == 2")"#,
    );
    game.fails(r#"Grab("bell")"#, "its `when` does not hold");
    game.fails(r#"Host("tide()", 3)"#, "cannot give 3");
}

#[test]
fn a_playthrough_may_name_any_item_that_a_host_glob_covers() {
    game(r#"host: (items: ["relic_*"])"#, ".", "")
        .passes_with(r#"items: {"relic_a": 1},"#, r#"Expect("has('relic_a') and not has('relic_b')")"#);
}
