//! `expr::never-set` and `quest::unobtainable-item`: content that waits for what nothing brings about.

use std::collections::{BTreeMap, BTreeSet};

use super::survey::Survey;
use crate::diagnostic::{Code, Findings, counted};
use crate::world::rpgmaker::*;

/// Authors turn these on by hand, from the debug window.
const DEBUG_WORDS: [&str; 5] = ["debug", "test", "cheat", "デバッグ", "テスト"];
const MOST_RELATED: usize = 3;

/// A page or a common event, or a Conditional Branch in one.
type Guard = (Owner, Option<usize>);

pub fn check(survey: &Survey, findings: &mut Findings) {
    let (data, mut guards) = (survey.data, BTreeMap::<Cell, Vec<(Guard, f64)>>::new());
    let mut note = |requirement: Requirement, guard: Guard| {
        if !survey.causes.may_hold(requirement) {
            guards.entry(requirement.cell).or_default().push((guard, requirement.least));
        }
    };
    let called: BTreeSet<Owner> = data
        .all_commands()
        .filter_map(|(_, command)| if let Op::Call(id) = command.op { Some(Owner::CommonEvent(id)) } else { None })
        .collect();
    for (owner, commands) in data.lists().filter(|(owner, _)| survey.causes.hidden_by(*owner).is_none()) {
        let shows_something = commands.iter().any(Command::is_content) || data.page(owner).is_some_and(Page::has_image);
        if shows_something && !called.contains(&owner) {
            data.requirements(owner).into_iter().for_each(|requirement| note(requirement, (owner, None)));
        }
        for index in 0..commands.len() {
            needed_by_branch(commands, index, owner)
                .into_iter()
                .for_each(|requirement| note(requirement, (owner, Some(index))));
        }
    }
    for (cell, mut guards) in guards {
        let name = data.cell_name(cell);
        let is_for_debugging = DEBUG_WORDS.iter().any(|word| name.to_lowercase().contains(word));
        if is_worth_telling(survey, cell) && !is_for_debugging && !survey.causes.influence.mentions(name) {
            guards.sort_by_key(|((owner, _), _)| owner.map().is_some_and(|map| !survey.routes.enters(map)));
            report(survey, cell, &guards, findings);
        }
    }
}

/// What does not exist is `ref::unknown`. An actor who never joins is often a spare.
fn is_worth_telling(survey: &Survey, cell: Cell) -> bool {
    let data = survey.data;
    match cell {
        Cell::Switch(id) => (id as usize) < data.system.switches.len(),
        Cell::Variable(id) => (id as usize) < data.system.variables.len(),
        Cell::Goods(goods) => !data.lacks_goods(goods),
        // An event that turns another letter has them mixed up. One that turns none has a page left over from a copy.
        Cell::SelfSwitch { map, event, .. } => (b'A'..=b'D').any(|letter| {
            survey.causes.fulfillers(Requirement::on(Cell::SelfSwitch { map, event, letter })).next().is_some()
        }),
        Cell::Gold | Cell::Member(_) => false,
    }
}

/// What the arm that a new game would not take needs, if it has content.
fn needed_by_branch(commands: &[Command], index: usize, owner: Owner) -> Option<Requirement> {
    let Op::If(condition) = &commands[index].op else { return None };
    let cell = *condition.cells(owner.event())?.first()?;
    let (holds_at_first, least) = match *condition {
        Condition::Switch { on, .. } | Condition::SelfSwitch { on, .. } => (!on, 1.0),
        Condition::Has { .. } => (false, 1.0),
        Condition::Variable {
            comparison: Comparison::Equal | Comparison::AtLeast,
            other: Source::Constant(least @ 1.0..),
            ..
        } => (false, least),
        Condition::Variable { comparison: Comparison::More, other: Source::Constant(below @ 0.0..), .. } => {
            (false, below + 1.0)
        }
        _ => return None,
    };
    let arm = body_of(commands, if holds_at_first { else_of(commands, index)? } else { index });
    commands[arm].iter().any(Command::is_content).then_some(Requirement { cell, least })
}

fn report(survey: &Survey, cell: Cell, guards: &[(Guard, f64)], findings: &mut Findings) {
    let (data, name) = (survey.data, survey.data.describe_cell(cell));
    let ((owner, index), least) = guards[0];
    let (code, fault, help) = match cell {
        Cell::Goods(_) => (
            Code::QuestUnobtainableItem,
            "which no event, shop or enemy gives".to_owned(),
            "give it somewhere, or list it under `host: (items: […])` if a plugin does",
        ),
        Cell::SelfSwitch { .. } => (
            Code::ExprNeverSet,
            "which this event never turns on".to_owned(),
            "add Control Self Switch to the page before, or choose the letter that it turns on",
        ),
        Cell::Variable(_) if !survey.causes.setters(cell).is_empty() => (
            Code::ExprNeverSet,
            format!("which nothing brings up to {least}"),
            "raise it somewhere, or lower the number here",
        ),
        _ => {
            let fault = if matches!(cell, Cell::Switch(_)) { "which nothing turns on" } else { "which nothing sets" };
            (
                Code::ExprNeverSet,
                fault.to_owned(),
                "set it somewhere, or list it under `host: (variables: […])` if a plugin does",
            )
        }
    };
    let places = if guards.len() > 1 { format!(" ({} in all)", counted(guards.len(), "place")) } else { String::new() };
    let finding = findings.push(match index {
        Some(index) => {
            data.finding_at(code, owner.at(index), &name, &format!("this branch waits for {name}, {fault}{places}"))
        }
        None if owner.map().is_some() => {
            data.finding_on(code, owner, &name, &format!("this page waits for {name}, {fault}{places}"))
        }
        None => data.finding_on(code, owner, &name, &format!("it waits for {name}, {fault}{places}")),
    });
    finding.lower().help(help);
    let mut others: Vec<Owner> = guards.iter().map(|((other, _), _)| *other).filter(|&other| other != owner).collect();
    others.dedup();
    for other in others.into_iter().take(MOST_RELATED) {
        finding.related(data.span_of(other), format!("{} waits for it too", data.describe_owner(other)));
    }
}
