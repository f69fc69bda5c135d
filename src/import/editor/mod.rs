//! What the Tiled and LDtk readers share: a map as an editor saved it, and what the conventions make of it.
//!
//! Each reader gives [`Level`]s, in which nothing is yet a wall, a warp or an entity. [`lower`] decides that.

pub mod classes;
pub mod csv;
mod custom;
mod fields;
pub mod json;
mod level;
mod lower;
mod motion;
mod native;
mod near_miss;
mod notes;
mod painted;
pub mod pattern;
pub mod reading;
mod shape;
#[cfg(test)]
mod tests;
mod walls;

pub use custom::custom_data;
pub use level::*;
pub use lower::{lower, map_id};
pub use native::is_own_warp;
pub use painted::painted_objects;
pub use shape::{Outline, Shape};
pub use walls::{makes_walls, terrain};

use crate::diagnostic::{Code, Finding, Span, counted};
use crate::script::DEEPEST_NESTING;
use crate::world::{Area, ImageFile, MOST_CELLS};

/// A fault that ends the reading of a file.
pub type Fatal = Box<Finding>;

pub fn fatal(code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) -> Fatal {
    Box::new(Finding::with_help(code, span, message, help))
}

pub fn too_deep(span: Span) -> Fatal {
    fatal(
        Code::FileLimit,
        span,
        format!("this is nested more than {DEEPEST_NESTING} deep"),
        "move it into fewer groups",
    )
}

/// Counts the cells that a map declares, before any is stored.
#[derive(Default)]
pub struct CellBudget(u64);

impl CellBudget {
    pub fn spend(&mut self, cells: u64, span: Span) -> Result<(), Fatal> {
        self.0 = self.0.saturating_add(cells);
        if self.0 <= MOST_CELLS {
            return Ok(());
        }
        let message = format!("this map declares {} cells or more, and may have {MOST_CELLS} over all layers", self.0);
        Err(fatal(Code::FileLimit, span, message, "check its width and height, or split it into several maps"))
    }
}

/// The `map::image-size` finding, if the size that an editor recorded is not the image's own.
pub fn stale_size(image: &ImageFile, recorded: (u32, u32), span: Span) -> Option<Finding> {
    let differs = |recorded: u32, real: u32| recorded != 0 && recorded != real;
    (differs(recorded.0, image.width) || differs(recorded.1, image.height)).then(|| {
        let ImageFile { name, width, height, .. } = image;
        let message = format!("`{name}` is {width}x{height} pixels, but is recorded as {}x{}", recorded.0, recorded.1);
        let help =
            "open this file in its editor and save it; if a sheet's width changed, let it adjust the maps' tiles";
        Finding { cause: Some(name.clone()), ..*fatal(Code::MapImageSize, span, message, help) }
    })
}

/// A place, a length or a share. It is kept so small that sums and products of a few stay finite.
pub fn measure(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e15)
}

/// `#RRGGBB` or `#AARRGGBB`, with or without the `#`, as red, green, blue and opacity.
pub fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let [opacity, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some([red, green, blue, 255]),
        8 => Some([red, green, blue, opacity]),
        _ => None,
    }
}

/// `Err` is the `map::layer-size` finding, if a layer's `count` of cells does not fill its area.
pub fn wrong_size(layer: &str, count: u64, area: Area, span: Span) -> Result<(), Fatal> {
    if count == area.cells() {
        return Ok(());
    }
    let found = counted(count as usize, "cell");
    let Area { width, height, .. } = area;
    let message = format!("the layer `{layer}` has {found}, but {width}x{height} needs {}", area.cells());
    Err(fatal(Code::MapLayerSize, span, message, "restore the map from version control, or add or remove the cells"))
}
