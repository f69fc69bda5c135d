//! Where each tile lies in the sheets of a tileset.
//!
//! A tile is put together from four quarters, and places in a sheet are counted in quarters too. An autotile's number
//! holds its kind, which picks a block of the sheet, and its shape, which says on which sides that kind ends.

/// The first number of each sheet's tiles. B to E start at 0.
const A5: u16 = 1536;
const A1: u16 = 2048;
const A2: u16 = 2816;
const A3: u16 = 4352;
const A4: u16 = 5888;
const END: u16 = 8192;
const SHAPES: u16 = 48;

/// As a column and a row: top left, top right, bottom left, bottom right.
pub const QUARTERS: [(u32, u32); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

/// The place of a tile's sheet among its tileset's. `None` for the empty tile.
pub fn sheet_of(tile: u16) -> Option<usize> {
    match tile {
        1..A5 => Some(5 + usize::from(tile / 256)),
        A5..A1 => Some(4),
        A1..A2 => Some(0),
        A2..A3 => Some(1),
        A3..A4 => Some(2),
        A4..END => Some(3),
        _ => None,
    }
}

/// A floor of sheet A2, which is drawn as a table if it is a counter.
pub fn can_be_table(tile: u16) -> bool {
    (A2..A3).contains(&tile)
}

/// A roof or a wall.
pub fn is_building(tile: u16) -> bool {
    (A3..END).contains(&tile)
}

/// Where one of the [`QUARTERS`] of a tile lies in its sheet. Water is shown in the first of its three pictures.
pub fn source(tile: u16, quarter: (u32, u32)) -> (u32, u32) {
    let ((column, row), (x, y)) = if tile < A1 {
        // A sheet is two columns of 8 by 16 tiles.
        let number = u32::from(tile % 256);
        ((number / 128 * 8 + number % 8, number % 128 / 8), quarter)
    } else {
        let (corner, style) = block(tile);
        (corner, style.source(((tile - A1) % SHAPES) as u8, quarter))
    };
    (2 * column + x, 2 * row + y)
}

/// For a quarter of a table that shows its front: the quarter of its top that is drawn behind that.
pub fn table_top(tile: u16, quarter: (u32, u32)) -> Option<(u32, u32)> {
    let (column, row) = block(tile).0;
    let (x, y) = Style::Floor.source(((tile - A1) % SHAPES) as u8, quarter);
    let x = match y {
        1 => (4 - x) % 4,
        5 => x,
        _ => return None,
    };
    Some((2 * column + x, 2 * row + 3))
}

#[derive(Clone, Copy)]
enum Style {
    /// A sample and the four inner corners, above a patch of two by two tiles.
    Floor,
    /// Only the patch.
    Wall,
    /// The top half of a patch, which has no ends above or below.
    Waterfall,
}

/// The top left tile of an autotile's block.
fn block(tile: u16) -> ((u32, u32), Style) {
    let kind_from = |first: u16| u32::from((tile - first) / SHAPES);
    match tile {
        // Two seas and what lies in them come first. Then each water has its waterfall beside it.
        ..A2 => match kind_from(A1) {
            kind @ 0..4 => ((kind / 2 * 6, kind % 2 * 3), Style::Floor),
            kind => {
                let (column, row) = (kind % 8 / 4 * 8, kind / 8 * 6 + kind % 4 / 2 * 3);
                if kind % 2 == 0 { ((column, row), Style::Floor) } else { ((column + 6, row), Style::Waterfall) }
            }
        },
        A2..A3 => ((kind_from(A2) % 8 * 2, kind_from(A2) / 8 * 3), Style::Floor),
        A3..A4 => ((kind_from(A3) % 8 * 2, kind_from(A3) / 8 * 2), Style::Wall),
        // Each row of the tops of walls has a row of their sides under it.
        A4.. => {
            let (column, row) = (kind_from(A4) % 8 * 2, kind_from(A4) / 16 * 5);
            if kind_from(A4) % 16 < 8 { ((column, row), Style::Floor) } else { ((column, row + 3), Style::Wall) }
        }
    }
}

impl Style {
    /// A quarter's place within its block.
    fn source(self, shape: u8, (x, y): (u32, u32)) -> (u32, u32) {
        // A quarter comes from the rim of the patch where its kind ends, and else from the middle.
        let along = |half: u32, ends: u8| if ends & 1 == 1 { 3 * half } else { 2 - half };
        let in_patch = |sides: u8| (along(x, sides >> (2 * x)), along(y, sides >> (2 * y + 1)));
        match self {
            Style::Wall => in_patch(shape),
            Style::Waterfall => (along(x, shape >> x), y),
            Style::Floor => match floor_shape(shape) {
                None => (x, y),
                Some((_, corners)) if corners >> [[0, 1], [3, 2]][y as usize][x as usize] & 1 == 1 => (2 + x, y),
                Some((sides, _)) => (in_patch(sides).0, in_patch(sides).1 + 2),
            },
        }
    }
}

/// The sides on which a floor ends, as bits clockwise from the left, and its inner corners, clockwise from the top
/// left. `None` for the sample. The shapes are listed by how many sides they have, and each is turned four times.
fn floor_shape(shape: u8) -> Option<(u8, u8)> {
    let turned = |bits: u8, turns: u8| (bits << turns | bits >> (4 - turns)) & 0b1111;
    Some(match shape {
        0..16 => (0, shape),
        16..32 => (turned(0b0001, (shape - 16) / 4), turned((shape % 4) << 1, (shape - 16) / 4)),
        32 => (0b0101, 0),
        33 => (0b1010, 0),
        34..42 => (turned(0b0011, (shape - 34) / 2), turned((shape % 2) << 2, (shape - 34) / 2)),
        // These turn the other way.
        42..46 => (turned(0b0111, (46 - shape) % 4), 0),
        46 => (0b1111, 0),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(tile: u16) -> [(u32, u32); 4] {
        QUARTERS.map(|quarter| source(tile, quarter))
    }

    #[test]
    fn plain_tiles_lie_in_two_columns() {
        assert_eq!([source(9, (0, 0)), source(256 + 129, (1, 1)), source(A5 + 8, (0, 0))], [(2, 2), (19, 1), (0, 2)]);
        assert_eq!([0, 300, A5, A4, END].map(sheet_of), [None, Some(6), Some(4), Some(3), None]);
    }

    #[test]
    fn a_floor_takes_its_quarters_from_the_rim_the_middle_or_the_inner_corners() {
        assert_eq!(sources(A2), [(2, 4), (1, 4), (2, 3), (1, 3)]);
        assert_eq!(sources(A2 + 26), [(2, 0), (3, 4), (2, 3), (3, 3)]);
        assert_eq!(sources(A2 + 41), [(0, 4), (3, 0), (0, 5), (1, 5)]);
        assert_eq!(sources(A2 + 43), [(0, 2), (1, 2), (0, 5), (1, 5)]);
        assert_eq!(sources(A2 + 47), QUARTERS);
    }

    #[test]
    fn every_shape_of_a_floor_differs() {
        let shapes: std::collections::BTreeSet<_> = (A2..A2 + SHAPES).map(sources).collect();
        assert_eq!(shapes.len(), 48);
    }

    #[test]
    fn walls_and_waterfalls_have_blocks_of_their_own() {
        assert_eq!(sources(A4 + 9 * SHAPES + 3), [(4, 6), (5, 6), (4, 7), (5, 7)]);
        assert_eq!(sources(A1 + 5 * SHAPES + 2), [(30, 0), (31, 0), (30, 1), (31, 1)]);
    }
}
