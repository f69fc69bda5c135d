//! Builds a game's JSON from a few lines.

use serde_json::{Value, json};

use crate::support::Game;

pub const ACTION: u32 = 0;
pub const TOUCH: u32 = 1;
pub const AUTORUN: u32 = 3;
pub const PARALLEL: u32 = 4;

pub const PLAYER: i32 = -1;
pub const THIS: i32 = 0;

/// Steps of a route.
pub const DOWN: u32 = 1;
pub const LEFT: u32 = 2;
pub const RIGHT: u32 = 3;
pub const UP: u32 = 4;
pub const BACKWARD: u32 = 13;
pub const THROUGH_ON: u32 = 37;

/// Floor, wall, water, counter, ladder, a floor that hurts, and a floor that is closed on its south side.
const SIGNS: &str = ".#~=H!_";
const FLAGS: [u32; 8] = [0x10, 0x600, 0xe0f, 0x80f, 0xe8f, 0x620, 0x700, 0x601];
pub const FLOOR_TILE: u32 = 1;

/// The player starts at 1,1.
pub const ROOM: [&str; 5] = ["#######", "#.....#", "#.....#", "#.....#", "#######"];

pub type Commands = Vec<Value>;

pub fn command(code: u32, parameters: Value) -> Commands {
    vec![json!({"code": code, "indent": 0, "parameters": parameters})]
}

pub fn bare(code: u32) -> Commands {
    command(code, json!([]))
}

/// `head`, with `body` indented under it.
pub fn block(head: Commands, body: &[Commands]) -> Commands {
    let mut body = [body.concat(), bare(0)].concat();
    body.iter_mut().for_each(|each| each["indent"] = json!(each["indent"].as_u64().unwrap() + 1));
    [head, body].concat()
}

pub fn branch(condition: Value, then: &[Commands]) -> Commands {
    [block(command(111, condition), then), bare(412)].concat()
}

pub fn repeat(body: &[Commands]) -> Commands {
    [block(bare(112), body), bare(413)].concat()
}

/// The choices are `a`, `b` and so on.
pub fn choose(arms: &[Commands]) -> Commands {
    let texts: Vec<char> = ('a'..).take(arms.len()).collect();
    let arm = |(index, arm): (usize, &Commands)| block(command(402, json!([index, ""])), std::slice::from_ref(arm));
    [command(102, json!([texts, -1])), arms.iter().enumerate().flat_map(arm).collect(), bare(404)].concat()
}

pub fn say(text: &str) -> Commands {
    [command(101, json!(["", 0, 0, 2])), command(401, json!([text]))].concat()
}

pub fn switch(id: u32, on: bool) -> Commands {
    command(121, json!([id, id, u32::from(!on)]))
}

pub fn self_switch(letter: &str) -> Commands {
    command(123, json!([letter, 0]))
}

pub fn set(variable: u32, value: i64) -> Commands {
    command(122, json!([variable, variable, 0, 0, value]))
}

pub fn add(variable: u32, value: i64) -> Commands {
    command(122, json!([variable, variable, 1, 0, value]))
}

/// Control Variables, from Game Data.
pub fn read(variable: u32, data: [i32; 3]) -> Commands {
    command(122, json!([variable, variable, 0, 3, data[0], data[1], data[2]]))
}

pub fn give(item: u32) -> Commands {
    command(126, json!([item, 0, 0, 1]))
}

pub fn wait(frames: u32) -> Commands {
    command(230, json!([frames]))
}

pub fn call(common_event: u32) -> Commands {
    command(117, json!([common_event]))
}

pub fn transfer(map: u32, x: i32, y: i32) -> Commands {
    command(201, json!([0, map, x, y, 0, 0]))
}

pub fn erase() -> Commands {
    bare(214)
}

/// Each step is its code, or a list of its code and its parameters. The options are among `wait`, `skip` and `repeat`.
pub fn move_route(steps: Value, options: &str) -> Value {
    let step = |step: &Value| match step.as_array() {
        Some(parts) => json!({"code": parts[0], "parameters": parts[1..]}),
        None => json!({"code": step}),
    };
    let list: Vec<Value> = steps.as_array().unwrap().iter().chain([&json!(0)]).map(step).collect();
    json!({"list": list, "wait": options.contains("wait"), "skippable": options.contains("skip"), "repeat": options.contains("repeat")})
}

pub fn route(who: i32, steps: Value, options: &str) -> Commands {
    command(205, json!([who, move_route(steps, options)]))
}

fn merge(into: &mut Value, changes: Value) {
    for (key, value) in changes.as_object().unwrap().clone() {
        if value.is_object() && into[&key].is_object() { merge(&mut into[&key], value) } else { into[&key] = value }
    }
}

#[derive(Clone)]
pub struct Page(Value);

/// One that the action button sets off is solid, and any other is below the characters.
pub fn page(trigger: u32, commands: &[Commands]) -> Page {
    Page(json!({
        "conditions": {}, "directionFix": false, "through": false, "trigger": trigger,
        "image": {"characterIndex": 0, "characterName": "", "direction": 2, "pattern": 1, "tileId": 0},
        "list": ([commands.concat(), bare(0)].concat()), "priorityType": u32::from(trigger == ACTION),
        "moveFrequency": 3, "moveRoute": move_route(json!([]), "repeat"), "moveSpeed": 4, "moveType": 0,
    }))
}

/// An autorun that erases itself.
pub fn scene(commands: &[Commands]) -> Page {
    page(AUTORUN, &[commands.concat(), erase()])
}

/// The empty page that ends an event once its self switch A is on.
pub fn done() -> Page {
    page(TOUCH, &[]).after("A")
}

impl Page {
    pub fn with(mut self, changes: Value) -> Page {
        merge(&mut self.0, changes);
        self
    }

    pub fn when(self, switch: u32) -> Page {
        self.with(json!({"conditions": {"switch1Valid": true, "switch1Id": switch}}))
    }

    pub fn after(self, letter: &str) -> Page {
        self.with(json!({"conditions": {"selfSwitchValid": true, "selfSwitchCh": letter}}))
    }

    pub fn solid(self) -> Page {
        self.with(json!({"priorityType": 1}))
    }
}

#[derive(Clone)]
pub struct Editor {
    /// By the names of their files.
    files: Value,
    plugins: Vec<Value>,
    map: String,
}

impl Editor {
    /// An MV game whose first map is [`ROOM`].
    pub fn new() -> Editor {
        Editor::on(&ROOM)
    }

    pub fn on(rows: &[&str]) -> Editor {
        let vehicle = json!({"characterName": "", "startMapId": 0, "startX": 0, "startY": 0});
        let names = vec![""; 10];
        let files = json!({
            "System": {
                "gameTitle": "Test", "startMapId": 1, "startX": 1, "startY": 1, "partyMembers": [1], "optFollowers": true,
                "switches": names, "variables": names, "equipTypes": ["", "Weapon"], "boat": vehicle, "ship": vehicle, "airship": vehicle,
                "terms": {"basic": ["Level"], "messages": {"levelUp": "%1 is %2 %3!", "obtainSkill": "%1 learned!"}},
            },
            "Actors": [null], "Classes": [null], "Skills": [null], "Items": [null], "Weapons": [null], "Armors": [null],
            "Enemies": [null], "Troops": [null], "States": [null], "Animations": [null], "Tilesets": [null],
            "CommonEvents": [null], "MapInfos": [null],
        });
        let actor =
            json!({"classId": 1, "initialLevel": 1, "maxLevel": 9, "equips": [0], "traits": [], "characterName": ""});
        let parameters = vec![[30; 10]; 8];
        Editor { files, plugins: Vec::new(), map: String::new() }
            .row("Actors", "Hero", actor.clone())
            .row("Actors", "Friend", actor)
            .row(
                "Classes",
                "",
                json!({"expParams": [30, 20, 30, 30], "params": parameters, "learnings": [], "traits": []}),
            )
            .state(json!({"restriction": 4}))
            .row("Tilesets", "", json!({"flags": FLAGS, "tilesetNames": []}))
            .item("Key", json!({}))
            .map("Hall", rows)
    }

    pub fn mz(self) -> Editor {
        self.change("System", json!({"advanced": {"screenWidth": 816, "screenHeight": 624}}))
    }

    pub fn change(mut self, file: &str, changes: Value) -> Editor {
        merge(&mut self.files[file], changes);
        self
    }

    /// Adds it to a table, under the next number.
    pub fn row(mut self, table: &str, name: &str, fields: Value) -> Editor {
        let rows = self.files[table].as_array_mut().unwrap();
        let mut row = json!({"id": rows.len(), "name": name, "note": ""});
        merge(&mut row, fields);
        rows.push(row);
        self
    }

    pub fn item(self, name: &str, changes: Value) -> Editor {
        let mut item = json!({"itypeId": 2, "price": 5, "consumable": true, "occasion": 2, "effects": []});
        merge(&mut item, changes);
        self.row("Items", name, item)
    }

    pub fn state(self, changes: Value) -> Editor {
        let mut state = json!({"restriction": 0, "priority": 1, "minTurns": 1, "maxTurns": 1, "traits": []});
        merge(&mut state, changes);
        self.row("States", "", state)
    }

    pub fn common_event(self, commands: &[Commands]) -> Editor {
        self.row(
            "CommonEvents",
            "",
            json!({"trigger": 0, "switchId": 1, "list": ([commands.concat(), bare(0)].concat())}),
        )
    }

    /// The events that follow go on this map.
    pub fn map(mut self, name: &str, rows: &[&str]) -> Editor {
        self.map = format!("Map{:03}", self.files["MapInfos"].as_array().unwrap().len());
        let mut tiles: Vec<usize> = rows.concat().chars().map(|sign| SIGNS.find(sign).unwrap() + 1).collect();
        tiles.resize(tiles.len() * 6, 0);
        self.files[&self.map] = json!({
            "width": rows[0].len(), "height": rows.len(), "tilesetId": 1, "scrollType": 0, "note": "", "parallaxName": "",
            "encounterList": [], "encounterStep": 30, "data": tiles, "events": [null],
        });
        self.row("MapInfos", name, json!({}))
    }

    pub fn event(self, x: i32, y: i32, pages: &[Page]) -> Editor {
        self.named_event("", x, y, pages)
    }

    pub fn named_event(mut self, name: &str, x: i32, y: i32, pages: &[Page]) -> Editor {
        let events = self.files[&self.map]["events"].as_array_mut().unwrap();
        let pages: Vec<&Value> = pages.iter().map(|page| &page.0).collect();
        events.push(json!({"id": events.len(), "name": name, "note": "", "x": x, "y": y, "pages": pages}));
        self
    }

    /// Of the last event.
    pub fn note(mut self, note: &str) -> Editor {
        self.files[&self.map]["events"].as_array_mut().unwrap().last_mut().unwrap()["note"] = json!(note);
        self
    }

    pub fn plugin(mut self, name: &str, parameters: Value) -> Editor {
        self.plugins.push(json!({"name": name, "status": true, "description": "", "parameters": parameters}));
        self
    }

    pub fn save(&self) -> Game {
        let game = Game::new(&[]);
        self.save_in(&game, "");
        game
    }

    /// One event a line: the first is on line 3.
    pub fn save_in(&self, game: &Game, folder: &str) {
        for (name, value) in self.files.as_object().unwrap() {
            let text = value.to_string().replace("[null,", "[\nnull,").replace(",{\"id\":", ",\n{\"id\":");
            game.write(&format!("{folder}data/{name}.json"), text);
        }
        game.write(&format!("{folder}js/plugins.js"), format!("var $plugins =\n{};\n", json!(self.plugins)));
    }

    /// The state after each of these inputs, which commas part.
    pub fn trace(&self, inputs: &str) -> Vec<Value> {
        trace(&self.save(), inputs)
    }

    pub fn after(&self, inputs: &str) -> Value {
        self.trace(inputs).pop().unwrap()
    }

    /// Each finding of `check`, as `severity code` and then the numbers of its map and event.
    pub fn check(&self) -> Vec<String> {
        findings(&self.save(), "check")
    }

    pub fn messages(&self) -> Vec<String> {
        self.save().messages("check")
    }
}

pub fn trace(game: &Game, inputs: &str) -> Vec<Value> {
    let run = game.run_with_input("simulate --trace", &inputs.replace(',', "\n"));
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn findings(game: &Game, arguments: &str) -> Vec<String> {
    let describe = |finding: &Value| {
        let numbers = ["map", "event"].into_iter().filter_map(|key| finding["place"][key].as_u64());
        let place: Vec<String> = numbers.map(|number| number.to_string()).collect();
        format!("{} {} {}", finding["severity"].as_str().unwrap(), finding["code"].as_str().unwrap(), place.join(":"))
            .trim_end()
            .to_owned()
    };
    game.json(arguments)["diagnostics"].as_array().unwrap().iter().map(describe).collect()
}

pub fn tile(state: &Value) -> (i64, i64) {
    (state["x"].as_i64().unwrap(), state["y"].as_i64().unwrap())
}
