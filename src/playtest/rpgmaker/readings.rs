//! How the game's events read each cell, and so which of its values differ in any way that matters.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::playtest::tester::key;
use crate::world::rpgmaker::*;

/// Each count up to this is a milestone of its own, so that a player keeps adding to a counter that something waits for.
const HIGHEST_COUNT: f64 = 100.0;

#[derive(Default)]
struct Reading {
    /// The constants that it is compared with, in order.
    thresholds: Vec<f64>,
    /// Something computes with it, or compares it with another cell.
    is_computed_with: bool,
    /// Some list reads it without setting it first, so its value carries over from one list to the next.
    is_carried: bool,
}

#[derive(Default)]
pub struct Readings {
    cells: FxHashMap<Cell, Reading>,
    /// The cells that an event adds to, other than a parallel event.
    counters: FxHashSet<Cell>,
    /// The cells that something may lower by an amount, so that their exact value matters.
    falling: FxHashSet<Cell>,
}

impl Readings {
    /// `conditions` are the manifest's.
    pub fn of<'f>(data: &Data, conditions: impl Iterator<Item = &'f Formula>) -> Readings {
        let mut readings = Readings::default();
        for (owner, commands) in data.lists() {
            for Requirement { cell, least } in data.requirements(owner) {
                readings.note(cell, Some(least), true);
            }
            readings.note_list(data, owner, commands);
        }
        for (id, item) in data.items.iter() {
            // Select Item offers any but the regular ones, as a rule.
            if item.item_type != 1 || !item.common_events.is_empty() {
                readings.note(Cell::Goods(Goods::item(id)), Some(1.0), true);
            }
            if item.is_consumed {
                readings.falling.insert(Cell::Goods(Goods::item(id)));
            }
        }
        for cell in conditions.flat_map(Formula::cells) {
            readings.note(cell, None, true);
        }
        for reading in readings.cells.values_mut() {
            reading.thresholds.sort_by(f64::total_cmp);
            reading.thresholds.dedup();
        }
        readings
    }

    fn note(&mut self, cell: Cell, threshold: Option<f64>, is_carried: bool) {
        let reading = self.cells.entry(cell).or_default();
        reading.thresholds.extend(threshold);
        reading.is_computed_with |= threshold.is_none();
        reading.is_carried |= is_carried;
    }

    fn note_list(&mut self, data: &Data, owner: Owner, commands: &[Command]) {
        // The variables that this list has surely set by now, each with the indent of the branch that set it.
        let mut fresh: Vec<(Cell, u16)> = Vec::new();
        for command in commands {
            let may_be_jumped_to = matches!(command.op, Op::Label(_));
            fresh.retain(|&(_, indent)| indent <= command.indent && !may_be_jumped_to);
            for (cell, threshold) in command.op.reads(owner.event()) {
                self.note(cell, threshold, fresh.iter().all(|&(own, _)| own != cell));
            }
            let replaces = matches!(
                command.op,
                Op::Variables { operator: Operator::Set, .. }
                    | Op::InputNumber { .. }
                    | Op::SelectItem { .. }
                    | Op::LocationInfo { .. }
            );
            for (cell, change) in data.changes(&command.op, owner.event()) {
                match change {
                    _ if replaces => fresh.push((cell, command.indent)),
                    Change::To(_) => {}
                    Change::Up if data.trigger(owner) == Some(Trigger::Parallel) => {}
                    Change::Up => _ = self.counters.insert(cell),
                    Change::Down | Change::Any => _ = self.falling.insert(cell),
                }
                if matches!(command.op, Op::Variables { .. }) && !replaces && fresh.iter().all(|&(own, _)| own != cell)
                {
                    self.cells.entry(cell).or_default().is_carried = true;
                }
            }
        }
    }

    pub fn thresholds(&self, cell: Cell) -> &[f64] {
        self.cells.get(&cell).map_or(&[], |reading| &reading.thresholds)
    }

    /// Whether all that is ever done with its value is to compare it with constants.
    pub fn is_only_compared(&self, cell: Cell) -> bool {
        let is_computed_with = self.cells.get(&cell).is_some_and(|reading| reading.is_computed_with);
        !(is_computed_with || self.falling.contains(&cell) || self.counters.contains(&cell))
    }

    /// The key of the milestone that a line of play passes when the cell takes this value. `None` if nothing tests it.
    pub fn milestone(&self, cell: Cell, value: f64) -> Option<u64> {
        // A common event tests the self switches of whichever event calls it.
        let thresholds = if let Cell::SelfSwitch { .. } = cell { &[1.0] } else { self.thresholds(cell) };
        let highest = *thresholds.last()?;
        if cell != Cell::Gold && self.counters.contains(&cell) && (0.0..=highest.min(HIGHEST_COUNT)).contains(&value) {
            return Some(key((cell, value.to_bits())));
        }
        let passed = thresholds.partition_point(|&threshold| threshold <= value);
        Some(key((cell, passed, thresholds.contains(&value))))
    }

    /// Hashes as much of a cell's value as can make a difference to play.
    pub fn hash_cell(&self, cell: Cell, value: f64, is_mid_list: bool, hasher: &mut impl Hasher) {
        let telling = self.telling_value(cell, value, is_mid_list);
        if telling != 0.0 {
            (cell, telling.to_bits()).hash(hasher);
        }
    }

    /// As much of a value as tells two games apart: all counts above the highest threshold are alike.
    /// It is 0 for a cell that nothing will read before setting it again.
    pub fn telling_value(&self, cell: Cell, value: f64, is_mid_list: bool) -> f64 {
        let Some(reading) = self.cells.get(&cell) else {
            return if let Cell::Variable(_) = cell { 0.0 } else { value };
        };
        if !(reading.is_carried || is_mid_list) {
            return 0.0;
        }
        match (cell, reading.thresholds.last()) {
            _ if reading.is_computed_with || self.falling.contains(&cell) => value,
            (Cell::Goods(_), _) => value.min(1.0),
            (_, Some(highest)) => value.min(highest + 1.0),
            (_, None) => 0.0,
        }
    }
}
