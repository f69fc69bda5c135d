//! Pictures of maps: the tiles as the editor shows them, and over them what the checks know.

mod canvas;
mod marks;
mod overlay;
mod painter;
pub mod render;
mod view;

pub use marks::Marks;
pub use overlay::annotate;
pub use painter::Painter;
pub use view::View;
