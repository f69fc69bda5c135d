//! Random small games, each decided by the prover and by a plain search that gives every input on every tile.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::engine::Dice;
use crate::engine::rpgmaker::{Beginning, Engine, Game, Input, Status};
use crate::project::{Project, Request};
use crate::prove::{Verdict, prove};
use crate::world::Direction;
use crate::world::rpgmaker::Button;

const WIDTH: u64 = 4;
const HEIGHT: u64 = 2;

fn command(code: u32, indent: u32, parameters: Value) -> Value {
    json!({"code": code, "indent": indent, "parameters": parameters})
}

fn route(steps: &[u64], skippable: bool) -> Value {
    let list: Vec<Value> = steps.iter().chain([&0]).map(|code| json!({"code": code})).collect();
    json!({"list": list, "wait": true, "skippable": skippable, "repeat": false})
}

fn random_commands(dice: &mut Dice, indent: u32) -> Vec<Value> {
    let mut commands = Vec::new();
    for _ in 0..1 + dice.below(2) {
        let switch = 1 + dice.below(3);
        let arm =
            |dice: &mut Dice| [random_commands(dice, indent + 1), vec![command(0, indent + 1, json!([]))]].concat();
        match dice.below(if indent < 2 { 13 } else { 9 }) {
            0 | 1 => commands.push(command(121, indent, json!([switch, switch, u64::from(dice.below(4) == 0)]))),
            2 => commands.push(command(123, indent, json!(["A", 0]))),
            3 => commands.push(command(122, indent, json!([1, 1, 0, 0, dice.below(3)]))),
            4 | 5 => commands.push(command(
                201,
                indent,
                json!([0, 1 + dice.below(2), dice.below(WIDTH), dice.below(HEIGHT), 0, 0]),
            )),
            6 => commands.push(command(205, indent, json!([-1, route(&[1 + dice.below(4)], dice.below(6) > 0)]))),
            7 => commands.push(command(214, indent, json!([]))),
            8 => commands.push(command(if dice.below(4) > 0 { 354 } else { 353 }, indent, json!([]))),
            9..=11 => {
                let conditions = [
                    json!([0, switch, dice.below(2)]),
                    json!([1, 1, 0, dice.below(3), 0]),
                    json!([6, -1, 2 + 2 * dice.below(4)]),
                ];
                commands.push(command(111, indent, conditions[dice.below(3) as usize].clone()));
                commands.extend(arm(dice));
                commands.push(command(412, indent, json!([])));
            }
            _ => {
                commands.push(command(102, indent, json!([["a", "b"], -1])));
                for answer in 0..2 {
                    commands.push(command(402, indent, json!([answer, ""])));
                    commands.extend(arm(dice));
                }
                commands.push(command(404, indent, json!([])));
            }
        }
    }
    commands
}

fn random_page(dice: &mut Dice, is_first: bool) -> Value {
    let conditions = match dice.below(if is_first { 8 } else { 2 }) {
        0 => json!({"switch1Valid": true, "switch1Id": 1 + dice.below(3)}),
        1 => json!({"selfSwitchValid": true, "selfSwitchCh": "A"}),
        _ => json!({}),
    };
    json!({
        "conditions": conditions, "directionFix": false, "through": false, "trigger": dice.below(2), "priorityType": dice.below(2),
        "image": {"characterIndex": 0, "characterName": "", "direction": 2, "pattern": 1, "tileId": 0},
        "list": ([random_commands(dice, 0), vec![command(0, 0, json!([]))]].concat()),
        "moveFrequency": 3, "moveRoute": route(&[], false), "moveSpeed": 4, "moveType": 0,
    })
}

/// Gullrock's database, with two random maps in place of its own.
fn write_game(folder: &Path, dice: &mut Dice) {
    let data = folder.join("data");
    std::fs::create_dir_all(&data).unwrap();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/gullrock/data").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if !path.file_name().unwrap().to_str().unwrap().starts_with("Map") {
            std::fs::copy(&path, data.join(path.file_name().unwrap())).unwrap();
        }
    }
    let write = |name: &str, value: Value| std::fs::write(data.join(name), value.to_string()).unwrap();
    write("MapInfos.json", json!([null, {"id": 1, "name": "A"}, {"id": 2, "name": "B"}]));
    write("CommonEvents.json", json!([null]));
    write("Tilesets.json", json!([null, {"id": 1, "name": "", "note": "", "flags": [0x10, 0], "tilesetNames": []}]));
    for name in ["Map001.json", "Map002.json"] {
        let mut tiles: Vec<u64> = (1..WIDTH * HEIGHT).collect();
        let mut events = vec![Value::Null];
        for id in 1..=2 + dice.below(2) {
            let tile = tiles.swap_remove(dice.below(tiles.len() as u64) as usize);
            let pages: Vec<Value> = (0..1 + dice.below(2)).map(|page| random_page(dice, page == 0)).collect();
            events
                .push(json!({"id": id, "name": "", "note": "", "x": tile % WIDTH, "y": tile / WIDTH, "pages": pages}));
        }
        let tiles: Vec<u64> = (0..WIDTH * HEIGHT * 6).map(|index| u64::from(index < WIDTH * HEIGHT)).collect();
        let map = json!({
            "width": WIDTH, "height": HEIGHT, "tilesetId": 1, "scrollType": 0, "note": "", "parallaxName": "",
            "encounterList": [], "encounterStep": 30, "data": tiles, "events": events,
        });
        write(name, map);
    }
    std::fs::write(folder.join("questwright.ron"), r#"(player: (start: "Map001:0,0"))"#).unwrap();
}

fn plain_verdict(engine: &Engine) -> Verdict {
    let key = |game: &mut Game| {
        let erased: Vec<_> =
            (0..game.map().events.len()).map(|index| game.machine().page_of(index).map(|own| own.0)).collect();
        let scene = &game.state.scene;
        let through = game
            .map()
            .events
            .iter()
            .map(|event| game.event(scene.map, event.id).unwrap().is_solid())
            .collect::<Vec<_>>();
        let mut hasher = std::hash::DefaultHasher::new();
        (0..erased.len()).for_each(|index| scene.hash_event(index, true, &mut hasher));
        let events = (std::hash::Hasher::finish(&hasher), erased, through);
        (scene.place(), scene.facing(), scene.status.clone(), scene.running(), game.facts.clone(), events)
    };
    let start = engine.data.find_tile(&crate::script::Address::parse("Map001:0,0", Default::default())).ok();
    let mut first = Game::new(engine, &Beginning { start, ..Beginning::default() });
    first.input(Input::Wait, drop);
    let mut numbers = FxHashMap::from_iter([(key(&mut first), 0)]);
    let (mut statuses, mut edges) = (vec![first.status().clone()], Vec::new());
    let mut waiting = VecDeque::from([(0, first)]);
    while let Some((from, mut game)) = waiting.pop_front() {
        let inputs = match game.status() {
            Status::Ready => {
                Direction::ALL.map(Button::Arrow).into_iter().chain([Button::Ok]).map(Input::Press).collect()
            }
            // Nothing here waits for a key, or lasts a minute.
            _ => game.machine().offers(),
        };
        for input in inputs {
            let mut after = game.clone();
            after.input(input, drop);
            let to = *numbers.entry(key(&mut after)).or_insert(statuses.len());
            if to == statuses.len() {
                statuses.push(after.status().clone());
                waiting.push_back((to, after));
            }
            edges.push((from, to));
        }
    }
    let mut wins: Vec<bool> = statuses.iter().map(|status| *status == Status::Title).collect();
    while let Some(&(from, _)) = edges.iter().find(|&&(from, to)| wins[to] && !wins[from]) {
        wins[from] = true;
    }
    let is_stuck = |number: usize| !wins[number] && matches!(statuses[number], Status::Ready | Status::Busy);
    match (wins[0], (0..statuses.len()).any(is_stuck)) {
        (false, _) => Verdict::Unwinnable,
        (true, true) => Verdict::Softlock,
        (true, false) => Verdict::Proved,
    }
}

/// `RPGMAKER_GAMES=10000` tries more.
#[test]
fn the_verdicts_are_those_of_a_plain_search() {
    let count = std::env::var("RPGMAKER_GAMES").map_or(40, |count| count.parse().unwrap());
    let mut verdicts = Vec::new();
    for seed in 0..count {
        let folder = tempfile::tempdir().unwrap();
        write_game(folder.path(), &mut Dice::new(seed));
        let project = Project::open(&Request { path: Some(folder.path().to_owned()), ..Request::default() }).unwrap();
        let data = project.rpgmaker().unwrap();
        if data.all_commands().any(|(_, command)| command.code == 354) {
            let proof = prove(&project, Duration::from_secs(600), &|_| {});
            let verdict = verdicts.push_mut(proof.summary(None).goal.unwrap().verdict);
            assert_eq!(*verdict, plain_verdict(&Engine::new(data)), "seed {seed}: {:?}", proof.findings);
        }
    }
    for verdict in [Verdict::Proved, Verdict::Softlock, Verdict::Unwinnable] {
        assert!(verdicts.contains(&verdict), "no game is {verdict}");
    }
}
