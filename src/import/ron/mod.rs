//! The RON formats, one file each. Each holds the format's own structs, which also give its JSON
//! Schema, and lowers them to the model.

pub mod conventions;
mod custom;
pub mod data;
mod entity;
pub mod manifest;
pub mod map;
mod parse;
pub mod playthrough;
pub mod quest;
mod reader;
mod shapes;
pub mod sprite;
pub mod talk;

use custom::AnyValue;
use reader::Reader;
use shapes::{Bare, OneOrMany, Pairs, Written};

/// A string literal that reads back as `text`, for the RON files that this tool writes.
pub fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => c.escape_default().to_string(),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
