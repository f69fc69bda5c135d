//! What holds for any steps in any game, tried on random ones, on the grid and in pixels.

use crate::diagnostic::Span;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::engine::{Engine, Mark, State};
use crate::project::Project;
use crate::world::{Direction, EntityKind, Setup, Terrain};

const SIDE: usize = 5;
const MOVEMENTS: [&str; 5] =
    ["Grid", "Grid(delay: 0)", "Pixel", "Pixel(hitbox: (12, 12, 8, 8))", "Pixel(speed: 3000, talk_radius: 70)"];
/// Each lacks its `id`, its `at` and its closing bracket.
const ENTITIES: [&str; 12] = [
    r#"Pickup(item: "key", run: ["start errand"]"#,
    r#"Chest(key: "key", items: {"gold": 3}, pick: "$n > 3""#,
    r#"Door(opens_when: "$n > 0""#,
    r#"Door("#,
    r#"Bridge(when: "has('key')""#,
    r#"Warp(to: "0,0""#,
    r#"Building(quality: 9, door: AT, to: "0,0""#,
    r#"Thing(touch: ["set $n = dice(3)", "say Rolled {$n}."], grab: ["heal 2", "rep town 3"]"#,
    r#"Thing(touch: ["talk chat"], once: true"#,
    r#"Npc(talk: ["chat"], steal: ["give gold"]"#,
    r#"Npc(talk: ["chat"], patrol: (points: [(0, 0), (120, 90)], looping: true)"#,
    r#"Npc(follow: (target: "player")"#,
];
const FILES: [(&str, &str); 3] = [
    ("a.data.ron", r#"(items: {"gold": (), "key": ()}, variables: {"$n": 0}, factions: {"town": ()})"#),
    (
        "errand.quest.ron",
        r#"(stages: [(id: "a", until: "$n > 2"), (id: "b", until: "at('m:0,0')")], reward: ["give gold"])"#,
    ),
    (
        "chat.talk.ron",
        r#"(nodes: {"start": (text: "{$n}", run: ["set $n += random()"], choices: [(text: "Again", goto: "start"), (text: "Bye")])})"#,
    ),
];

#[derive(Debug)]
struct Case {
    manifest: String,
    map: String,
    seed: u64,
    steps: Vec<Step>,
}

fn map() -> impl Strategy<Value = String> {
    let terrain = vec(select(b"..........###~!<v".map(char::from).to_vec()), SIDE * SIDE);
    (terrain, vec(1..SIDE * SIDE, ENTITIES.len())).prop_map(|(mut terrain, places)| {
        terrain[0] = '.';
        let rows: Vec<String> = terrain.chunks(SIDE).map(String::from_iter).collect();
        let entity = |(index, place): (usize, usize)| {
            let (open, at) = (ENTITIES[index], format!("({}, {})", place % SIDE, place / SIDE));
            let comma = if open.ends_with('(') { "" } else { "," };
            format!("{}{comma} id: \"e{index}\", at: {at}),", open.replace("AT", &at))
        };
        format!("(collision: {rows:?}, entities: [{}])", places.into_iter().enumerate().map(entity).collect::<String>())
    })
}

fn step() -> impl Strategy<Value = Step> {
    let direction = || select(Direction::ALL.to_vec());
    let entity = || (0..ENTITIES.len()).prop_map(|index| Address::parse(&format!("e{index}"), Span::NOWHERE));
    let verb = select(vec![Verb::Talk, Verb::Grab, Verb::Steal, Verb::Info]);
    prop_oneof![
        (direction(), 1..4_u32).prop_map(|(direction, steps)| Step::Move(direction, steps)),
        (vec(direction(), 0..3), 1..30_u32).prop_map(|(keys, ticks)| Step::Hold(keys, ticks)),
        (0..40_u32).prop_map(Step::Wait),
        entity().prop_map(Step::WalkTo),
        (verb, entity()).prop_map(|(verb, entity)| Step::Use(verb, entity)),
        (1..3_usize).prop_map(Step::ChooseNumber),
    ]
}

fn case() -> impl Strategy<Value = Case> {
    (select(MOVEMENTS.to_vec()), map(), any::<u64>(), vec(step(), 40)).prop_map(|(movement, map, seed, steps)| {
        let manifest = format!(r#"(player: (start: "m:0,0"), movement: {movement}, shop_quality: (show: Popup))"#);
        Case { manifest, map, seed, steps }
    })
}

/// Every event, with its tick.
#[derive(Debug, Default, PartialEq)]
struct Transcript(Vec<(u64, Event)>);

impl Watcher for Transcript {
    fn event(&mut self, game: &mut Game, event: &Event) {
        self.0.push((game.state.clock.ticks, event.clone()));
    }
}

/// Looks at the player's tile on every tick.
struct WallWatch;

impl Watcher for WallWatch {
    fn wants_moments(&self) -> bool {
        true
    }

    fn moment(&mut self, game: &mut Game) {
        let (map, tile) = (game.map(), game.state.scene.tile);
        let is_doorway = map.entities.iter().any(|id| {
            let entity = &game.world().entities[id];
            matches!(entity.kind, EntityKind::Door(_))
                && entity.area.contains(tile)
                && game.state.facts.marks[id] == Mark::Used
        });
        assert!(is_doorway || !matches!(map.terrain.get(tile), None | Some(Terrain::Wall)), "in a wall at {tile}");
    }
}

impl Case {
    /// Loads the game afresh, plays on past the steps that fail, and gives the state after each.
    fn play(&self, watcher: &mut dyn Watcher, after_each: &[Step]) -> Vec<State> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in FILES.into_iter().chain([("questwright.ron", &*self.manifest), ("m.map.ron", &self.map)]) {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let project = Project::load(folder.path()).unwrap();
        let game = Game::start(&Engine::new(project.world()), &Setup { seed: self.seed, ..Setup::default() });
        let mut session = Session::new(game.unwrap(), watcher);
        let play = |step| {
            assert!(!matches!(session.perform(step), Err(Failure::Halted(_))), "{step:?} halted");
            after_each.iter().for_each(|step| session.perform(step).unwrap());
            session.game.state.clone()
        };
        self.steps.iter().map(play).collect()
    }

    fn record(&self, after_each: &[Step]) -> (Vec<State>, Transcript) {
        let mut transcript = Transcript::default();
        (self.play(&mut transcript, after_each), transcript)
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_player_never_stands_in_a_wall(case in case()) {
        case.play(&mut WallWatch, &[]);
    }

    #[test]
    fn saving_and_loading_at_every_step_changes_nothing(case in case()) {
        let detour = [Step::Save("a".into()), Step::Wait(9), Step::Load("a".into())];
        prop_assert_eq!(case.record(&detour), case.record(&[]));
    }

    #[test]
    fn the_same_seed_gives_the_same_transcript(case in case()) {
        prop_assert_eq!(case.record(&[]), case.record(&[]));
    }
}
