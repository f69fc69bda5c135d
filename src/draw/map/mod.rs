//! Pictures of maps: the tiles as the editor shows them, and over them what the checks know.

pub(super) mod canvas;
mod fault_tiles;
pub(super) mod overlay;
mod painter;
pub mod render;
mod view;

pub use fault_tiles::FaultTiles;
pub use overlay::{annotate, badge};
pub use painter::{Painter, has_art, plain_colour};
pub use view::View;
