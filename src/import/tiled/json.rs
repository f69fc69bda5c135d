//! Gives Tiled's JSON, new and old, the shape of its XML.

use std::borrow::Cow;

use super::element::{Element, Written};
use super::properties::UNQUOTED;
use crate::diagnostic::SourceFile;
use crate::import::editor::json::{Json, Value};

/// The element called `name` that a JSON object stands for.
pub fn element<'a>(name: &'a str, json: &'a Json<'a>, source: &SourceFile) -> Element<'a> {
    Converter(source).element(name, json)
}

/// An element with the properties that `list` holds.
pub fn with_properties<'a>(list: &'a Json<'a>, source: &SourceFile) -> Element<'a> {
    Element { children: vec![Converter(source).properties(list)], ..Element::default() }
}

#[derive(Clone, Copy)]
struct Converter<'s>(&'s SourceFile);

impl Converter<'_> {
    fn bare<'a>(self, name: &'a str, json: &Json) -> Element<'a> {
        Element { name, span: json.head(self.0), extent: self.0.span_of(json.written), ..Element::default() }
    }

    fn written<'a>(self, json: &'a Json) -> Option<Written<'a>> {
        Some(Written { text: Cow::Borrowed(json.text()?), span: self.0.span_of(json.written) })
    }

    /// Text that JSON has as a key, or not at all.
    fn implied<'a>(self, text: &'a str, json: &Json) -> Written<'a> {
        Written { text: Cow::Borrowed(text), span: json.head(self.0) }
    }

    fn element<'a>(self, name: &'a str, json: &'a Json<'a>) -> Element<'a> {
        let mut element = self.bare(name, json);
        for (key, value) in json.members() {
            let each = |name: &'a str| value.items().iter().map(move |item| self.element(name, item));
            let children = &mut element.children;
            match &**key {
                "layers" => children.extend(value.items().iter().map(|layer| self.element(layer_name(layer), layer))),
                "tilesets" => children.extend(each("tileset")),
                "objects" => children.extend(each("object")),
                "tiles" if value.is_list() => children.extend(each("tile")),
                "tiles" => children.extend(self.numbered_tiles(value, |tile| self.element("tile", tile))),
                "tileproperties" => children.extend(self.numbered_tiles(value, |properties| Element {
                    children: vec![self.properties(properties)],
                    ..self.bare("tile", properties)
                })),
                "properties" => children.push(self.properties(value)),
                "animation" | "polygon" | "polyline" if value.is_list() => {
                    let items = each(if key == "animation" { "frame" } else { "point" }).collect();
                    children.push(Element { children: items, ..self.bare(key, value) });
                }
                "tileset" | "object" | "objectgroup" | "tileoffset" => children.push(self.element(key, value)),
                "ellipse" | "point" | "capsule" if value.written == "true" => children.push(self.bare(key, value)),
                "image" => children.push(self.image(json)),
                "data" | "chunks" if name == "layer" => children.push(self.data(json, key, value)),
                "data" => element.text = self.cells(value),
                _ => element.attributes.extend(self.written(value).map(|value| (&**key, value))),
            }
        }
        element
    }

    /// Before Tiled 1.2, tiles were listed in an object, by id.
    fn numbered_tiles<'a>(
        self,
        tiles: &'a Json<'a>,
        convert: impl Fn(&'a Json<'a>) -> Element<'a>,
    ) -> impl Iterator<Item = Element<'a>> {
        tiles.members().iter().map(move |(id, json)| {
            let mut tile = convert(json);
            tile.attributes.push(("id", self.implied(id, json)));
            tile
        })
    }

    fn renamed<'a>(self, json: &'a Json<'a>, names: &[(&str, &'a str)]) -> Vec<(&'a str, Written<'a>)> {
        names.iter().filter_map(|&(key, name)| Some((name, self.written(json.get(key)?)?))).collect()
    }

    fn image<'a>(self, owner: &'a Json<'a>) -> Element<'a> {
        let names =
            [("image", "source"), ("imagewidth", "width"), ("imageheight", "height"), ("transparentcolor", "trans")];
        Element { attributes: self.renamed(owner, &names), ..self.bare("image", owner) }
    }

    fn cells<'a>(self, data: &'a Json<'a>) -> Written<'a> {
        let list = || Written {
            text: Cow::Borrowed(data.inside()),
            span: self.0.span_of(&data.written[data.is_list().into()..]),
        };
        self.written(data).unwrap_or_else(list)
    }

    fn data<'a>(self, layer: &'a Json<'a>, key: &str, value: &'a Json<'a>) -> Element<'a> {
        let mut data = self.bare("data", layer);
        let first = if key == "chunks" {
            data.children = value.items().iter().map(|chunk| self.element("chunk", chunk)).collect();
            value.items().first().and_then(|chunk| chunk.get("data"))
        } else {
            data.text = self.cells(value);
            Some(value)
        };
        // The value itself shows its encoding, and some exporters state it wrongly.
        let encoding = if first.is_none_or(Json::is_list) { "csv" } else { "base64" };
        data.attributes = self.renamed(layer, &[("compression", "compression")]);
        data.attributes.push(("encoding", self.implied(encoding, layer)));
        data
    }

    /// A list; or an object, before Tiled 1.2 and for the members of a class.
    fn properties<'a>(self, json: &'a Json<'a>) -> Element<'a> {
        let listed = json.items().iter().map(|property| self.typed("property", property));
        let members = json.members().iter().map(|(name, value)| {
            let mut property = self.valued("property", value);
            property.attributes.push(("name", self.implied(name, value)));
            property
        });
        Element { children: listed.chain(members).collect(), ..self.bare("properties", json) }
    }

    fn typed<'a>(self, name: &'a str, json: &'a Json<'a>) -> Element<'a> {
        let mut property = json.get("value").map_or_else(|| self.bare(name, json), |value| self.valued(name, value));
        // A project spells the last of these in its own way.
        let names =
            [("name", "name"), ("type", "type"), ("propertytype", "propertytype"), ("propertyType", "propertytype")];
        property.attributes.extend(self.renamed(json, &names));
        property
    }

    fn valued<'a>(self, name: &'a str, value: &'a Json<'a>) -> Element<'a> {
        let mut property = self.bare(name, value);
        let item = |item: &'a Json<'a>| match item.get("value") {
            Some(_) => self.typed("item", item),
            None => self.valued("item", item),
        };
        match &value.value {
            Value::Object(_) => property.children.push(self.properties(value)),
            Value::List(items) => property.children.extend(items.iter().map(item)),
            Value::Plain => {
                property.attributes.extend([("value", self.cells(value)), (UNQUOTED, self.implied("", value))]);
            }
            _ => property.attributes.push(("value", self.cells(value))),
        }
        property
    }
}

fn layer_name<'a>(layer: &'a Json) -> &'a str {
    match layer.string("type") {
        "tilelayer" => "layer",
        "" if layer.get("data").is_some() => "layer",
        other => other,
    }
}
