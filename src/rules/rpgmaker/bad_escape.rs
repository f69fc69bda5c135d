//! `text::escape`.

use super::escapes::{Argument, Escape, Piece, SIGN_CODES, pieces};
use super::survey::Survey;
use crate::diagnostic::{Code, Findings};
use crate::world::rpgmaker::{Data, Op};

rule! {
    /// In an RPG Maker game, an escape code in a message stands for nothing.
    ///
    /// `\V[n]` shows 0 if there is no variable n, and `\N[n]` shows nothing if there is no actor n. The
    /// colours of `\C[n]` go from 0 to 31. A backslash before any other word makes that word vanish;
    /// write `\\` to show a backslash.
    ///
    /// Plugins often add codes and colours. If one may do that, only the numbers of variables and actors
    /// are checked.
    ///
    /// ### Example
    ///
    /// The event at 2,1, in a game that has two actors:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Text : Good morning, \N[11]!
    /// ```
    ///
    /// ### Mended
    ///
    /// The event at 2,1:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Text : Good morning, \N[1]!
    /// ```
    TextEscape
}

/// A plugin that adds escape codes has to name one of these functions of the engine's.
const ESCAPE_FUNCTIONS: [&str; 5] =
    ["EscapeCharacter", "obtainEscape", "processCharacter", "processControlCharacter", "Game_Message.prototype"];

pub fn check(survey: &Survey, findings: &mut Findings) {
    let data = survey.data;
    let has_own_codes = data.may_have_plugin_with(&ESCAPE_FUNCTIONS);
    let colours =
        if has_own_codes || data.may_have_plugin_with(&[".textColor ="]) { u32::MAX } else { colours(survey) };
    for (site, command) in data.all_commands() {
        let texts: Vec<&str> = match &command.op {
            Op::Line(line) => vec![&**line],
            Op::Choices(choices) => choices.texts.iter().map(|text| &**text).collect(),
            _ => continue,
        };
        let mut reported = Vec::new();
        for piece in texts.into_iter().filter(|text| text.contains('\\')).flat_map(pieces) {
            let Piece::Escape(escape) = piece else { continue };
            let fault = match missing_row(data, &escape, colours) {
                None if !has_own_codes => unknown_code(data, &escape),
                missing => missing,
            };
            if let Some(Fault { message, help }) = fault
                && !reported.contains(&escape.written)
            {
                reported.push(escape.written);
                let message = format!("`{}` {message}", escape.written);
                findings.push(data.finding_at(Code::TextEscape, site, escape.written, &message)).help(help);
            }
        }
    }
}

struct Fault {
    message: String,
    help: &'static str,
}

/// The engine takes its colours from the window's picture: eight in a row, every 12 pixels from 144 down.
fn colours(survey: &Survey) -> u32 {
    const USUAL_HEIGHT: u32 = 192;
    let path = survey.files.path(&format!("{}img/system/Window.png", survey.data.folder));
    let height = image::image_dimensions(path).map_or(USUAL_HEIGHT, |(_, height)| height.max(USUAL_HEIGHT));
    (height - 144) / 12 * 8
}

fn missing_row(data: &Data, escape: &Escape, colours: u32) -> Option<Fault> {
    let Argument::Number(number) = escape.argument else { return None };
    let (message, help) = match escape.code.as_str() {
        "V" if !data.system.broken && number as usize >= data.system.variables.len() => {
            (format!("always shows 0, as there is no variable {number}"), "write the number of a variable")
        }
        // Some plugins take actor 0 for the party's leader.
        "N" if data.actors.lacks(number) && (number > 0 || !data.has_plugins()) => {
            (format!("shows no name, as there is no actor {number}"), "write the number of an actor")
        }
        "C" if number >= colours && colours != u32::MAX => {
            (format!("names no colour: they go from 0 to {}", colours - 1), "choose another; 0 is the normal colour")
        }
        _ => return None,
    };
    Some(Fault { message, help })
}

fn unknown_code(data: &Data, escape: &Escape) -> Option<Fault> {
    let code = escape.code.as_str();
    let takes_number =
        matches!(code, "V" | "N" | "P" | "C" | "I") || data.version.is_mz() && matches!(code, "PX" | "PY" | "FS");
    let (message, help) = if takes_number && escape.argument == Argument::None {
        ("needs a number in square brackets", "write it as in `\\C[2]`, with no spaces; for a new line, press Enter")
    } else if takes_number || code == "G" || SIGN_CODES.contains(code) {
        // A backslash by itself also ends here: it just vanishes, and takes no words with it.
        return None;
    } else {
        ("is no escape code, so these letters are not shown", "remove the backslash, or write `\\\\` to show one")
    };
    Some(Fault { message: message.to_owned(), help })
}
