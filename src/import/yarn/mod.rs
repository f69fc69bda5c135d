//! The Yarn reader.

use super::{Content, Context, Input};
use crate::diagnostic::Findings;

/// Takes every script, project file and test plan at once, as scripts share names across files.
pub fn read(_inputs: &[Input], _context: &Context, _findings: &mut Findings) -> Content {
    Content::default()
}
