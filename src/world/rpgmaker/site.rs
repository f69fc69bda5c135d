//! Where a list of commands is, and where one command is in it.

use super::{Command, Data, Page, Trigger};
use crate::diagnostic::Span;

/// What a list of commands belongs to. Pages count from 0 here, and from 1 wherever they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Page { map: u32, event: u32, page: u16 },
    CommonEvent(u32),
    Troop { troop: u32, page: u16 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub owner: Owner,
    pub index: usize,
}

impl Owner {
    pub fn at(self, index: usize) -> Site {
        Site { owner: self, index }
    }

    pub fn map(self) -> Option<u32> {
        self.event().map(|(map, _)| map)
    }

    /// The numbers of its map and its event.
    pub fn event(self) -> Option<(u32, u32)> {
        if let Owner::Page { map, event, .. } = self { Some((map, event)) } else { None }
    }
}

impl Data {
    pub fn page(&self, owner: Owner) -> Option<&Page> {
        let Owner::Page { map, event, page } = owner else { return None };
        self.event(map, event)?.pages.get(usize::from(page))
    }

    /// The pages of the same event that take precedence over this one.
    pub fn later_pages(&self, owner: Owner) -> &[Page] {
        let Owner::Page { map, event, page } = owner else { return &[] };
        self.event(map, event).and_then(|event| event.pages.get(usize::from(page) + 1..)).unwrap_or_default()
    }

    /// Empty if there is no such list.
    pub fn commands(&self, owner: Owner) -> &[Command] {
        self.list(owner).map_or(&[], |(commands, _)| commands)
    }

    pub fn command(&self, site: Site) -> &Command {
        &self.commands(site.owner)[site.index]
    }

    pub fn span_of(&self, owner: Owner) -> Span {
        self.list(owner).map_or(Span::NOWHERE, |(_, span)| span)
    }

    fn list(&self, owner: Owner) -> Option<(&[Command], Span)> {
        match owner {
            Owner::Page { .. } => self.page(owner).map(|page| (&page.commands[..], page.span)),
            Owner::CommonEvent(id) => self.common_events.get(id).map(|event| (&event.commands[..], event.span)),
            Owner::Troop { troop, page } => {
                let page = self.troops.get(troop)?.pages.get(usize::from(page))?;
                Some((&page.commands, page.span))
            }
        }
    }

    pub fn trigger(&self, owner: Owner) -> Option<Trigger> {
        match owner {
            Owner::Page { .. } => self.page(owner).map(|page| page.trigger),
            Owner::CommonEvent(id) => self.common_events.get(id)?.trigger,
            Owner::Troop { .. } => None,
        }
    }

    pub fn pages_of_map(&self, map: u32) -> impl Iterator<Item = (Owner, &Page)> {
        let events = self.maps.get(&map).into_iter().flat_map(|map| &map.events);
        events.flat_map(move |event| {
            (0..).zip(&event.pages).map(move |(page, fields)| (Owner::Page { map, event: event.id, page }, fields))
        })
    }

    pub fn pages(&self) -> impl Iterator<Item = (Owner, &Page)> {
        self.maps.keys().flat_map(|&map| self.pages_of_map(map))
    }

    /// Every list of commands, in the order of their owners.
    pub fn lists(&self) -> impl Iterator<Item = (Owner, &[Command])> {
        let pages = self.pages().map(|(owner, page)| (owner, &page.commands[..]));
        let common = self.common_events.iter().map(|(id, event)| (Owner::CommonEvent(id), &event.commands[..]));
        let troops = self.troops.iter().flat_map(|(troop, row)| {
            (0..).zip(&row.pages).map(move |(page, fields)| (Owner::Troop { troop, page }, &fields.commands[..]))
        });
        pages.chain(common).chain(troops)
    }

    pub fn all_commands(&self) -> impl Iterator<Item = (Site, &Command)> {
        self.lists().flat_map(|(owner, commands)| {
            commands.iter().enumerate().map(move |(index, command)| (owner.at(index), command))
        })
    }

    pub fn all_commands_mut(&mut self) -> impl Iterator<Item = &mut Command> {
        let events = self.maps.values_mut().flat_map(|map| &mut map.events);
        let pages = events.flat_map(|event| &mut event.pages).flat_map(|page| &mut page.commands);
        let common = self.common_events.rows.iter_mut().flatten().flat_map(|row| &mut row.fields.commands);
        let troop_pages = self.troops.rows.iter_mut().flatten().flat_map(|row| &mut row.fields.pages);
        pages.chain(common).chain(troop_pages.flat_map(|page| &mut page.commands))
    }
}
