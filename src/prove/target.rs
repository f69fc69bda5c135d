//! What a proof is about, and the verdicts that the searches reach.

use std::collections::BTreeMap;

use super::explanation::Explanation;
use super::slice::{Links, Slice};
use super::turn::Position;
use crate::diagnostic::Span;
use crate::engine::{Engine, QuestStatus};
use crate::script::QuestId;
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Goal,
    Quest(QuestId),
    /// One of the manifest's `always` conditions. To reach this target is to break it.
    Invariant(usize),
}

impl Target {
    /// Whether the game is won, the quest is done or failed, or the invariant is broken, with the player alive.
    pub fn is_reached(self, engine: &Engine, position: &Position) -> bool {
        match self {
            Target::Goal => position.is_won(engine),
            Target::Quest(quest) => {
                !position.is_dead() && matches!(position.facts.quests[quest], QuestStatus::Done | QuestStatus::Failed)
            }
            Target::Invariant(index) => position.breaks(engine, &engine.world.settings.always[index]),
        }
    }

    pub fn span(self, world: &World) -> Span {
        match self {
            Target::Goal => world.settings.goal.as_ref().map(|goal| goal.span).unwrap_or_default(),
            Target::Quest(quest) => world.quests[quest].span,
            Target::Invariant(index) => world.settings.always[index].span,
        }
    }

    /// What a softlock of this target comes to.
    pub fn consequence(self, world: &World) -> String {
        match self {
            Target::Quest(quest) => format!("the quest `{}` can neither be completed nor fail", world.quests[quest].id),
            Target::Goal | Target::Invariant(_) => "the game can no longer be won".to_owned(),
        }
    }
}

pub fn quests_among(targets: &[Target]) -> Vec<QuestId> {
    targets.iter().filter_map(|target| if let Target::Quest(quest) = *target { Some(quest) } else { None }).collect()
}

/// `targets` are the goal, or some quests, or one invariant.
pub fn slice_for<'l, 'w>(links: &'l Links<'w>, targets: &[Target]) -> Slice<'l, 'w> {
    match targets {
        &[Target::Invariant(index)] => Slice::of_invariant(links, index),
        _ => Slice::of(links, &quests_among(targets)),
    }
}

/// A verdict with its evidence. Each text is a playthrough.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// The playthrough wins, or completes the quest.
    Proved(String),
    /// The playthrough gets stuck. There is no explanation if the game begins so.
    Softlock(String, Option<Explanation>),
    /// No play reaches the target. For an invariant, that means that it holds.
    Unreachable,
    /// The playthrough breaks the invariant, by the step that is written there and has these words.
    Breached(String, Option<(Span, String)>),
}

/// What is known so far. It outlives a search that runs out of budget or has to be refined.
#[derive(Default)]
pub struct Rulings {
    pub of: BTreeMap<Target, Ruling>,
    /// For each quest that is known to be possible, a playthrough that completes it.
    pub completions: BTreeMap<QuestId, String>,
    /// Whether some play is known to win the game.
    pub is_winnable: bool,
}

impl Rulings {
    pub fn open_among(&self, targets: &[Target]) -> Vec<Target> {
        targets.iter().copied().filter(|target| !self.of.contains_key(target)).collect()
    }

    /// These quests cannot be lost, so each that is known to be possible is proved.
    pub fn prove(&mut self, quests: &[QuestId]) {
        for &quest in quests {
            if let Some(playthrough) = self.completions.remove(&quest) {
                self.of.insert(Target::Quest(quest), Ruling::Proved(playthrough));
            }
        }
    }
}
