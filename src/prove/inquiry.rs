//! Searches for some targets, and again with finer numbers for as long as that may settle more of them.

use std::collections::BTreeMap;

use super::budget::{Budget, Exhausted};
use super::judge::{Ruling, Rulings, Target};
use super::model::Point;
use super::never::Never;
use super::search::{Focus, Search, Stop, Widenings};
use super::slice::{Links, Slice, Unknowable};
use super::starts::{obstacle, starts};
use crate::diagnostic::{Span, counted, listed};
use crate::engine::Cell;
use crate::script::{Place, QuestId};
use crate::world::World;

/// Why a target has no verdict.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub span: Option<Span>,
    pub reason: String,
    pub help: String,
}

/// What one thread has found out.
#[derive(Default)]
pub struct Answers {
    pub rulings: BTreeMap<Target, Result<Ruling, Doubt>>,
    pub never: Vec<Never>,
    pub runaway: Option<Span>,
}

pub struct Inquiry<'a, 'w> {
    pub links: &'a Links<'w>,
    /// The goal's text.
    pub goal: &'a str,
    pub budget: &'a Budget,
    pub progress: &'a (dyn Fn(&str) + Sync),
}

fn quests_among(targets: &[Target]) -> Vec<QuestId> {
    targets.iter().filter_map(|target| if let Target::Quest(quest) = *target { Some(quest) } else { None }).collect()
}

impl From<Unknowable> for Doubt {
    fn from(Unknowable { span, what }: Unknowable) -> Doubt {
        let help = "only booleans, listed values and whole dice can be enumerated: say in the manifest's `host` what the game can give".into();
        Doubt { span: Some(span), reason: format!("it hangs on {what}"), help }
    }
}

impl Inquiry<'_, '_> {
    pub fn answer(&self, targets: &[Target]) -> Answers {
        let (mut answers, mut open) = (Answers::default(), targets.to_vec());
        if obstacle(&Slice::of(self.links, &quests_among(targets))).is_some() {
            open.retain(|&target| {
                let own = obstacle(&Slice::of(self.links, &quests_among(&[target])));
                own.map(|obstacle| answers.rulings.insert(target, Err(obstacle.into()))).is_none()
            });
        }
        let mut rulings = Rulings::default();
        let doubt = self.search_until_settled(&open, &mut rulings, &mut answers).err();
        for target in open {
            answers
                .rulings
                .extend(rulings.of.remove(&target).map(Ok).or(doubt.clone().map(Err)).map(|ruling| (target, ruling)));
        }
        answers
    }

    fn search_until_settled(
        &self,
        targets: &[Target],
        rulings: &mut Rulings,
        answers: &mut Answers,
    ) -> Result<(), Doubt> {
        let (mut widenings, mut focus) = (Widenings::default(), Focus::Blurred);
        loop {
            let open: Vec<Target> = targets.iter().copied().filter(|target| !rulings.of.contains_key(target)).collect();
            let (quests, world) = (quests_among(&open), self.links.engine.world);
            if open.is_empty() {
                return Ok(());
            }
            let subject = if quests.is_empty() { "the goal".to_owned() } else { counted(quests.len(), "quest") };
            (self.progress)(&format!("{subject}: finding every state"));
            let slice = Slice::of(self.links, &quests);
            let starts = starts(&slice)?;
            let mut search = Search::new(slice, &starts, &widenings, focus, self.budget)
                .map_err(|stop| stopped(world, &stop, None))?;
            search.check().map_err(|stop| stopped(world, &stop, Some(&search)))?;
            if search.widen_overflows(&mut widenings) {
                // Blurring may itself let a count grow without end.
                focus = if widenings.values().any(|widening| widening.rounds > 2) { Focus::Sharp } else { focus };
                continue;
            }
            (self.progress)(&format!("{subject}: working back from the end"));
            let judged = if quests.is_empty() {
                search.judge_goal(self.goal, rulings)
            } else {
                search.judge_quests(&quests, rulings)
            };
            judged.map_err(|stop| stopped(world, &stop, Some(&search)))?;
            if quests.is_empty() {
                answers.never = search.never().unwrap_or_default();
            }
            answers.runaway = search.runaway().unwrap_or_default().or(answers.runaway);
            let is_open = open.iter().any(|target| !rulings.of.contains_key(target));
            if search.is_blurred() {
                focus = Focus::Sharp;
            } else if is_open && (search.halt().is_some() || !search.widen_tails(&mut widenings)) {
                return Err(undecided(&search));
            }
        }
    }

    /// What never happens, and any endless loop, from a search that tracks everything; `None` if the game is too large for that.
    pub fn survey(&self) -> Option<(Vec<Never>, Option<Span>)> {
        let (budget, mut widenings) = (self.budget.small(), Widenings::default());
        let whole = Slice::whole(self.links);
        let starts = starts(&whole).ok().filter(|_| obstacle(&whole).is_none())?;
        // A count that grows without end would otherwise take the whole budget.
        for _ in 0..3 {
            let mut search =
                Search::new(Slice::whole(self.links), &starts, &widenings, Focus::Watchful, &budget).ok()?;
            if !search.widen_overflows(&mut widenings) {
                return search.never().ok().zip(search.runaway().ok());
            }
        }
        None
    }
}

fn undecided(search: &Search) -> Doubt {
    match search.halt() {
        Some((span, reason)) => Doubt {
            span: Some(span).filter(|&span| span != Span::NOWHERE),
            reason: format!("play can go where it cannot be followed: {reason}"),
            help: "a proof has to follow every step that the player can take".into(),
        },
        None => Doubt {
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
fn stopped(world: &World, stop: &Stop, search: Option<&Search>) -> Doubt {
    let (cause, help) = match stop {
        Stop::TooWide(cell) => {
            let help = "bound it: give an item a `max`, and compare a variable only with fixed numbers".into();
            return Doubt {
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
            let rest: Vec<_> = search.reached().filter(|(_, point)| matches!(point, Point::Rest(_))).map(|(id, _)| search.reach[id]).collect();
            let mut columns: Vec<_> = search.diagram.weights(&rest).into_iter().zip(&search.sketch.layout.columns).collect();
            columns.sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
            let heaviest = listed(columns.iter().take(3).map(|(_, column)| cell_name(world, column.cell)), "and");
            let (states, tracked) = (search.diagram.magnitude(&rest).max(0.0), counted(columns.len(), "value"));
            format!(" after about 10^{states:.0} states in {}; of {tracked} tracked, {heaviest} took the most room", counted(rest.len(), "place"))
        },
    );
    Doubt { span: None, reason: format!("the {cause} ran out{covered}"), help: help.into() }
}
