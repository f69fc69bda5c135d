//! What can be typed at the prompt.

use crate::diagnostic::{Span, Spanned, did_you_mean};
use crate::engine::TICKS_A_SECOND;
use crate::world::rpgmaker::{BattleOutcome, Button};
use crate::world::{Direction, Step, Verb};

#[derive(Clone, Debug)]
pub enum Command<'a> {
    /// Those that need nothing looked up.
    Steps(Vec<Step>),
    Go(&'a str),
    /// With no name, on what is within reach.
    Use(Verb, &'a str),
    /// A number, or the start of a choice's text.
    Choose(&'a str),
    Expect(&'a str),
    /// An item, and perhaps a count.
    Give(&'a str),
    /// A name and a value.
    Set(&'a str),
    Warp(&'a str),
    Save(&'a str),
    Again,
    Undo,
    Map,
    Near,
    Journal,
    Items,
    Help,
    Quit,
}

/// Where a command is of use.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Game,
    Conversation,
    RpgMaker,
}

const ALL: &[Scope] = &[Scope::Game, Scope::Conversation, Scope::RpgMaker];
const NATIVE: &[Scope] = &[Scope::Game, Scope::Conversation];
const WITH_MAP: &[Scope] = &[Scope::Game, Scope::RpgMaker];

const HELP: &[(&[Scope], &str, &str)] = &[
    (WITH_MAP, "arrows, Space", "step; talk or act. On a terminal, these and a choice's number need no Enter"),
    (WITH_MAP, "w a s d", "step up, left, down or right; `ddw` takes several steps"),
    (WITH_MAP, "right 5", "so many steps; also `up`, `down` and `left`"),
    (&[Scope::Game], "go PLACE", "walk to an entity, a tile (`4,7`), a map, or `map:entity`"),
    (&[Scope::Game], "talk [WHO]", "also `grab` and `steal`; walks there first if need be"),
    (&[Scope::Game], "look WHAT", "describe an entity or a tile"),
    (&[Scope::RpgMaker], "go PLACE", "walk to an event, a tile (`4,7`), a map, or `Map002:EV005`"),
    (&[Scope::RpgMaker], "talk [WHO]", "walk to an event and set it off; with no name, as `ok`"),
    (&[Scope::RpgMaker], "ok, cancel", "press that key; `press shift` does so with `shift`, `pageup` or `pagedown`"),
    (&[Scope::RpgMaker], "wait [FRAMES]", "let time pass"),
    (&[Scope::RpgMaker], "number N", "answer Input Number; `item NAME` answers Select Item"),
    (&[Scope::RpgMaker], "win, escape, lose", "end the battle that way"),
    (&[Scope::RpgMaker], "buy NAME, leave", "buy one in the shop; leave it"),
    (&[Scope::RpgMaker], "use NAME", "use an item that calls a common event"),
    (&[Scope::RpgMaker], "items, journal", "show the party and its things; show the switches and variables"),
    (ALL, "1, 2, ...", "take that choice; so does `choose TEXT`"),
    (&[Scope::Conversation], "again", "open the conversation anew, keeping all that it changed"),
    (&[Scope::Game], "wait [TICKS]", "let time pass; `hold down right 30` does so with keys held"),
    (WITH_MAP, "map, near", "show the map; list all that is on it"),
    (NATIVE, "journal, items", "show the quests; show health, items and variables"),
    (ALL, "expect CONDITION", "check something, such as `has('key')`"),
    (NATIVE, "roll N", "fix what the next chance call gives"),
    (WITH_MAP, "give ITEM [N]", "jump ahead: get an item, or lose it if N is negative"),
    (NATIVE, "set NAME VALUE", "jump ahead: change a $variable, a quest's stage (or `done`), or a host's input"),
    (
        &[Scope::RpgMaker],
        "set NAME [VALUE]",
        "jump ahead: change a switch or a variable, as in `set S12` or `set V3 2`",
    ),
    (WITH_MAP, "warp PLACE", "jump ahead: be there at once"),
    (ALL, "undo", "take the last command back"),
    (WITH_MAP, "save NAME", "write what was played to NAME.play.ron, as a test"),
    (ALL, "help, quit", "show this; leave"),
];

const WORDS: &str = "up down left right go talk grab steal look choose again set wait hold map near journal items \
                     expect roll undo save help quit cancel press number item escape lose leave give warp";

pub fn help(scope: Scope) -> impl Iterator<Item = String> {
    let entries = HELP.iter().filter(move |entry| entry.0.contains(&scope));
    entries.map(|(_, form, meaning)| format!("  {form:<18}{meaning}"))
}

/// `Err` says what to type instead.
pub fn parse(line: &str) -> Result<Command<'_>, String> {
    if let Some(steps) = keys(line) {
        return Ok(Command::Steps(steps.into_iter().map(|direction| Step::Move(direction, 1)).collect()));
    }
    let (word, rest) = split(line);
    let step = |step| Command::Steps(vec![step]);
    let needing = |what: &str| if rest.is_empty() { Err(format!("`{word}` needs {what}")) } else { Ok(rest) };
    Ok(match word.to_lowercase().as_str() {
        _ if line.bytes().all(|byte| byte.is_ascii_digit()) => Command::Choose(line),
        "up" | "down" | "left" | "right" => step(walk(line)?),
        "move" => step(walk(rest)?),
        "hold" => directions_and_count(rest).map(|(keys, ticks)| step(Step::Hold(keys, ticks)))?,
        "wait" => step(Step::Wait(if rest.is_empty() { TICKS_A_SECOND } else { number(rest)? })),
        "roll" => match needing("a number")?.parse::<f32>() {
            Ok(value) if value.is_finite() => step(Step::Roll(value)),
            _ => return Err(format!("`{rest}` is not a number")),
        },
        "go" | "goto" | "walk" | "walkto" => Command::Go(needing("a place")?),
        "talk" | "t" => Command::Use(Verb::Talk, rest),
        "grab" | "g" | "take" | "open" => Command::Use(Verb::Grab, rest),
        "steal" => Command::Use(Verb::Steal, rest),
        "look" | "l" | "info" if !rest.is_empty() => Command::Use(Verb::Info, rest),
        "map" | "m" | "look" | "l" | "info" => Command::Map,
        "choose" | "choosenumber" => Command::Choose(needing("a choice's number or text")?),
        "expect" => Command::Expect(needing("a condition")?),
        "give" => Command::Give(needing("an item")?),
        "set" => Command::Set(needing("a name and a value")?),
        "warp" => Command::Warp(needing("a place")?),
        "ok" | "confirm" => step(Step::Confirm),
        "idle" => step(Step::Idle),
        "cancel" => step(Step::Cancel),
        "press" => step(key_press(needing("a key")?)?),
        "number" | "enter" => step(Step::Enter(number(needing("a number")?)?)),
        "item" | "chooseitem" => step(Step::ChooseItem(unplaced(needing("an item")?))),
        "use" => step(Step::UseItem(unplaced(needing("an item")?))),
        "buy" => step(Step::Buy(unplaced(needing("an item")?))),
        "leave" => step(Step::Leave),
        "battle" => step(battle(needing("`win`, `escape` or `lose`")?)?),
        "win" | "escape" | "lose" => step(battle(word)?),
        "save" => Command::Save(rest),
        "again" => Command::Again,
        "undo" | "u" => Command::Undo,
        "near" => Command::Near,
        "journal" | "j" | "quests" => Command::Journal,
        "items" | "i" | "inventory" | "status" => Command::Items,
        "help" | "h" | "?" => Command::Help,
        "quit" | "q" | "exit" => Command::Quit,
        _ => {
            let advice = did_you_mean(word, WORDS.split_whitespace(), "type `help` for the list");
            return Err(format!("there is no command `{word}`: {advice}"));
        }
    })
}

/// The first word and the rest. A step as a playthrough writes it, such as `Talk("maud")`, splits the same way.
fn split(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find([' ', '\t', '(']).unwrap_or(line.len()));
    let rest =
        rest.strip_prefix('(').and_then(|rest| rest.trim_end_matches(',').strip_suffix(')')).unwrap_or(rest).trim();
    let unquoted = rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|inner| !inner.contains('"'));
    (word, unquoted.unwrap_or(rest))
}

/// A line of nothing but `w`, `a`, `s`, `d` and what a terminal sends for the arrow keys.
fn keys(line: &str) -> Option<Vec<Direction>> {
    const KEYS: [(Direction, [&str; 3]); 4] = [
        (Direction::Up, ["w", "\x1b[A", "\x1bOA"]),
        (Direction::Down, ["s", "\x1b[B", "\x1bOB"]),
        (Direction::Right, ["d", "\x1b[C", "\x1bOC"]),
        (Direction::Left, ["a", "\x1b[D", "\x1bOD"]),
    ];
    let (mut rest, mut pressed) = (line, Vec::new());
    while !rest.is_empty() {
        let (direction, after) = KEYS.iter().find_map(|(direction, signs)| {
            Some((*direction, signs.iter().find_map(|sign| rest.strip_prefix(sign))?))
        })?;
        pressed.push(direction);
        rest = after.trim_start();
    }
    Some(pressed)
}

/// `plank`, `plank 3`, `3 plank` or `"plank", 3`. A name may itself end in a number, so `exists` is asked first.
pub fn name_and_count(text: &str, exists: impl Fn(&str) -> bool) -> (&str, i32) {
    let counted = |(name, count): (_, &str)| Some((name, count.parse().ok()?));
    let last = text.rsplit_once([' ', ',']).and_then(counted);
    let first = || text.split_once(' ').map(|(count, name)| (name, count)).and_then(counted);
    let (name, count): (&str, i32) = last.or_else(first).filter(|_| !exists(text)).unwrap_or((text, 1));
    (name.trim_matches([' ', ',', '"']), count)
}

pub fn unplaced(name: &str) -> Spanned<String> {
    Spanned { value: name.to_owned(), span: Span::NOWHERE }
}

fn key_press(name: &str) -> Result<Step, String> {
    match Button::from_name(&name.to_lowercase()).ok_or_else(|| format!("there is no key `{name}`"))? {
        Button::Arrow(direction) => Ok(Step::Move(direction, 1)),
        Button::Ok => Ok(Step::Confirm),
        Button::Cancel => Ok(Step::Cancel),
        button => Ok(Step::Press(button)),
    }
}

fn battle(outcome: &str) -> Result<Step, String> {
    let found = BattleOutcome::ALL.into_iter().find(|each| each.name().eq_ignore_ascii_case(outcome));
    found.map(Step::Battle).ok_or_else(|| "a battle ends with `win`, `escape` or `lose`".to_owned())
}

fn walk(text: &str) -> Result<Step, String> {
    let (directions, steps) = directions_and_count(text)?;
    let [direction] = directions[..] else { return Err("name one direction".to_owned()) };
    Ok(Step::Move(direction, steps))
}

/// The count is 1 if it is left out.
fn directions_and_count(text: &str) -> Result<(Vec<Direction>, u32), String> {
    let (mut directions, mut count) = (Vec::new(), 1);
    for word in text.split([' ', ',', '[', ']']).filter(|word| !word.is_empty()) {
        match Direction::ALL.into_iter().find(|direction| direction.name().eq_ignore_ascii_case(word)) {
            Some(direction) => directions.push(direction),
            None => count = number(word)?,
        }
    }
    Ok((directions, count))
}

fn number(word: &str) -> Result<u32, String> {
    word.parse().map_err(|_| format!("expected a count such as 3, but found `{word}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> String {
        parse(line).map_or_else(|advice| advice, |command| format!("{command:?}"))
    }

    #[test]
    fn moves_come_in_several_forms() {
        assert_eq!(parsed("d \x1b[A"), "Steps([Move(Right, 1), Move(Up, 1)])");
        assert_eq!(parsed("Right 3"), parsed("Move(Right, 3),"));
        assert_eq!(parsed("hold down right 9"), parsed("Hold([Down, Right], 9)"));
    }

    #[test]
    fn the_rest_of_the_line_is_kept_whole() {
        assert_eq!(parsed(r#"Talk("old man")"#), r#"Use(Talk, "old man")"#);
        assert_eq!(parsed("expect (1 < 2) and has('a')"), r#"Expect("(1 < 2) and has('a')")"#);
    }

    #[test]
    fn a_count_may_stand_before_or_after_a_name() {
        let split = |text| name_and_count(text, |name| name == "weapon 3");
        assert_eq!(["Lamp oil", "Lamp oil -2", "5 gold"].map(split), [("Lamp oil", 1), ("Lamp oil", -2), ("gold", 5)]);
        assert_eq!(
            ["weapon 3", "weapon 3 4", r#""key", 2"#].map(split),
            [("weapon 3", 1), ("weapon 3", 4), ("key", 2)]
        );
    }

    #[test]
    fn mistakes_get_advice() {
        assert_eq!(parsed("jornal"), "there is no command `jornal`: did you mean `journal`?");
        assert_eq!(parsed("left -1"), "expected a count such as 3, but found `-1`");
        assert_eq!(parsed("roll nan"), "`nan` is not a number");
    }
}
