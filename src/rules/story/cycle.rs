//! `quest::cycle`.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::analysis::{Analysis, Fact, Subject, subjects_of};
use crate::diagnostic::{Code, Findings, listed};
use crate::engine::QuestStatus;
use crate::script::{Id, QuestId};
use crate::world::List;

rule! {
    /// Quests wait for one another in a circle.
    ///
    /// Each has a `requires` that needs another of them to have started, so none can be the first. Remove
    /// one requirement, or add another way to meet it.
    ///
    /// ### Example
    ///
    /// `mara.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "There is work to do.", run: ["start boat", "start oars"])})
    /// ```
    ///
    /// `boat.quest.ron`:
    ///
    /// ```ron
    /// (requires: "done('oars')", stages: [(id: "mend", until: "true")])
    /// ```
    ///
    /// `oars.quest.ron`:
    ///
    /// ```ron
    /// (requires: "done('boat')", stages: [(id: "carve", until: "true")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `oars.quest.ron`:
    ///
    /// ```ron
    /// (stages: [(id: "carve", until: "true")])
    /// ```
    QuestCycle
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let quests = &story.world.quests;
    for circle in cycles(story) {
        let span_of =
            |&quest: &QuestId| quests[quest].requires.as_ref().map_or(quests[quest].span, |requires| requires.span);
        let names = listed(circle.iter().map(|&quest| &quests[quest].id), "and");
        let message = match circle.len() {
            1 => format!("the quest {names} requires itself, so it can never start"),
            _ => format!("the quests {names} require one another, so none can start"),
        };
        let finding = findings
            .add(Code::QuestCycle, span_of(&circle[0]), message)
            .help("remove one of these requirements, or give it another way to hold");
        for other in circle[1..].iter().take(8) {
            finding.related(span_of(other), format!("`{}` waits here", quests[*other].id));
        }
    }
}

/// Each set of quests that keep one another from starting, sorted by id.
///
/// At first every quest counts as locked. One is unlocked if its `requires` can hold while no locked quest has
/// started. The circles are then among the quests that stay locked.
pub fn cycles(story: &Analysis) -> Vec<Vec<QuestId>> {
    let quests = &story.world.quests;
    let quest_of = |subject| if let Subject::Quest(quest) = subject { Some(quest) } else { None };
    let awaited: List<QuestId, Vec<QuestId>> =
        quests.map(|quest| quest.requires.iter().flat_map(subjects_of).filter_map(quest_of).collect());
    let mut waiting = quests.map(|_| Vec::new());
    for (quest, others) in awaited.iter() {
        for &other in others {
            waiting[other].push(quest);
        }
    }

    let mut is_locked = quests.map(|_| true);
    let mut pending: Vec<QuestId> = quests.ids().iter().collect();
    while let Some(quest) = pending.pop() {
        let requires: Vec<_> = quests[quest].requires.iter().map(|requires| Fact::Holds(requires, true)).collect();
        let unstarted = awaited[quest].iter().filter(|&&other| is_locked[other]);
        let facts: Vec<_> =
            unstarted.map(|&other| Fact::quest(other, QuestStatus::NotStarted)).chain(requires.clone()).collect();
        // A `requires` that can never hold at all is left to `expr::constant`.
        if is_locked[quest] && (!story.logic.refutes(&facts) || story.logic.refutes(&requires)) {
            is_locked[quest] = false;
            pending.extend(waiting[quest].iter().filter(|&&other| is_locked[other]));
        }
    }

    let vertex = |quest: QuestId| NodeIndex::new(quest.index());
    let waits = awaited.iter().flat_map(|(quest, others)| others.iter().map(move |&other| (quest, other)));
    let graph: DiGraph<(), ()> =
        DiGraph::from_edges(waits.filter(|&(a, b)| is_locked[a] && is_locked[b]).map(|(a, b)| (vertex(a), vertex(b))));
    let circles =
        kosaraju_scc(&graph).into_iter().filter(|part| part.len() > 1 || graph.contains_edge(part[0], part[0]));
    let in_order = |mut part: Vec<NodeIndex>| {
        part.sort_unstable();
        part.into_iter().map(|vertex| QuestId::new(vertex.index())).collect()
    };
    circles.map(in_order).collect()
}
