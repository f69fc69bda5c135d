//! An LDtk project with the entities, a layer for them and one for walls. LDtk imports no definitions by themselves.

use serde_json::{Value, json};

use super::COLOURS;
use crate::import::editor::classes::{CLASSES, Class, Field, FieldKind};

const VERSION: &str = "1.5.3";
const GRID: u32 = 16;
/// Of the first level, in tiles.
const SIDE: u32 = 16;
const LAYERS: [(&str, &str); 2] = [("Entities", "Entities"), ("Collision", "IntGrid")];

/// Hands out the numbers by which LDtk knows definitions.
struct Uids(u32);

impl Uids {
    fn next(&mut self) -> u32 {
        self.0 += 1;
        self.0
    }
}

fn iid(number: u32) -> String {
    format!("71756573-7477-4269-8768-{number:012x}")
}

/// One object with the members of all. A single `json!` of this size would nest too deep to compile.
fn merged<const N: usize>(parts: [Value; N]) -> Value {
    Value::Object(
        parts.iter().filter_map(Value::as_object).flatten().map(|(key, value)| (key.clone(), value.clone())).collect(),
    )
}

pub fn project() -> Value {
    let mut uids = Uids(0);
    let layers = LAYERS.map(|(name, kind)| (name, kind, uids.next()));
    let entities: Value = CLASSES.iter().zip(COLOURS).map(|(class, colour)| entity(class, colour, &mut uids)).collect();
    let defs = json!({
        "layers": layers.map(layer), "entities": entities, "tilesets": [], "enums": [], "externalEnums": [],
        "levelFields": [],
    });
    let header = json!({"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": VERSION});
    let level = level(&layers, uids.next());
    let pixels = SIDE * GRID;
    merged([
        // Any other style would capitalise the fields' names.
        json!({
            "__header__": header, "iid": iid(0), "dummyWorldIid": iid(u32::MAX), "jsonVersion": VERSION,
            "appBuildId": 473703, "nextUid": uids.next(), "identifierStyle": "Free", "toc": [], "worlds": [],
            "worldLayout": "Free", "worldGridWidth": pixels, "worldGridHeight": pixels, "flags": [],
        }),
        json!({
            "defaultLevelWidth": pixels, "defaultLevelHeight": pixels, "defaultPivotX": 0, "defaultPivotY": 0,
            "defaultGridSize": GRID, "defaultEntityWidth": GRID, "defaultEntityHeight": GRID, "bgColor": "#40465B",
            "defaultLevelBgColor": "#696A79", "levelNamePattern": "Level_%idx", "customCommands": [],
        }),
        json!({
            "minifyJson": false, "externalLevels": false, "exportTiled": false, "simplifiedExport": false,
            "imageExportMode": "None", "exportLevelBg": true, "backupOnSave": false, "backupLimit": 10,
            "defs": defs, "levels": [level],
        }),
    ])
}

fn layer((name, kind, uid): (&str, &str, u32)) -> Value {
    let wall = json!({"value": 1, "identifier": "wall", "color": "#000000", "groupUid": 0});
    merged([
        json!({
            "__type": kind, "type": kind, "identifier": name, "uid": uid, "gridSize": GRID, "guideGridWid": 0,
            "guideGridHei": 0, "displayOpacity": 1, "inactiveOpacity": 0.6, "hideInList": false,
            "hideFieldsWhenInactive": true, "canSelectWhenInactive": true, "renderInWorldView": true,
        }),
        json!({
            "pxOffsetX": 0, "pxOffsetY": 0, "parallaxFactorX": 0, "parallaxFactorY": 0, "parallaxScaling": true,
            "requiredTags": [], "excludedTags": [], "uiFilterTags": [], "useAsyncRender": false,
            "intGridValues": Vec::from_iter((kind == "IntGrid").then_some(wall)), "intGridValuesGroups": [],
            "autoRuleGroups": [], "tilePivotX": 0, "tilePivotY": 0,
        }),
    ])
}

fn entity(class: &Class, colour: &str, uids: &mut Uids) -> Value {
    let fields: Value = class.fields().filter_map(|own| field(own, class, uids)).collect();
    merged([
        json!({
            "identifier": class.name, "uid": uids.next(), "tags": [], "exportToToc": false, "allowOutOfBounds": false,
            "width": GRID, "height": GRID, "resizableX": true, "resizableY": true, "keepAspectRatio": false,
            "color": format!("#{colour}"), "fieldDefs": fields,
        }),
        json!({
            "tileOpacity": 1, "fillOpacity": 0.6, "lineOpacity": 1, "hollow": false, "renderMode": "Rectangle",
            "showName": true, "tileRenderMode": "FitInside", "nineSliceBorders": [], "maxCount": 0,
            "limitScope": "PerLevel", "limitBehavior": "MoveLastOne", "pivotX": 0, "pivotY": 0,
        }),
    ])
}

fn field((name, kind): Field, class: &Class, uids: &mut Uids) -> Option<Value> {
    let (kind, is_array) = match kind {
        FieldKind::Implied => return None,
        FieldKind::Lines if name == "patrol" => ("Point", true),
        FieldKind::Lines => ("String", true),
        FieldKind::Text => ("String", false),
        FieldKind::Flag => ("Bool", false),
        FieldKind::Whole => ("Int", false),
        FieldKind::Number => ("Float", false),
        FieldKind::Point => ("Point", false),
    };
    let display = match (kind, is_array) {
        ("Point", true) => "PointPath",
        ("Point", false) => "Points",
        _ => "Hidden",
    };
    Some(merged([
        json!({
            "identifier": name.replace('.', "_"), "uid": uids.next(), "type": format!("F_{kind}"), "isArray": is_array,
            "__type": if is_array { format!("Array<{kind}>") } else { kind.to_owned() },
            "canBeNull": kind != "Bool" && class.required != Some(name), "editorDisplayMode": display,
        }),
        json!({
            "editorDisplayScale": 1, "editorDisplayPos": "Above", "editorLinkStyle": "StraightArrow",
            "editorAlwaysShow": false, "editorShowInWorld": true, "editorCutLongValues": true,
            "useForSmartColor": false, "exportToToc": false, "searchable": false, "symmetricalRef": false,
            "autoChainRef": true, "allowOutOfLevelRef": true, "allowedRefs": "Any", "allowedRefTags": [],
        }),
    ]))
}

fn level(layers: &[(&str, &str, u32)], uid: u32) -> Value {
    let instance = |&(name, kind, definition): &(&str, &str, u32)| {
        let cells = vec![0; if kind == "IntGrid" { (SIDE * SIDE) as usize } else { 0 }];
        json!({
            "__identifier": name, "__type": kind, "__cWid": SIDE, "__cHei": SIDE, "__gridSize": GRID, "__opacity": 1,
            "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "iid": iid(definition), "levelId": uid,
            "layerDefUid": definition, "pxOffsetX": 0, "pxOffsetY": 0, "visible": true, "optionalRules": [],
            "intGridCsv": cells, "autoLayerTiles": [], "seed": 1, "gridTiles": [], "entityInstances": [],
        })
    };
    json!({
        "identifier": "Level_0", "iid": iid(uid), "uid": uid, "worldX": 0, "worldY": 0, "worldDepth": 0,
        "pxWid": SIDE * GRID, "pxHei": SIDE * GRID, "__bgColor": "#696A79", "useAutoIdentifier": true,
        "bgPivotX": 0.5, "bgPivotY": 0.5, "__smartColor": "#ADADB5", "fieldInstances": [], "__neighbours": [],
        "layerInstances": layers.iter().map(instance).collect::<Value>(),
    })
}
