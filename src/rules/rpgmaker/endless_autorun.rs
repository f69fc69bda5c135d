//! `event::endless-autorun`.
//!
//! A local run shows that the pages come round to the same state. The commands that it did not run, and the
//! other events of the map, must then have no way to end them either.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::local_run::LocalRun;
use super::survey::{Survey, doubt};
use crate::diagnostic::{Code, Finding, Findings};
use crate::engine::rpgmaker::{Input, Medium, Notice, Status};
use crate::world::Direction;
use crate::world::rpgmaker::*;

rule! {
    /// In an RPG Maker game, an autorun page never gives control back.
    ///
    /// An autorun starts again each time it ends, for as long as its page is the active one. The player
    /// cannot move meanwhile. Several pages may also hand over to one another in a circle.
    ///
    /// End it with Control Self Switch, and add an empty page with that condition. If it should run on each
    /// visit, end it with Erase Event. If it should only watch in the background, make its trigger
    /// Parallel.
    ///
    /// ### Example
    ///
    /// The event at 2,1:
    ///
    /// ```text
    /// Page 1: Autorun
    /// ◆Text : A storm is coming.
    /// ```
    ///
    /// ### Mended
    ///
    /// The event at 2,1:
    ///
    /// ```text
    /// Page 1: Autorun
    /// ◆Text : A storm is coming.
    /// ◆Control Self Switch : A = ON
    /// Page 2: Action Button, if self switch A
    /// ```
    EventEndlessAutorun
}

/// Routes and waits are cut short, so these are enough for a long scene to come round several times.
const MOST_FRAMES: u32 = 4000;
const MOST_COMMANDS: u64 = 1_000_000;
/// How often a place must be passed with the same cells.
const ROUNDS: usize = 3;

/// Lists that keep running.
struct Cycle<'s> {
    map: u32,
    /// In order. A loop within a page makes it one.
    owners: Vec<Owner>,
    run: LocalRun<'s>,
    executed: BTreeSet<Site>,
    /// The Repeat Above or Jump to Label that keeps one page from ending.
    inner_loop: Option<Site>,
}

/// The start of a list or the end of a loop, with the values that the cells had there.
type Pass = (Site, Vec<(Cell, u64)>);

pub fn check(survey: &Survey, findings: &mut Findings) {
    let data = survey.data;
    let is_autorun =
        |(owner, commands): &(Owner, &[Command])| commands.len() > 1 && data.trigger(*owner) == Some(Trigger::Autorun);
    let autoruns: Vec<Owner> =
        data.lists().filter(is_autorun).map(|(owner, _)| owner).filter(|_| data.can_be_played()).collect();
    let judged = autoruns.into_par_iter().filter(|&owner| may_run(survey, owner)).filter_map(|owner| {
        let cycle = find_cycle(survey, owner)?;
        Some((cycle.owners[0], judge(survey, owner, &cycle)?))
    });
    let mut by_first_page = BTreeMap::new();
    for (first, finding) in judged.collect::<Vec<_>>() {
        let known: &mut Finding = by_first_page.entry(first).or_insert_with(|| finding.clone());
        if known.is_lowered && !finding.is_lowered {
            *known = finding;
        }
    }
    findings.extend(by_first_page.into_values());
}

/// An autorun cannot start while another list runs, so a switch that is turned on and off again in one never starts it.
fn may_run(survey: &Survey, owner: Owner) -> bool {
    let stays = |requirement: Requirement, setter: Site| {
        let is_undone = |&(site, change): &(Site, Change)| {
            site.owner == setter.owner
                && site.index > setter.index
                && !change.may_reach(requirement.least)
                && survey.data.command(site).indent <= survey.data.commands(setter.owner)[setter.index].indent
        };
        !survey.causes.setters(requirement.cell).iter().any(is_undone)
    };
    let may_last = |each: Requirement| {
        survey.causes.may_hold_by_itself(each) || survey.causes.fulfillers(each).any(|setter| stays(each, setter))
    };
    survey.causes.may_start(owner) && survey.data.requirements(owner).into_iter().all(may_last)
}

fn find_cycle<'s>(survey: &'s Survey<'s>, owner: Owner) -> Option<Cycle<'s>> {
    let data = survey.data;
    let commands = data.commands(owner);
    let goes_straight = !commands.iter().any(|command| matches!(command.op, Op::Loop | Op::Jump(_) | Op::Exit));
    if goes_straight
        && commands.iter().any(|command| command.indent == 0 && matches!(command.op, Op::Title | Op::GameOver))
    {
        return None;
    }
    let setter_map = || {
        data.requirements(owner)
            .into_iter()
            .find_map(|each| survey.causes.fulfillers(each).find_map(|site| site.owner.map()))
    };
    let map = owner.map().or_else(setter_map).unwrap_or(survey.start.map);
    let tile = survey
        .routes
        .landings
        .iter()
        .map(|(_, to)| *to)
        .chain([survey.start])
        .find(|to| to.map == map)
        .unwrap_or_default()
        .tile;
    let mut run = LocalRun::stage(survey, MapTile { map, tile }, Direction::Down, &[owner]);
    if !run.is_in_force(owner) {
        return None;
    }
    let counted: BTreeSet<Cell> =
        data.pages_of_map(map).flat_map(|(_, page)| &page.conditions).map(|each| each.cell).collect();
    let (mut begun, mut executed, mut commands_left) = (Vec::new(), BTreeSet::new(), MOST_COMMANDS);
    // For each pass: how many lists had begun each time that it was seen.
    let mut passes: BTreeMap<Pass, Vec<usize>> = BTreeMap::new();
    let mut frames_in_control = 0;
    for _ in 0..MOST_FRAMES {
        let mut machine = run.machine();
        machine.frame();
        machine.drop_forced_routes();
        machine.cut_waits_short();
        commands_left = commands_left.checked_sub(machine.commands_run())?;
        frames_in_control = if machine.can_act() { frames_in_control + 1 } else { 0 };
        if machine.scene.status.asks() {
            machine.answer(machine.offers().first().copied().unwrap_or(Input::Number(0)));
        }
        if frames_in_control == 2 || *run.status() != Status::Ready || run.state.scene.map != map {
            return None;
        }
        let mut last_turn = None;
        for notice in std::mem::take(&mut run.world.notices) {
            match notice {
                Notice::Began(owner) => last_turn = Some(begun.push_mut(owner).at(0)),
                Notice::Command { site, .. } => {
                    executed.insert(site);
                    last_turn = Some(site)
                        .filter(|&site| matches!(data.command(site).op, Op::RepeatAbove | Op::Jump(_)))
                        .or(last_turn);
                }
                _ => {}
            }
        }
        let Some(site) = last_turn else { continue };
        // A count that no page asks about may grow for ever.
        let matters = |(cell, _): &(Cell, f64)| {
            matches!(cell, Cell::Switch(_) | Cell::SelfSwitch { .. }) || counted.contains(cell)
        };
        let cells = run.world.facts.iter().filter(matters).map(|(cell, value)| (cell, value.to_bits())).collect();
        let seen = passes.entry((site, cells)).or_default();
        seen.push(begun.len());
        if seen.len() == ROUNDS {
            let repeated: BTreeSet<Owner> = begun[seen[ROUNDS - 2]..].iter().copied().collect();
            let inner_loop = repeated.is_empty().then_some(site);
            let owners = if repeated.is_empty() { vec![*begun.last()?] } else { repeated.into_iter().collect() };
            return Some(Cycle { map, owners, run, executed, inner_loop });
        }
    }
    None
}

/// `None` if something may end the cycle.
fn judge(survey: &Survey, root: Owner, cycle: &Cycle) -> Option<Finding> {
    let (data, world) = (survey.data, &cycle.run.world);
    let later_pages = || cycle.owners.iter().flat_map(|&owner| data.later_pages(owner));
    let own_conditions = cycle.owners.iter().flat_map(|&owner| data.requirements(owner));
    let watched: BTreeSet<Cell> =
        own_conditions.chain(later_pages().flat_map(|page| page.conditions.clone())).map(|each| each.cell).collect();
    let touches_watched = |op: &Op, event| data.changes(op, event).iter().any(|(cell, _)| watched.contains(cell));
    let mut reason = None;
    for &owner in &cycle.owners {
        if owner.event().is_some_and(|(map, event)| survey.causes.influence.is_governed(map, event)) {
            return None;
        }
        for (site, command) in data.commands_with_callees(owner) {
            let is_unsure = command.opaque_code().next().is_some() || matches!(command.op, Op::Malformed(_));
            let varies = data
                .changes(&command.op, owner.event())
                .iter()
                .any(|(cell, change)| watched.contains(cell) && *change == Change::Any);
            let is_turn = matches!(command.op, Op::Exit | Op::BreakLoop | Op::Jump(_)) && cycle.inner_loop.is_some();
            let ends = command.op.leaves()
                || matches!(command.op, Op::Erase)
                || is_turn
                || touches_watched(&command.op, owner.event());
            // Routes were dropped before their switches were turned.
            let was_run = cycle.executed.contains(&site) && !matches!(command.op, Op::Route { .. });
            if is_unsure || varies || ends && !was_run || starts_other_scene(survey, cycle, &command.op, owner, was_run)
            {
                return None;
            }
            match command.op {
                Op::Battle { troop: Some(Source::Constant(id)), .. } => {
                    let pages = data.troops.get(id as u32).into_iter().flat_map(|troop| &troop.pages);
                    if pages.flat_map(|page| &page.commands).any(|each| {
                        each.op.leaves() || touches_watched(&each.op, None) || each.opaque_code().next().is_some()
                    }) {
                        return None;
                    }
                    reason = Some("unless the battle is meant to be lost");
                }
                // From these the player can quit or load another game, so they serve as endings.
                Op::OpenScreen => reason = Some("unless it is meant as the end of the game"),
                _ => {}
            }
        }
    }
    for page in later_pages() {
        let (met, unmet): (Vec<Requirement>, Vec<Requirement>) =
            page.conditions.iter().partition(|each| each.is_met_by(world.get(each.cell)));
        let is_set_outside = |each: &Requirement| {
            survey.causes.may_hold_by_itself(*each)
                || survey.causes.fulfillers(*each).any(|site| !cycle.executed.contains(&site))
        };
        if !unmet.is_empty() && unmet.iter().all(is_set_outside) {
            if met.iter().any(|each| world.written.contains(&each.cell)) {
                return None;
            }
            reason = reason.or(Some("unless a later page is in force by then"));
        }
    }
    let others =
        [Trigger::Parallel, Trigger::Autorun].into_iter().flat_map(|trigger| data.triggered_on(cycle.map, trigger));
    for other in others.filter(|other| !cycle.owners.contains(other) && survey.causes.may_start(*other)) {
        let commands: Vec<&Command> = data.commands_with_callees(other).map(|(_, command)| command).collect();
        let may_set_by_code = commands.iter().any(|each| each.opaque_code().next().is_some())
            && watched.iter().any(|&cell| survey.causes.influence.may_set(cell));
        let is_parallel = data.trigger(other) == Some(Trigger::Parallel);
        let is_in_force = data.requirements(other).iter().all(|each| each.is_met_by(world.get(each.cell)));
        let may_end_it =
            may_set_by_code || commands.iter().any(|each| each.op.leaves() || touches_watched(&each.op, other.event()));
        match (may_end_it, is_in_force) {
            (true, true) => return None,
            (true, false) if is_parallel => reason = reason.or(Some("unless a parallel event ends it")),
            _ => {}
        }
    }
    let mut finding = survey.weigh(report(data, cycle), root);
    reason.into_iter().for_each(|reason| doubt(&mut finding, reason));
    Some(finding)
}

/// Whether a command may bring another autorun or parallel page into force than the run did.
fn starts_other_scene(survey: &Survey, cycle: &Cycle, op: &Op, owner: Owner, was_run: bool) -> bool {
    let data = survey.data;
    let changed = data.changes(op, owner.event());
    let mut others =
        [Trigger::Parallel, Trigger::Autorun].into_iter().flat_map(|trigger| data.triggered_on(cycle.map, trigger));
    !changed.is_empty()
        && others.any(|other| {
            let required = data.requirements(other);
            let is_cued = required
                .iter()
                .any(|each| changed.iter().any(|(cell, change)| *cell == each.cell && change.may_reach(each.least)));
            is_cued && !cycle.owners.contains(&other) && !(was_run && cycle.executed.contains(&other.at(0)))
        })
}

fn report(data: &Data, cycle: &Cycle) -> Finding {
    let first = cycle.owners[0];
    let (fault, help) = match (&cycle.owners[..], cycle.inner_loop) {
        (_, Some(_)) => (
            "this autorun is caught in a loop, so the player never gets control back".to_owned(),
            "add Break Loop, or a way past the jump",
        ),
        ([Owner::Page { .. }], _) => (
            "this autorun starts again for ever, so the player never gets control back".to_owned(),
            "end it with Control Self Switch and an empty page with that condition, or with Erase Event",
        ),
        ([_], _) => (
            "this autorun starts again for ever, so the player never gets control back".to_owned(),
            "turn off its switch at its end",
        ),
        (several, _) => (
            format!("{} autorun pages take turns for ever, so the player never gets control back", several.len()),
            "let one of them end the round; to animate in the background, use the trigger Parallel",
        ),
    };
    let mut finding = data.finding_on(Code::EventEndlessAutorun, first, "autorun", &fault);
    finding.help(help);
    for &other in &cycle.owners[1..] {
        finding.related(data.span_of(other), format!("{} is another of them", data.describe_owner(other)));
    }
    finding
}
