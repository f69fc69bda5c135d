//! Plays one page in the engine, in a world in which nothing has happened but what that page needs.
//!
//! The real world at that moment is not known, so the run keeps track of what it does know: the cells that were
//! assumed or that it has set. Whenever it goes by anything else, it notes that it has guessed.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::survey::Survey;
use crate::engine::rpgmaker::{Beginning, Facts, Machine, Medium, Notice, State, Status};
use crate::world::Direction;
use crate::world::rpgmaker::character_stat::{DIRECTION, MAP_X, MAP_Y};
use crate::world::rpgmaker::*;

#[derive(Clone)]
pub struct LocalRun<'s> {
    pub state: State,
    pub world: World<'s>,
}

/// The cells of a local run, and what it has seen.
#[derive(Clone)]
pub struct World<'s> {
    survey: &'s Survey<'s>,
    pub facts: Facts,
    known: FxHashSet<Cell>,
    /// Those that the lists which hold the player have set.
    pub written: BTreeSet<Cell>,
    map: u32,
    pub knows_facing: bool,
    /// The first branch that was taken on a guess, and that bears on where anyone goes.
    pub guess: Option<Site>,
    /// The first script or plugin command that was passed over.
    pub opaque: Option<Site>,
    /// Someone may now be anywhere, so nothing more can be told.
    pub is_lost: bool,
    /// The parallel lists that have guessed, so that what they set is not known.
    guessing_parallels: Vec<Owner>,
    /// All but those of parallel lists' commands, until the caller takes them.
    pub notices: Vec<Notice>,
    /// The transfers by variables whose variables were all known.
    pub computed_landings: Vec<(Site, MapTile)>,
}

impl<'s> LocalRun<'s> {
    /// The player stands at `place`, the conditions of `owners` hold, and no other autorun of the map is waiting.
    pub fn stage(survey: &'s Survey<'s>, place: MapTile, facing: Direction, owners: &[Owner]) -> LocalRun<'s> {
        let data = survey.data;
        let mut required: Vec<Requirement> = owners.iter().flat_map(|&owner| data.requirements(owner)).collect();
        required.sort_by(|a, b| a.least.total_cmp(&b.least));
        // A variable may be higher than its page needs, so it is set but not known.
        let mut known: FxHashSet<Cell> =
            required.iter().map(|each| each.cell).filter(|cell| !matches!(cell, Cell::Variable(_))).collect();
        // A later page is not in force, so if it lacks only one switch, that is off.
        for page in owners.iter().flat_map(|&owner| data.later_pages(owner)) {
            let mut unmet = page.conditions.iter().filter(|each| !each.follows_from(&required));
            if let (Some(only), None) = (unmet.next(), unmet.next()) {
                known.extend(Some(only.cell).filter(|cell| !matches!(cell, Cell::Variable(_))));
            }
        }
        let world = World {
            survey,
            facts: Facts::default(),
            known,
            written: BTreeSet::new(),
            map: place.map,
            knows_facing: true,
            guess: None,
            opaque: None,
            is_lost: false,
            guessing_parallels: Vec::new(),
            notices: Vec::new(),
            computed_landings: Vec::new(),
        };
        let mut run = LocalRun { state: State::default(), world };
        let cells = required.iter().map(|each| (each.cell, each.least)).collect();
        let mut machine = run.machine();
        machine.start(&Beginning { seed: 1, start: Some(place), cells });
        machine.put_player(place.tile, facing);
        let is_other_autorun = |index: &usize| {
            machine
                .page_of(*index)
                .is_some_and(|(owner, page)| page.trigger == Trigger::Autorun && !owners.contains(&owner))
        };
        let others: Vec<usize> = machine.events_in_play().map(|each| each.index).filter(is_other_autorun).collect();
        others.into_iter().for_each(|index| machine.erase_event(index));
        run.world.notices.clear();
        run
    }

    pub fn machine(&mut self) -> Machine<'_> {
        Machine::new(&self.world.survey.engine, &mut self.state, &mut self.world)
    }

    pub fn status(&self) -> &Status {
        &self.state.scene.status
    }

    /// Whether the page is the one that its event is on.
    pub fn is_in_force(&mut self, owner: Owner) -> bool {
        let index = owner.event().and_then(|(map, event)| self.world.survey.data.map(map)?.event_index(event));
        !self.status().is_final()
            && index.is_none_or(|index| self.machine().page_of(index).is_some_and(|(own, _)| own == owner))
    }
}

impl World<'_> {
    /// `None` if it is not known whether it holds.
    pub fn holds(&self, requirement: Requirement) -> Option<bool> {
        let holds = requirement.is_met_by(self.facts.get(requirement.cell));
        let is_certain = self.known.contains(&requirement.cell) || !holds && !self.survey.causes.may_hold(requirement);
        is_certain.then_some(holds)
    }

    fn knows(&self, source: Source) -> bool {
        source.variable().is_none_or(|id| self.known.contains(&Cell::Variable(id)))
    }

    fn knows_outcome(&self, condition: &Condition, event: Option<(u32, u32)>) -> bool {
        match condition {
            Condition::Facing { who: Subject::Player, .. } => self.knows_facing,
            _ => condition.cells(event).is_some_and(|cells| cells.iter().all(|cell| self.known.contains(cell))),
        }
    }

    fn knows_result(&self, op: &Op, cell: Cell, event: Option<u32>) -> bool {
        let Op::Variables { operator, operand, .. } = op else {
            return matches!(op, Op::Switches { .. } | Op::SelfSwitch { .. } | Op::Party { .. });
        };
        let stays_put = |id: u32| {
            self.survey.causes.movers(self.map, id).is_empty()
                && self.survey.data.event(self.map, id).is_some_and(|event| !event.pages.iter().any(Page::wanders))
        };
        let knows_operand = match *operand {
            Operand::Plain(source) => self.knows(source),
            Operand::MapId | Operand::Character { who: Subject::Player, stat: MAP_X | MAP_Y } => true,
            Operand::Character { who: Subject::Player, stat: DIRECTION } => self.knows_facing,
            Operand::Character { who: Subject::ThisEvent, stat: MAP_X | MAP_Y } => event.is_some_and(stays_put),
            Operand::Character { who: Subject::Event(id), stat: MAP_X | MAP_Y } => stays_put(id),
            _ => false,
        };
        knows_operand && (*operator == Operator::Set || self.known.contains(&cell))
    }

    /// Before a command runs.
    fn follow(&mut self, site: Site, event: Option<u32>, in_parallel: bool) {
        let (data, own_event) = (self.survey.data, event.map(|event| (self.map, event)));
        let commands = data.commands(site.owner);
        let op = &commands[site.index].op;
        let is_guessing = in_parallel && self.guessing_parallels.contains(&site.owner);
        for (cell, _) in data.changes(op, own_event) {
            if self.knows_result(op, cell, event) && !is_guessing {
                self.known.insert(cell)
            } else {
                self.known.remove(&cell)
            };
            self.written.extend((!in_parallel).then_some(cell));
        }
        match op {
            Op::If(condition) if self.knows_outcome(condition, own_event) => {}
            Op::If(_) if in_parallel => self.guessing_parallels.extend((!is_guessing).then_some(site.owner)),
            Op::If(_) if commands[arms_of(commands, site.index)].iter().any(bears_on_movement) => {
                self.guess = self.guess.or(Some(site))
            }
            Op::Transfer { .. } | Op::Route { who: Subject::Player, .. } if in_parallel => self.is_lost = true,
            _ if in_parallel => {}
            Op::Opaque(_) => self.opaque = self.opaque.or(Some(site)),
            Op::Board | Op::Malformed(_) => self.is_lost = true,
            Op::PlaceEvent { to: Position::Tile(x, y), .. } => self.is_lost |= !self.knows(*x) || !self.knows(*y),
            Op::Transfer { to, facing } => self.follow_transfer(site, *to, facing.is_some()),
            Op::Route { who, route } => self.follow_route(*who, route),
            _ => {}
        }
    }

    fn follow_transfer(&mut self, site: Site, to: Location, sets_facing: bool) {
        self.knows_facing |= sets_facing;
        self.is_lost |= ![to.map, to.x, to.y].into_iter().all(|source| self.knows(source));
        if let [Some(map), Some(x), Some(y)] =
            [to.map, to.x, to.y].map(|source| source.variable().map(|id| self.facts.get(Cell::Variable(id))))
            && !self.is_lost
            && self.guess.or(self.opaque).is_none()
        {
            self.computed_landings
                .push((site, MapTile { map: map as u32, tile: crate::script::Tile::new(x as i32, y as i32) }));
        }
    }

    fn follow_route(&mut self, who: Subject, route: &Route) {
        self.is_lost |= route.steps.iter().any(|step| step.is_random() || step.opaque_code().is_some());
        for step in route.steps.iter().filter(|_| who == Subject::Player) {
            self.is_lost |= !self.knows_facing && matches!(step, RouteStep::StepForward | RouteStep::StepBackward);
            self.knows_facing |= matches!(step, RouteStep::Move(_) | RouteStep::Face(_));
        }
    }
}

fn bears_on_movement(command: &Command) -> bool {
    match &command.op {
        Op::Route { route, .. } => route.displaces() || route.leaves_through().is_some(),
        Op::PlaceEvent { .. } | Op::Erase | Op::Board | Op::Call(_) | Op::Exit | Op::Jump(_) | Op::BreakLoop => true,
        Op::Switches { .. } | Op::SelfSwitch { .. } | Op::Variables { .. } | Op::Opaque(_) => true,
        op => op.leaves(),
    }
}

impl Medium for World<'_> {
    fn get(&self, cell: Cell) -> f64 {
        self.facts.get(cell)
    }

    fn set(&mut self, cell: Cell, value: f64) {
        self.facts.set(cell, value);
    }

    fn notice(&mut self, notice: Notice) {
        /// A loop with no wait runs 100,000 commands in one frame. So many tell nothing more.
        const MOST_NOTICES: usize = 5000;
        match notice {
            _ if self.notices.len() >= MOST_NOTICES => return,
            Notice::Command { site, event, in_parallel } => {
                self.follow(site, event, in_parallel);
                if in_parallel {
                    return;
                }
            }
            Notice::Transferred(to) => self.map = to.map,
            _ => {}
        }
        self.notices.push(notice);
    }
}
