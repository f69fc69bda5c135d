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

/// What the names of a property's members start with.
pub fn prefix(name: &str) -> String {
    format!("{}.", shortened(name))
}

/// Each member repeats its parents' names, so those are kept short.
fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(200)]
}

fn members(owner: &Element, prefix: &str, source: &SourceFile, properties: &mut Vec<Property>) {
    for property in owner.all("properties").flat_map(|list| list.all("property")) {
        let name = [prefix, property.string("name")].concat();
        if let Some(class) = property.attribute("propertytype").filter(|_| property.string("type") == "class") {
            let (name, value) = (name.clone(), class.text.to_string());
            properties.push(Property { name, value, span: property.span, kind: ValueKind::Class });
        }
        values(property, name, source, properties);
    }
}

fn values(property: &Element, name: String, source: &SourceFile, properties: &mut Vec<Property>) {
    if !property.children.is_empty() {
        members(property, &prefix(&name), source, properties);
        return property.all("item").for_each(|item| values(item, shortened(&name).to_owned(), source, properties));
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

/// A member that only its class shows to be a reference is still a bare id.
pub fn resolve_references(properties: &mut Properties, source: &SourceFile) {
    for property in properties.0.iter_mut().filter(|property| property.kind == ValueKind::Reference) {
        match property.value.parse::<u32>() {
            Ok(0) => (property.value, property.kind) = (String::new(), ValueKind::Unset),
            Ok(_) => property.value = reference(source, &property.value),
            Err(_) => {}
        }
    }
}
