//! Reads custom properties, with the members of classes and the items of lists.

use super::element::Element;
use crate::diagnostic::SourceFile;
use crate::import::editor::{Properties, Property, ValueKind};

/// The properties of `owner`, an element of `source`.
pub fn read(owner: &Element, source: &SourceFile) -> Properties {
    let mut properties = Vec::new();
    members(owner, "", source, &mut properties);
    Properties(properties)
}

/// What a property of the type `object` calls the object with this id.
pub fn reference(source: &SourceFile, id: &str) -> String {
    format!("{}#{id}", source.path)
}

fn members(owner: &Element, prefix: &str, source: &SourceFile, properties: &mut Vec<Property>) {
    for property in owner.all("properties").flat_map(|list| list.all("property")) {
        values(property, [prefix, property.string("name")].concat(), source, properties);
    }
}

fn values(property: &Element, name: String, source: &SourceFile, properties: &mut Vec<Property>) {
    // Each member repeats its parents' names, so those are kept short.
    const LONGEST_PREFIX: usize = 200;
    if !property.children.is_empty() {
        let name = &name[..name.floor_char_boundary(LONGEST_PREFIX)];
        members(property, &format!("{name}."), source, properties);
        return property.all("item").for_each(|item| values(item, name.to_owned(), source, properties));
    }
    // A value of several lines is the element's text.
    let written = property.attribute("value").unwrap_or(&property.text);
    let (value, kind) = match (property.string("type"), &*written.text) {
        ("object", "0" | "") => (String::new(), ValueKind::Unset),
        ("object", id) => (reference(source, id), ValueKind::Reference),
        ("file", path) => (path.to_owned(), ValueKind::File),
        (_, text) if text.contains('\r') => (text.replace("\r\n", "\n"), ValueKind::Text),
        (_, text) => (text.to_owned(), ValueKind::Text),
    };
    let span = if written.text.is_empty() { property.span } else { written.span };
    properties.push(Property { name, value, span, kind });
}
