//! Explains a softlock in the author's words: the step of no return, what is lost there, and what needed it.
//!
//! Each claim is tried out. A loss is blamed only if giving it back would help, and a need is named
//! only if a line of play that wins gets past it with the lost thing and not without.

use super::model::{Held, Sketch};
use super::subject::{Subject, amount_of, chosen};
use super::target::Target;
use super::turn::{Position, Turn};
use crate::diagnostic::Span;
use crate::engine::{Action, Cell, Engine, Event, Facts, Mark, QuestStatus};
use crate::script::{Value, Visits};
use crate::world::{Instruction, VariableRole};

#[derive(Clone, Debug)]
pub struct Explanation {
    /// Of the step of no return.
    pub span: Span,
    /// Reads on from "after": "opening the door `shed`".
    pub step: String,
    /// What is lost there, and what needed it if that can be told.
    pub loss: String,
    /// Where the need is written.
    pub need: Option<Span>,
}

/// A search that can answer "what if" about states that no play need reach.
pub trait WhatIf {
    fn sketch(&self) -> &Sketch<'_, '_>;

    /// `None` if that is not quickly found out.
    fn can_reach_from(&mut self, position: &Position, target: Target) -> Option<bool>;

    /// Whether a cell may be read from there on, before it is set again.
    fn is_live(&self, _position: &Position, _cell: Cell) -> bool {
        true
    }

    /// Turns that lead to the target, if it has a quick way to find them.
    fn way_from(&mut self, _position: &Position, _target: Target) -> Option<Vec<Turn>> {
        None
    }
}

/// The step of no return, and the way that the player could have gone instead.
pub struct Misstep<'a> {
    pub target: Target,
    pub before: &'a Position,
    pub fatal: &'a Turn,
    /// Leads from `before` to the target. Empty if no such way is known.
    pub rescue: &'a [Turn],
}

/// How the step of no return changed one cell.
struct Loss {
    /// How likely such a change is to do harm: the lower the likelier.
    rank: u8,
    cell: Cell,
    words: String,
}

/// The rank of an item that is spent.
const SPENT: u8 = 0;
/// So many turns of a rescue are tried as the one that the player misses.
const MOST_TURNS_TRIED: usize = 400;

impl Misstep<'_> {
    pub fn explain(&self, search: &mut dyn WhatIf) -> Explanation {
        let subject = self.subject_of(search.sketch(), self.fatal);
        let (loss, need) = self.blame_a_loss(search).unwrap_or_else(|| self.blame_the_place(search));
        Explanation { span: subject.span, step: subject.step(&self.fatal.rolls), loss, need }
    }

    fn subject_of(&self, sketch: &Sketch, turn: &Turn) -> Subject {
        Subject::of(sketch.engine(), turn.attempt, &turn.events)
    }

    /// `None` if the player would be stuck even with all that the step changed undone.
    fn blame_a_loss(&self, search: &mut dyn WhatIf) -> Option<(String, Option<Span>)> {
        let sketch = search.sketch();
        let mut losses: Vec<Loss> = sketch.cells.iter().filter_map(|&cell| self.loss(sketch.engine(), cell)).collect();
        losses.retain(|loss| search.is_live(&self.fatal.after, loss.cell));
        losses.sort_by_key(|loss| (loss.rank, loss.cell));
        let mut helps_to_undo = |losses: &[Loss]| search.can_reach_from(&self.undone(losses), self.target);
        if losses.is_empty() || helps_to_undo(&losses) == Some(false) {
            return None;
        }
        let helps: Vec<Option<bool>> = losses.iter().map(|loss| helps_to_undo(std::slice::from_ref(loss))).collect();
        // A loss that may help to undo is a better guess than one that surely does not.
        let best = [Some(true), None, Some(false)].into_iter().find(|answer| helps.contains(answer))?;
        // If the rescue takes this step too, and no one loss is to blame, then it was only taken too soon.
        if best == Some(false) && self.place_in_rescue(search.sketch()).is_some_and(|place| place > 0) {
            return None;
        }
        let suspects: Vec<&Loss> =
            losses.iter().zip(helps).filter(|(_, helps)| *helps == best).map(|(loss, _)| loss).collect();
        for loss in &suspects {
            let Some((span, noun)) = self.need_ahead(search, loss).or_else(|| self.need_of(search.sketch(), loss.cell))
            else {
                continue;
            };
            let words = match loss.rank {
                _ if loss.words.starts_with(&noun) => format!("{}, but is still needed", loss.words),
                SPENT if matches!(self.fatal.after.facts.number(loss.cell), 1..) => {
                    format!("{}, and {noun} needs more", loss.words)
                }
                SPENT => format!("{}, and {noun} needs it", loss.words),
                _ => format!("{}, and {noun} depends on that", loss.words),
            };
            return Some((words, Some(span)));
        }
        Some((suspects[0].words.clone(), None))
    }

    /// Where the step of no return ends, with these losses given back.
    fn undone(&self, losses: &[Loss]) -> Position {
        let mut position = self.fatal.after.clone();
        for loss in losses {
            copy_cell(&mut position.facts, &self.before.facts, loss.cell);
        }
        position
    }

    /// The first turn of the rescue that is taken on the same thing as the step of no return.
    fn place_in_rescue(&self, sketch: &Sketch) -> Option<usize> {
        let fatal = self.subject_of(sketch, self.fatal);
        self.rescue.iter().position(|turn| self.subject_of(sketch, turn) == fatal)
    }

    fn is_carried_off(&self) -> bool {
        self.before.scene.map != self.fatal.after.scene.map
    }

    /// A step that carries the player off leaves them before a need that the rescue never meets, such as the fare home.
    fn need_ahead(&self, search: &mut dyn WhatIf, loss: &Loss) -> Option<(Span, String)> {
        if !self.is_carried_off() {
            return None;
        }
        let restored = self.undone(std::slice::from_ref(loss));
        let way = search.way_from(&restored, self.target)?;
        Misstep { before: &restored, rescue: &way, ..*self }.need_of(search.sketch(), loss.cell)
    }

    fn blame_the_place(&self, search: &mut dyn WhatIf) -> (String, Option<Span>) {
        let mut healed = self.fatal.after.clone();
        healed.facts.health = healed.facts.full_health;
        if healed != self.fatal.after && search.can_reach_from(&healed, self.target) == Some(true) {
            return (format!("{} health is too little for the way on from there", self.fatal.after.facts.health), None);
        }
        let Some(index) = self.turn_that_is_missed(search) else { return ("there is no way back".into(), None) };
        let subject = self.subject_of(search.sketch(), &self.rescue[index]);
        (format!("there is no way back to {}, which is needed first", subject.noun), Some(subject.span))
    }

    /// The first turn of the rescue whose gains alone would have saved the player, or else the first that it cannot do without.
    fn turn_that_is_missed(&self, search: &mut dyn WhatIf) -> Option<usize> {
        let sketch = search.sketch();
        let fatal = self.subject_of(sketch, self.fatal);
        let mut candidates: Vec<(usize, Vec<Cell>)> = Vec::new();
        // What the rescue does after it has taken the same step is not left behind.
        let end = self.place_in_rescue(sketch).filter(|_| self.is_carried_off()).unwrap_or(self.rescue.len());
        for (index, turn) in self.rescue[..end].iter().enumerate() {
            let before = &self.rescue_before(index).facts;
            let is_changed =
                |&cell: &Cell| cell != Cell::Health && Held::of(before, cell) != Held::of(&turn.after.facts, cell);
            let changed: Vec<Cell> = sketch.cells.iter().copied().filter(is_changed).collect();
            if changed.is_empty() || self.subject_of(sketch, turn) == fatal {
                continue;
            }
            candidates.push((index, changed));
            if candidates.len() == MOST_TURNS_TRIED {
                break;
            }
        }
        // The last turn meets the target, so to be given what it brings would always do.
        let mut before_last = candidates.iter().filter(|(index, _)| index + 1 < self.rescue.len());
        let saving = before_last.find(|(index, changed)| {
            let mut helped = self.fatal.after.clone();
            for &cell in changed {
                copy_cell(&mut helped.facts, &self.rescue[*index].after.facts, cell);
            }
            search.can_reach_from(&helped, self.target) == Some(true)
        });
        let essential = || candidates.iter().find(|(index, _)| self.is_essential(search.sketch(), *index));
        saving.or_else(essential).map(|&(index, _)| index)
    }

    fn rescue_before(&self, index: usize) -> &Position {
        index.checked_sub(1).map_or(self.before, |last| &self.rescue[last].after)
    }

    /// Plays the rescue as if only this cell had been lost, and gives the first essential thing that then goes wrong.
    fn need_of(&self, sketch: &Sketch, cell: Cell) -> Option<(Span, String)> {
        let engine = sketch.engine();
        let last = self.rescue.last()?;
        let mut deprived = self.before.facts.clone();
        copy_cell(&mut deprived, &self.fatal.after.facts, cell);
        for (index, turn) in self.rescue.iter().enumerate() {
            let outcome = self.repeat(sketch, index, &deprived);
            let difference = outcome.as_ref().map(|facts| {
                let differs = |&&other: &&Cell| Held::of(facts, other) != Held::of(&turn.after.facts, other);
                sketch.cells.iter().filter(|&&other| other != cell).find(differs)
            });
            match difference {
                Some(None) => {}
                Some(Some(&Cell::Quest(id))) if engine.watchers(cell).contains(&id) => {
                    let quest = &engine.world.quests[id];
                    return Some((quest.span, format!("the quest `{}`", quest.id)));
                }
                _ if self.is_essential(sketch, index) => {
                    let subject = self.subject_of(sketch, turn);
                    let is_another = subject != self.subject_of(sketch, self.fatal);
                    return is_another.then_some((subject.span, subject.noun));
                }
                _ => {}
            }
            let lost = outcome.unwrap_or(deprived);
            deprived = turn.after.facts.clone();
            copy_cell(&mut deprived, &lost, cell);
        }
        let end = Position { scene: last.after.scene.clone(), facts: deprived };
        let is_missed = self.target == Target::Goal && !end.is_won(engine);
        is_missed.then(|| (self.target.span(engine.world), "the goal".to_owned()))
    }

    /// Whether the rescue fails if this turn of it is left out.
    fn is_essential(&self, sketch: &Sketch, left_out: usize) -> bool {
        let mut position = self.rescue_before(left_out).clone();
        let is_walk = |index: usize| matches!(self.rescue[index].attempt.action, Action::Step(_));
        let moves = |index: usize| {
            sketch.zone_of(&self.rescue_before(index).scene) != sketch.zone_of(&self.rescue[index].after.scene)
        };
        if moves(left_out) {
            return true;
        }
        position.scene = self.rescue[left_out].after.scene.clone();
        // Without the turn that opens a conversation, none of its choices can be taken.
        let is_in_talk = |index: &usize| self.rescue_before(*index).scene.talk.is_some();
        let opens_talk = !is_in_talk(&left_out);
        for index in (left_out + 1..self.rescue.len()).skip_while(|index| opens_talk && is_in_talk(index)) {
            match self.repeat(sketch, index, &position.facts) {
                Some(facts) => position.facts = facts,
                None if is_walk(index) || moves(index) => return true,
                None => {}
            }
            position.scene = self.rescue[index].after.scene.clone();
        }
        !self.target.is_reached(sketch.engine(), &position)
    }

    /// Takes one turn of the rescue with other facts. `None` if it is not on offer, or ends somewhere else.
    fn repeat(&self, sketch: &Sketch, index: usize, facts: &Facts) -> Option<Facts> {
        let engine = sketch.engine();
        let turn = &self.rescue[index];
        let position = Position { scene: self.rescue_before(index).scene.clone(), facts: facts.clone() };
        if let Some((node, label, choice)) = chosen(&turn.events)
            && let Instruction::Choose(choices) = &engine.world.nodes[node].code[label]
            && choices[choice].when.as_ref().is_some_and(|when| position.breaks(engine, when))
            && !self.rescue_before(index).breaks(engine, choices[choice].when.as_ref()?)
        {
            return None;
        }
        let mut outcomes = position.turns(engine, &sketch.random_thresholds, turn.attempt);
        let first = outcomes.next()?;
        let same = if first.rolls == turn.rolls { None } else { outcomes.find(|other| other.rolls == turn.rolls) };
        let after = same.unwrap_or(first).after;
        let waits_at = |position: &Position| {
            position.scene.talk.as_ref().filter(|talk| sketch.follows(talk)).map(|talk| talk.frames.clone())
        };
        let ends_alike = sketch.zone_of(&after.scene) == sketch.zone_of(&turn.after.scene)
            && waits_at(&after) == waits_at(&turn.after);
        (ends_alike && !after.is_dead()).then_some(after.facts)
    }

    fn loss(&self, engine: &Engine, cell: Cell) -> Option<Loss> {
        let world = engine.world;
        let after = &self.fatal.after.facts;
        let was = Held::of(&self.before.facts, cell);
        let now = Held::of(after, cell);
        let (old, new) = (was.whole().unwrap_or_default(), now.whole().unwrap_or_default());
        let (rank, words) = match cell {
            _ if was == now => return None,
            Cell::Item(item) => {
                let item = &world.items[item];
                match (old, new) {
                    (1, 0) => (SPENT, format!("the player's only {} is spent", item.name)),
                    _ if new < old => (SPENT, format!("the player is left with {}", amount_of(item, new))),
                    _ => (6, format!("the player now holds {}", amount_of(item, new))),
                }
            }
            Cell::Health => (if new < old { 1 } else { 8 }, format!("the player is left with {new} health")),
            Cell::Rep(faction) => {
                let rank = if new < old { 2 } else { 6 };
                (rank, format!("reputation with {} goes to {new}", world.factions[faction].name))
            }
            Cell::Entity(entity) => {
                let is_own = self.fatal.events.contains(&Event::Met(entity));
                let is_gone = after.marks[entity] == Mark::Removed && !is_own;
                let fate = if is_gone { "is gone for good" } else { "is used up" };
                (if is_own { 7 } else { 2 }, format!("{} {fate}", world.entities[entity].describe()))
            }
            Cell::Variable(id) => {
                let name = &world.variables[id].id;
                let words = match (world.variables[id].role, Visits::held_by(name)) {
                    (VariableRole::Hidden, Some((_, title))) => format!("the node `{title}` counts as visited"),
                    (VariableRole::Hidden, None) if was == Held::Value(Value::Bool(false)) => {
                        "a `once` is used up".into()
                    }
                    (VariableRole::Hidden, None) => "a group moves on to its next member".into(),
                    _ => format!("`{name}` becomes {}", after.variables[id].literal()),
                };
                (4, words)
            }
            Cell::Quest(id) => {
                let quest = &world.quests[id];
                match after.quests[id] {
                    QuestStatus::Active(stage) => {
                        (5, format!("the quest `{}` enters the stage `{}`", quest.id, quest.stages[stage].id))
                    }
                    QuestStatus::Failed => (3, format!("the quest `{}` fails", quest.id)),
                    QuestStatus::Done | QuestStatus::NotStarted => (5, format!("the quest `{}` is done", quest.id)),
                }
            }
            Cell::Input(_) | Cell::Formula(_) | Cell::FullHealth => return None,
        };
        Some(Loss { rank, cell, words })
    }
}

fn copy_cell(facts: &mut Facts, from: &Facts, cell: Cell) {
    match cell {
        Cell::Variable(variable) => facts.variables[variable] = from.variables[variable].clone(),
        _ => facts.set_number(cell, from.number(cell)),
    }
}
