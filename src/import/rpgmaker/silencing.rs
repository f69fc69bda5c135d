//! `questwright: allow(CODE)`, which silences a page from a Comment command, and an event or a map from its note.

use crate::diagnostic::{Span, allowed_codes};
use crate::script::Glob;
use crate::world::Allowance;
use crate::world::rpgmaker::{Data, Op};

pub fn allowances(data: &Data) -> Vec<Allowance> {
    let mut texts: Vec<(&str, Span)> = Vec::new();
    for map in data.maps.values() {
        texts.push((&map.note, Span { end: u32::MAX, ..map.span }));
        texts.extend(map.events.iter().map(|event| (event.note.as_str(), event.span)));
    }
    for (site, command) in data.all_commands() {
        if let Op::Comment(text) = &command.op {
            texts.push((text, data.span_of(site.owner)));
        }
    }
    texts.extend(data.actors.notes().chain(data.items.notes()).chain(data.skills.notes()));
    texts.extend(data.enemies.notes().chain(data.tilesets.notes()));
    let mut allowances = Vec::new();
    for (text, within) in texts {
        allowances.extend(allowed_codes(text).map(|code| Allowance { codes: Glob::new(code), within }));
    }
    allowances
}
