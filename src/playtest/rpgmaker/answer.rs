//! Picks the answer to a choice, a battle, a number, an item or a shop.

use super::appeal::{Appeal, Judge, Lure};
use super::choose::Chooser;
use super::course::Course;
use crate::engine::rpgmaker::{Input, Machine, Question, Status};
use crate::playtest::chance::noisy_tries;
use crate::playtest::tester::key;
use crate::world::rpgmaker::*;

/// The game is kept for so many of the answers that are not given.
const MOST_LEADS: usize = 2;

/// Every answer that may lead somewhere else. For a number, that is one on each side of all that it is compared with.
pub fn answers(course: &Course, machine: &Machine) -> Vec<Input> {
    let Some(&Question::Number { variable, .. }) = machine.scene.question() else {
        let wares = machine.wares();
        // A playthrough names a ware by its goods, so it can buy only the first of two alike.
        let is_first = |index: usize| wares[..index].iter().all(|earlier| earlier.0 != wares[index].0);
        let mut offers = machine.offers();
        offers.retain(|&offer| !matches!(offer, Input::Buy(index) if !(machine.can_buy(index) && is_first(index))));
        return offers;
    };
    let cell = Cell::Variable(variable);
    let mut numbers: Vec<f64> = vec![0.0, 1.0];
    numbers.extend(course.readings.thresholds(cell).iter().flat_map(|&own| [own - 1.0, own, own + 1.0]));
    let rivals = machine.scene.running().into_iter().flat_map(|site| course.data.commands(site.owner));
    for command in rivals {
        if let Op::If(Condition::Variable { id, other: Source::Variable(other), .. }) = command.op {
            numbers.extend([id, other].map(|id| machine.get(Cell::Variable(id))));
        }
    }
    let mut numbers: Vec<u32> = numbers.into_iter().map(|number| number as u32).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers.into_iter().map(Input::Number).filter(|&number| machine.accepts(number)).collect()
}

/// The command that asks.
pub fn question_site(data: &Data, machine: &Machine) -> Option<Site> {
    match (&machine.scene.status, machine.scene.question()) {
        (Status::Shop(site), _) | (Status::Choice, Some(Question::Choice { site, .. })) => Some(*site),
        _ => {
            let next = machine.scene.running()?;
            Some(next.owner.at(next.index.checked_sub(1)?)).filter(|site| site.index < data.commands(site.owner).len())
        }
    }
}

fn lure_of(judge: &Judge, site: Site, answer: Input, event: Option<(u32, u32)>) -> Option<Lure> {
    let machine = judge.machine;
    match (answer, machine.scene.question()) {
        (Input::Choice(index), _) => judge.of_answer(site, event, index as i32),
        (Input::Battle(outcome), _) => judge.of_answer(site, event, outcome as i32),
        (Input::Press(_), Some(Question::Choice { choices, .. })) => judge.of_answer(site, event, choices.cancel?),
        (Input::Buy(index), _) => {
            let cell = Cell::Goods(machine.wares()[index].0);
            judge.of_write(cell, machine.get(cell) + 1.0, site.owner)
        }
        (
            Input::Number(number) | Input::Item(number),
            Some(&Question::Number { variable, .. } | &Question::Item { variable, .. }),
        ) => judge.of_write(Cell::Variable(variable), number.into(), site.owner),
        _ => None,
    }
}

impl Chooser<'_, '_, '_> {
    pub fn answer(&mut self) -> Option<Input> {
        let course = self.course;
        let event = self.line.game.state.tally.last_begun.and_then(Owner::event);
        let machine = self.line.game.machine();
        let mut offers = answers(course, &machine);
        let site = question_site(course.data, &machine);
        // A battle that cannot be lost only ends the game.
        offers.retain(|&offer| offer != Input::Battle(BattleOutcome::Lose) || machine.can_lose_battle());
        if let Some(planned) = self.plan.answers.pop_front().filter(|planned| offers.contains(planned)) {
            return Some(planned);
        }
        let lures: Vec<Option<Lure>> =
            self.with_judge(|judge| offers.iter().map(|&offer| lure_of(judge, site?, offer, event)).collect());
        let tries: Vec<u32> = offers.iter().map(|&offer| self.turn.tries.count(key((site, offer)))).collect();
        let mut best = None;
        for ((&offer, &lure), &tries) in offers.iter().zip(&lures).zip(&tries) {
            // Winning and leaving keep the party's strength and gold.
            let is_safe = matches!(offer, Input::Battle(BattleOutcome::Win) | Input::Leave);
            let load = noisy_tries(self.turn.dice, tries) * if is_safe { 1 } else { 6 };
            let is_thrifty = offer == Input::Leave && self.turn.is_thorough;
            let rank = (lure.map(|lure| lure.appeal), is_thrifty, tries == 0, u64::MAX - load);
            if best.is_none_or(|(own, _, _)| rank > own) {
                best = Some((rank, offer, lure));
            }
        }
        let (_, answer, lure) = best?;
        let others =
            (0..offers.len()).filter(|&index| offers[index] != answer && !matches!(offers[index], Input::Buy(_)));
        let lead_of = |index: usize| match lures[index] {
            Some(lure) if lure.appeal == Appeal::NewCommands => Some(lure.key),
            _ => (tries[index] == 0).then(|| key((site, offers[index]))),
        };
        for lead in others.filter_map(lead_of).take(MOST_LEADS) {
            self.turn.keep_lead(lead, self.line.milestones.count(), self.line);
        }
        if let Some(lure) = lure {
            self.go_for(lure);
        }
        self.turn.tries.add(key((site, answer)));
        Some(answer)
    }
}
