//! `quest::never-ends`.

use super::analysis::{Analysis, Answer, Fact, Subject, Use, UseKind, action};
use crate::diagnostic::{Code, Findings};
use crate::engine::QuestStatus;
use crate::script::{EffectKind, QuestId, StageId};
use crate::world::Site;

rule! {
    /// Nothing moves a quest on from one of its stages.
    ///
    /// The stage has no `until`, and no `advance` or `complete` can run while the quest is at that stage.
    /// So the quest stays in the journal for ever.
    ///
    /// Give the stage an `until`, or run `advance QUEST` where the player hands the quest in. A stage in
    /// which the quest fails is not reported.
    ///
    /// ### Example
    ///
    /// `beacon.quest.ron`:
    ///
    /// ```ron
    /// (stages: [(id: "light")])
    /// ```
    ///
    /// `quay.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [
    ///     Thing(id: "notice", at: (0, 0), touch: ["start beacon"]),
    ///     Thing(id: "lamp", at: (2, 0), touch: ["say The lamp flares up."]),
    /// ])
    /// ```
    ///
    /// ### Mended
    ///
    /// `quay.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [
    ///     Thing(id: "notice", at: (0, 0), touch: ["start beacon"]),
    ///     Thing(id: "lamp", at: (2, 0), touch: ["say The lamp flares up.", "complete beacon"]),
    /// ])
    /// ```
    QuestNeverEnds
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    for (id, quest) in story.world.quests.iter().filter(|(id, _)| story.ledger.is_complete(Subject::Quest(*id))) {
        let moves: Vec<_> =
            story.ledger.uses(Subject::Quest(id)).iter().filter(|found| found.effect.is_some()).collect();
        for (stage_id, stage) in quest.stages.iter().filter(|(_, stage)| stage.until.is_none()) {
            let status = QuestStatus::Active(stage_id).value();
            let is_doomed = |when| story.logic.ensures(Subject::Quest(id), status.clone(), when, true);
            if quest.fail_when.iter().any(is_doomed)
                || moves.iter().any(|found| leaves_stage(story, found, id, stage_id))
            {
                continue;
            }
            let finding = findings
                .add(
                    Code::QuestNeverEnds,
                    stage.span,
                    format!("nothing ends the stage `{}` of the quest `{}`", stage.id, quest.id),
                )
                .help(format!("give it an `until`, or run `advance {}` where the player finishes it", quest.id));
            for other in
                moves.iter().filter(|found| matches!(found.kind, UseKind::Advances | UseKind::Completes)).take(3)
            {
                finding.related(other.span, "this does not apply at that stage");
            }
        }
    }
}

/// Whether this use of the quest can run while the quest is at `stage`, and then ends that stage.
fn leaves_stage<'w>(story: &Analysis<'w>, found: &Use<'w>, quest: QuestId, stage: StageId) -> bool {
    let Some(effect) = found.effect else { return false };
    let moves_on = match action(effect) {
        EffectKind::Advance { stage: named, .. } => named.as_ref().is_none_or(|named| named.id() != Some(stage)),
        EffectKind::Complete(_) => true,
        // A stage that fails its own quest is a bad ending, not a dead end.
        EffectKind::Fail(_) => found.site == Site::Stage(quest, stage),
        _ => false,
    };
    moves_on
        && story.can_hold_at_effect(found.site, effect, vec![Fact::quest(quest, QuestStatus::Active(stage))])
            != Answer::No
}
