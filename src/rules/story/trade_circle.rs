//! The part of `quest::repeatable-reward` that finds trades which gain in a circle: buy for 4, sell for 6.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::analysis::{
    Analysis, Answer, Fact, FlowPoint, Guards, MOST_STEPS, Stance, Subject, Way, action, conditions_of,
};
use super::repeatable_reward::{can_leave_for_free, costs};
use crate::diagnostic::{Code, Findings, Span};
use crate::script::{EffectKind, Expr, ItemId, Value};
use crate::world::Instruction;

/// The most trades in one circle.
const LONGEST_CIRCLE: usize = 4;
/// Rounding must not make a gain of trades that come out even.
const LEAST_GAIN: f64 = 1.0 + 1e-9;

/// An exchange of one item for another.
struct Trade<'w> {
    pays: Amount,
    gets: Amount,
    /// The effect that gives.
    span: Span,
    /// The lines and effects that it is part of.
    run: Range<FlowPoint>,
    /// What must be so on one way to it, apart from being able to pay. [`if_repeatable`] fills this in.
    needs: Vec<Fact<'w>>,
}

#[derive(Clone, Copy)]
struct Amount {
    item: ItemId,
    count: f32,
}

/// Trades of which each pays with what the one before it gets.
#[derive(Clone)]
struct Chain<'t, 'w> {
    trades: Vec<&'t Trade<'w>>,
    /// How many of the last item one of the first turns into.
    rate: f64,
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let trades = trades(story);
    // Finding the way to each trade is the slow part, and in most games the prices alone rule out a gain.
    if gaining_circles(story, &trades).is_empty() {
        return;
    }
    let trades: Vec<Trade> = trades.into_iter().filter_map(|trade| if_repeatable(story, trade)).collect();
    for circle in gaining_circles(story, &trades) {
        let needs: Vec<Fact> = circle.trades.iter().flat_map(|trade| trade.needs.iter().cloned()).collect();
        if story.logic.can_hold(&needs, Stance::Strict) == Answer::Yes {
            report(story, &circle, findings);
        }
    }
}

fn gaining_circles<'t, 'w>(story: &Analysis, trades: &'t [Trade<'w>]) -> Vec<Chain<'t, 'w>> {
    let mut by_payment: BTreeMap<ItemId, Vec<&Trade>> = BTreeMap::new();
    for trade in trades {
        by_payment.entry(trade.pays.item).or_default().push(trade);
    }
    // Money comes first, so that a gain is told in money: it is what is never bought, and most often paid.
    let mut items: Vec<ItemId> = by_payment.keys().copied().collect();
    items.sort_by_cached_key(|&item| (is_bought(story, item), std::cmp::Reverse(by_payment[&item].len())));
    let mut circles = Vec::new();
    for item in items {
        circles.extend(circles_from(item, &by_payment));
        // Every circle through this item is now known.
        by_payment.remove(&item);
    }
    circles
}

fn is_bought(story: &Analysis, item: ItemId) -> bool {
    let mut effects = story.ledger.uses(Subject::Item(item)).iter().filter_map(|found| found.effect);
    effects.any(|effect| matches!(action(effect), EffectKind::Buy { item: ware, .. } if ware.id() == Some(item)))
}

/// For each trade that gets `start`, the shortest chain from `start` that ends with it and gains.
fn circles_from<'t, 'w>(start: ItemId, by_payment: &BTreeMap<ItemId, Vec<&'t Trade<'w>>>) -> Vec<Chain<'t, 'w>> {
    let mut circles = Vec::new();
    let mut closers = FxHashSet::default();
    let mut best_chains = BTreeMap::from([(start, Chain { trades: Vec::new(), rate: 1.0 })]);
    for _ in 0..LONGEST_CIRCLE {
        let mut longer_chains: BTreeMap<ItemId, Chain> = BTreeMap::new();
        for (item, chain) in &best_chains {
            for &trade in by_payment.get(item).into_iter().flatten() {
                let rate = chain.rate * f64::from(trade.gets.count) / f64::from(trade.pays.count);
                let longer = Chain { trades: [&chain.trades[..], &[trade]].concat(), rate };
                let got = trade.gets.item;
                if got == start {
                    if rate > LEAST_GAIN && closers.insert(trade.span) {
                        circles.push(longer);
                    }
                } else if longer.trades.iter().all(|earlier| earlier.pays.item != got)
                    && longer_chains.get(&got).is_none_or(|best| best.rate < rate)
                {
                    longer_chains.insert(got, longer);
                }
            }
        }
        best_chains = longer_chains;
    }
    circles
}

fn report(story: &Analysis, circle: &Chain, findings: &mut Findings) {
    let Some((last, others)) = circle.trades.split_last() else { return };
    let amount = |amount: Amount| format!("{} `{}`", amount.count, story.world.items[amount.item].id);
    let terms = |trade: &Trade| format!("{} for {}", amount(trade.pays), amount(trade.gets));
    let steps: Vec<String> = circle.trades.iter().map(|trade| terms(trade)).collect();
    let gained = &story.world.items[last.gets.item].id;
    let message = format!("the player can gain `{gained}` without end, by trading {}", steps.join(", then "));
    let finding = findings.add(Code::QuestRepeatableReward, last.span, message);
    finding.help("change a price, or limit how often one of these trades can be made");
    for trade in others {
        finding.related(trade.span, format!("{} here", terms(trade)));
    }
}

fn trades<'w>(story: &Analysis<'w>) -> Vec<Trade<'w>> {
    let mut trades = Vec::new();
    let mut next = 0;
    while next < story.flow.points().end {
        let run = straight_run(story, next);
        next = run.end.max(next + 1);
        let Some((pays, gifts)) = exchange(story, run.clone()) else { continue };
        for (gets, span) in gifts {
            trades.push(Trade { pays, gets, span, run: run.clone(), needs: Vec::new() });
        }
    }
    trades
}

/// The trade with its `needs`, if the player can make it again and again at no other cost.
fn if_repeatable<'w>(story: &Analysis<'w>, trade: Trade<'w>) -> Option<Trade<'w>> {
    let needs = free_way_to(story, trade.run.start, trade.pays, trade.gets)?;
    can_leave_for_free(story, trade.run.end, &[]).then_some(Trade { needs, ..trade })
}

/// The lines and effects from `start` on that always run together.
fn straight_run(story: &Analysis, start: FlowPoint) -> Range<FlowPoint> {
    let flow = story.flow;
    let is_part = |point: FlowPoint| {
        matches!(flow.instruction(point), Some(Instruction::Line(_) | Instruction::Run(_)))
            && (point == start || flow.leading_to(point).len() == 1)
    };
    let mut end = start;
    while flow.live[start] && is_part(end) {
        end += 1;
    }
    start..end
}

/// What a run takes, and what it gives and where. `None` unless it takes one fixed amount, and costs nothing else.
fn exchange(story: &Analysis, run: Range<FlowPoint>) -> Option<(Amount, Vec<(Amount, Span)>)> {
    let (mut payments, mut gifts) = (Vec::new(), Vec::new());
    for effect in run.filter_map(|point| story.flow.effect(point)) {
        let amount = |item: Option<ItemId>, count: f32| {
            let is_sure = conditions_of(effect).is_empty() && story.ledger.is_complete(Subject::Item(item?));
            let fits = count >= 1.0 && count <= story.world.items[item?].max as f32;
            (is_sure && fits).then_some(Amount { item: item?, count })
        };
        match action(effect) {
            EffectKind::Take { item, count } => payments.push(amount(item.id(), fixed_number(story, count)?)?),
            EffectKind::Give { item, count } => {
                gifts.push((amount(item.id(), fixed_number(story, count)?)?, effect.span))
            }
            EffectKind::Buy { item, price, currency } => {
                payments.push(amount(currency.id(), fixed_number(story, price)?)?);
                gifts.push((amount(item.id(), 1.0)?, effect.span));
            }
            EffectKind::Hurt(_) | EffectKind::Remove(_) | EffectKind::Warp(_) => return None,
            _ => {}
        }
    }
    let [payment] = payments[..] else { return None };
    (!gifts.is_empty()).then_some((payment, gifts))
}

/// The value of a number, or of a variable that never changes.
fn fixed_number(story: &Analysis, amount: &Expr) -> Option<f32> {
    if let Some(value) = amount.as_literal() {
        return value.as_number();
    }
    let Subject::Variable(variable) = Subject::read_by(amount)? else { return None };
    let [value] = &story.logic.values_of(variable)?[..] else { return None };
    value.as_number()
}

/// The conditions on a way from an NPC to the trade that costs nothing and stays open. `None` if there is no such way.
fn free_way_to<'w>(story: &Analysis<'w>, trade: FlowPoint, pays: Amount, gets: Amount) -> Option<Vec<Fact<'w>>> {
    let Analysis { world, flow, logic, .. } = story;
    let guards = Guards::around(story, trade).last()?;
    // A player who is ready to trade has plenty to pay with, and room for what can be held only once.
    let holding = |item: ItemId, count| Fact::Is(Subject::Item(item), Value::Number(count as f32));
    let mut ready = vec![holding(pays.item, world.items[pays.item].max)];
    if world.items[gets.item].max == 1 {
        ready.push(holding(gets.item, 0));
    }
    let is_met_when_ready = |fact: &Fact<'w>| match *fact {
        Fact::Holds(condition, truth) => logic.refutes(&[&ready[..], &[Fact::Holds(condition, !truth)]].concat()),
        Fact::Is(..) => false,
    };
    let with_facts = |needs: &[Fact<'w>], mut facts: Vec<Fact<'w>>| {
        facts.retain(|fact| !is_met_when_ready(fact));
        (!guards.any_among(facts.clone())).then(|| [needs, &facts].concat())
    };

    let mut pending = VecDeque::from([(trade, Vec::new())]);
    let mut seen = FxHashSet::from_iter([trade]);
    while let Some((point, needs)) = pending.pop_front().filter(|_| seen.len() < MOST_STEPS) {
        if let Some(conversation) = flow.starting_at(point) {
            let mut openers = flow.openers[conversation].iter().filter(|&&opener| story.is_repeatable(opener));
            if let Some(needs) =
                openers.find_map(|&opener| with_facts(&needs, flow.facts_on_opening(conversation, opener)))
            {
                return Some(needs);
            }
        }
        for edge in flow.leading_to(point) {
            let is_open = flow.live[edge.from] && !costs(story, edge) && !matches!(edge.way, Way::Call);
            if is_open
                && !seen.contains(&edge.from)
                && let Some(needs) = with_facts(&needs, edge.facts())
            {
                seen.insert(edge.from);
                pending.push_back((edge.from, needs));
            }
        }
    }
    None
}
