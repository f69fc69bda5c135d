//! Works backward from a command that has not run: which cell opens it, what sets that, and what opens that in turn.

use super::course::Course;
use crate::engine::Dice;
use crate::engine::rpgmaker::{Facts, Medium};
use crate::playtest::chance::any_index;
use crate::world::rpgmaker::*;

const LONGEST_CHAIN: u32 = 8;
/// So many commands are weighed for one errand at most.
const MOST_VISITS: u32 = 120;

/// The tests of the branches that a command lies in, outermost first. Those that hang on more than one cell are left out.
fn branch_tests(data: &Data, site: Site) -> Vec<Test> {
    let commands = data.commands(site.owner);
    let mut tests = Vec::new();
    for (branch, holds) in enclosing_conditions(commands, site.index) {
        if let Op::If(condition) = &commands[branch].op {
            let test = condition.as_test(site.owner.event());
            tests.extend(if holds { test } else { test.map(Test::negated) });
        }
    }
    tests.reverse();
    tests
}

pub struct ErrandSearch<'a> {
    course: &'a Course<'a>,
    facts: &'a Facts,
    dice: &'a mut Dice,
    visits: u32,
}

impl<'a> ErrandSearch<'a> {
    /// A command that could run now and that brings `aim` nearer, which may be `aim` itself.
    pub fn errand_for(course: &'a Course<'a>, facts: &'a Facts, dice: &'a mut Dice, aim: Site) -> Option<Site> {
        ErrandSearch { course, facts, dice, visits: 0 }.regress(aim, 0)
    }

    fn regress(&mut self, site: Site, depth: u32) -> Option<Site> {
        self.visits += 1;
        if depth > LONGEST_CHAIN || self.visits > MOST_VISITS {
            return None;
        }
        let data = self.course.data;
        let needs: Vec<Site> = match (self.unmet_test(site), site.owner) {
            (_, Owner::Troop { .. }) => return None,
            (Some(test), _) => {
                let value = self.facts.get(test.cell);
                let setters = self.course.survey.causes.setters(test.cell).iter();
                setters.filter(|(_, change)| change.may_help(test, value)).map(|&(setter, _)| setter).collect()
            }
            (None, Owner::CommonEvent(id)) if data.trigger(site.owner).is_none() => {
                return self.pick(self.course.callers.get(&id)?, depth);
            }
            (None, _) => return Some(site),
        };
        self.pick(&needs, depth)
    }

    /// The errand for one of these commands, tried from a random one on.
    fn pick(&mut self, sites: &[Site], depth: u32) -> Option<Site> {
        let first = any_index(self.dice, sites.len());
        sites[first..].iter().chain(&sites[..first]).find_map(|&site| self.regress(site, depth + 1))
    }

    fn unmet_test(&mut self, site: Site) -> Option<Test> {
        let data = self.course.data;
        let holds = |test: &Test| test.holds(self.facts.get(test.cell));
        let mut tests = data.requirements(site.owner).into_iter().map(Test::from).chain(branch_tests(data, site));
        if let Some(unmet) = tests.find(|test| !holds(test)) {
            return Some(unmet);
        }
        // A later page hides this one until any of its conditions fails.
        let is_in_force = |page: &&Page| page.conditions_hold(|cell| self.facts.get(cell));
        let hider = data.later_pages(site.owner).iter().rfind(is_in_force)?;
        let index = any_index(self.dice, hider.conditions.len());
        let impossible = Test { cell: Cell::Switch(0), comparison: Comparison::Less, value: 0.0 };
        Some(hider.conditions.get(index).map_or(impossible, |&each| Test::from(each).negated()))
    }
}
