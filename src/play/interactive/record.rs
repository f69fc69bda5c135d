//! What was played, as a playthrough that also checks what came of it.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Error, Sources, Spanned};
use crate::engine::{Event, Game, QuestStatus};
use crate::output::write_atomic;
use crate::play::write::{self, Entry};
use crate::script::{Place, quoted};
use crate::world::{Setup, Step};

const HEADING: &str = "Recorded with `questwright simulate --interactive`.";
const ENDING: &str = ".play.ron";

/// Conditions that hold now because of these events.
pub fn consequences(game: &Game, events: &[Event]) -> Vec<String> {
    let (world, facts) = (game.world(), &game.state.facts);
    let mut conditions = Vec::new();
    for event in events {
        let condition = match *event {
            Event::Item(item, _) => format!("count({}) == {}", quoted(&world.items[item].id), facts.items[item]),
            Event::Health(_) => format!("health() == {}", facts.health),
            Event::Rep(faction, _) => format!("rep({}) == {}", quoted(&world.factions[faction].id), facts.rep[faction]),
            Event::Quest(id, _) => match (&world.quests[id], facts.quests[id]) {
                (quest, QuestStatus::Active(stage)) => {
                    format!("stage({}) == {}", quoted(&quest.id), quoted(&quest.stages[stage].id))
                }
                (quest, QuestStatus::Done) => format!("done({})", quoted(&quest.id)),
                (quest, _) => format!("failed({})", quoted(&quest.id)),
            },
            _ => continue,
        };
        if !conditions.contains(&condition) {
            conditions.push(condition);
        }
    }
    conditions
}

pub fn whereabouts(game: &Game) -> String {
    let scene = &game.state.scene;
    format!("at({})", quoted(&game.world().address_of(Place::Tile(scene.map, scene.tile))))
}

/// The file for a name, unless one is there that was not recorded here.
pub fn destination(name: &Path) -> Result<PathBuf, Error> {
    let mut path = name.as_os_str().to_owned();
    if !name.to_string_lossy().to_lowercase().ends_with(ENDING) {
        path.push(ENDING);
    }
    let path = PathBuf::from(path);
    let is_recording = || std::fs::read_to_string(&path).is_ok_and(|text| text.starts_with(&format!("// {HEADING}")));
    if path.symlink_metadata().is_ok() && !(path.is_file() && is_recording()) {
        return Err(Error::Usage(format!("`{}` exists and is no recording: choose another name", path.display())));
    }
    Ok(path)
}

pub fn save(path: &Path, setup: &Setup, entries: impl Iterator<Item = Entry>) -> Result<(), Error> {
    /// Keeps a joined step far below the longest that a step may last.
    const MOST_JOINED: u32 = 1000;
    let mut joined: Vec<Entry> = Vec::new();
    for entry in entries {
        match (joined.last_mut(), &entry) {
            (Some(Entry::Step(Step::Move(before, steps))), Entry::Step(Step::Move(direction, more)))
                if before == direction && steps.saturating_add(*more) <= MOST_JOINED =>
            {
                *steps += more
            }
            _ => joined.push(entry),
        }
    }
    write_atomic(path, write::playthrough(HEADING, setup, &joined).as_bytes())
}

/// A step of an earlier playthrough. The model does not keep a condition's text, so that is read again.
pub fn entry_of(step: &Spanned<Step>, sources: &Sources) -> Option<Entry> {
    #[derive(serde::Deserialize)]
    enum Written {
        Expect(String),
    }
    let Step::Expect(_) = step.value else { return Some(Entry::Step(step.value.clone())) };
    let Written::Expect(condition) = ron::from_str(sources.get(step.span.file)?.slice(step.span)).ok()?;
    Some(Entry::Expect(condition))
}
