//! Decides whether some conditions can hold together.
//!
//! An unknown is only compared with constants, so a few values stand for all: those constants, and one on each side.

use super::domain::Domain;
use super::formula::{Builder, Formula, Name, Unknown};
use super::ledger::{Ledger, UseKind};
use super::subject::{Subject, subjects_of};
use crate::engine::{DEFAULT_HEALTH, QuestStatus};
use crate::script::{BinaryOp, Expr, Id, QuestId, StageId, Value, VariableId};
use crate::world::{List, Quest, VariableRole, World};

/// How many values are tried for one question.
const MOST_TRIES: usize = 4096;

#[derive(Clone, Debug)]
pub enum Fact<'w> {
    /// The condition comes out so.
    Holds(&'w Expr, bool),
    Is(Subject, Value),
}

impl Fact<'_> {
    pub fn quest(quest: QuestId, state: QuestStatus) -> Self {
        Fact::Is(Subject::Quest(quest), state.value())
    }

    pub fn subjects(&self) -> Vec<Subject> {
        match self {
            Fact::Holds(condition, _) => subjects_of(condition),
            Fact::Is(subject, _) => vec![*subject],
        }
    }
}

/// Two facts are one if they come from the same place in a script.
impl PartialEq for Fact<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Fact::Holds(a, this), Fact::Holds(b, that)) => std::ptr::eq(*a, *b) && this == that,
            (Fact::Is(a, this), Fact::Is(b, that)) => a == b && this == that,
            _ => false,
        }
    }
}

/// Which answer a rule acts on, and so must be able to trust.
#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    /// Allows whatever might happen, so that `No` is certain.
    Generous,
    /// Allows only what plainly does happen, so that `Yes` can be believed.
    Strict,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Yes,
    No,
    Unsure,
}

pub struct Logic<'w> {
    world: &'w World,
    domains: List<VariableId, Domain>,
    can_fail: List<QuestId, bool>,
}

impl<'w> Logic<'w> {
    pub fn new(world: &'w World, ledger: &Ledger) -> Logic<'w> {
        let can_fail = |(id, quest): (QuestId, &Quest)| {
            let subject = Subject::Quest(id);
            quest.fail_when.is_some() || ledger.anything(UseKind::Fails, subject) || !ledger.is_complete(subject)
        };
        let domains = world.variables.ids().iter().map(|id| Domain::of(id, world, ledger)).collect();
        Logic { world, domains, can_fail: world.quests.iter().map(can_fail).collect() }
    }

    /// Whether the facts certainly cannot hold together.
    pub fn refutes(&self, facts: &[Fact]) -> bool {
        self.can_hold(facts, Stance::Generous) == Answer::No
    }

    /// Whether this value of a subject is enough to make the condition come out so.
    pub fn ensures(&self, subject: Subject, value: Value, condition: &Expr, truth: bool) -> bool {
        self.refutes(&[Fact::Is(subject, value), Fact::Holds(condition, !truth)])
    }

    pub fn can_hold(&self, facts: &[Fact], stance: Stance) -> Answer {
        let mut builder = Builder { world: self.world, unknowns: Vec::new() };
        let mut formulas = Vec::with_capacity(facts.len());
        for fact in facts {
            formulas.push(match fact {
                Fact::Holds(condition, _) if condition.checked_type().is_none() => return Answer::Unsure,
                Fact::Holds(condition, true) => builder.condition(condition),
                Fact::Holds(condition, false) => Formula::Not(Box::new(builder.condition(condition))),
                Fact::Is(subject, value) => builder.compare(Name::Subject(*subject), BinaryOp::Equal, value.clone()),
            });
        }
        if builder.unknowns.len() > Builder::MOST_UNKNOWNS {
            return Answer::Unsure;
        }
        let domains: Vec<Domain> = builder.unknowns.iter().map(|unknown| self.domain(&unknown.name, stance)).collect();
        // The game may tie two of its own answers together, as with `is_day()` and `is_night()`.
        let is_doubtful =
            stance == Stance::Strict && domains.iter().filter(|d| matches!(d, Domain::Unknown)).count() > 1;
        let choices: Vec<_> = builder
            .unknowns
            .iter()
            .zip(domains)
            .map(|(unknown, domain)| values_to_try(unknown, domain, stance))
            .collect();
        match search(&formulas, &choices, &mut Vec::new(), &mut { MOST_TRIES }) {
            Answer::Yes if is_doubtful => Answer::Unsure,
            answer => answer,
        }
    }

    /// All that a variable can be, if that is a short list and the game's own code cannot add to it.
    pub fn values_of(&self, variable: VariableId) -> Option<Vec<Value>> {
        match self.domain(&Name::Subject(Subject::Variable(variable)), Stance::Generous) {
            Domain::Values(values) => Some(values),
            _ => None,
        }
    }

    fn domain(&self, name: &Name, stance: Stance) -> Domain {
        let world = self.world;
        match *name {
            // With no manifest, nothing says which variables the game sets.
            Name::Subject(Subject::Variable(variable))
                if stance == Stance::Strict
                    || !world.settings.host.owns_everything
                    || world.variables[variable].role != VariableRole::Story =>
            {
                self.domains[variable].clone()
            }
            Name::Subject(Subject::Item(item)) => Domain::WholeNumbers(0.0, world.items[item].max as f32),
            Name::Subject(Subject::Health) if stance == Stance::Strict => {
                let is_rolled = world.player_formulas().iter().any(|(name, _)| name == "health");
                let most = world.settings.player.health.or((!is_rolled).then_some(DEFAULT_HEALTH));
                Domain::WholeNumbers(1.0, most.map_or(f32::INFINITY, |most| most as f32))
            }
            Name::Subject(Subject::Health) => Domain::WholeNumbers(0.0, f32::INFINITY),
            Name::Subject(Subject::Quest(id))
                if stance == Stance::Strict && !self.can_fail[id] && !world.quests[id].broken =>
            {
                let stages = world.quests[id].stages.ids().iter().map(QuestStatus::Active);
                Domain::Values(
                    [QuestStatus::NotStarted, QuestStatus::Done]
                        .into_iter()
                        .chain(stages)
                        .map(QuestStatus::value)
                        .collect(),
                )
            }
            Name::Subject(Subject::Entity(_)) => Domain::Values(vec![Value::Bool(false), Value::Bool(true)]),
            Name::Subject(Subject::Quest(id)) if !world.quests[id].broken => {
                let last = QuestStatus::Active(StageId::new(world.quests[id].stages.len().saturating_sub(1)));
                Domain::WholeNumbers(0.0, last.value().as_number().unwrap_or_default())
            }
            _ => Domain::Unknown,
        }
    }
}

fn values_to_try(unknown: &Unknown, domain: Domain, stance: Stance) -> Vec<Value> {
    let mut numbers: Vec<f32> = unknown.constants.iter().filter_map(Value::as_number).collect();
    numbers.sort_by(f32::total_cmp);
    // Tests against 1, 2 and 3 suggest that nothing else occurs.
    let stays_among_constants = stance == Stance::Strict && unknown.constants.len() > 1;
    let (low, high) = match (domain, &unknown.constants[0]) {
        (Domain::Values(values), _) => return values,
        (Domain::WholeNumbers(low, high), _) => (low, high),
        (_, Value::Bool(_)) => return vec![Value::Bool(false), Value::Bool(true)],
        (_, Value::Text(_)) => {
            let other = (!stays_among_constants).then(|| Value::Text("\0any other".into()));
            return unknown.constants.iter().cloned().chain(other).collect();
        }
        _ if stays_among_constants => (numbers[0], numbers[numbers.len() - 1]),
        _ if stance == Stance::Strict => (f32::NEG_INFINITY, f32::INFINITY),
        _ => return numbers.iter().flat_map(|&n| [n.next_down(), n, n.next_up()]).map(Value::Number).collect(),
    };
    let around = |n: f32| [n.next_down().floor(), n.round(), n.next_up().ceil()];
    let mut whole: Vec<f32> = numbers.into_iter().flat_map(around).map(|n| n.max(low).min(high)).collect();
    whole.dedup();
    whole.into_iter().map(Value::Number).collect()
}

fn search<'v>(
    formulas: &[Formula],
    choices: &'v [Vec<Value>],
    chosen: &mut Vec<&'v Value>,
    tries: &mut usize,
) -> Answer {
    let mut is_decided = true;
    for formula in formulas {
        match formula.truth(chosen) {
            Some(false) => return Answer::No,
            truth => is_decided &= truth.is_some(),
        }
    }
    let Some(values) = choices.get(chosen.len()).filter(|_| !is_decided) else { return Answer::Yes };
    for value in values {
        let Some(left) = tries.checked_sub(1) else { return Answer::Unsure };
        *tries = left;
        chosen.push(value);
        let answer = search(formulas, choices, chosen, tries);
        chosen.pop();
        if answer != Answer::No {
            return answer;
        }
    }
    Answer::No
}
