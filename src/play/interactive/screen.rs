//! What the prompt shows: the map, what happens, the journal and the player's things.

use std::fmt::Write;

use crate::diagnostic::printable;
use crate::engine::{Event, Game, QuestStatus};
use crate::play::text_map;
use crate::script::{EntityId, QuestId};
use crate::world::{EntityKind, VariableRole, World};

/// Tiles to each side of the player, and above and below. With its list the map fits 80 by 24 characters.
pub const SIGHT: (u32, u32) = (11, 6);
const LIST_WIDTH: usize = 28;

#[derive(Clone, Copy)]
pub enum Tone {
    Plain = 0,
    Strong = 1,
    Faint = 2,
    Alarm = 31,
    Good = 32,
    Bright = 33,
    Water = 34,
    Way = 35,
    Person = 36,
}

/// Text that is waiting to be printed.
pub struct Screen {
    pub colour: bool,
    pub text: String,
}

impl Screen {
    pub fn line(&mut self, tone: Tone, text: &str) {
        self.write(tone, text);
        self.text.push('\n');
    }

    fn write(&mut self, tone: Tone, text: &str) {
        _ = match (self.colour, printable(text)) {
            (true, text) => write!(self.text, "\x1b[{}m{text}\x1b[0m", tone as u8),
            (false, text) => self.text.write_str(&text),
        };
    }

    pub fn map(&mut self, game: &mut Game) {
        let (scene, health) = (&game.state.scene, game.state.facts.health);
        let heading = format!("{} at {}, health {health}", game.map().id, scene.tile);
        let drawn = text_map(game, SIGHT.0, SIGHT.1);
        self.draw_map(&heading, &drawn, by_distance(game).into_iter().map(|entity| entry(game, entity)));
    }

    /// A text map, with as much of a list beside it as fits.
    pub fn draw_map(&mut self, heading: &str, drawn: &str, mut listed: impl Iterator<Item = String>) {
        self.line(Tone::Strong, heading);
        let (rows, key) = drawn.rsplit_once('\n').unwrap_or((drawn, ""));
        for row in rows.lines() {
            // A space between signs makes the tiles about square.
            row.chars().for_each(|sign| self.write(tone_of(sign), &format!(" {sign}")));
            let entry = listed.next().map(|entry| format!("   {entry:.LIST_WIDTH$}"));
            self.line(Tone::Plain, &entry.unwrap_or_default());
        }
        self.line(Tone::Faint, key);
    }

    pub fn near(&mut self, game: &mut Game) {
        let entities = by_distance(game);
        if entities.is_empty() {
            self.line(Tone::Faint, "There is nothing on this map.");
        }
        for id in entities {
            let entity = &game.world().entities[id];
            let target = entity.destination().map(|address| format!(", to {address}")).unwrap_or_default();
            self.write(Tone::Plain, &format!("  {:<LIST_WIDTH$}", entry(game, id)));
            self.line(Tone::Faint, &format!(" {}: {}{target}", entity.kind.name(), game.engine.name_of(id)));
        }
    }

    pub fn event(&mut self, game: &mut Game, event: &Event) {
        let world = game.world();
        match event {
            Event::Message(text) => text.lines().for_each(|line| self.line(Tone::Bright, line)),
            Event::Line(line) => {
                line.speaker.iter().for_each(|speaker| self.write(Tone::Person, &format!("{speaker}: ")));
                line.text.split('\n').for_each(|line| self.line(Tone::Plain, line));
            }
            Event::Quest(id, status) => {
                let entry = game.journal().into_iter().find(|entry| entry.0 == *id).and_then(|entry| entry.1);
                // Of several stages in one action, only the last has its text in the journal.
                if game.state.facts.quests[*id] == *status {
                    self.quest(world, (*id, *status), entry);
                }
            }
            Event::Item(item, count) => {
                let item = &world.items[*item];
                self.line(
                    Tone::Faint,
                    &format!("(you have {count} {})", if *count == 1 { &item.name } else { &item.plural }),
                );
            }
            Event::Menu(_) | Event::Warped(..) => {}
            _ => event.describe(world).iter().for_each(|text| self.line(Tone::Faint, &format!("({text})"))),
        }
    }

    pub fn choices(&mut self, choices: &[String]) {
        for (number, choice) in (1..).zip(choices) {
            self.write(Tone::Bright, &format!("  {number}. "));
            self.line(Tone::Plain, choice);
        }
    }

    pub fn journal(&mut self, game: &mut Game) {
        let (entries, statuses) = (game.journal(), &game.state.facts.quests);
        if statuses.values().all(|status| *status == QuestStatus::NotStarted) {
            self.line(Tone::Faint, "The journal is empty.");
        }
        for (id, &status) in statuses.iter().filter(|(_, status)| **status != QuestStatus::NotStarted) {
            let entry = entries.iter().find(|entry| entry.0 == id).and_then(|entry| entry.1.clone());
            self.quest(game.world(), (id, status), entry);
        }
    }

    fn quest(&mut self, world: &World, (id, status): (QuestId, QuestStatus), entry: Option<String>) {
        let quest = &world.quests[id];
        let (tone, state) = match status {
            QuestStatus::Active(stage) => (Tone::Good, entry.unwrap_or_else(|| quest.stages[stage].id.clone())),
            QuestStatus::Done => (Tone::Good, "done".to_owned()),
            QuestStatus::Failed | QuestStatus::NotStarted => (Tone::Alarm, "failed".to_owned()),
        };
        self.line(tone, &format!("[{}] {state}", quest.title));
    }

    pub fn items(&mut self, game: &Game) {
        let (world, facts) = (game.world(), &game.state.facts);
        let mut rows = vec![("health".to_owned(), format!("{} of {}", facts.health, facts.full_health))];
        let held = world.items.iter().filter(|(id, _)| facts.items[*id] > 0);
        rows.extend(held.map(|(id, item)| (item.id.clone(), facts.items[id].to_string())));
        rows.extend(
            world.factions.iter().map(|(id, faction)| (format!("rep {}", faction.id), facts.rep[id].to_string())),
        );
        let variables = world.variables.iter().filter(|(id, variable)| {
            matches!(variable.role, VariableRole::Story | VariableRole::Host)
                && facts.variables[*id] != variable.initial
        });
        rows.extend(variables.map(|(id, variable)| (variable.id.clone(), facts.variables[id].literal())));
        rows.iter().for_each(|(name, value)| self.line(Tone::Plain, &format!("  {name:<17} {value}")));
    }
}

fn tone_of(sign: char) -> Tone {
    match sign {
        '@' => Tone::Strong,
        '.' => Tone::Faint,
        '#' | 'B' => Tone::Plain,
        '~' => Tone::Water,
        '!' => Tone::Alarm,
        'N' => Tone::Person,
        'O' | '+' => Tone::Way,
        _ => Tone::Bright,
    }
}

/// The present entities of the player's map that are more than a named place.
fn by_distance(game: &mut Game) -> Vec<EntityId> {
    let (world, player) = (game.world(), game.state.scene.tile);
    let mut entities: Vec<_> = game.map().entities.iter().collect();
    entities.retain(|&id| world.entities[id].kind != EntityKind::Spot && game.is_present(id));
    entities.sort_by_key(|&id| {
        let tile = game.area_of(id).at;
        u64::from(tile.x.abs_diff(player.x)) + u64::from(tile.y.abs_diff(player.y))
    });
    entities
}

/// Its tile, and the id by which a command can name it.
fn entry(game: &Game, id: EntityId) -> String {
    let name = game.world().entities[id].id_text().map(str::to_owned);
    let name = name.unwrap_or_else(|| format!("({})", game.engine.name_of(id)));
    format!("{:<7} {name}", game.area_of(id).at.to_string())
}
