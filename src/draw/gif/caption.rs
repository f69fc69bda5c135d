//! Boxes of text over the picture: messages at one edge, and conversations at the other.

use std::convert::Infallible;

use embedded_graphics::mono_font::{self as fonts, MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyleBuilder, Rectangle, RoundedRectangle};
use embedded_graphics::text::{Baseline, Text};
use image::{Rgba, RgbaImage};

use crate::engine::TICKS_A_SECOND;

/// One typeface in several code pages, which together cover Latin, Cyrillic and Greek.
const FONTS: [&MonoFont; 7] = [
    &fonts::iso_8859_1::FONT_6X13,
    &fonts::iso_8859_2::FONT_6X13,
    &fonts::iso_8859_5::FONT_6X13,
    &fonts::iso_8859_7::FONT_6X13,
    &fonts::iso_8859_9::FONT_6X13,
    &fonts::iso_8859_13::FONT_6X13,
    &fonts::iso_8859_16::FONT_6X13,
];
const GLYPH: Size = Size::new(6, 13);
const MARGIN: u32 = 5;
const PADDING: Size = Size::new(7, 4);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Plain,
    /// A speaker, or the choice that is taken.
    Bright,
    Faint,
    Alarm,
}

impl Ink {
    fn colour(self) -> Rgb888 {
        match self {
            Ink::Plain => Rgb888::new(247, 240, 222),
            Ink::Bright => Rgb888::new(250, 205, 85),
            Ink::Faint => Rgb888::new(160, 162, 190),
            Ink::Alarm => Rgb888::new(255, 130, 120),
        }
    }
}

/// Paragraphs, each of which is wrapped to the box.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption(pub Vec<(Ink, String)>);

#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Top,
    Bottom,
}

impl Caption {
    pub fn letters(&self) -> usize {
        self.0.iter().map(|(_, text)| text.chars().count()).sum()
    }

    /// Centred at one edge. It covers at most half of the picture; what does not fit is cut.
    pub fn draw(&self, picture: &mut RgbaImage, edge: Edge) {
        let columns = picture.width().saturating_sub(2 * (MARGIN + PADDING.width)) / GLYPH.width;
        let most_rows = (picture.height() / 2).saturating_sub(MARGIN + 2 * PADDING.height) / GLYPH.height;
        let rows = self.rows(columns.max(1) as usize, most_rows.max(1) as usize);
        let Some(widest) = rows.iter().map(|(_, row)| row.len() as u32).max() else { return };
        let size = GLYPH.component_mul(Size::new(widest, rows.len() as u32)) + PADDING * 2;
        let top = if edge == Edge::Top { MARGIN } else { picture.height().saturating_sub(size.height + MARGIN) };
        let corner = Point::new(picture.width().saturating_sub(size.width) as i32 / 2, top as i32);

        let mut canvas = Canvas(picture);
        let style = PrimitiveStyleBuilder::new().fill_color(Rgb888::new(34, 30, 52));
        let style = style.stroke_color(Ink::Plain.colour()).stroke_width(1).build();
        let panel = RoundedRectangle::with_equal_corners(Rectangle::new(corner, size), Size::new_equal(3));
        let Ok(()) = panel.into_styled(style).draw(&mut canvas);
        for (y, (ink, row)) in (0..).zip(rows) {
            for (x, letter) in (0..).zip(row) {
                canvas.write(letter, corner + PADDING + GLYPH.component_mul(Size::new(x, y)), ink);
            }
        }
    }

    fn rows(&self, columns: usize, most: usize) -> Vec<(Ink, Vec<char>)> {
        let paragraphs = self.0.iter().flat_map(|(ink, text)| text.lines().map(move |line| (*ink, line)));
        let mut rows: Vec<_> = paragraphs
            .flat_map(|(ink, line)| wrapped(line, columns).map(move |row| (ink, row)))
            .take(most + 1)
            .collect();
        if rows.len() > most {
            rows.truncate(most);
            let last = &mut rows[most - 1].1;
            last.truncate(columns.saturating_sub(3));
            last.extend(['.'; 3]);
        }
        rows
    }
}

/// In ticks.
pub fn reading_time(letters: usize) -> u32 {
    (letters * 2).min(8 * TICKS_A_SECOND as usize) as u32
}

/// Breaks at spaces, and inside a word only if it is wider than a row.
fn wrapped(line: &str, columns: usize) -> impl Iterator<Item = Vec<char>> + use<> {
    let mut rest: Vec<char> = line.trim_end().replace('…', "...").chars().map(simplified).collect();
    std::iter::from_fn(move || {
        let space = rest.get(..=columns).and_then(|row| row.iter().rposition(|&letter| letter == ' '));
        let row: Vec<char> = rest.drain(..space.filter(|&at| at > 0).unwrap_or(columns).min(rest.len())).collect();
        rest.drain(..rest.iter().take_while(|&&letter| letter == ' ').count());
        (!row.is_empty()).then_some(row)
    })
}

/// The nearest sign that the fonts have.
fn simplified(letter: char) -> char {
    match letter {
        '–' | '—' | '−' => '-',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    }
}

fn font_with(letter: char) -> &'static MonoFont<'static> {
    // A font maps what it lacks to its question mark.
    let has = |font: &&MonoFont| font.glyph_mapping.index(letter) != font.glyph_mapping.index('?');
    FONTS.into_iter().find(has).unwrap_or(FONTS[0])
}

struct Canvas<'a>(&'a mut RgbaImage);

impl Canvas<'_> {
    fn write(&mut self, letter: char, at: Point, ink: Ink) {
        let style = MonoTextStyle::new(font_with(letter), ink.colour());
        let Ok(_) = Text::with_baseline(letter.encode_utf8(&mut [0; 4]), at, style, Baseline::Top).draw(self);
    }
}

impl OriginDimensions for Canvas<'_> {
    fn size(&self) -> Size {
        self.0.dimensions().into()
    }
}

impl DrawTarget for Canvas<'_> {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels {
            if let Some(pixel) = self.0.get_pixel_mut_checked(at.x as u32, at.y as u32) {
                *pixel = Rgba([colour.r(), colour.g(), colour.b(), 255]);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str, columns: usize, most: usize) -> Vec<String> {
        Caption(vec![(Ink::Plain, text.into())]).rows(columns, most).iter().map(|row| row.1.iter().collect()).collect()
    }

    #[test]
    fn wraps_at_spaces_and_cuts_what_does_not_fit() {
        assert_eq!(rows("one two three\nabcdefghij", 7, 9), ["one two", "three", "abcdefg", "hij"]);
        assert_eq!(rows("one two three four", 7, 1), ["one ..."]);
    }

    #[test]
    fn european_letters_have_their_own_glyphs() {
        for letter in "éßłőЖλğș€’“".chars() {
            let glyphs = font_with(letter).glyph_mapping;
            assert_ne!(glyphs.index(letter), glyphs.index('?'), "{letter}");
        }
    }
}
