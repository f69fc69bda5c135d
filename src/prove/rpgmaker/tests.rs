//! Random small games, each decided by the prover and by a plain search that gives every input on every tile.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{Budget, Course, Prover, Setup, Slice, Survey, coarse, new_game};
use crate::engine::Dice;
use crate::engine::rpgmaker::{Beginning, Engine, Game, Input, Status};
use crate::project::{Project, Request};
use crate::prove::safeguard::{DROPPED, Safeguard};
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

fn set_gold(indent: u32, amount: u64) -> [Value; 2] {
    [command(125, indent, json!([1, 0, 9])), command(125, indent, json!([0, 0, amount]))]
}

fn random_commands(dice: &mut Dice, indent: u32) -> Vec<Value> {
    let mut commands = Vec::new();
    for _ in 0..1 + dice.below(2) {
        let switch = 1 + dice.below(3);
        let arm =
            |dice: &mut Dice| [random_commands(dice, indent + 1), vec![command(0, indent + 1, json!([]))]].concat();
        match dice.below(if indent < 2 { 14 } else { 10 }) {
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
            9 => commands.extend(set_gold(indent, dice.below(3))),
            10..=12 => {
                let conditions = [
                    json!([0, switch, dice.below(2)]),
                    json!([1, 1, 0, dice.below(3), 0]),
                    json!([6, -1, 2 + 2 * dice.below(4)]),
                    json!([7, 1, dice.below(3)]),
                ];
                commands.push(command(111, indent, conditions[dice.below(4) as usize].clone()));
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
    page(conditions, dice.below(2), dice.below(2), random_commands(dice, 0))
}

/// One event in five only gets out of the way.
fn random_pages(dice: &mut Dice) -> Vec<Value> {
    match dice.below(10) {
        0 => vec![page(json!({}), dice.below(2), 1, vec![command(214, 0, json!([]))])],
        1 => vec![
            page(json!({}), dice.below(2), 1, vec![command(123, 0, json!(["A", 0]))]),
            page(json!({"selfSwitchValid": true, "selfSwitchCh": "A"}), 0, 0, Vec::new()),
        ],
        _ => (0..1 + dice.below(2)).map(|page| random_page(dice, page == 0)).collect(),
    }
}

fn page(conditions: Value, trigger: u64, priority: u64, commands: Vec<Value>) -> Value {
    json!({
        "conditions": conditions, "directionFix": false, "through": false, "trigger": trigger, "priorityType": priority,
        "image": {"characterIndex": 0, "characterName": "", "direction": 2, "pattern": 1, "tileId": 0},
        "list": ([commands, vec![command(0, 0, json!([]))]].concat()),
        "moveFrequency": 3, "moveRoute": route(&[], false), "moveSpeed": 4, "moveType": 0,
    })
}

/// Each with the number of its tile, and its pages.
type Events = Vec<(u64, Vec<Value>)>;

fn random_events(dice: &mut Dice) -> Events {
    let mut tiles: Vec<u64> = (1..WIDTH * HEIGHT).collect();
    (0..2 + dice.below(2))
        .map(|_| (tiles.swap_remove(dice.below(tiles.len() as u64) as usize), random_pages(dice)))
        .collect()
}

/// Gullrock's database, with two maps in place of its own.
fn game_of(maps: [Events; 2]) -> Project {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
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
    for (name, own) in ["Map001.json", "Map002.json"].into_iter().zip(maps) {
        let mut events = vec![Value::Null];
        for (id, (tile, pages)) in (1..).zip(own) {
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
    Project::open(&Request { path: Some(folder.to_owned()), ..Request::default() }).unwrap()
}

fn is_proved_coarsely(project: &Project, dropped: Option<Safeguard>) -> bool {
    let survey = Survey::of(project, project.rpgmaker().unwrap());
    let course = Course::new(project, &survey);
    let start = new_game(&survey.engine, &project.world().settings, &Setup::default()).ok().unwrap();
    let slice = Slice::of_game(&course);
    DROPPED.set(dropped);
    let proof = coarse::prove(&Prover::new(project, &course, &slice, start, Budget::unlimited(), &|_| {}));
    DROPPED.set(None);
    matches!(proof, coarse::Outcome::Proved { .. })
}

fn plain_verdict(project: &Project) -> Verdict {
    let engine = &Engine::new(project.rpgmaker().unwrap());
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

#[derive(Debug)]
struct Comparison {
    seed: u64,
    expected: Verdict,
    found: Verdict,
    is_proved_coarsely: bool,
}

fn random_maps(seed: u64) -> [Events; 2] {
    let mut dice = Dice::new(seed);
    [random_events(&mut dice), random_events(&mut dice)]
}

fn verdict_of(project: &Project) -> Verdict {
    prove(project, Duration::from_secs(600), &|_| {}).summary(None).goal.unwrap().verdict
}

/// `None` for a game with no ending.
fn compare(seed: u64) -> Option<Comparison> {
    let project = game_of(random_maps(seed));
    project.rpgmaker().unwrap().all_commands().find(|(_, command)| command.code == 354)?;
    let is_proved_coarsely = is_proved_coarsely(&project, None);
    Some(Comparison { seed, expected: plain_verdict(&project), found: verdict_of(&project), is_proved_coarsely })
}

/// `RPGMAKER_GAMES=10000` tries more.
#[test]
fn the_verdicts_are_those_of_a_plain_search() {
    let count = std::env::var("RPGMAKER_GAMES").map_or(40, |count| count.parse().unwrap());
    let batch = |first: u64| (first..first + 16).into_par_iter().filter_map(compare).collect::<Vec<_>>();
    let games: Vec<Comparison> = (0..).step_by(16).flat_map(batch).take(count).collect();
    let is_wrong = |game: &&Comparison| {
        ![game.expected, Verdict::Unknown].contains(&game.found)
            || game.is_proved_coarsely && game.expected != Verdict::Proved
    };
    let show = |game: &Comparison| format!("{game:?}\n{}\n", json!(random_maps(game.seed)));
    let wrong: String = games.iter().filter(is_wrong).map(show).collect();
    for verdict in [Verdict::Proved, Verdict::Softlock, Verdict::Unwinnable] {
        let count = games.iter().filter(|game| game.expected == verdict).count();
        println!("{count} games are {verdict}");
        assert!(count > 0);
    }
    let coarsely = games.iter().filter(|game| game.is_proved_coarsely).count();
    println!("{coarsely} are proved by the coarse search alone");
    assert!(coarsely > 0);
    // In a rare game, real play does not repeat the way that the search has found.
    let unknown = games.iter().filter(|game| game.found == Verdict::Unknown).count();
    println!("{unknown} are unknown");
    assert!(wrong.is_empty(), "{wrong}");
    assert!(unknown <= count / 400);
}

/// In each of these, the player stands on one event and next to another.
#[test]
fn a_step_off_an_event_or_against_one_is_followed() {
    for seed in [1193, 2457, 5880, 9082, 15963, 16676] {
        let game = compare(seed).unwrap();
        assert!(game.found == game.expected && !game.is_proved_coarsely, "{game:?}");
    }
}

#[test]
fn an_event_underfoot_is_set_off_with_each_facing_that_a_player_can_have_there() {
    let wins_if_facing = |direction: u64| {
        let condition = command(111, 0, json!([6, -1, direction]));
        let commands =
            vec![condition, command(354, 1, json!([])), command(0, 1, json!([])), command(412, 0, json!([]))];
        vec![page(json!({}), 0, 0, commands)]
    };
    let (left, up) = (4, 8);
    // Nobody can step up onto the corner, but the player can turn to the edge of the map.
    let turning = [vec![(3, wins_if_facing(up)), (7, solid(Vec::new()))], Vec::new()];
    // Only the transfer puts the player in the corner facing away from its wall, and one step away loses that.
    let transfer = solid(vec![command(201, 0, json!([0, 2, 3, 0, left, 0]))]);
    let arriving = [vec![(3, transfer)], vec![(3, wins_if_facing(left))]];
    for (maps, verdict) in [(turning, Verdict::Proved), (arriving, Verdict::Softlock)] {
        let project = game_of(maps);
        assert_eq!([plain_verdict(&project), verdict_of(&project)], [verdict; 2]);
    }
}

/// An event that is set off by the action button, and is in the way.
fn solid(commands: Vec<Value>) -> Vec<Value> {
    vec![page(json!({}), 0, 1, commands)]
}

#[test]
fn the_coarse_search_goes_wrong_without_a_safeguard() {
    let title = |indent| command(354, indent, json!([]));
    // Only a player with no gold can win, and the gift cannot be spent.
    let if_poor =
        vec![command(111, 0, json!([7, 0, 1])), title(1), command(0, 1, json!([])), command(412, 0, json!([]))];
    let gift = vec![(3, solid(if_poor)), (7, solid(set_gold(0, 1).to_vec()))];
    // The ending walks the player over the tile of a rock that may still be there.
    let ending = page(json!({}), 0, 0, vec![command(205, 0, json!([-1, route(&[3], false)])), title(0)]);
    let rock = vec![(1, vec![ending]), (2, solid(vec![command(214, 0, json!([]))]))];
    for (safeguard, events) in [(Safeguard::OpenConditions, gift), (Safeguard::StillMaps, rock)] {
        let project = game_of([events, Vec::new()]);
        assert_eq!(plain_verdict(&project), Verdict::Softlock, "{safeguard:?}");
        assert!(!is_proved_coarsely(&project, None), "{safeguard:?}");
        assert!(is_proved_coarsely(&project, Some(safeguard)), "{safeguard:?} is not needed");
    }
}

#[test]
fn endless_gold_and_a_script_do_not_stop_a_proof_that_needs_neither() {
    let detour = |condition: Value| {
        let transfer = command(201, 1, json!([0, 2, 0, 0, 0, 0]));
        solid(vec![command(111, 0, condition), transfer, command(0, 1, json!([])), command(412, 0, json!([]))])
    };
    let gamble = vec![command(125, 0, json!([0, 0, 3]))];
    let fine = vec![command(125, 0, json!([1, 0, 2]))];
    let first = vec![
        (3, solid(vec![command(354, 0, json!([]))])),
        (4, solid(gamble)),
        (5, solid(fine)),
        (6, detour(json!([7, 50, 0]))),
        (7, detour(json!([12, "isLucky()"]))),
    ];
    let way_back = vec![(3, solid(vec![command(201, 0, json!([0, 1, 0, 0, 0, 0]))]))];
    assert!(is_proved_coarsely(&game_of([first.clone(), way_back]), None));
    assert!(!is_proved_coarsely(&game_of([first, Vec::new()]), None));
}
