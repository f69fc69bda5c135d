//! `quest::repeatable-reward`.

use super::survey::Survey;
use crate::diagnostic::{Code, Findings};
use crate::world::rpgmaker::*;

pub fn check(survey: &Survey, findings: &mut Findings) {
    let data = survey.data;
    for (owner, page) in data.pages().filter(|(_, page)| page.trigger.is_by_player()) {
        let mut gifts = (0..page.commands.len())
            .filter_map(|index| Some((index, gift(data, &page.commands[index].op)?)))
            .peekable();
        // On a test map, an endless chest is what its author wants.
        if gifts.peek().is_none() || !survey.routes.reaches(owner) || has_a_limit(survey, owner) {
            continue;
        }
        let changed: Vec<Cell> = data.changes_of_list(owner).into_iter().map(|(cell, _)| cell).collect();
        if let Some((index, name)) = gifts.find(|&(index, _)| !is_guarded(owner, &page.commands, index, &changed)) {
            let fault = format!("this gives {name} each time, for nothing");
            findings
                .push(data.finding_at(Code::QuestRepeatableReward, owner.at(index), &name, &fault))
                .help("turn on a self switch here, and add a page with that condition");
        }
    }
}

fn gift(data: &Data, op: &Op) -> Option<String> {
    match *op {
        Op::Gold(Amount { decreases: false, size: Source::Constant(gold @ 1.0..) }) => Some(format!("{gold} gold")),
        Op::Goods { goods, amount: Amount { decreases: false, size: Source::Constant(1.0..) }, .. }
            if !data.lacks_goods(goods) =>
        {
            Some(data.describe_cell(Cell::Goods(goods)))
        }
        _ => None,
    }
}

/// Whether the page costs something, ends itself, or may start something else that ends it.
fn has_a_limit(survey: &Survey, owner: Owner) -> bool {
    let data = survey.data;
    let limits = |command: &Command| match command.op {
        Op::Gold(amount) | Op::Goods { amount, .. } => amount.decreases,
        Op::Actor { change: ActorChange::Hp { amount, .. } | ActorChange::Mp(amount), .. } => amount.decreases,
        Op::Erase | Op::Battle { .. } | Op::Malformed(_) | Op::PlaceEvent { .. } => true,
        Op::Route { ref route, .. } if route.displaces() => true,
        ref op => op.leaves() || command.opaque_code().next().is_some(),
    };
    let changed = data.changes_of_list(owner);
    let starts =
        |other: Owner| data.requirements(other).iter().any(|each| changed.iter().any(|(cell, _)| *cell == each.cell));
    let mut scenes = owner
        .map()
        .into_iter()
        .flat_map(|map| data.triggered_on(map, Trigger::Autorun).chain(data.triggered_on(map, Trigger::Parallel)));
    data.commands_with_callees(owner).any(|(_, command)| limits(command))
        || survey.causes.ends_itself(owner)
        || scenes.any(starts)
        || owner.event().is_some_and(|(map, event)| survey.causes.influence.is_governed(map, event))
}

/// Whether a test on the way to the gift may come out otherwise the next time.
fn is_guarded(owner: Owner, commands: &[Command], gift: usize, changed: &[Cell]) -> bool {
    let turns_away = |index: usize| {
        commands[arms_of(commands, index)].iter().any(|command| matches!(command.op, Op::Exit | Op::Jump(_)))
    };
    (0..gift).any(|index| match &commands[index].op {
        Op::If(Condition::Facing { .. }) => false,
        Op::If(condition) if arms_of(commands, index).contains(&gift) || turns_away(index) => {
            condition.cells(owner.event()).is_none_or(|cells| cells.iter().any(|cell| changed.contains(cell)))
        }
        _ => false,
    })
}
