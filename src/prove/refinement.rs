//! The refinement loop: searches coarsely first, and more exactly for as long as that may settle more targets.

use std::collections::BTreeMap;

use super::budget::{Budget, Exhausted};
use super::intervals::{Judge, Obstacle, System, first_obstacle};
use super::listing::Listing;
use super::model::{ControlPoint, Sketch};
use super::never::{Never, unmet_entities};
use super::search::{Precision, Search, Stop, Widenings};
use super::slice::{Links, Slice, Unknowable};
use super::starts::{Start, starts, unknowable};
use super::target::{Ruling, Rulings, Target, quests_among, slice_for};
use crate::diagnostic::{Span, counted, listed};
use crate::engine::Cell;
use crate::script::Place;
use crate::world::World;

/// Why a target has no verdict.
#[derive(Clone, Debug, PartialEq)]
pub struct Undecided {
    pub span: Option<Span>,
    pub reason: String,
    pub help: String,
}

/// What one thread has found out.
#[derive(Default)]
pub struct Answers {
    pub rulings: BTreeMap<Target, Result<Ruling, Undecided>>,
    pub never: Vec<Never>,
    pub runaway: Option<Span>,
    /// For the targets that no play reaches, as far as it can be told.
    pub obstacles: BTreeMap<Target, Obstacle>,
}

/// A slice with more cells is not worth listing, or a first try on diagrams.
const MOST_CELLS_IF_SMALL: usize = 48;

/// The tests check each method by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Methods {
    All,
    Diagrams,
    #[cfg_attr(not(test), expect(dead_code))]
    Intervals,
    /// The intervals without their first glance for flaws, which would hide that a refutation goes wrong.
    Refutation,
}

pub struct Refinement<'a, 'w> {
    pub links: &'a Links<'w>,
    /// The goal's text.
    pub goal: &'a str,
    pub budget: &'a Budget,
    pub methods: Methods,
    pub progress: &'a (dyn Fn(&str) + Sync),
}

impl From<Unknowable> for Undecided {
    fn from(Unknowable { span, what }: Unknowable) -> Undecided {
        let help = "only booleans, listed values and whole dice can be enumerated: list what the game can give in the manifest's `host.values` or `host.functions`".into();
        Undecided { span: Some(span), reason: format!("it depends on {what}"), help }
    }
}

impl Refinement<'_, '_> {
    /// `targets` are the goal, or some quests, or one invariant.
    pub fn answer(&self, targets: &[Target]) -> Answers {
        let mut answers = Answers::default();
        let mut open = Vec::new();
        let is_knowable = unknowable(&slice_for(self.links, targets)).is_none();
        for &target in targets {
            match if is_knowable { None } else { unknowable(&slice_for(self.links, &[target])) } {
                Some(unknowable) => {
                    answers.rulings.insert(target, Err(unknowable.into()));
                }
                None => open.push(target),
            }
        }
        let mut rulings = Rulings::default();
        let mut undecided = self.settle(&open, &mut rulings, &mut answers).err();
        if let Some(Undecided { help, .. }) = undecided.as_mut().filter(|_| rulings.is_winnable) {
            *help = format!("the game can be won, and no way to get stuck was found, but that is no proof; {help}");
        }
        for (&target, ruling) in &rulings.of {
            if matches!(ruling, Ruling::Unreachable) && !matches!(target, Target::Invariant(_)) {
                let explain = |system: &System, start: &Start| first_obstacle(system, start, target);
                answers.obstacles.extend(self.with_system(&[target], explain).flatten().map(|found| (target, found)));
            }
        }
        for target in open {
            let ruling = rulings.of.remove(&target).map(Ok).or(undecided.clone().map(Err));
            answers.rulings.extend(ruling.map(|ruling| (target, ruling)));
        }
        answers
    }

    fn report_progress(&self, targets: &[Target], doing: &str) {
        let subject = match targets {
            [Target::Goal] => "the goal".to_owned(),
            [Target::Invariant(_)] => "`always`".to_owned(),
            _ => counted(targets.len(), "quest"),
        };
        (self.progress)(&format!("{subject}: {doing}"));
    }

    /// A listing or diagrams decide a small game exactly, with the shortest witnesses. Intervals decide most large ones.
    /// What is left goes to the diagrams again, with all the time that remains.
    fn settle(&self, targets: &[Target], rulings: &mut Rulings, answers: &mut Answers) -> Result<(), Undecided> {
        if self.methods == Methods::All && slice_for(self.links, targets).cells().count() <= MOST_CELLS_IF_SMALL {
            self.list_states(targets, rulings, answers);
            // Whatever stops this search stops the last one too, which then says why.
            _ = self.search_diagrams(targets, &self.budget.small(), rulings, answers);
        }
        let open = rulings.open_among(targets);
        if self.methods != Methods::Diagrams && !open.is_empty() {
            self.report_progress(&open, "looking for dead ends");
            self.with_system(&open, |system, start| {
                let mut judge = Judge::new(system, start, self.budget);
                judge.glances_first = self.methods != Methods::Refutation;
                judge.judge(&open, self.goal, rulings);
                if let (Some(zones), [Target::Goal]) = (system.possible_zones(), &open[..]) {
                    answers.never = unmet_entities(system.sketch, &zones, |_| true);
                }
            });
        }
        if !rulings.open_among(targets).is_empty() && self.budget.check(0).is_err() {
            let reason = "the time ran out while looking for ways to get stuck".into();
            return Err(Undecided { span: None, reason, help: "raise `--budget`".into() });
        }
        if matches!(self.methods, Methods::Intervals | Methods::Refutation) {
            return Err(Undecided { span: None, reason: "intervals leave it open".into(), help: String::new() });
        }
        self.search_diagrams(targets, self.budget, rulings, answers)
    }

    /// `None` if the game cannot be listed.
    fn list_states(&self, targets: &[Target], rulings: &mut Rulings, answers: &mut Answers) -> Option<()> {
        let slice = slice_for(self.links, targets);
        let starts = starts(&slice).ok().filter(|_| !targets.is_empty())?;
        let sketch = Sketch::new(slice, &starts[0].position, self.budget).ok()?;
        let mut listing = Listing::new(&sketch, &Vec::from_iter(starts.iter().map(|start| &start.position)))?;
        listing.judge(&starts, targets, self.goal, rulings);
        if targets == [Target::Goal] {
            answers.never = unmet_entities(&sketch, &listing.zones().collect(), |_| true);
        }
        Some(())
    }

    /// `None` if the interval method cannot take this game: it has several starts, or is too large to learn.
    fn with_system<T>(&self, targets: &[Target], work: impl FnOnce(&System, &Start) -> T) -> Option<T> {
        let slice = slice_for(self.links, targets);
        let [start] = <[Start; 1]>::try_from(starts(&slice).ok()?).ok()?;
        let sketch = Sketch::new(slice, &start.position, self.budget).ok()?;
        let system = System::learn(&sketch, &start.position, self.budget).ok()??;
        Some(work(&system, &start))
    }

    fn search_diagrams(
        &self,
        targets: &[Target],
        budget: &Budget,
        rulings: &mut Rulings,
        answers: &mut Answers,
    ) -> Result<(), Undecided> {
        let world = self.links.engine.world;
        let mut widenings = Widenings::default();
        let mut precision = Precision::OverApproximate;
        loop {
            let open = rulings.open_among(targets);
            if open.is_empty() {
                return Ok(());
            }
            self.report_progress(&open, "finding every state");
            let slice = slice_for(self.links, &open);
            let starts = starts(&slice)?;
            let mut search = Search::new(slice, &starts, &widenings, precision, budget)
                .map_err(|stop| stopped(world, &stop, None))?;
            search.check().map_err(|stop| stopped(world, &stop, Some(&search)))?;
            if search.widen_overflows(&mut widenings) {
                // The over-approximation may itself let a count grow without end.
                if widenings.values().any(|widening| widening.rounds > 2) {
                    precision = Precision::Exact;
                }
                continue;
            }
            self.report_progress(&open, "working back from the end");
            let judged = match open[0] {
                Target::Goal => search.judge_goal(self.goal, rulings),
                Target::Quest(_) => search.judge_quests(&quests_among(&open), rulings),
                Target::Invariant(_) => search.judge_invariant(open[0], rulings),
            };
            judged.map_err(|stop| stopped(world, &stop, Some(&search)))?;
            if open == [Target::Goal] {
                answers.never = search.never().unwrap_or_default();
            }
            answers.runaway = search.runaway().unwrap_or_default().or(answers.runaway);
            let is_open = !rulings.open_among(&open).is_empty();
            if search.is_over_approximate() {
                precision = Precision::Exact;
            } else if is_open && (search.halt().is_some() || !search.widen_tails(&mut widenings)) {
                return Err(undecided(&search));
            }
        }
    }

    /// What never happens, and any endless loop, from a search that tracks everything; `None` if the game is too large for that.
    pub fn survey(&self) -> Option<(Vec<Never>, Option<Span>)> {
        let budget = self.budget.small();
        let mut widenings = Widenings::default();
        let whole = Slice::whole(self.links);
        let starts = starts(&whole).ok().filter(|_| unknowable(&whole).is_none())?;
        // A count that grows without end would otherwise take the whole budget.
        for _ in 0..3 {
            let mut search =
                Search::new(Slice::whole(self.links), &starts, &widenings, Precision::Observing, &budget).ok()?;
            if !search.widen_overflows(&mut widenings) {
                return search.never().ok().zip(search.runaway().ok());
            }
        }
        None
    }
}

fn undecided(search: &Search) -> Undecided {
    match search.halt() {
        Some((span, reason)) => Undecided {
            span: Some(span).filter(|&span| span != Span::NOWHERE),
            reason: format!("play can go where it cannot be followed: {reason}"),
            help: "a proof has to follow every step that the player can take".into(),
        },
        None => Undecided {
            span: None,
            reason: "the search found a way, but could not write it as a playthrough that passes".into(),
            help: "give entities that share a tile, and maps that share a name, ids of their own".into(),
        },
    }
}

fn cell_name(world: &World, cell: Cell) -> String {
    match cell {
        Cell::Health | Cell::FullHealth => "health".into(),
        Cell::Formula(_) => "the player's formulas".into(),
        Cell::Input(_) => "the host's functions".into(),
        Cell::Item(item) => world.items[item].id.clone(),
        Cell::Rep(faction) => format!("rep('{}')", world.factions[faction].id),
        Cell::Quest(quest) => world.quests[quest].id.clone(),
        Cell::Entity(entity) => world.address_of(Place::Entity(entity)),
        Cell::Variable(variable) => world.variables[variable].id.clone(),
    }
}

/// Says what was covered, and what made the game large.
fn stopped(world: &World, stop: &Stop, search: Option<&Search>) -> Undecided {
    let (cause, help) = match stop {
        Stop::TooWide(cell) => {
            let help = "bound it: give an item a `max`, and compare a variable only with fixed numbers".into();
            return Undecided {
                span: None,
                reason: format!("`{}` can take too many values to follow", cell_name(world, *cell)),
                help,
            };
        }
        Stop::Exhausted(Exhausted::Time) => ("time", "raise `--budget`, or let fewer things depend on one another"),
        Stop::Exhausted(Exhausted::Memory) => ("memory", "let fewer things depend on one another"),
    };
    let covered = search.map_or_else(
        || " while the game's actions were still being listed; menus with many conditional choices, and wide counts, make those many".to_owned(),
        |search| {
            let rest: Vec<_> = search.reached().filter(|(_, point)| matches!(point, ControlPoint::Rest(_))).map(|(id, _)| search.reach[id]).collect();
            let mut columns: Vec<_> = search.diagram.weights(&rest).into_iter().zip(&search.sketch.layout.columns).collect();
            columns.sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
            let heaviest = listed(columns.iter().take(3).map(|(_, column)| cell_name(world, column.cell)), "and");
            let states = search.diagram.magnitude(&rest).max(0.0);
            let tracked = counted(columns.len(), "value");
            format!(" after about 10^{states:.0} states in {}; of {tracked} tracked, {heaviest} took the most room", counted(rest.len(), "place"))
        },
    );
    Undecided { span: None, reason: format!("the {cause} ran out{covered}"), help: help.into() }
}
