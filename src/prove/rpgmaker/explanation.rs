//! Names the step of no return, and what the player lacks after it.

use fixedbitset::FixedBitSet;

use super::graph::Graph;
use crate::diagnostic::{Code, Finding};
use crate::engine::rpgmaker::{Game, Input, Medium};
use crate::play::rpgmaker::choice_texts;
use crate::playtest::rpgmaker::{Leap, Slice};
use crate::world::rpgmaker::{Cell, Data, Owner};

/// `consequence` completes "after this, …".
pub fn softlock(
    graph: &mut Graph,
    slice: &Slice,
    hopeful: &FixedBitSet,
    stuck: u32,
    consequence: &str,
) -> Option<Finding> {
    let lost = graph.way_to(stuck).into_iter().find(|&number| !hopeful.contains(number as usize))?;
    let (parent, leap, _) = graph.nodes[lost as usize].parent?;
    let (mut before, after) = (graph.game_at(parent)?, graph.game_at(lost)?);
    let data = after.engine.data;
    let (owner, step) = describe_step(data, &mut before, &after, leap);
    let loss = match need(graph, slice, hopeful, &before, &after) {
        Some(need) => format!(": {need}"),
        None if before.state.scene.map != after.state.scene.map => {
            format!(": it leads to {}, from which there is no way on", data.describe_map(after.state.scene.map))
        }
        None => String::new(),
    };
    let fault = format!("after {step}, {consequence}{loss}");
    let mut finding = match owner {
        Some(owner) => data.finding_on(Code::ProveSoftlock, owner, consequence, &fault),
        None => data.finding_on_map(Code::ProveSoftlock, before.state.scene.map, consequence, fault),
    };
    finding.help("guard this step, or let the player make up for it");
    Some(finding)
}

fn describe_step(data: &Data, before: &mut Game, after: &Game, leap: Leap) -> (Option<Owner>, String) {
    let running = before.state.tally.last_begun;
    match leap {
        Leap::SetOff(index, _) | Leap::Meet(index) => {
            (before.machine().page_of(index).map(|(owner, _)| owner), "setting off this event".to_owned())
        }
        Leap::Send(Input::Choice(index)) => (running, format!("choosing \"{}\"", choice_texts(before)[index])),
        Leap::Send(Input::Buy(index)) => {
            (running, format!("buying {}", data.goods_name(before.machine().wares()[index].0)))
        }
        Leap::Send(Input::Battle(outcome)) => (running, format!("a battle that ends in `{}`", outcome.name())),
        Leap::Send(Input::Use(item)) => (after.state.tally.last_begun, format!("using {}", data.items.name(item))),
        Leap::Send(input) if before.status().asks() => (running, format!("the answer `{input}`")),
        Leap::Step(from, direction) => (None, format!("a step {} from {from}", direction.name())),
        Leap::Moor(tile, _) => (None, format!("boarding or landing at {tile}")),
        Leap::Encounter(troop) => (None, format!("beating {}", data.troops.describe("troop", troop))),
        Leap::Send(_) | Leap::TurnOnEvent(..) | Leap::Wait => (after.state.tally.last_begun, "this has run".to_owned()),
    }
}

/// A cell is named only if, with another value and all else the same, the target could still be met.
fn need<'e>(
    graph: &mut Graph<'_, 'e>,
    slice: &Slice,
    hopeful: &FixedBitSet,
    before: &Game<'e>,
    after: &Game<'e>,
) -> Option<String> {
    let data = after.engine.data;
    let mut cells: Vec<Cell> = slice.cells.iter().copied().collect();
    // What the step took comes first, then things that the player lacks.
    cells.sort_by_key(|&cell| {
        (before.facts.get(cell) == after.facts.get(cell), !matches!(cell, Cell::Goods(_) | Cell::Gold), cell)
    });
    for cell in cells {
        let (had, has) = (before.facts.get(cell), after.facts.get(cell));
        if had == has && has != 0.0 || matches!(cell, Cell::SelfSwitch { .. }) {
            continue;
        }
        let mut restored = after.clone();
        restored.machine().overrule(cell, if had == has { 1.0 } else { had });
        if !graph.can_still_win(restored, hopeful) {
            continue;
        }
        let name = data.describe_cell(cell);
        return Some(match cell {
            Cell::Gold => format!("the party is left with {has} gold, which is too little"),
            Cell::Goods(_) | Cell::Member(_) if had > has => format!("it takes {name}, which is still needed"),
            Cell::Goods(_) | Cell::Member(_) => format!("the party needs {name}, and can no longer get it"),
            Cell::Switch(_) if has == 0.0 => format!("{name} is off, and can no longer be turned on"),
            Cell::Switch(_) => format!("{name} is on for good"),
            _ => format!("{name} is left at {has}"),
        });
    }
    None
}
