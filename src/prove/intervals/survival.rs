//! Finds how much health is enough to live through the rest of an action that has been cut.
//!
//! A blow may come after the cut. Without this, the whole action would count as one that may kill, at any health.

use super::interval::{Interval, VariableIndex};
use super::system::{System, Transition};
use crate::engine::Cell;
use crate::prove::model::{ControlPoint, PointId};
use crate::prove::safeguard::Safeguard;

const NO_HEALTH_IS_ENOUGH: i64 = Interval::ALL.high;

pub struct Survival {
    health: VariableIndex,
    /// For each point, the least health with which the player surely lives to the end of the action.
    enough: Vec<Option<i64>>,
}

impl Survival {
    /// `None` if health is not tracked.
    pub fn new(system: &System) -> Option<Survival> {
        let health = system.variables.index_of(Cell::Health)?;
        let mut survival = Survival { health, enough: vec![None; system.points.len()] };
        for point in 0..system.points.len() {
            survival.find_enough(system, point);
        }
        Some(survival)
    }

    fn find_enough(&mut self, system: &System, point: PointId) {
        if self.enough[point].is_some() {
            return;
        }
        // This stands for a death, and for a loop that comes back here.
        self.enough[point] = Some(NO_HEALTH_IS_ENOUGH);
        let mut enough = 0;
        match system.points[point] {
            ControlPoint::Dead => return,
            ControlPoint::Within(_) => {
                for way in &system.transitions[system.outgoing[point].clone()] {
                    self.find_enough(system, way.to);
                    let risky = self.risky_health(way);
                    if !risky.is_empty() && Safeguard::Blows.holds() {
                        enough = enough.max(risky.high + 1);
                    }
                }
            }
            _ => {}
        }
        self.enough[point] = Some(enough);
    }

    /// The health with which the player can take a transition, and may not live to the end of its action.
    pub fn risky_health(&self, transition: &Transition) -> Interval {
        let enough = self.enough[transition.to].unwrap_or(NO_HEALTH_IS_ENOUGH);
        let too_little = Interval::new(0, enough - 1);
        transition.term(self.health).map_or(too_little, |term| term.preimage(too_little))
    }

    /// The system's transitions, with each that is risky only at some health split in two.
    pub fn split(&self, system: &System) -> Vec<Transition> {
        let range = system.variables.all[self.health].range;
        let mut split: Vec<Transition> = Vec::new();
        for action in system.transitions.chunk_by(|a, b| a.siblings == b.siblings) {
            let first = split.len();
            for way in action {
                let guard = way.term(self.health).map_or(range, |term| term.guard);
                let risky = self.risky_health(way);
                if risky.is_empty() || risky.high >= guard.high {
                    split.push(way.clone());
                    continue;
                }
                for health in [Interval::at_least(risky.high + 1), Interval::at_most(risky.high)] {
                    let mut part = way.clone();
                    part.ask(self.health, range, health);
                    split.push(part);
                }
            }
            let siblings = first..split.len();
            for way in &mut split[first..] {
                way.siblings = siblings.clone();
            }
        }
        split
    }
}
