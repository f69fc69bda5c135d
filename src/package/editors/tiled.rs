//! The entity classes as Tiled's custom types.

use serde_json::{Value, json};

use super::COLOURS;
use crate::import::editor::classes::{CLASSES, Class, Field, FieldKind};

pub fn property_types() -> Value {
    let class = |((id, class), colour): ((u32, &Class), &str)| {
        json!({
            "id": id,
            "name": class.name,
            "type": "class",
            "useAs": ["object", "tile"],
            "color": format!("#ff{colour}"),
            "drawFill": true,
            "members": class.fields().filter_map(member).collect::<Value>(),
        })
    };
    (1..).zip(CLASSES).zip(COLOURS).map(class).collect()
}

/// Each default is one that counts as left out. An object's name is its `id`.
fn member((name, kind): Field) -> Option<Value> {
    let (kind, value) = match kind {
        _ if name == "id" => return None,
        FieldKind::Implied => return None,
        FieldKind::Text | FieldKind::Lines | FieldKind::Point => ("string", json!("")),
        FieldKind::Flag => ("bool", json!(false)),
        FieldKind::Whole => ("int", json!(0)),
        FieldKind::Number => ("float", json!(0)),
    };
    Some(json!({"name": name.replace('.', "_"), "type": kind, "value": value}))
}
