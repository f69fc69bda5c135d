//! What a playthrough needs of a game in progress, whichever engine plays it.

use std::collections::BTreeMap;

use super::Failure;
use crate::diagnostic::did_you_mean;
use crate::world::Step;

/// So many of the last events are shown under a step that failed.
pub const EVENTS_KEPT: usize = 8;

pub trait Playable {
    fn perform(&mut self, step: &Step) -> Result<(), Failure>;

    /// How long it has played, in sixtieths of a second.
    fn ticks(&self) -> u64;

    /// The last events and the map around the player, to show under a step that failed.
    fn circumstances(&mut self) -> String;
}

/// The last events, each with its tick, and the map around the player.
pub fn circumstances(events: impl Iterator<Item = (u64, String)>, whereabouts: String, map: &str) -> String {
    let mut lines: Vec<String> = events.map(|(tick, event)| format!("  tick {tick}: {event}")).collect();
    if !lines.is_empty() {
        lines.insert(0, "last events:".into());
    }
    lines.push(whereabouts);
    lines.extend(map.lines().map(|line| format!("  {line}")));
    lines.join("\n")
}

/// What a `Save` step put in a slot.
pub fn saved<'s, T>(slots: &'s BTreeMap<String, T>, slot: &str) -> Result<&'s T, Failure> {
    slots.get(slot).ok_or_else(|| {
        let help =
            did_you_mean(slot, slots.keys().map(String::as_str), format!("put `Save(\"{slot}\")` before this step"));
        Failure::with_help(format!("nothing was saved as `{slot}`"), help)
    })
}
