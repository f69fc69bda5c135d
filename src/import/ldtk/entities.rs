//! Reads entity instances and their fields.

use std::sync::Arc;

use super::{number, pair};
use crate::diagnostic::SourceFile;
use crate::import::editor::json::{Json, Value};
use crate::import::editor::{Object, Properties, Property, Shape, ValueKind, measure};
use crate::world::Point;

/// `offset` and `grid` are its layer's. Old files give an entity no size of its own.
pub fn object(entity: &Json, layer: &Arc<str>, offset: Point, grid: f64, source: &SourceFile) -> Object {
    let size = (number(entity, "width").unwrap_or(grid), number(entity, "height").unwrap_or(grid));
    let at = pair(entity, "px").unwrap_or_default();
    let pivot = pair(entity, "__pivot").unwrap_or_default();
    Object {
        class: entity.string("__identifier").to_owned(),
        layer: Arc::clone(layer),
        span: entity.head(source),
        shape: Shape::rectangle((at.0 + offset.0 - pivot.0 * size.0, at.1 + offset.1 - pivot.1 * size.1), size),
        properties: fields(entity, source),
        reference: entity.get("iid").and_then(Json::text).map(str::to_owned),
        ..Object::default()
    }
}

/// A point counts in the cells of its entity's layer, which are `scale` times the size of the map's.
pub fn scale_points(properties: &mut Properties, scale: f64) {
    for property in properties.0.iter_mut().filter(|property| property.kind == ValueKind::Cell && scale > 0.0) {
        if let Some((x, y)) = property.value.split_once(',').and_then(|(x, y)| measure(x).zip(measure(y))) {
            property.value = format!("{},{}", (x * scale).floor(), (y * scale).floor());
        }
    }
}

/// The fields of an entity or a level.
pub fn fields(owner: &Json, source: &SourceFile) -> Properties {
    let mut properties = Vec::new();
    for field in owner.list("fieldInstances") {
        let name = field.string("__identifier");
        let is_path = field.string("__type").contains("FilePath");
        let property = |json: &Json, is_item: bool| {
            let (value, kind) = value(json);
            let kind = if is_path && kind == ValueKind::Text { ValueKind::File } else { kind };
            let is_literal = matches!(json.value, Value::Plain) || kind == ValueKind::Opaque;
            Property { name: name.to_owned(), value, span: source.span_of(json.written), kind, is_literal, is_item }
        };
        match field.get("__value") {
            Some(list) if list.plain_items().next().is_some() && matches!(list.value, Value::Numbers) => {
                for item in list.plain_items() {
                    properties.push(property(&Json { written: item, value: Value::Plain }, true));
                }
            }
            Some(list) if !list.items().is_empty() => {
                properties.extend(list.items().iter().map(|item| property(item, true)));
            }
            Some(single) => properties.push(property(single, false)),
            None => properties.push(property(&Json { written: field.written, value: Value::Null }, false)),
        }
    }
    Properties(properties)
}

fn value(json: &Json) -> (String, ValueKind) {
    match (&json.value, json.text()) {
        (Value::Plain, Some("false")) => ("false".to_owned(), ValueKind::Off),
        (_, Some(text)) => (text.to_owned(), ValueKind::Text),
        _ if json.get("entityIid").is_some() => (json.string("entityIid").to_owned(), ValueKind::Reference),
        _ if json.get("cx").is_some() => (format!("{},{}", json.string("cx"), json.string("cy")), ValueKind::Cell),
        (Value::Null, _) => (String::new(), ValueKind::Unset),
        _ => (json.written.to_owned(), ValueKind::Opaque),
    }
}
