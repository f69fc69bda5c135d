//! `quest::early-start`.

use super::analysis::{Analysis, Answer, Fact, Subject, UseKind};
use super::cycle;
use crate::diagnostic::{Code, Findings};
use crate::script::Id;

rule! {
    /// A `start` runs only at times when its quest's `requires` is false.
    ///
    /// The `start` then does nothing, though the dialogue reads as if the quest had begun. Either the tests
    /// on the way to it contradict the `requires`, or it runs in a stage of the very quest that must be
    /// done first.
    ///
    /// Move it to where the requirement is met, such as that other quest's `reward`.
    ///
    /// ### Example
    ///
    /// `mara.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "Carve some oars first.", run: ["start oars"])})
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
    /// (stages: [(id: "carve", run: ["start boat"], until: "true")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `oars.quest.ron`:
    ///
    /// ```ron
    /// (stages: [(id: "carve", until: "true")], reward: ["start boat"])
    /// ```
    QuestEarlyStart
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let locked: fixedbitset::FixedBitSet = cycle::cycles(story).into_iter().flatten().map(Id::index).collect();
    for (id, quest) in story.world.quests.iter().filter(|(id, _)| !locked.contains(id.index())) {
        let Some(requires) = &quest.requires else { continue };
        let met = vec![Fact::Holds(requires, true)];
        if !story.ledger.is_complete(Subject::Quest(id)) || story.logic.refutes(&met) {
            continue;
        }
        for start in story.ledger.doing(UseKind::Starts, Subject::Quest(id)) {
            if start
                .effect
                .is_some_and(|effect| story.can_hold_at_effect(start.site, effect, met.clone()) == Answer::No)
            {
                findings
                    .add(Code::QuestEarlyStart, start.span, format!("the quest `{}` can never start here", quest.id))
                    .related(requires.span, "this does not hold at that point")
                    .help("start it where its `requires` holds, or change the `requires`");
            }
        }
    }
}
