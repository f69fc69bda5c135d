//! Pictures and films of RPG Maker games.
//!
//! `layout` knows where a tile lies in its sheet, `tiles` paints maps with that, and `figures` the characters between
//! their layers. What has no image that can be read is drawn in plain colours.

mod camera;
mod cast;
pub mod fault_tiles;
mod figures;
pub mod film;
mod images;
mod layout;
pub mod overlay;
mod pixels;
pub mod render;
mod shots;
mod tiles;
mod viewport;

pub use images::Images;
pub use viewport::Viewport;
