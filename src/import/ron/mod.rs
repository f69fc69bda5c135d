//! The RON formats, one file each. Each holds the format's own structs, which also give its JSON
//! Schema, and lowers them to the model.

pub mod conventions;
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

use reader::Reader;
use shapes::{Bare, OneOrMany, Pairs, Written};
