//! What the rules work out once.

use rustc_hash::FxHashMap;

use super::influence::Influence;
use super::ways::Routes;
use crate::diagnostic::Finding;
use crate::engine::rpgmaker::Engine;
use crate::import::Files;
use crate::project::Project;
use crate::world::rpgmaker::*;

pub struct Survey<'a> {
    pub data: &'a Data,
    pub files: &'a Files,
    pub engine: Engine<'a>,
    pub causes: Causes<'a>,
    pub routes: Routes<'a>,
    /// The manifest's, or else the game's own.
    pub start: MapTile,
}

/// What may change each cell, and move each event.
pub struct Causes<'a> {
    data: &'a Data,
    pub influence: Influence<'a>,
    setters: FxHashMap<Cell, Vec<(Site, Change)>>,
    /// By the numbers of a map and its event: the lists that may move it, or change its Through.
    movers: FxHashMap<(u32, u32), Vec<Owner>>,
    /// What the party may have with no event's help.
    endowed: Vec<Cell>,
    has_all_commands: bool,
}

impl<'a> Survey<'a> {
    pub fn of(project: &'a Project, data: &'a Data) -> Survey<'a> {
        let settings = &project.world().settings;
        let start =
            settings.player.start.as_ref().and_then(|start| data.find_tile(start).ok()).unwrap_or(data.system.start);
        let (mut causes, engine) =
            rayon::join(|| Causes::of(data, Influence::of(data, &settings.host)), || Engine::new(data));
        causes.endowed.extend(settings.player.items.iter().filter_map(|entry| data.find_count(&entry.item.name).ok()));
        Survey { data, files: &project.files, engine, routes: Routes::of(data, &causes, start), causes, start }
    }

    /// Makes it a warning unless a player can get to the list that it is in.
    pub fn weigh(&self, mut finding: Finding, owner: Owner) -> Finding {
        if !self.routes.reaches(owner) {
            doubt(&mut finding, "no way here is known");
        }
        finding
    }
}

/// Makes an error a warning that says why it may be none.
pub fn doubt(finding: &mut Finding, reason: &str) {
    if finding.severity() == crate::diagnostic::Severity::Error {
        finding.lower().message += &format!(" ({reason})");
    }
}

impl<'a> Causes<'a> {
    fn of(data: &'a Data, influence: Influence<'a>) -> Causes<'a> {
        let (setters, movers) = Default::default();
        let has_all_commands = data.has_all_commands() && data.can_be_played();
        let mut causes = Causes { data, influence, setters, movers, endowed: endowment(data), has_all_commands };
        for (site, command) in data.all_commands() {
            causes.note_changes(site, data.changes(&command.op, site.owner.event()));
        }
        for (owner, page) in data.pages() {
            causes.note_page(owner, page);
        }
        for (id, _) in
            data.common_events.iter().filter(|(_, event)| event.trigger.is_some() && event.commands.len() > 1)
        {
            let owner = Owner::CommonEvent(id);
            let moved: Vec<u32> =
                data.commands_with_callees(owner).flat_map(|(_, command)| moved_events(&command.op, None)).collect();
            // It may run on any map.
            for key in data.maps.keys().flat_map(|&map| moved.iter().map(move |&event| (map, event))) {
                causes.movers.entry(key).or_default().push(owner);
            }
        }
        causes
    }

    fn note_changes(&mut self, site: Site, changes: impl IntoIterator<Item = (Cell, Change)>) {
        changes.into_iter().for_each(|(cell, change)| self.setters.entry(cell).or_default().push((site, change)));
    }

    fn note_page(&mut self, owner: Owner, page: &Page) {
        let Some((map, event)) = owner.event() else { return };
        if page.movement == AutonomousMovement::Custom {
            self.note_changes(owner.at(0), page.route.changes());
        }
        for (site, command) in self.data.commands_with_callees(owner).filter(|_| page.can_start()) {
            // A common event turns the self switches of whichever event called it.
            if site.owner != owner && matches!(command.op, Op::SelfSwitch { .. }) {
                self.note_changes(site, self.data.changes(&command.op, owner.event()));
            }
            for moved in moved_events(&command.op, Some(event)) {
                self.movers.entry((map, moved)).or_default().push(owner);
            }
        }
    }

    pub fn setters(&self, cell: Cell) -> &[(Site, Change)] {
        self.setters.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// The commands that may make a condition true.
    pub fn fulfillers(&self, requirement: Requirement) -> impl Iterator<Item = Site> {
        let setters = self.setters(requirement.cell).iter();
        setters.filter(move |(_, change)| change.may_reach(requirement.least)).map(|&(site, _)| site)
    }

    pub fn movers(&self, map: u32, event: u32) -> &[Owner] {
        self.movers.get(&(map, event)).map_or(&[], Vec::as_slice)
    }

    /// Those that it may lead to; `None` for any. A variable that notes the current map leads only back, so that adds none.
    pub fn maps_of_transfer(&self, transfer: Site, to: Location) -> Option<Vec<u32>> {
        let id = match to.map {
            Source::Constant(map) => return Some(vec![map as u32]),
            Source::Variable(id) => id,
        };
        let setters = self.setters(Cell::Variable(id));
        let is_just_before = |(site, _): &&(Site, Change)| site.owner == transfer.owner && site.index < transfer.index;
        let own: Vec<_> = setters.iter().filter(is_just_before).collect();
        if own.is_empty() && self.influence.may_set(Cell::Variable(id)) {
            return None;
        }
        let mut maps = Vec::new();
        for &(site, change) in if own.is_empty() { setters.iter().collect() } else { own } {
            match (change, self.data.commands(site.owner).get(site.index).map(|command| &command.op)) {
                (Change::To(map), _) => maps.push(map as u32),
                (_, Some(Op::Variables { operator: Operator::Set, operand: Operand::MapId, .. })) => {}
                (_, Some(&Op::Variables { operator: Operator::Set, operand: Operand::Random(least, most), .. })) => {
                    maps.extend(self.data.maps.keys().filter(|&&map| (least..=most).contains(&map.into())));
                }
                _ => return None,
            }
        }
        Some(maps)
    }

    /// Whether a condition may come to hold other than by a command that was read.
    pub fn may_hold_by_itself(&self, requirement: Requirement) -> bool {
        let cell = requirement.cell;
        requirement.least <= 0.0
            || !self.has_all_commands
            || self.endowed.contains(&cell)
            || self.influence.may_set(cell)
    }

    pub fn may_hold(&self, requirement: Requirement) -> bool {
        self.fulfillers(requirement).next().is_some() || self.may_hold_by_itself(requirement)
    }

    /// The later page that is in force whenever this one would be, by its number from 0.
    pub fn hidden_by(&self, owner: Owner) -> Option<usize> {
        let (Owner::Page { page: number, .. }, Some(page)) = (owner, self.data.page(owner)) else { return None };
        let never_falls =
            |cell| self.setters(cell).iter().all(|(_, change)| matches!(change, Change::Up | Change::To(0.0..)));
        let always_holds =
            |own: &Requirement| own.follows_from(&page.conditions) || own.least <= 0.0 && never_falls(own.cell);
        let hides =
            |later: &Page| later.conditions.iter().all(always_holds) && !self.influence.has_own_conditions(later);
        let is_plain = owner.event().is_some_and(|(map, event)| !self.influence.has_tagged_note(map, event));
        self.data
            .later_pages(owner)
            .iter()
            .rposition(hides)
            .filter(|_| is_plain)
            .map(|index| usize::from(number) + 1 + index)
    }

    /// Whether a list may ever start by its trigger.
    pub fn may_start(&self, owner: Owner) -> bool {
        self.data.requirements(owner).into_iter().all(|each| self.may_hold(each)) && self.hidden_by(owner).is_none()
    }

    /// Whether anything may put a page out of force again.
    pub fn may_end(&self, owner: Owner) -> bool {
        let may_fall = |each: Requirement| {
            self.setters(each.cell)
                .iter()
                .any(|(_, change)| !matches!(change, Change::Up) && *change != Change::To(each.least))
        };
        self.data.later_pages(owner).iter().any(|page| page.conditions.iter().all(|&each| self.may_hold(each)))
            || self.data.requirements(owner).into_iter().any(may_fall)
    }

    /// Whether a page that has run is no longer in force, so that it runs once.
    pub fn ends_itself(&self, owner: Owner) -> bool {
        let later = self.data.later_pages(owner).iter().flat_map(|page| &page.conditions);
        let watched: Vec<Cell> = self.data.requirements(owner).iter().chain(later).map(|each| each.cell).collect();
        self.data.changes_of_list(owner).iter().any(|(cell, _)| watched.contains(cell))
    }
}

/// The first party, what any actor wears, and what any enemy drops.
fn endowment(data: &Data) -> Vec<Cell> {
    let mut goods: Vec<Goods> = data.enemies.iter().flat_map(|(_, enemy)| &enemy.drops).map(|drop| drop.0).collect();
    for (slot, &id) in data.actors.iter().flat_map(|(_, actor)| actor.equipment.iter().enumerate()) {
        // The second slot may hold a shield or a second weapon.
        goods.extend((slot <= 1).then_some(Goods { kind: GoodsKind::Weapon, id }));
        goods.extend((slot >= 1).then_some(Goods { kind: GoodsKind::Armor, id }));
    }
    goods.into_iter().map(Cell::Goods).chain(data.system.party.iter().map(|&actor| Cell::Member(actor))).collect()
}

fn moved_events(op: &Op, this_event: Option<u32>) -> Vec<u32> {
    let subjects = match *op {
        Op::Route { who, ref route } if route.displaces() || route.leaves_through().is_some() => vec![who],
        Op::PlaceEvent { who, to: Position::Of(other), .. } => vec![who, other],
        Op::PlaceEvent { who, .. } => vec![who],
        _ => return Vec::new(),
    };
    let number = |who| match who {
        Subject::Player => None,
        Subject::ThisEvent => this_event,
        Subject::Event(id) => Some(id),
    };
    subjects.into_iter().filter_map(number).collect()
}
