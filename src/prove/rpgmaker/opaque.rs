//! What the code that is not played may change about a verdict, and what every verdict assumes.

use rustc_hash::FxHashSet;

use super::graph::{Graph, Target};
use crate::diagnostic::counted;
use crate::playtest::rpgmaker::{Course, Slice, may_lead_off};
use crate::world::rpgmaker::{Cell, Op, Owner, Site};

pub const HELP: &str = "say in the manifest's `host` what that code does, or that it is harmless";

/// The list whose opaque code could change a verdict, if it is one list, and how. `run` is every command that has run.
pub fn doubt(course: &Course, slice: &Slice, run: &FxHashSet<Site>) -> Option<(Option<Owner>, String)> {
    let (data, causes) = (course.data, &course.survey.causes);
    if causes.influence.has_own_collisions {
        return Some((None, "a plugin decides where the player can walk".to_owned()));
    }
    let has_a_say = |site: &&Site| {
        let command = data.command(**site);
        let decides = matches!(command.op, Op::If(_) | Op::Variables { .. });
        let is_relied_on = slice.commands.contains(site) && !slice.open_conditions.contains(site);
        command.opaque_code().next().is_some() && if decides { is_relied_on } else { may_lead_off(command) }
    };
    if let Some(&site) = run.iter().filter(has_a_say).min() {
        return Some((Some(site.owner), format!("`{}` is not run", data.listed(site.owner, data.command(site)))));
    }
    let mut cells: Vec<Cell> = slice.cells.iter().copied().filter(|&cell| cell != Cell::Gold).collect();
    cells.sort_unstable();
    let in_troop = |cell: Cell| {
        let mut owners = causes.setters(cell).iter().map(|(site, _)| site.owner);
        owners.find(|owner| matches!(owner, Owner::Troop { .. }))
    };
    if let Some((cell, troop)) = cells.iter().find_map(|&cell| Some((cell, in_troop(cell)?))) {
        return Some((
            Some(troop),
            format!("this page changes {}, and battles are not played", data.describe_cell(cell)),
        ));
    }
    let cell = cells.into_iter().find(|&cell| causes.influence.may_set(cell))?;
    let reader = data
        .lists()
        .map(|(owner, _)| owner)
        .find(|&owner| data.requirements(owner).iter().any(|each| each.cell == cell));
    Some((reader, format!("a script or a plugin may change {}", data.describe_cell(cell))))
}

/// Each completes "it assumes that …".
pub fn assumptions(course: &Course, target: &Target, graph: &Graph) -> Vec<String> {
    let data = course.data;
    let run = &graph.commands;
    let unreached = if graph.is_complete() { data.maps.len().saturating_sub(graph.maps().len()) } else { 0 };
    let has = |test: fn(&Op) -> bool| data.all_commands().any(|(_, command)| test(&command.op));
    let opaque = run.iter().filter(|&&site| data.command(site).opaque_code().next().is_some()).count();
    let goal = match target {
        Target::Ending if course.goal.is_some() => None,
        Target::Ending => Some("the goal is a return to the title"),
        Target::Freedom(_) => Some("the goal is that the player is never frozen or trapped, as the game has no ending"),
    };
    let has_battles =
        has(|op| matches!(op, Op::Battle { .. })) || data.maps.values().any(|map| !map.encounters.is_empty());
    let assumptions = [
        goal.map(str::to_owned),
        (unreached > 0).then(|| {
            format!(
                "no player gets to {unreached} of the {}, as no way from the start leads there",
                counted(data.maps.len(), "map")
            )
        }),
        has_battles.then(|| "any battle can be won, and hurts nobody".to_owned()),
        data.pages()
            .any(|(_, page)| page.wanders())
            .then(|| "an event that wanders can be met, and avoided, wherever it can walk".to_owned()),
        Some("nothing is sold or equipped, and no skill is used".to_owned()),
        (opaque > 0).then(|| {
            format!("the scripts and plugin commands that play met change nothing ({})", counted(opaque, "command"))
        }),
        (!data.plugins.is_empty())
            .then(|| format!("the game's plugins change no rule ({})", counted(data.plugins.len(), "plugin"))),
    ];
    assumptions.into_iter().flatten().collect()
}
