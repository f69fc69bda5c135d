//! What a player would see, as text: the map around them, and messages without their control codes.

use crate::engine::rpgmaker::{EventInPlay, Game, Medium, Question, Status};
use crate::play::text_map::Drawing;
use crate::world::Direction;
use crate::world::rpgmaker::{Cell, Op, flag, side_flag};

/// `sight` is the tiles to each side of the player, and above and below.
pub fn text_map(game: &mut Game, sight: (u32, u32)) -> String {
    let bounds = game.engine.data.map(game.state.scene.map).map(|map| map.bounds()).unwrap_or_default();
    let machine = game.machine();
    let ground = |tile| match tile {
        _ if Direction::ALL.into_iter().any(|side| machine.is_open(tile, side_flag(side))) => '.',
        _ if machine.is_open(tile, flag::NO_SHIP) => '~',
        _ => '#',
    };
    let mut drawing = Drawing::around(machine.scene.place().tile, sight, bounds, ground);
    for tile in (0..3).filter_map(|vehicle| machine.vehicle_tile(vehicle)) {
        drawing.mark(tile, ('V', "vehicle"));
    }
    for event in machine.events_in_play() {
        sign_of(&event).into_iter().for_each(|entry| drawing.mark(event.body.tile, entry));
    }
    drawing.finish()
}

/// `None` for one that the player can neither set off nor walk into.
pub fn sign_of(event: &EventInPlay) -> Option<(char, &'static str)> {
    let responds = event.page.trigger.is_by_player() && event.page.has_content();
    match (responds, event.body.is_solid()) {
        (true, _) if event.page.commands.iter().any(|command| matches!(command.op, Op::Transfer { .. })) => {
            Some(('O', "transfer"))
        }
        (true, true) => Some(('N', "event")),
        (true, false) => Some(('*', "event underfoot")),
        (false, true) => Some(('T', "thing")),
        (false, false) => None,
    }
}

/// Those on offer, if a choice is being asked.
pub fn choice_texts(game: &Game) -> Vec<String> {
    match game.state.scene.question() {
        Some(Question::Choice { choices, .. }) if *game.status() == Status::Choice => {
            choices.texts.iter().map(|text| plain_text(game, text)).collect()
        }
        _ => Vec::new(),
    }
}

/// Fills in `\V[1]`, `\N[1]` and `\P[1]`, and drops the codes for colours, icons and pauses. Those of plugins stay.
pub fn plain_text(game: &Game, raw: &str) -> String {
    let (mut text, mut rest) = (String::new(), raw);
    while let Some((before, code)) = rest.split_once('\\') {
        text += before;
        let (meaning, after) = control_code(game, code).unwrap_or(("\\".to_owned(), code));
        text += &meaning;
        rest = after;
    }
    (text + rest).replace('\u{c}', "")
}

/// What the code at the start of `code` shows, and the text after it.
fn control_code<'t>(game: &Game, code: &'t str) -> Option<(String, &'t str)> {
    if let Some(after) = code.strip_prefix('\\') {
        return Some(("\\".to_owned(), after));
    }
    if let Some(after) = code.strip_prefix(['.', '|', '!', '>', '<', '^', '{', '}', '$']) {
        return Some((String::new(), after));
    }
    let (letter, rest) = code.split_at_checked(1)?;
    let (number, after) = rest.strip_prefix('[')?.split_once(']')?;
    let number: u32 = number.parse().ok()?;
    let meaning = match letter {
        "C" | "c" | "I" | "i" => String::new(),
        "V" | "v" => game.facts.get(Cell::Variable(number)).to_string(),
        "N" | "n" => game.actor_name(number).to_owned(),
        "P" | "p" => game.actor_name(*game.state.scene.party.get(number.checked_sub(1)? as usize)?).to_owned(),
        _ => return None,
    };
    Some((meaning, after))
}
