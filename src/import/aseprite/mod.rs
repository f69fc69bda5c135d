//! The aseprite reader.

use super::{Content, Context, Input};
use crate::diagnostic::Findings;

pub fn read(_input: &Input, _context: &Context, _findings: &mut Findings) -> Content {
    Content::default()
}
