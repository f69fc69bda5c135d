//! The author's own data reaches the package, and through the library a game.

use questwright::{Event, Package};
use serde_json::{Value, json};

use crate::support::{Game, NOTHING};

fn built(game: &Game) -> Package {
    assert_eq!(game.messages("build -o out"), NOTHING);
    Package::open(game.path("out")).unwrap()
}

const MANIFEST: (&str, &str) = ("questwright.ron", r#"(player: (start: "a:0,0"), host: (conversations: ["*"]))"#);

#[test]
fn of_tables_and_of_a_ron_map() {
    let table = r#"{"price": 40, "weight": 0.1, "rare": true, "uses": ["sell", {"to": "smith"}] /* why */}"#;
    let map = r#"(properties: {"music": "calm"}, layers: [(name: "ground", tiles: [[0]], properties: {"depth": -1})],
        entities: [Spot(at: (0, 0), properties: {"glow": 2})])"#;
    let package = built(&Game::new(&[
        ("questwright.ron", r#"(player: (start: "a:0,0"), rules: {"quest::*": Allow})"#),
        ("a.data.ron", &format!(r#"(items: {{"gem": (data: {table})}}, actors: {{"hero": (data: {{"xp": 1}})}})"#)),
        ("q.quest.ron", r#"(stages: [(id: "go")], data: {"icon": "ui/q"})"#),
        ("a.map.ron", map),
    ]));
    let gem = json!({"price": 40, "weight": 0.1, "rare": true, "uses": ["sell", {"to": "smith"}]});
    assert_eq!(json!(package.item_data("gem")), gem);
    assert_eq!(
        json!([package.actor_data("hero"), package.quest_data("q"), package.item_data("hero")]),
        json!([{"xp": 1}, {"icon": "ui/q"}, null])
    );
    let game = package.start(1).unwrap();
    let map = game.map_data();
    assert_eq!(
        json!([map.properties, map.layers[0].name, map.layers[0].properties]),
        json!([{"music": "calm"}, "ground", {"depth": -1}])
    );
    assert_eq!(game.entities()[0].properties["glow"], 2);
}

#[test]
fn what_json_cannot_hold_is_refused() {
    for value in ["Red", "(1, 2)", "NaN", r#"{"a": 1, "a": 2}"#, &("[".repeat(9999) + &"]".repeat(9999))] {
        let findings = Game::new(&[("a.data.ron", &format!("(items: {{\"gem\": (data: {{\n\"x\": {value}}})}})"))])
            .findings("check");
        assert!(findings.len() == 1 && findings[0].ends_with(" a.data.ron:2"), "{findings:?}");
    }
}

const TMX: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
<properties><property name="zip" value="007"/><property name="level" type="int" value="7"/></properties>
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="t.png"/>
  <tile id="1" type="grass"><properties><property name="wet" type="bool" value="true"/></properties></tile></tileset>
<layer name="ground"><properties><property name="drift" type="float" value="0.5"/></properties><data encoding="csv">1,2</data></layer>
<layer name="zones" visible="0"><data encoding="csv">2,0</data></layer>
<objectgroup name="things">
  <object id="1" name="home" type="Spot" x="0" y="0" width="16" height="16"><properties>
    <property name="lamp" type="object" value="2"/>
    <property name="sounds" type="list"><item value="hum"/></property>
    <property name="wind" type="class" propertytype="Wind"><properties><property name="speed" type="int" value="3"/></properties></property>
  </properties></object>
  <object id="2" name="torch" type="light" x="20" y="4"><polyline points="0,0 3,4"/></object>
</objectgroup></map>"#;

fn as_json_map() -> Value {
    let home = json!({"id": 1, "name": "home", "type": "Spot", "x": 0, "y": 0, "width": 16, "height": 16, "properties": [
        {"name": "lamp", "type": "object", "value": 2},
        {"name": "sounds", "type": "list", "value": [{"type": "string", "value": "hum"}]},
        {"name": "wind", "type": "class", "propertytype": "Wind", "value": {"speed": 3}},
    ]});
    let torch = json!({"id": 2, "name": "torch", "type": "light", "x": 20, "y": 4, "polyline": [{"x": 0, "y": 0}, {"x": 3, "y": 4}]});
    let grass = json!({"id": 1, "type": "grass", "properties": [{"name": "wet", "type": "bool", "value": true}]});
    json!({"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 16, "tileheight": 16,
        "properties": [{"name": "zip", "type": "string", "value": "007"}, {"name": "level", "type": "int", "value": 7}],
        "tilesets": [{"firstgid": 1, "name": "t", "tilewidth": 16, "tileheight": 16, "image": "t.png", "tiles": [grass]}],
        "layers": [
            {"type": "tilelayer", "name": "ground", "data": [1, 2], "properties": [{"name": "drift", "type": "float", "value": 0.5}]},
            {"type": "tilelayer", "name": "zones", "visible": false, "data": [2, 0]},
            {"type": "objectgroup", "name": "things", "objects": [home, torch]},
    ]})
}

#[test]
fn of_a_tiled_map_in_either_syntax() {
    for (name, text) in [("a.tmx", TMX.to_owned()), ("a.tmj", as_json_map().to_string())] {
        let package = built(Game::new(&[MANIFEST, (name, &text)]).write_png("t.png", 32, 16));
        let map = package.map_data("a").unwrap();
        assert_eq!(json!(map.properties), json!({"zip": "007", "level": 7}));
        let layers: Vec<_> =
            map.layers.iter().map(|layer| (&*layer.name, layer.is_drawn, layer.tile_at((1, 0)))).collect();
        assert_eq!(layers, [("ground", true, Some(2)), ("things", true, None), ("zones", false, None)]);
        assert_eq!((map.layers[2].tile_at((0, 0)), map.layers[2].tile_at((2, -1))), (Some(2), None));
        assert_eq!(
            json!([map.layers[0].properties, map.tiles[&2].class, map.tiles[&2].properties]),
            json!([{"drift": 0.5}, "grass", {"wet": true}])
        );
        let [torch] = &map.objects[..] else { panic!("{:?}", map.objects) };
        assert_eq!([&torch.name, &torch.class, &torch.layer, &torch.shape], ["torch", "light", "things", "polyline"]);
        assert_eq!((torch.at, &torch.points[..]), ((20.0, 4.0), &[(0.0, 0.0), (3.0, 4.0)][..]));
        let home = package.start(1).unwrap().entities()[0].properties.clone();
        assert_eq!(json!(home), json!({"lamp": torch.editor_id, "sounds": ["hum"], "wind.speed": 3}));
    }
}

#[test]
fn a_file_that_a_property_names_is_not_copied_and_the_build_says_so() {
    let game = Game::new(&[MANIFEST, ("a.tmx", TMX), ("calm.ogg", "")]);
    game.write_png("t.png", 32, 16);
    assert!(!game.run("build -o out").stderr.contains("custom properties"));
    game.write("a.tmx", TMX.replace(r#"name="zip" value="007""#, r#"name="music" type="file" value="calm.ogg""#));
    let said = game.run("build -o out").stderr;
    assert!(said.contains("custom properties name 1 file, such as `calm.ogg`"), "{said}");
    assert_eq!(built(&game).map_data("a").unwrap().properties["music"], "calm.ogg");
    assert!(!game.contents("out").keys().any(|name| name.ends_with(".ogg")));
}

#[test]
fn of_an_ldtk_level() {
    let values =
        json!({"dark": false, "code": "12", "odds": [4], "none": [], "unset": null, "icon": {"tilesetUid": 1, "x": 0}});
    let fields: Vec<_> = values
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, value)| json!({"__identifier": name, "__value": value}))
        .collect();
    let tileset = json!({"uid": 1, "identifier": "T", "relPath": "t.png", "tileGridSize": 16,
        "enumTags": [{"enumValueId": "Water", "tileIds": [1]}], "customData": [{"tileId": 1, "data": "splash"}]});
    let bird =
        json!({"__identifier": "Bird", "iid": "b", "px": [16, 0], "width": 16, "height": 16, "fieldInstances": fields});
    let layers = json!([
        {"__identifier": "Life", "__type": "Entities", "__gridSize": 16, "entityInstances": [bird]},
        {"__identifier": "Biome", "__type": "IntGrid", "__gridSize": 16, "__cWid": 2, "__cHei": 1, "intGridCsv": [0, 3],
            "__tilesetDefUid": 1, "autoLayerTiles": [{"px": [16, 0], "src": [16, 0], "t": 1}]},
    ]);
    let level =
        json!({"identifier": "a", "pxWid": 32, "pxHei": 16, "fieldInstances": fields, "layerInstances": layers});
    let project = json!({"defs": {"tilesets": [tileset]}, "levels": [level]}).to_string();
    let map = built(Game::new(&[MANIFEST, ("p.ldtk", &project)]).write_png("t.png", 32, 16)).map_data("a").unwrap();
    assert_eq!(
        json!([map.properties, map.objects[0].properties, map.objects[0].class]),
        json!([values, values, "Bird"])
    );
    let [biome] = &map.layers[..] else { panic!("{:?}", map.layers) };
    assert_eq!((&*biome.name, biome.value_at((0, 0)), biome.value_at((1, 0))), ("Biome", None, Some(3)));
    assert_eq!(json!(map.tiles[&biome.tile_at((1, 0)).unwrap()].properties), json!({"Water": true, "data": "splash"}));
}

#[test]
fn of_yarn_lines_and_choices() {
    let yarn = "title: Elder\n---\nElder: Hello. #line:hello #portrait:sad\n-> Never <<if dice(2) > 2>> #line:no\n-> Me:  Bye #line:bye #wave\n===\n";
    let game = Game::new(&[MANIFEST, ("a.map.ron", r#"(collision: ["."])"#), ("e.yarn", yarn)]);
    game.write("questwright.ron", MANIFEST.1.replacen('(', r#"(rules: {"expr::*": Allow}, "#, 1));
    let package = built(&game);
    let line = &game.read_json("out/game.json")["conversations"][0]["nodes"][0]["code"][0]["line"];
    assert_eq!(
        json!([line["text"], line["id"], line["tags"]]),
        json!([[{"words": "Hello."}], "line:hello", ["portrait:sad"]])
    );
    let mut game = package.start(1).unwrap();
    game.open("Elder").unwrap();
    let events = game.take_events();
    let [Event::Line { text, id, tags, .. }] = &events[..] else { panic!("{events:?}") };
    assert_eq!(json!([text, id, tags]), json!(["Hello.", "line:hello", ["portrait:sad"]]));
    let choices: Vec<_> =
        game.tagged_choices().iter().map(|choice| json!([choice.text, choice.id, choice.tags])).collect();
    assert_eq!(choices, [json!(["Me:  Bye", "line:bye", ["wave"]])]);
}
