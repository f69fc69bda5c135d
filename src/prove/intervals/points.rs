//! Numbers the points of a system: those that were learned, and after them the copies that `unrolling` makes.

use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::interval::VariableIndex;
use crate::prove::model::{ControlPoint, PointId};

/// A learned point, and a value for each local that is live there.
pub type PointCopy = (PointId, Vec<(VariableIndex, i64)>);

#[derive(Default)]
pub struct Points<'w> {
    pub learned: IndexSet<ControlPoint<'w>, FxBuildHasher>,
    pub copies: IndexSet<PointCopy, FxBuildHasher>,
    /// For each learned point that copies stand in for, the locals that are live there.
    pub live_locals: FxHashMap<PointId, Vec<VariableIndex>>,
}

impl<'w> Points<'w> {
    pub fn len(&self) -> usize {
        self.learned.len() + self.copies.len()
    }

    pub fn is_copy(&self, point: PointId) -> bool {
        point >= self.learned.len()
    }

    /// The point that stands for a control point, where the variables hold these values.
    pub fn find(&self, point: &ControlPoint<'w>, values: &[i64]) -> Option<PointId> {
        let learned = self.learned.get_index_of(point)?;
        let Some(locals) = self.live_locals.get(&learned) else { return Some(learned) };
        let copy = (learned, locals.iter().map(|&local| (local, values[local])).collect());
        Some(self.learned.len() + self.copies.get_index_of(&copy)?)
    }
}

impl<'w> Index<PointId> for Points<'w> {
    type Output = ControlPoint<'w>;

    fn index(&self, point: PointId) -> &ControlPoint<'w> {
        let learned = point.checked_sub(self.learned.len()).map_or(point, |copy| self.copies[copy].0);
        &self.learned[learned]
    }
}
