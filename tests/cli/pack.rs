//! `pack`, and the sprite rules of `check`.

mod exports;
mod options;
mod output;
mod round_trip;
mod rules;

use crate::support::Game;
use image::{Rgba, RgbaImage, imageops};
use serde_json::Value;

/// A packed folder, read back.
struct Packed {
    index: Value,
    pages: Vec<RgbaImage>,
}

impl Packed {
    /// Packs into `out`, which must succeed.
    fn new(game: &Game, flags: &str) -> Packed {
        let run = game.run(&format!("pack -o out {flags}"));
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
        Packed::read(game, "out")
    }

    fn read(game: &Game, folder: &str) -> Packed {
        let index = game.read_json(&format!("{folder}/atlas.json"));
        let page = |page: &Value| {
            let image = image::open(game.path(folder).join(page["image"].as_str().unwrap())).unwrap().into_rgba8();
            assert_eq!(numbers(page, ["w", "h"]), [image.width(), image.height()]);
            image
        };
        Packed { pages: index["pages"].as_array().unwrap().iter().map(page).collect(), index }
    }

    fn names(&self, table: &str) -> Vec<&str> {
        self.index[table].as_object().unwrap().keys().map(String::as_str).collect()
    }

    fn is_rotated(&self, frame: &str) -> bool {
        self.index["frames"][frame]["rotated"] == true
    }

    /// Page, x, y, width and height, as the frame lies on its page.
    fn place(&self, frame: &str) -> [u32; 5] {
        let keys = if self.is_rotated(frame) { ["page", "x", "y", "h", "w"] } else { ["page", "x", "y", "w", "h"] };
        numbers(&self.index["frames"][frame], keys)
    }

    /// A frame as an engine would draw it.
    fn frame(&self, name: &str) -> RgbaImage {
        let [page, x, y, w, h] = self.place(name);
        let lying = self.cut([page, x, y, w, h], [0, 0, w, h]);
        let upright = match self.index["rotation"].as_str().filter(|_| self.is_rotated(name)) {
            Some("clockwise") => imageops::rotate270(&lying),
            Some(_) => imageops::rotate90(&lying),
            None => lying,
        };
        let [left, top, width, height] =
            numbers(&self.index["frames"][name], ["offset_x", "offset_y", "source_w", "source_h"]);
        let mut frame = RgbaImage::new(width, height);
        imageops::replace(&mut frame, &upright, left.into(), top.into());
        frame
    }

    fn cut(&self, [page, x, y, w, h]: [u32; 5], [left, top, width, height]: [u32; 4]) -> RgbaImage {
        let mut frame = RgbaImage::new(width, height);
        for (across, down) in (0..h).flat_map(|down| (0..w).map(move |across| (across, down))) {
            frame.put_pixel(left + across, top + down, *self.pages[page as usize].get_pixel(x + across, y + down));
        }
        frame
    }
}

fn numbers<const N: usize>(object: &Value, keys: [&str; N]) -> [u32; N] {
    keys.map(|key| object[key].as_u64().unwrap_or_else(|| panic!("no `{key}` in {object}")) as u32)
}

fn save(game: &Game, name: &str, image: &RgbaImage) {
    game.write(name, "");
    image.save(game.path(name)).unwrap();
}

/// A row of 8x8 cells. Cell N shows 3x4 pixels of its own at (N, 1); `None` leaves it empty.
fn sheet(cells: &[Option<u8>]) -> RgbaImage {
    RgbaImage::from_fn(8 * cells.len() as u32, 8, |x, y| match cells[x as usize / 8] {
        Some(number) if (0..3).contains(&(x as i32 % 8 - i32::from(number))) && (1..5).contains(&y) => {
            Rgba([number, (x % 8) as u8, y as u8, 255])
        }
        _ => Rgba([0; 4]),
    })
}
