//! The texts of a game, and their translations.
//!
//! `catalog` lists every text with its id, and `table` pairs that with the rows of one language's table. The rules,
//! `progress`, `update` and `phrasebook` all start from those pairs. `tag` and `update` only work out an `edit`.

pub mod catalog;
pub mod edit;
mod formula;
mod lock;
mod native;
pub mod phrasebook;
pub mod progress;
pub mod table;
pub mod tag;
pub mod template;
pub mod update;

pub use catalog::{Catalog, Kind, Original};
pub use formula::is_spreadsheet_error;
pub use table::{Entry, State, Table};
