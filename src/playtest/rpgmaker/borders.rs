//! Says where play came to the edge of what it could reach, and what stood in the way.

use std::collections::BTreeSet;

use super::course::Course;
use super::knowledge::Knowledge;
use super::opaque::Excuse;
use crate::diagnostic::{Sources, Span};
use crate::playtest::outcome::Border;
use crate::world::rpgmaker::*;

pub struct Borders<'a> {
    pub course: &'a Course<'a>,
    pub known: &'a Knowledge,
    pub sources: &'a Sources,
}

impl Borders<'_> {
    /// The places where opaque code stopped play come first, and then those with the most behind them.
    pub fn list(&self, excuses: &[Excuse]) -> Vec<Border> {
        let data = self.course.data;
        let mut borders: Vec<Border> = self.known.frontier.iter().filter_map(|&site| self.border_at(site)).collect();
        borders.sort_by_key(|border| std::cmp::Reverse(border.commands));
        let stops = excuses.iter().filter_map(|Excuse { owner, reason }| {
            let place = format!("what follows {}", data.describe_owner(*owner));
            self.border(data.span_of(*owner), place, reason.clone(), &BTreeSet::new(), 0)
        });
        // A wide door is several events that lead to the same maps.
        borders.dedup_by(|one, other| {
            !one.maps.is_empty() && (&one.maps, &one.obstacle) == (&other.maps, &other.obstacle)
        });
        stops.chain(borders).collect()
    }

    fn border(
        &self,
        span: Span,
        place: String,
        obstacle: String,
        maps: &BTreeSet<u32>,
        commands: usize,
    ) -> Option<Border> {
        let source = self.sources.get(span.file)?;
        let maps = maps.iter().map(|&map| self.course.data.map_id(map)).collect();
        let line = source.position(span.start as usize).0;
        Some(Border { place, obstacle, maps, commands, file: source.path.clone(), line })
    }

    fn has_run(&self, site: Site) -> bool {
        self.known.commands.contains(self.course.command_number(site))
    }

    fn border_at(&self, site: Site) -> Option<Border> {
        let data = self.course.data;
        let commands = data.commands(site.owner);
        let is_counted =
            |index: usize| !self.course.uncounted.contains(self.course.command_number(site.owner.at(index)));
        let unrun = (site.index..commands.len()).filter(|&index| is_counted(index));
        let unrun: Vec<usize> = unrun.take_while(|&index| !self.has_run(site.owner.at(index))).collect();
        if !unrun.iter().any(|&index| commands[index].is_content()) {
            return None;
        }
        // Nothing can follow the end of the game.
        if commands[..site.index].last().is_some_and(|last| matches!(last.op, Op::GameOver | Op::Title)) {
            return None;
        }
        let obstacle = if site.index == 0 { self.why_not_begun(site.owner)? } else { self.why_not_entered(site) };
        let maps = self.maps_behind(unrun.iter().map(|&index| &commands[index]));
        let pages = maps.iter().flat_map(|&map| data.pages_of_map(map));
        let beyond: usize =
            pages.map(|(owner, _)| self.course.uncounted.count_zeroes(self.course.command_numbers(owner))).sum();
        let place = data.describe_owner(site.owner);
        let place = if site.index == 0 { place } else { format!("a branch of {place}") };
        self.border(commands[site.index].span, place, obstacle, &maps, unrun.len() + beyond)
    }

    /// The maps that were not reached, and that these commands lead to directly or through one another.
    fn maps_behind<'c>(&self, commands: impl Iterator<Item = &'c Command>) -> BTreeSet<u32> {
        let data = self.course.data;
        let target = |command: &Command| {
            let Op::Transfer { to, .. } = command.op else { return None };
            Some(to.map.constant()? as u32).filter(|map| data.maps.contains_key(map) && !self.known.maps.contains(map))
        };
        let mut waiting: Vec<u32> = commands.filter_map(target).collect();
        let mut maps = BTreeSet::new();
        while let Some(map) = waiting.pop() {
            if maps.insert(map) {
                waiting.extend(data.pages_of_map(map).flat_map(|(_, page)| &page.commands).filter_map(target));
            }
        }
        maps
    }

    fn was_met(&self, requirement: Requirement) -> bool {
        requirement.is_met_by(self.known.highest.get(&requirement.cell).copied().unwrap_or(0.0))
    }

    /// `None` for a common event that waits to be called, as the border is then at its caller.
    fn why_not_begun(&self, owner: Owner) -> Option<String> {
        let data = self.course.data;
        let trigger = data.trigger(owner)?;
        if let Some(unmet) = data.requirements(owner).into_iter().find(|&each| !self.was_met(each)) {
            return Some(self.why_never(unmet));
        }
        if let Some(later) = self.course.survey.causes.hidden_by(owner) {
            return Some(format!("page {} always hides it", later + 1));
        }
        let index = owner.event().and_then(|(map, event)| data.map(map)?.event_index(event));
        let mut zones = self.known.geography.zones.values().filter(|zone| Some(zone.map) == owner.map());
        let was_near = index.is_some_and(|index| zones.any(|zone| zone.events.contains(index)));
        let is_conditional = !data.requirements(owner).is_empty() || !data.later_pages(owner).is_empty();
        Some(match (trigger.is_by_player() && !was_near, is_conditional) {
            (true, _) => match self.blocker_of(owner) {
                Some(blocker) => format!("the player found no way to its tile; {blocker}"),
                None => "the player found no way to its tile".to_owned(),
            },
            (false, true) => "this page was never in force when the player came by".to_owned(),
            (false, false) => "the player did not get to set it off".to_owned(),
        })
    }

    /// Of the events that the player came up against and that would have made way, the one nearest to this page's.
    fn blocker_of(&self, owner: Owner) -> Option<String> {
        let data = self.course.data;
        let (map, id) = owner.event()?;
        let goal = data.event(map, id)?.tile;
        let zones: Vec<_> = self.known.geography.zones.values().filter(|zone| zone.map == map).collect();
        let mut blockers = Vec::new();
        for (index, event) in data.map(map)?.events.iter().enumerate() {
            let was_met = zones.iter().any(|zone| zone.events.contains(index));
            let mut open_pages = event.pages.iter().skip(1).filter(|page| !page.is_fixed_obstacle());
            let unmet = open_pages.find_map(|page| page.conditions.iter().find(|&&each| !self.was_met(each)));
            if let Some(&unmet) = unmet.filter(|_| was_met && event.pages.first().is_some_and(Page::is_fixed_obstacle))
            {
                blockers.push((event.tile.x.abs_diff(goal.x) + event.tile.y.abs_diff(goal.y), event, unmet));
            }
        }
        let (_, event, unmet) = blockers.into_iter().min_by_key(|&(distance, ..)| distance)?;
        Some(format!(
            "{} at {} never makes way, as {}",
            data.describe_event(map, event.id),
            event.tile,
            self.why_never(unmet)
        ))
    }

    fn why_never(&self, requirement: Requirement) -> String {
        let data = self.course.data;
        let causes = &self.course.survey.causes;
        let name = data.describe_cell(requirement.cell);
        let fact = match requirement.cell {
            Cell::Switch(_) | Cell::SelfSwitch { .. } => format!("{name} was never on"),
            Cell::Variable(_) | Cell::Gold => format!("{name} never reached {}", requirement.least),
            Cell::Goods(_) | Cell::Member(_) => format!("the party never had {name}"),
        };
        let source = match causes.fulfillers(requirement).next() {
            Some(Site { owner: owner @ Owner::Troop { .. }, .. }) => {
                format!("it comes from {}, which is not played", data.describe_owner(owner))
            }
            Some(site) => format!("it comes from {}", data.describe_owner(site.owner)),
            None if causes.influence.may_set(requirement.cell) => {
                "only a script or a plugin may change that".to_owned()
            }
            None => "no event changes that".to_owned(),
        };
        format!("{fact}; {source}")
    }

    fn why_not_entered(&self, site: Site) -> String {
        let data = self.course.data;
        let commands = data.commands(site.owner);
        let opener = &commands[site.index - 1];
        let listed = |command: &Command| data.listed(site.owner, command);
        match &opener.op {
            Op::If(Condition::Opaque(_)) => format!("`{}` is a script, which counts as false", listed(opener)),
            Op::If(condition) => {
                let needed = condition.as_test(site.owner.event()).and_then(Test::as_requirement);
                match needed.filter(|&each| !self.was_met(each)) {
                    Some(unmet) => self.why_never(unmet),
                    None => format!("`{}` never held there", listed(opener)),
                }
            }
            Op::Else => match enclosing_conditions(commands, site.index).first() {
                Some(&(branch, _)) => format!("`{}` always held there", listed(&commands[branch])),
                None => "its condition always held".to_owned(),
            },
            Op::WhenChoice(_) | Op::WhenCancel | Op::IfBattle(_) => "that answer was not given".to_owned(),
            _ => format!(
                "play never got past `{}`",
                listed(
                    commands[..site.index]
                        .iter()
                        .rfind(|own| own.is_content() && !own.is_continuation())
                        .unwrap_or(opener)
                )
            ),
        }
    }
}
