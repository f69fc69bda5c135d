//! Source files, spans, the table of codes, and the report formats.
//!
//! Knows nothing of maps or games: the other folders describe their faults as [`Finding`]s.

mod allow;
pub mod baseline;
mod code;
mod covered;
mod error;
mod finding;
mod folding;
pub mod format;
mod report;
mod source;
mod speller;
mod wording;

pub use allow::{ALLOW_MARKER, allowed_codes};
pub use code::{Code, Severity};
pub use covered::Covered;
pub use error::Error;
pub use finding::{Finding, Findings};
pub use folding::{Folded, folded};
pub use report::{Diagnostic, Report};
pub use source::{FileId, SourceFile, Sources, Span, Spanned};
pub use speller::Speller;
pub use wording::{counted, did_you_mean, is_one_slip, listed, listed_whole, nearest, printable};
