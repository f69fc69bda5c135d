//! Reads custom properties, with the members of classes and the items of lists.

use super::element::Element;
use crate::diagnostic::SourceFile;
use crate::import::editor::{Properties, Property, ValueKind};

/// The attribute that marks a value which JSON has without quotes. The members of a class state no type there.
pub const UNQUOTED: &str = "unquoted";

/// The properties of `owner`, an element of `source`.
pub fn read(owner: &Element, source: &SourceFile) -> Properties {
    let mut properties = Vec::new();
    members(owner, "", false, source, &mut properties);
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

fn members(owner: &Element, prefix: &str, is_item: bool, source: &SourceFile, properties: &mut Vec<Property>) {
    for property in owner.all("properties").flat_map(|list| list.all("property")) {
        let name = [prefix, property.string("name")].concat();
        if let Some(class) = property.attribute("propertytype").filter(|_| property.string("type") == "class") {
            properties.push(Property::new(name.clone(), class.text.to_string(), property.span, ValueKind::Class));
        }
        values(property, name, is_item, source, properties);
    }
}

fn values(property: &Element, name: String, is_item: bool, source: &SourceFile, properties: &mut Vec<Property>) {
    if !property.children.is_empty() {
        members(property, &prefix(&name), is_item, source, properties);
        for item in property.all("item") {
            values(item, shortened(&name).to_owned(), true, source, properties);
        }
        return;
    }
    // A value of several lines is the element's text.
    let written = property.attribute("value").unwrap_or(&property.text);
    let (value, kind) = match (property.string("type"), &*written.text) {
        ("object", "0" | "") => (String::new(), ValueKind::Unset),
        ("object", id) => (reference(source, id), ValueKind::Reference),
        ("list", _) if written.text.trim().is_empty() => ("[]".to_owned(), ValueKind::Opaque),
        ("file", path) => (path.to_owned(), ValueKind::File),
        (_, text) if text.contains('\r') => (text.replace("\r\n", "\n"), ValueKind::Text),
        (_, text) => (text.to_owned(), ValueKind::Text),
    };
    let span = if written.text.is_empty() { property.span } else { written.span };
    let is_literal =
        matches!(property.string("type"), "int" | "float" | "bool" | "list") || property.attribute(UNQUOTED).is_some();
    properties.push(Property { name, value, span, kind, is_literal, is_item });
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
