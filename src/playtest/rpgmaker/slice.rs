//! The cells and the lists that can bear on where the player gets to. A search over every input leaves out the rest.
//!
//! A command matters if it moves anyone, may hold the player or end the game, or changes a cell that matters. A cell
//! matters if such a command reads it or lies under a condition on it. Both sets grow until neither does.
//!
//! A coarse slice does not follow a count or a script just because a Conditional Branch asks about it. It leaves that
//! condition *open*, and a search then has to go both ways there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::course::{Course, reads_place_of_player};
use crate::world::rpgmaker::*;

#[derive(Clone, Default)]
pub struct Slice {
    pub cells: FxHashSet<Cell>,
    /// The pages, and the common events that start by a switch or an item.
    pub lists: FxHashSet<Owner>,
    /// The commands that matter, and the conditions that they lie under.
    pub commands: FxHashSet<Site>,
    /// The lists that read where the player stands.
    pub place_readers: FxHashSet<Owner>,
    /// Those that ask about a key.
    pub button_readers: FxHashSet<Owner>,
    /// Some condition asks about more of an actor or an enemy than whether the actor is in the party.
    pub reads_party: bool,
    pub reads_timer: bool,
    /// Some command asks which way an event faces.
    pub reads_facings: bool,
    /// A command that reads what no search keeps count of, such as the steps taken or the time played.
    pub reads_tally: Option<Site>,
    /// The conditions that matter, and that ask about something which is not followed.
    pub open_conditions: FxHashSet<Site>,
    /// The conditions that a parallel list asks. They are never open, as a search would have to fork in each frame.
    polled_conditions: FxHashSet<Site>,
    /// A script or plugin command may do anything.
    opaque_matters: bool,
    is_coarse: bool,
}

/// One pass over one list, for one event.
struct Pass<'a> {
    course: &'a Course<'a>,
    data: &'a Data,
    slice: &'a mut Slice,
    root: Owner,
    /// Whether each common event that has been gone into matters.
    callees: FxHashMap<u32, bool>,
}

impl Slice {
    /// For play that stays on one map.
    pub fn of_map(course: &Course, map: u32) -> Slice {
        Slice { opaque_matters: true, ..Slice::default() }.grown(course, &[map])
    }

    /// For a whole game, in which opaque code does nothing.
    pub fn of_game(course: &Course) -> Slice {
        let maps: Vec<u32> = course.data.maps.keys().copied().collect();
        Slice::default().grown(course, &maps)
    }

    /// For play that stays on these maps.
    pub fn coarse(course: &Course, maps: &[u32]) -> Slice {
        let mut slice = Slice { is_coarse: true, ..Slice::default() }.grown(course, maps);
        let is_open = |site: &Site| {
            let op = &course.data.command(*site).op;
            let is_left_out = |(cell, _): &(Cell, _)| !slice.cells.contains(cell);
            let is_unfollowed = matches!(op, Op::If(Condition::Opaque(_)))
                || asks_about_party(op) && !slice.reads_party
                || op.reads(None).iter().any(is_left_out);
            is_unfollowed && !slice.polled_conditions.contains(site)
        };
        slice.open_conditions = slice.commands.iter().copied().filter(is_open).collect();
        slice
    }

    fn grown(mut self, course: &Course, maps: &[u32]) -> Slice {
        let data = course.data;
        self.cells.extend(course.conditions().flat_map(Formula::cells));
        loop {
            let size_before = (self.cells.len(), self.lists.len(), self.commands.len());
            for &map in maps {
                data.map(map)
                    .iter()
                    .flat_map(|fields| &fields.events)
                    .for_each(|event| self.add_event(course, map, event));
            }
            for (id, event) in data.common_events.iter().filter(|(_, event)| event.trigger.is_some()) {
                if self.add_list(course, Owner::CommonEvent(id)) {
                    self.cells.insert(Cell::Switch(event.switch));
                }
            }
            for (id, item) in data.items.iter().filter(|(_, item)| item.works_from_menu) {
                for &called in &item.common_events {
                    if self.add_list(course, Owner::CommonEvent(called)) {
                        self.cells.insert(Cell::Goods(Goods::item(id)));
                    }
                }
            }
            if size_before == (self.cells.len(), self.lists.len(), self.commands.len()) {
                return self;
            }
        }
    }

    fn add_event(&mut self, course: &Course, map: u32, event: &Event) {
        let mut matters = false;
        for (page, fields) in (0..).zip(&event.pages) {
            let owner = Owner::Page { map, event: event.id, page };
            let is_custom = fields.movement == AutonomousMovement::Custom;
            if is_custom && fields.route.changes().any(|(cell, _)| self.cells.contains(&cell)) {
                self.lists.insert(owner);
            }
            matters |= self.add_list(course, owner) || self.lists.contains(&owner);
        }
        let obstruction = |page: &Page| (page.is_fixed_obstacle(), page.is_ground().then_some(page.tile_image));
        let is_always_there = event.pages.iter().any(|page| page.conditions.is_empty());
        let absent = (!is_always_there).then_some((false, None));
        let mut obstructions = event.pages.iter().map(obstruction).chain(absent);
        let first = obstructions.next();
        if matters || obstructions.any(|other| Some(other) != first) {
            self.cells.extend(event.pages.iter().flat_map(|page| &page.conditions).map(|each| each.cell));
        }
    }

    /// Says whether it matters. An autorun always does, as it holds the player.
    fn add_list(&mut self, course: &Course, root: Owner) -> bool {
        let data = course.data;
        let holds_player = data.trigger(root) == Some(Trigger::Autorun) && data.commands(root).len() > 1;
        let matters =
            Pass { course, data, slice: self, root, callees: FxHashMap::default() }.list(root) || holds_player;
        if matters {
            self.lists.insert(root);
        }
        matters
    }

    /// Whether what a troop leaves behind matters.
    pub fn wants_spoils(&self, data: &Data, troop: u32) -> bool {
        let members = data.troops.get(troop).into_iter().flat_map(|troop| &troop.members);
        members.filter_map(|member| data.enemies.get(member.enemy)).any(|enemy| {
            self.reads_party
                || enemy.gold > 0.0 && self.cells.contains(&Cell::Gold)
                || enemy.drops.iter().any(|&(goods, _)| self.cells.contains(&Cell::Goods(goods)))
        })
    }
}

impl Pass<'_> {
    fn list(&mut self, owner: Owner) -> bool {
        let commands = self.data.commands(owner);
        let mut mattering: Vec<usize> = (0..commands.len()).filter(|&index| self.matters(&commands[index])).collect();
        if mattering.is_empty() {
            return false;
        }
        let cuts_short = |&index: &usize| matches!(commands[index].op, Op::Exit | Op::BreakLoop);
        mattering.extend((0..commands.len()).filter(cuts_short));
        for index in mattering {
            self.add_reads(owner.at(index));
            for (branch, _) in enclosing_conditions(commands, index) {
                self.add_reads(owner.at(branch));
            }
        }
        true
    }

    fn matters(&mut self, command: &Command) -> bool {
        let slice = &*self.slice;
        let changes = self.data.changes(&command.op, self.root.event());
        if changes.iter().any(|(cell, _)| slice.cells.contains(cell))
            || slice.opaque_matters && command.opaque_code().next().is_some()
        {
            return true;
        }
        match command.op {
            Op::Route { ref route, .. } => {
                slice.reads_facings || route.displaces() || route.leaves_through().is_some() || route.repeats
            }
            Op::Battle { can_escape, can_lose, troop } => {
                let troop = troop.and_then(Source::constant);
                can_escape || can_lose || troop.is_none_or(|troop| slice.wants_spoils(self.data, troop as u32))
            }
            Op::Actor { ref change, .. } => slice.reads_party || change.may_kill(),
            Op::Party { .. } => slice.reads_party,
            Op::Timer(_) => slice.reads_timer,
            Op::Call(id) => self.callee_matters(id),
            Op::RepeatAbove | Op::Jump(_) | Op::Erase | Op::Board | Op::Tileset(_) | Op::MenuAccess(_) => true,
            Op::PlaceEvent { .. } | Op::PlaceVehicle { .. } | Op::Encounters(_) => true,
            ref op => op.leaves(),
        }
    }

    fn callee_matters(&mut self, id: u32) -> bool {
        if let Some(&matters) = self.callees.get(&id) {
            return matters;
        }
        // One that calls itself may never end.
        self.callees.insert(id, true);
        let matters = self.list(Owner::CommonEvent(id));
        self.callees.insert(id, matters);
        matters
    }

    fn add_reads(&mut self, site: Site) {
        let slice = &mut *self.slice;
        let op = &self.data.command(site).op;
        let cells: Vec<Cell> = op.reads(self.root.event()).into_iter().map(|(cell, _)| cell).collect();
        slice.commands.insert(site);
        if slice.is_coarse && matches!(op, Op::If(_)) {
            if self.data.trigger(self.root) == Some(Trigger::Parallel) {
                slice.polled_conditions.insert(site);
            } else if asks_about_party(op) || cells.iter().any(|&cell| is_hard_to_follow(self.course, cell)) {
                return;
            }
        }
        slice.cells.extend(cells);
        slice.reads_party |= asks_about_party(op);
        if reads_place_of_player(op) {
            slice.place_readers.insert(self.root);
        }
        match op {
            Op::If(Condition::Facing { who: Subject::ThisEvent | Subject::Event(_), .. })
            | Op::Variables {
                operand:
                    Operand::Character { who: Subject::ThisEvent | Subject::Event(_), stat: character_stat::DIRECTION },
                ..
            } => {
                slice.reads_facings = true;
            }
            Op::If(Condition::Timer { .. }) => slice.reads_timer = true,
            Op::If(Condition::Button { .. }) => _ = slice.button_readers.insert(self.root),
            Op::SelectItem { item_type, .. } => {
                let offered = self.data.items.iter().filter(|(_, item)| item.item_type == *item_type);
                slice.cells.extend(offered.map(|(id, _)| Cell::Goods(Goods::item(id))));
            }
            Op::Variables { operand, .. } => match operand {
                Operand::Actor { .. } | Operand::Enemy { .. } | Operand::Member(_) | Operand::PartySize => {
                    slice.reads_party = true;
                }
                Operand::Timer => slice.reads_timer = true,
                Operand::Steps | Operand::PlayTime | Operand::Battles | Operand::Wins | Operand::Escapes => {
                    slice.reads_tally.get_or_insert(site);
                }
                _ => {}
            },
            _ => {}
        }
    }
}

/// Whether it is a condition that asks about more of an actor or an enemy than whether the actor is in the party.
fn asks_about_party(op: &Op) -> bool {
    match op {
        Op::If(Condition::Actor { test, .. }) => !matches!(test, ActorTest::InParty),
        Op::If(Condition::Enemy { .. } | Condition::Has { with_equipped: true, .. }) => true,
        _ => false,
    }
}

/// Whether the cell may take very many values, or be changed by something that is not played.
fn is_hard_to_follow(course: &Course, cell: Cell) -> bool {
    let causes = &course.survey.causes;
    let is_hard_setter = |&(site, _): &(Site, Change)| match &course.data.command(site).op {
        _ if matches!(site.owner, Owner::Troop { .. }) => true,
        Op::Shop(_) | Op::MoreWares(_) => true,
        Op::Variables { operand, .. } => !matches!(
            operand,
            Operand::Plain(Source::Constant(_)) | Operand::Random(..) | Operand::Character { .. } | Operand::MapId
        ),
        _ => false,
    };
    let is_dropped = |goods: Goods| {
        course.data.enemies.iter().any(|(_, enemy)| enemy.drops.iter().any(|&(dropped, _)| dropped == goods))
    };
    match cell {
        Cell::Gold => true,
        // In a common event, one condition asks about the self switch of each caller.
        Cell::SelfSwitch { .. } => false,
        Cell::Goods(goods) if is_dropped(goods) => true,
        _ => causes.influence.may_set(cell) || causes.setters(cell).iter().any(is_hard_setter),
    }
}
