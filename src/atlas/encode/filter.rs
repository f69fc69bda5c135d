//! PNG's row filters. Pixel art compresses best with none, and painted art with one.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    None = 0,
    Sub = 1,
    Up = 2,
    Paeth = 4,
}

impl Filter {
    /// Filters unfiltered rows of RGBA pixels in place. The first looks only to its left, as the row above it is
    /// another band's.
    pub fn apply(self, rows: &mut [u8], stride: usize) {
        if self == Filter::None {
            return;
        }
        // Both start with a pixel of zeros, which is what lies to the left of a row.
        let mut above = vec![0; stride + 3];
        let mut current = vec![0; stride + 3];
        for (number, row) in rows.chunks_exact_mut(stride).enumerate() {
            let filter = if number == 0 { Filter::Sub } else { self };
            row[0] = filter as u8;
            current[4..].copy_from_slice(&row[1..]);
            let neighbours = current.iter().zip(&above[4..]).zip(&above);
            let bytes = row[1..].iter_mut().zip(neighbours.map(|((&left, &up), &corner)| (left, up, corner)));
            match filter {
                Filter::None => {}
                Filter::Sub => bytes.for_each(|(byte, (left, ..))| *byte = byte.wrapping_sub(left)),
                Filter::Up => bytes.for_each(|(byte, (_, up, _))| *byte = byte.wrapping_sub(up)),
                Filter::Paeth => bytes.for_each(|(byte, near)| *byte = byte.wrapping_sub(paeth(near))),
            }
            std::mem::swap(&mut above, &mut current);
        }
    }
}

fn paeth((left, up, corner): (u8, u8, u8)) -> u8 {
    let (across, down) = (i16::from(up) - i16::from(corner), i16::from(left) - i16::from(corner));
    let (to_left, to_up, to_corner) = (across.abs(), down.abs(), (across + down).abs());
    if to_left <= to_up.min(to_corner) {
        left
    } else if to_up <= to_corner {
        up
    } else {
        corner
    }
}
