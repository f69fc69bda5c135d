//! `text::too-wide`.

use unicode_width::UnicodeWidthChar;

use super::escapes::{Argument, Piece, pieces};
use super::survey::Survey;
use crate::diagnostic::{Code, Findings, counted};
use crate::world::rpgmaker::{MessageWindow, Op};

rule! {
    /// In an RPG Maker game, a line is too wide for the message window.
    ///
    /// The game does not wrap text, so the end of the line is cut off. A face takes up part of the window,
    /// so this often happens when one is added later. Move the last words to the next line.
    ///
    /// A line is reported if at least one whole letter is lost. A name or a variable counts as one letter.
    ///
    /// The rule knows only RPG Maker's own font. It does not run if the game has another, or has a plugin
    /// that may wrap text or change the window.
    ///
    /// ### Example
    ///
    /// The event at 2,1:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Text : The ferry leaves at dawn, and it will not wait for you or anyone.
    /// ```
    ///
    /// ### Mended
    ///
    /// The event at 2,1:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Text : The ferry leaves at dawn,
    /// ◆Text : and it will not wait for you or anyone.
    /// ```
    TextTooWide
}

const ICON_WIDTH: f64 = 36.0;
/// What `\{` adds to the font's size, and `\}` takes from it.
const FONT_STEP: f64 = 12.0;

pub fn check(survey: &Survey, findings: &mut Findings) {
    let data = survey.data;
    let Some(window) = &data.message_window else { return };
    for (owner, commands) in data.lists() {
        let mut pen = None;
        for (index, command) in commands.iter().enumerate() {
            match (&command.op, &mut pen) {
                (Op::ShowText, _) => pen = Some(Pen::new(window, !command.assets.is_empty())),
                (Op::Line(line), Some(pen)) => {
                    let lost = pen.write(line);
                    if !lost.trim().is_empty() {
                        let fault =
                            format!("this line is too wide for the message window, which cuts off `{}`", lost.trim());
                        let room = counted((pen.room / (pen.font_size / 2.0)) as usize, "Latin letter");
                        let finding = data.finding_at(Code::TextTooWide, owner.at(index), line, &fault);
                        findings.push(finding).help(format!("move words to the next line: there is room for {room}"));
                    }
                }
                _ => pen = None,
            }
        }
    }
}

/// Writes the lines of one message. All sizes are in pixels.
struct Pen {
    room: f64,
    /// A change lasts from one line to the next.
    font_size: f64,
}

impl Pen {
    fn new(window: &MessageWindow, has_face: bool) -> Pen {
        Pen { room: if has_face { window.room_beside_face } else { window.room }, font_size: window.font_size }
    }

    /// Gives the letters that lie wholly outside the window.
    fn write(&mut self, line: &str) -> String {
        let mut lost = String::new();
        let mut x = 0.0;
        for piece in pieces(line) {
            // In the font M+ 1m, a Latin letter is half as wide as the font's size.
            let column = self.font_size / 2.0;
            match piece {
                Piece::Letter('\n') => x = 0.0,
                Piece::Letter(letter) => {
                    if x >= self.room {
                        lost.push(letter);
                    }
                    x += column * least_columns(letter);
                }
                Piece::Escape(escape) => match (escape.code.as_str(), escape.argument) {
                    ("V" | "N" | "P" | "G", _) => x += column,
                    ("I", _) => x += ICON_WIDTH,
                    ("{", _) if self.font_size <= 96.0 => self.font_size += FONT_STEP,
                    ("}", _) if self.font_size >= 24.0 => self.font_size -= FONT_STEP,
                    ("FS", Argument::Number(size)) => self.font_size = f64::from(size),
                    ("FS", _) => self.font_size = 0.0,
                    ("PX", _) => x = 0.0,
                    _ => {}
                },
            }
        }
        lost
    }
}

/// The font has no Arabic, Thai and so on. Another font draws those, in widths that are not known here.
fn least_columns(letter: char) -> f64 {
    let is_latin_greek_or_cyrillic = letter < '\u{530}';
    let is_punctuation = matches!(letter, '\u{2010}'..='\u{2027}');
    match letter.width() {
        Some(2) => 2.0,
        Some(1) if is_latin_greek_or_cyrillic || is_punctuation => 1.0,
        _ => 0.0,
    }
}
