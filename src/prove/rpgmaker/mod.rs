//! Proves an RPG Maker game, with the engine itself and one state at a time.
//!
//! `graph` holds every state that play gets to, through the same exhaustive moves with which `playtest` shows a trap.
//! A game too large for that may still get a verdict. `coarse` may prove it without following its money and its scripts,
//! and a freeze or a trap that a playtest finds is a softlock. `witness` replays each verdict as real play,
//! `explanation` words a softlock, and `opaque` says what unplayed code may change.

mod coarse;
mod explanation;
mod graph;
mod opaque;
#[cfg(test)]
mod tests;
mod witness;
mod yielding;

use fixedbitset::FixedBitSet;

use super::budget::Budget;
use super::proof::{Proof, Verdict};
use crate::diagnostic::{Code, Finding, Findings, Severity, Span, counted};
use crate::engine::rpgmaker::{Game, Status};
use crate::play::rpgmaker::new_game;
use crate::play::write;
use crate::playtest::rpgmaker::{Course, Doubt, Slice, breach, first_maps, is_frozen, playtest_on};
use crate::playtest::{Limits, Options, Playtest};
use crate::project::Project;
use crate::rules::rpgmaker::Survey;
use crate::world::Setup;
use crate::world::rpgmaker::{Command, Data, Op, Owner, Site};
use graph::{Graph, Kind, Target};

/// After so much work the exact search pauses for a coarse one.
const WORK_BEFORE_COARSE: u64 = 500_000;
/// After so much it pauses again, and a playtest of so many actions looks for a freeze or a trap.
const WORK_BEFORE_PLAYTEST: u64 = 4_000_000;
const ACTIONS_OF_PLAYTEST: u64 = 40_000;

/// A verdict, with what bears it out.
pub struct Decision {
    pub verdict: Verdict,
    pub finding: Option<Finding>,
    pub playthrough: Option<String>,
}

impl Decision {
    fn proved(playthrough: Option<String>) -> Decision {
        Decision { verdict: Verdict::Proved, finding: None, playthrough }
    }
}

struct Prover<'a, 'e> {
    project: &'a Project,
    course: &'e Course<'e>,
    slice: &'a Slice,
    target: Target,
    graph: Graph<'a, 'e>,
    budget: Budget,
    progress: &'a (dyn Fn(&str) + Sync),
    /// Why the search cannot go on.
    doubt: Option<Doubt>,
}

pub fn prove(
    project: &Project,
    data: &Data,
    budget: Budget,
    faults: Findings,
    progress: &(dyn Fn(&str) + Sync),
) -> Proof {
    let survey = Survey::of(project, data);
    let course = Course::new(project, &survey);
    let has_errors = faults.iter().any(|fault| fault.severity() == Severity::Error);
    let start = new_game(&survey.engine, &project.world().settings, &Setup::default());
    let Some(start) = start.ok().filter(|_| !has_errors) else {
        let unknown = || Decision { verdict: Verdict::Unknown, finding: None, playthrough: None };
        let always = project.world().settings.always.iter().map(|_| unknown()).collect();
        return Proof::of_rpgmaker(project, unknown(), always, Vec::new(), faults);
    };
    let slice = Slice::of_game(&course);
    let mut prover = Prover::new(project, &course, &slice, start, budget, progress);
    prover.search(WORK_BEFORE_COARSE);
    let is_settled = prover.has_every_state() && opaque::doubt(&course, &slice, &prover.graph.commands).is_none();
    let obstacle = match if is_settled { coarse::Outcome::Open } else { coarse::prove(&prover) } {
        coarse::Outcome::Proved { playthrough, assumptions } => {
            let always = course.always.iter().map(|_| Decision::proved(None)).collect();
            return Proof::of_rpgmaker(project, Decision::proved(playthrough), always, assumptions, faults);
        }
        coarse::Outcome::Obstructed(decision) => Some(*decision),
        coarse::Outcome::Open => None,
    };
    let goal = prover.decide_goal(obstacle);
    let always = (0..course.always.len()).map(|index| prover.decide_invariant(index)).collect();
    let assumptions = opaque::assumptions(&course, &prover.target, &prover.graph);
    Proof::of_rpgmaker(project, goal, always, assumptions, faults)
}

impl<'a, 'e> Prover<'a, 'e> {
    fn new(
        project: &'a Project,
        course: &'e Course<'e>,
        slice: &'a Slice,
        start: Game<'e>,
        budget: Budget,
        progress: &'a (dyn Fn(&str) + Sync),
    ) -> Self {
        let returns_to_title = |(site, command): (Site, &Command)| {
            matches!(command.op, Op::Title) && !matches!(site.owner, Owner::Troop { .. })
        };
        let has_ending = course.goal.is_some() || course.data.all_commands().any(returns_to_title);
        let target = if has_ending { Target::Ending } else { Target::Freedom(first_maps(&start)) };
        let graph = Graph::new(course, slice, start);
        Prover { project, course, slice, target, graph, budget, progress, doubt: None }
    }

    fn search(&mut self, most_work: u64) {
        while !self.graph.is_complete() && self.doubt.is_none() && self.graph.expander.work < most_work {
            if self.budget.check(self.graph.bytes()).is_err() {
                return;
            }
            self.doubt = self.graph.expand_next().err();
            (self.progress)(&counted(self.graph.nodes.len(), "state"));
        }
    }

    fn has_every_state(&self) -> bool {
        self.graph.is_complete() && self.doubt.is_none()
    }

    fn playtest(&self) -> Playtest {
        let limits = Limits { deadline: self.budget.deadline(), ..Limits::at_most(ACTIONS_OF_PLAYTEST) };
        playtest_on(
            self.project,
            self.course,
            &self.graph.start,
            &Options { seed: 1, script: None, limits, progress: self.progress },
        )
    }

    /// `obstacle` is the verdict `unknown`, if it is clear already that a longer search would not get past that.
    fn decide_goal(&mut self, obstacle: Option<Decision>) -> Decision {
        self.search(WORK_BEFORE_PLAYTEST);
        if let Some(decision) = self.decide_by_graph().filter(|decision| decision.verdict != Verdict::Unknown) {
            return decision;
        }
        if let Some(decision) = self.decide_by_playtest().or(obstacle) {
            return decision;
        }
        self.search(u64::MAX);
        self.decide_by_graph().unwrap_or_else(|| self.unfinished("the goal"))
    }

    fn decide_by_playtest(&self) -> Option<Decision> {
        let played = self.playtest();
        let (finding, playthrough) = played.sure_dead_end()?;
        let message = format!("{}, so {}", finding.message, self.consequence());
        let finding = Finding { code: Code::ProveSoftlock, message, ..finding };
        Some(Decision { verdict: Verdict::Softlock, finding: Some(finding), playthrough: Some(playthrough) })
    }

    fn consequence(&self) -> &'static str {
        if self.target == Target::Ending { "the game can no longer be won" } else { "the player is stuck" }
    }

    /// `None` if the states that have been found do not tell.
    fn decide_by_graph(&mut self) -> Option<Decision> {
        let hopeful = self.graph.hopeful(&self.target);
        let stuck = self.graph.first_stuck(&hopeful);
        if self.doubt.is_some() || !self.has_every_state() && stuck.is_none() {
            return None;
        }
        if let Some((owner, reason)) = opaque::doubt(self.course, self.slice, &self.graph.commands) {
            return Some(self.unknown("the goal", owner, reason, opaque::HELP));
        }
        match stuck {
            _ if self.target == Target::Ending && !hopeful.contains(0) => {
                Some(self.hanging_on_time("the goal").unwrap_or_else(|| self.unwinnable()))
            }
            Some(stuck) => Some(self.softlock(&hopeful, stuck)),
            None => Some(self.proved()),
        }
    }

    fn unwinnable(&self) -> Decision {
        let data = self.course.data;
        let goal = self.project.world().settings.goal.as_ref();
        let title = data.all_commands().find(|(_, command)| matches!(command.op, Op::Title));
        let mut finding = match (goal, title) {
            (None, Some((site, _))) => {
                data.finding_at(Code::ProveUnwinnable, site, "goal", "no way of playing gets to this ending")
            }
            _ => Finding::new(Code::ProveUnwinnable, self.span_of_goal(), "no way of playing meets the goal"),
        };
        finding.help(match self.playtest().borders.first() {
            Some(border) => format!("play never reaches {}: {}", border.place, border.obstacle),
            None => "every event runs, but none brings it about".to_owned(),
        });
        Decision { verdict: Verdict::Unwinnable, finding: Some(finding), playthrough: None }
    }

    fn softlock(&mut self, hopeful: &FixedBitSet, stuck: u32) -> Decision {
        let course = self.course;
        let is_stuck = |graph: &mut Graph<'_, 'e>, game: &mut Game<'e>| {
            // The graph does not know how far a parallel event has come, which may yet end a scene.
            let may_be_let_go = *game.status() == Status::Busy && !is_frozen(course, game);
            !may_be_let_go && graph.number_of(game).is_some_and(|number| !hopeful.contains(number as usize))
        };
        let consequence = self.consequence();
        let heading = format!("Found by `questwright prove`. After these steps, {consequence}.");
        let playthrough = self.playthrough(&heading, stuck, is_stuck);
        match (explanation::softlock(&mut self.graph, self.slice, hopeful, stuck, consequence), playthrough) {
            (Some(finding), playthrough @ Some(_)) => {
                Decision { verdict: Verdict::Softlock, finding: Some(finding), playthrough }
            }
            _ => self.not_replayed("the goal", stuck),
        }
    }

    fn proved(&mut self) -> Decision {
        if let Some(decision) = self.hanging_on_time("the goal") {
            return decision;
        }
        let won = self.graph.nodes.iter().position(|node| node.kind == Kind::Won).map(|number| number as u32);
        let Some(won) = won else { return Decision::proved(None) };
        let course = self.course;
        match self.playthrough("Found by `questwright prove`. It wins the game.", won, |_, game| course.is_ending(game))
        {
            None => self.not_replayed("the goal", won),
            playthrough => Decision::proved(playthrough),
        }
    }

    /// A broken condition has the verdict `softlock`, as in a native game.
    fn decide_invariant(&mut self, index: usize) -> Decision {
        const SUBJECT: &str = "an `always` condition";
        self.search(u64::MAX);
        let course = self.course;
        if let Some(&(_, node)) = self.graph.breaches.iter().find(|&&(own, _)| own == index) {
            let heading = "Found by `questwright prove`. It breaks an `always` condition.";
            let playthrough = self.playthrough(heading, node, |_, game| course.breached(game).contains(&index));
            let (Some(game), Some(_)) = (self.graph.game_at(node), &playthrough) else {
                return self.not_replayed(SUBJECT, node);
            };
            return Decision { verdict: Verdict::Softlock, finding: Some(breach(course, &game, index)), playthrough };
        }
        if !self.has_every_state() {
            return self.unfinished(SUBJECT);
        }
        match opaque::doubt(course, self.slice, &self.graph.commands) {
            Some((owner, reason)) => self.unknown(SUBJECT, owner, reason, opaque::HELP),
            None => self.hanging_on_time(SUBJECT).unwrap_or(Decision::proved(None)),
        }
    }

    fn playthrough(
        &mut self,
        heading: &str,
        node: u32,
        shows: impl Fn(&mut Graph<'_, 'e>, &mut Game<'e>) -> bool,
    ) -> Option<String> {
        let (setup, entries) =
            witness::witness(self.course, &self.project.world().settings, &mut self.graph, node, shows)?;
        Some(write::playthrough(heading, &setup, &entries))
    }

    /// The search walks in no time, so it cannot tell who wins a race.
    fn hanging_on_time(&self, subject: &str) -> Option<Decision> {
        let starts_timer =
            |site: &&Site| self.slice.reads_timer && matches!(self.course.data.command(**site).op, Op::Timer(Some(_)));
        let timer = self.graph.commands.iter().filter(starts_timer).min().map(|site| site.owner);
        let owner = timer.or(self.graph.timed.first().copied())?;
        let help = "`playtest` plays such a game, and a playthrough shows that it can be won";
        Some(self.unknown(subject, Some(owner), "what this event does depends on timing".to_owned(), help))
    }

    fn not_replayed(&mut self, subject: &str, node: u32) -> Decision {
        let owner = self.graph.game_at(node).and_then(|game| game.state.tally.last_begun);
        let reason =
            "the way that decides it depends on chance or on timing, and real play did not repeat it".to_owned();
        self.unknown(subject, owner, reason, "`playtest` plays such a game with real chance and timing")
    }

    fn unfinished(&self, subject: &str) -> Decision {
        const HELP: &str = "`playtest` looks for freezes and traps in a game of any kind and size";
        let owner = |site: Option<Site>| site.map(|site| site.owner);
        let (owner, reason) = match self.doubt {
            Some(Doubt::Chance(site)) => (owner(site), "chance can go too many ways here".to_owned()),
            Some(Doubt::AnyNumber(site)) => {
                (owner(site), "the game computes with any number that is entered".to_owned())
            }
            Some(Doubt::ItemByPlace(owner)) => {
                (Some(owner), "an item calls this, and it depends on the player's tile".to_owned())
            }
            Some(Doubt::Tally(site)) => (Some(site.owner), "it counts steps, battles or the time played".to_owned()),
            None => {
                let states = counted(self.graph.nodes.len(), "state");
                let maps = counted(self.graph.maps().len(), "map");
                (None, format!("the budget ran out after {states} on {maps}"))
            }
        };
        self.unknown(subject, owner, reason, HELP)
    }

    fn unknown(&self, subject: &str, owner: Option<Owner>, reason: String, help: &str) -> Decision {
        let data = self.course.data;
        let fault = format!("no verdict for {subject}: {reason}");
        let mut finding = match owner {
            Some(owner) => data.finding_on(Code::ProveUnknown, owner, subject, &fault),
            None if self.course.goal.is_some() => Finding::new(Code::ProveUnknown, self.span_of_goal(), fault),
            None => data.finding_in_database(Code::ProveUnknown, data.system.span, subject, fault),
        };
        finding.help(help);
        Decision { verdict: Verdict::Unknown, finding: Some(finding), playthrough: None }
    }

    fn span_of_goal(&self) -> Span {
        self.project.world().settings.goal.as_ref().map(|goal| goal.span).unwrap_or_default()
    }
}
