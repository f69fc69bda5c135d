//! The library, as a build script and a game use it.

use std::fs;
use std::path::{Path, PathBuf};

use questwright::{Direction, Error, Event, Game, Package, Project, Value, Verb};
use serde_json::json;

const CONTENT: &str = "fixtures/frozen/content";
const PACKAGE: &str = "fixtures/frozen/package";

fn act(game: &mut Game, verb: Verb, id: &str) -> Result<(), Error> {
    game.act(verb, game.entities().iter().find(|entity| entity.id == Some(id)).unwrap().index)
}

fn lines(game: &mut Game) -> Vec<String> {
    let text = |event| if let Event::Line { text, .. } = event { Some(text) } else { None };
    game.take_events().into_iter().filter_map(text).collect()
}

#[test]
fn a_project_gives_its_diagnostics_and_is_not_built_with_errors() {
    let (project, scratch) = (Project::load("fixtures/frozen/faulty").unwrap(), tempfile::tempdir().unwrap());
    let report = project.check();
    let first = &report.diagnostics()[0];
    assert_eq!((first.code(), first.file(), first.line()), ("ref::unknown", Some("old.talk.ron"), Some(3)));
    assert!(project.build(scratch.path()).unwrap().has_errors());
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
    assert!(matches!(Project::load("no/such/folder"), Err(Error::Io { .. })));
}

#[test]
fn a_project_packs_and_builds() {
    let (project, scratch) = (Project::load(CONTENT).unwrap(), tempfile::tempdir().unwrap());
    assert!(!project.pack(scratch.path().join("atlas")).unwrap().has_errors());
    assert!(!project.build(scratch.path().join("game.zip")).unwrap().has_errors());
    let package = Package::from_zip(&fs::read(scratch.path().join("game.zip")).unwrap()).unwrap();
    assert_eq!((package.name(), package.files().count()), ("Frozen", 7));
    assert_eq!(package.file("atlas.json").unwrap(), fs::read(scratch.path().join("atlas/atlas.json")).unwrap());
}

#[test]
fn the_inputs_cover_all_content_and_never_the_build_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), bytes).unwrap();
    };
    let inputs = || Project::load(root.join("game")).unwrap().inputs();
    write("common.png", &fs::read(format!("{CONTENT}/tiles.png")).unwrap());
    write("game/questwright.ron", b"()");
    write("game/art/a.sprite.ron", br#"(image: "../../common.png")"#);
    assert_eq!(inputs(), ["game", "game/../common.png"].map(|name| root.join(name)));
    write("game/target/CACHEDIR.TAG", b"");
    assert_eq!(inputs(), ["game/../common.png", "game/art", "game/questwright.ron"].map(|name| root.join(name)));
}

#[test]
fn a_game_is_played_to_its_end() {
    let package = Package::open(PACKAGE).unwrap();
    let mut game = package.start(1).unwrap();
    game.tick(&[Direction::Right]).unwrap();
    assert_eq!((game.tile(), game.pixel(), game.animation()), ((1, 1), (8.0, 8.0), ("right", 0)));
    assert_eq!(game.journal()[0].text.as_deref(), Some("Fetch oil for Eliza Reed."));
    assert!(matches!(act(&mut game, Verb::Grab, "gate"), Err(Error::Play(_))));

    game.set_count("key", 7).unwrap();
    assert_eq!(game.count("key"), 1);
    (0..6).for_each(|_| game.step(Direction::Right).unwrap());
    assert_eq!((game.map(), game.map_art(), game.health()), ("cellar", Some("maps/cellar.json"), 9));
    assert!(game.take_events().contains(&Event::Command("play_sound creak".into())));
    assert!(!game.is_won());
    (0..3).for_each(|_| game.step(Direction::Right).unwrap());
    assert!(game.is_won() && game.take_events().contains(&Event::QuestDone("lamp".into())));
}

#[test]
fn the_host_sets_variables_and_opens_conversations() {
    let package = Package::open(PACKAGE).unwrap();
    let mut game = package.start(1).unwrap();
    assert!(game.set_variable("$hour", Value::Bool(true)).is_err() && game.open("nobody").is_err());
    game.set_variable("$hour", Value::Number(11.0)).unwrap();
    game.open("keeper").unwrap();
    assert_eq!(lines(&mut game), ["Good 11 o'clock, stranger."]);
    assert!(game.choices() == ["I give up."] && game.choose(1).is_err());
}

#[test]
fn the_host_says_what_its_functions_give() {
    let package = Package::open(PACKAGE).unwrap();
    let offers_a_map = |is_night| {
        let mut game = package.start(1).unwrap();
        game.set_call("is_night()", Value::Bool(is_night)).unwrap();
        game.open("keeper").unwrap();
        game.choices().contains(&"A map, please.".to_owned())
    };
    assert_eq!([false, true].map(offers_a_map), [false, true]);
    let mut game = package.start(1).unwrap();
    assert!(game.set_call("is_night()", Value::Number(1.0)).is_err());
    assert!(game.set_call("is_day()", Value::Bool(true)).is_err());
}

#[test]
fn a_failed_action_leaves_the_game_as_it_was() {
    let package = Package::open(PACKAGE).unwrap();
    let mut save: serde_json::Value = serde_json::from_str(&package.start(1).unwrap().save()).unwrap();
    save["tile"] = json!([7, 0]);
    let mut game = package.resume(&save.to_string()).unwrap();
    let before = game.save();
    assert!(matches!(game.step(Direction::Down), Err(Error::Play(_))), "this warp leads out of the game's maps");
    assert_eq!(game.save(), before);
}

#[test]
fn the_frozen_save_goes_on_in_the_frozen_package_and_in_a_new_build() {
    let scratch = tempfile::tempdir().unwrap();
    assert!(!Project::load(CONTENT).unwrap().build(scratch.path()).unwrap().has_errors());
    for path in [Path::new(PACKAGE), scratch.path()] {
        let package = Package::open(path).unwrap();
        let mut game = package.resume(&fs::read_to_string("fixtures/frozen/save.json").unwrap()).unwrap();
        assert_eq!((game.map(), game.tile(), game.count("gold"), game.health()), ("yard", (1, 1), 7, 9));
        assert_eq!((game.journal()[0].quest, game.variable("$hour")), ("lamp", Some(Value::Number(11.0))));
        assert!(game.entities().iter().all(|entity| !matches!(entity.id, Some("purse" | "well"))));
        game.choose(0).unwrap();
        assert_eq!(lines(&mut game), ["Go well, scholar. False"]);
        act(&mut game, Verb::Talk, "sage").unwrap();
        assert_eq!(lines(&mut game)[0], "You again, after 1 riddle.");
    }
    assert!(matches!(Package::open(PACKAGE).unwrap().resume("{}"), Err(Error::Play(_))));
}

/// A copy of the frozen package whose `game.json` can be replaced, with its hash kept right.
struct Edited {
    folder: tempfile::TempDir,
    index: serde_json::Value,
    game: serde_json::Value,
}

impl Edited {
    fn new() -> Edited {
        let (folder, package) = (tempfile::tempdir().unwrap(), Package::open(PACKAGE).unwrap());
        for name in package.files() {
            let path: PathBuf = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, package.file(name).unwrap()).unwrap();
        }
        let read = |name| serde_json::from_slice(&fs::read(Path::new(PACKAGE).join(name)).unwrap()).unwrap();
        Edited { folder, index: read("questwright-index.json"), game: read("game.json") }
    }

    fn with_text(&mut self, text: &str) -> Result<Package, Error> {
        self.index["files"]["game.json"] =
            json!({"bytes": text.len(), "blake3": blake3::hash(text.as_bytes()).to_string()});
        fs::write(self.folder.path().join("game.json"), text).unwrap();
        fs::write(self.folder.path().join("questwright-index.json"), self.index.to_string()).unwrap();
        Package::open(self.folder.path())
    }

    fn with(&mut self, pointer: &str, value: serde_json::Value) -> Result<Package, Error> {
        let mut game = self.game.clone();
        *game.pointer_mut(pointer).unwrap() = value;
        self.with_text(&game.to_string())
    }
}

#[test]
fn an_unsound_game_is_refused_though_its_hash_is_right() {
    let mut edited = Edited::new();
    for (pointer, value, cause) in [
        ("/player/items/0/item", json!("glod"), "unknown item `glod`"),
        ("/player/start", json!({"map": {"map": 99}}), "there is no map 99"),
        ("/goal", json!({"value": 1}), "a condition must be true or false"),
        ("/conversations/0/nodes/0/code/0", json!({"goto": 0}), "a label does not lead ahead"),
        ("/quests/0/stages", json!([]), "there are no stages, in the quest `lamp`"),
        ("/maps/0/terrain/0/rows", json!(["..", "."]), "differ in length"),
    ] {
        let error = edited.with(pointer, value).unwrap_err();
        assert!(
            matches!(&error, Error::Package { file, fault, .. } if file == "game.json" && fault.contains(cause)),
            "{error}"
        );
    }
}

#[test]
fn scripts_nest_up_to_a_limit_that_the_stack_can_bear() {
    let mut edited = Edited::new();
    let mut nested = |pointer: &str, [opening, core, closing]: [&str; 3], depth| {
        let mut game = edited.game.clone();
        *game.pointer_mut(pointer).unwrap() = json!("HERE");
        let deep = [&opening.repeat(depth), core, &closing.repeat(depth)].concat();
        rummage(&edited.with_text(&game.to_string().replace(r#""HERE""#, &deep))?)
    };
    let not = [r#"{"not":"#, r#"{"value":true}"#, "}"];
    assert!(nested("/quests/0/requires", not, 630).is_ok() && nested("/goal", not, 1_000_000).is_err());
    let chain = |length| {
        format!(
            r#"{{"chain":{{"first":{{"value":true}},"then":[{}]}}}}"#,
            vec![r#"["or",{"value":true}]"#; length].join(",")
        )
    };
    assert!(
        nested("/goal", ["", &chain(1024), ""], 0).is_ok() && nested("/goal", ["", &chain(100_000), ""], 0).is_err()
    );
    let when = [r#"{"if":{"condition":{"value":true},"then":"#, r#"{"say":[]}"#, "}}"];
    assert!(nested("/quests/0/reward/0", when, 315).is_ok() && nested("/quests/0/reward/0", when, 330).is_err());
}

fn pointers(value: &serde_json::Value, at: String, all: &mut Vec<String>) {
    match value {
        serde_json::Value::Array(values) => {
            values.iter().enumerate().for_each(|(index, value)| pointers(value, format!("{at}/{index}"), all))
        }
        serde_json::Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| pointers(value, format!("{at}/{key}"), all))
        }
        _ => {}
    }
    all.push(at);
}

/// Tries everything once on the way to the frozen game's end. Errors are fine; only a panic or a hang is not.
fn rummage(package: &Package) -> Result<(), Error> {
    let mut game = package.start(1)?;
    _ = game.set_count("key", 1);
    for round in 0..11 {
        for entity in game.entities().iter().filter(|entity| entity.within_reach) {
            for verb in [Verb::Talk, Verb::Info, Verb::Grab, Verb::Steal] {
                _ = game.act(verb, entity.index);
                _ = game.choose(0);
            }
        }
        _ = (game.tick(&[]), game.step(Direction::Right), game.animation(), game.journal(), game.take_events());
        if round == 1 {
            game = package.resume(&game.save())?;
        }
    }
    Ok(())
}

#[test]
fn a_sample_of_edits_to_a_package_never_panics_the_engine() {
    edit_and_play(11);
}

#[test]
#[ignore = "takes half a minute"]
fn no_edit_to_a_package_panics_the_engine() {
    edit_and_play(1);
}

/// Puts awkward values in each `stride`th place of `game.json`, and plays whatever still opens.
fn edit_and_play(stride: usize) {
    let (mut edited, mut all, mut opened) = (Edited::new(), Vec::new(), 0);
    pointers(&edited.game, String::new(), &mut all);
    for pointer in all.into_iter().step_by(stride) {
        let replacements = match edited.game.pointer(&pointer).unwrap() {
            serde_json::Value::Number(_) => json!([0, 1, i32::MIN, i32::MAX, u32::MAX, 1e30]),
            serde_json::Value::Bool(value) => json!([!value]),
            serde_json::Value::String(_) => json!([""]),
            serde_json::Value::Array(values) => json!([[], ([&values[..], &values[..]].concat())]),
            serde_json::Value::Object(fields) if fields.len() == 1 => {
                json!([null, {"outside": "x"}, {"value": "x"}, {"map": {"map": 0}}])
            }
            _ => json!([null]),
        };
        for value in replacements.as_array().unwrap() {
            if let Ok(package) = edited.with(&pointer, value.clone()) {
                opened += 1;
                let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| rummage(&package)));
                assert!(outcome.is_ok(), "{pointer} = {value}");
            }
        }
    }
    assert!(opened > 500 / stride, "only {opened} edits reached the engine");
}
