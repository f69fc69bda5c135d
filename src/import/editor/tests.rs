//! One map, written in every format and encoding, loads to one model.

use std::io::Write;

use base64::Engine;
use serde_json::{Value, json};

use crate::import::{Content, Context, FileKind, Files, Input, ldtk, ron, tiled};
use crate::world::{Paint, Settings, tileset_of};

const GROUND: [u32; 6] = [1, 2, 3, 4, 0, 1];
const WALLS: [u32; 6] = [0, 2, 0, 0, 0, 2];

/// The class, id, tile and fields of an entity.
type Written = (&'static str, &'static str, (u32, u32), &'static [(&'static str, &'static str)]);

const ENTITIES: [Written; 9] = [
    ("Spot", "s", (0, 0), &[("name", "Home"), ("sprite", "hut"), ("info", "It's {$n}."), ("when", "1 < 2")]),
    ("Warp", "w", (2, 0), &[("to", "cave:1,2"), ("run", "hurt 1\nheal 2")]),
    ("Pickup", "p", (0, 1), &[("item", "gold"), ("count", "3")]),
    ("Chest", "c", (1, 1), &[("items", "gold 5\nrope"), ("key", "key"), ("keep_key", "true"), ("pick", "true")]),
    ("Door", "d", (1, 0), &[("opens_when", "has('key')"), ("locked_text", "Shut.")]),
    (
        "Npc",
        "n",
        (0, 0),
        &[
            ("talk", "a\nb"),
            ("quests", "q"),
            ("steal", "give gold"),
            ("actor", "x"),
            ("faction", "f"),
            ("names", "y"),
            ("gender", "Female"),
            ("seed", "7"),
            ("patrol", "1,2\n3.5,4"),
            ("patrol_speed", "3"),
            ("patrol_looping", "true"),
        ],
    ),
    ("Npc", "m", (0, 0), &[("follow", "(target: \"n\", turn: 0.5)")]),
    ("Building", "b", (2, 1), &[("door", "2,1"), ("to", "inn:door"), ("quality", "9")]),
    ("Thing", "t", (0, 0), &[("solid", "true"), ("touch", "say Hi"), ("grab", "remove t"), ("once", "true")]),
];

const RON: &str = r#"(tile_size: 16, tilesets: ["t.png"], layers: [(tiles: [[1, 2, 3], [4, 0, 1]])], collision: [".#.", "..#"], entities: [
    Spot(id: "s", at: (0, 0), name: "Home", sprite: "hut", info: "It's {$n}.", when: "1 < 2"),
    Warp(id: "w", at: (2, 0), to: "cave:1,2", run: ["hurt 1", "heal 2"]),
    Pickup(id: "p", at: (0, 1), item: "gold", count: 3),
    Chest(id: "c", at: (1, 1), items: {"gold": 5, "rope": 1}, key: "key", keep_key: true, pick: "true"),
    Door(id: "d", at: (1, 0), opens_when: "has('key')", locked_text: "Shut."),
    Npc(id: "n", at: (0, 0), talk: ["a", "b"], quests: ["q"], steal: ["give gold"], actor: "x", faction: "f", names: "y",
        gender: Female, seed: 7, patrol: (points: [(1, 2), (3.5, 4)], speed: 3, looping: true)),
    Npc(id: "m", at: (0, 0), follow: (target: "n", turn: 0.5)),
    Building(id: "b", at: (2, 1), door: (2, 1), to: "inn:door", quality: 9),
    Thing(id: "t", at: (0, 0), solid: true, touch: ["say Hi"], grab: ["remove t"], once: true),
])"#;

const TSX: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="t.png"/></tileset>"#;
const TSJ: &str = r#"{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "t.png"}"#;

fn packed(cells: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = cells.iter().flat_map(|cell| cell.to_le_bytes()).collect();
    let (mut out, level) = (Vec::new(), flate2::Compression::default());
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut out, level).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut out, level).write_all(&bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(&bytes[..], &mut out, ruzstd::encoding::CompressionLevel::Fastest),
        _ => out = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(out)
}

fn tmx(encoding: &str, compression: &str, infinite: bool, tileset: &str) -> String {
    let layer = |name: &str, visible: u8, cells: &[u32]| {
        let mut data = match encoding {
            "" => cells.iter().map(|cell| format!("<tile gid=\"{cell}\"/>")).collect(),
            "csv" => format!("{cells:?}").replace(['[', ']'], "\n"),
            _ => packed(cells, compression),
        };
        if infinite {
            data = format!(r#"<chunk x="0" y="0" width="3" height="2">{data}</chunk>"#);
        }
        format!(
            r#"<layer name="{name}" visible="{visible}"><data encoding="{encoding}" compression="{compression}">{data}</data></layer>"#
        )
    };
    let objects = ENTITIES.map(|(class, id, (x, y), fields)| {
        let fields = fields
            .iter()
            .map(|(name, value)| format!("<property name=\"{name}\">{}</property>", value.replace('<', "&lt;")));
        let place = format!(r#"x="{}" y="{}" width="16" height="16""#, x * 16, y * 16);
        format!(
            r#"<object class="{class}" name="{id}" {place}><properties>{}</properties></object>"#,
            fields.collect::<String>()
        )
    });
    let layers = [layer("ground", 1, &GROUND), layer("collision", 0, &WALLS)].concat();
    let size = format!(r#"width="3" height="2" tilewidth="16" tileheight="16" infinite="{}""#, u8::from(infinite));
    format!("<map {size}>{tileset}<group>{layers}</group><objectgroup>{}</objectgroup></map>", objects.concat())
}

/// With no `compression`, layers are lists of numbers.
fn tmj(compression: Option<&str>, infinite: bool, old: bool, tileset: &str) -> String {
    let layer = |name: &str, visible: bool, cells: &[u32]| {
        let data = compression.map_or(json!(cells), |compression| json!(packed(cells, compression)));
        let (key, data) = if infinite {
            ("chunks", json!([{"x": 0, "y": 0, "width": 3, "height": 2, "data": data}]))
        } else {
            ("data", data)
        };
        json!({"type": "tilelayer", "name": name, "visible": visible, "compression": compression, key: data})
    };
    let objects = ENTITIES.map(|(class, id, (x, y), fields)| {
        let properties: Value = match old {
            true => fields.iter().copied().collect(),
            false => fields.iter().map(|(name, value)| json!({"name": name, "value": value})).collect(),
        };
        json!({"type": class, "name": id, "x": x * 16, "y": y * 16, "width": 16, "height": 16, "properties": properties})
    });
    let layers = json!([layer("ground", true, &GROUND), layer("collision", false, &WALLS), {"type": "objectgroup", "objects": objects}]);
    let size = format!(r#""width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "infinite": {infinite}"#);
    format!(r#"{{"orientation": "orthogonal", {size}, "tilesets": [{tileset}], "layers": {layers}}}"#)
}

fn ldtk_level() -> Value {
    let entities = ENTITIES.map(|(class, id, (x, y), fields)| {
        let value = |text: &str| if text.contains('\n') { text.lines().collect() } else { json!(text) };
        let fields: Value = fields
            .iter()
            .chain([&("id", id)])
            .map(|(name, text)| json!({"__identifier": name, "__value": value(text)}))
            .collect();
        json!({"__identifier": class, "px": [x * 16, y * 16], "fieldInstances": fields})
    });
    let tiles = (0..).zip(GROUND).filter(|&(_, gid)| gid > 0);
    let tiles: Value = tiles.map(|(cell, gid)| json!({"px": [cell % 3 * 16, cell / 3 * 16], "src": [(gid - 1) % 2 * 16, (gid - 1) / 2 * 16]})).collect();
    let layer = |name: &str, kind: &str, key: &str, value: Value| json!({"__identifier": name, "__type": kind, "__gridSize": 16, "__cWid": 3, "__cHei": 2, "__tilesetDefUid": 1, key: value});
    json!({"identifier": "a", "pxWid": 48, "pxHei": 32, "layerInstances": [
        layer("things", "Entities", "entityInstances", json!(entities)),
        layer("collision", "IntGrid", "intGridCsv", json!(WALLS)),
        layer("ground", "Tiles", "gridTiles", tiles),
    ]})
}

fn every_form() -> Vec<(&'static str, String)> {
    let tilesets = ["t.tsx", "t.tsj"].map(|name| {
        (format!(r#"<tileset firstgid="1" source="{name}"/>"#), format!(r#"{{"firstgid": 1, "source": "{name}"}}"#))
    });
    let mut forms = Vec::new();
    for (in_xml, in_json) in tilesets.iter().chain([&(TSX.to_owned(), TSJ.to_owned())]) {
        for infinite in [false, true] {
            forms.extend(["", "csv"].map(|encoding| ("a.tmx", tmx(encoding, "", infinite, in_xml))));
            forms.extend([
                ("a.tmj", tmj(None, infinite, false, in_json)),
                ("a.json", tmj(None, infinite, true, in_json)),
            ]);
            for compression in ["", "zlib", "gzip", "zstd"] {
                forms.push(("a.tmx", tmx("base64", compression, infinite, in_xml)));
                forms.push(("a.tmj", tmj(Some(compression), infinite, false, in_json)));
            }
        }
    }
    let defs = json!({"tilesets": [{"uid": 1, "relPath": "t.png", "tileGridSize": 16}]});
    let worlds = json!([{"levels": [{"identifier": "a", "externalRelPath": "a.ldtkl"}]}]);
    forms.push(("p.ldtk", json!({"defs": defs, "levels": [ldtk_level()]}).to_string()));
    forms.push(("p.ldtk", json!({"defs": defs, "levels": [], "worlds": worlds}).to_string()));
    forms
}

/// The model as text, without its spans.
fn model(folder: &std::path::Path, name: &str, text: &str) -> String {
    std::fs::write(folder.join(name), text).unwrap();
    let (files, settings, mut findings) = (Files::new(folder.to_owned()), Settings::default(), Default::default());
    let (kind, id) = FileKind::of(name).unwrap();
    let read = match kind {
        FileKind::RonMap => ron::map::read,
        FileKind::Ldtk => ldtk::read,
        _ => |input: &Input, context: &Context, findings: &mut _| {
            tiled::read(input, context, &Default::default(), findings)
        },
    };
    let input = Input { kind, id, source: files.text(name).unwrap(), readable: true };
    let Content { maps, .. } = read(&input, &Context { files: &files, settings: &settings }, &mut findings);
    assert_eq!((&*findings, &*files.findings()), (&[][..], &[][..]), "{text}");
    let [(map, entities)] = &maps[..] else { panic!("{} maps in {text}", maps.len()) };
    let mut pictures = Vec::new();
    for layer in &map.art.layers {
        match &layer.paint {
            Paint::Stamps(stamps) => pictures
                .extend(stamps.iter().map(|stamp| (map.tile_at_pixel(stamp.at.0, stamp.at.1), stamp.picture.corner))),
            Paint::Tiles(patches) => pictures.extend(patches[0].strips(|gid| gid.0 != 0).map(|(strip, gid)| {
                let (tileset, tile) = tileset_of(&map.art.tilesets, gid.0).unwrap();
                (strip.at, tileset.picture(tile).unwrap().corner)
            })),
        }
    }
    let text = format!("{:?}", (&map.id, map.tile_size, &map.terrain, pictures, entities));
    let mut pieces = text.split("Span {");
    pieces.next().into_iter().chain(pieces.map(|piece| piece.split_once('}').unwrap().1)).collect()
}

#[test]
fn one_map_in_every_format_loads_to_the_same_model() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    image::RgbaImage::new(32, 32).save(folder.join("t.png")).unwrap();
    for (name, text) in [("t.tsx", TSX), ("t.tsj", TSJ), ("a.ldtkl", &ldtk_level().to_string())] {
        std::fs::write(folder.join(name), text).unwrap();
    }
    let wanted = model(folder, "a.map.ron", RON);
    assert!(wanted.contains("[Floor, Wall, Floor, Floor, Floor, Wall]") && wanted.contains("(16, 16))"));
    for (name, text) in every_form() {
        assert_eq!(model(folder, name, &text), wanted, "{text}");
    }
}
