//! How quests start, advance, end and settle.

use super::machine::spend;
use super::{Cell, Event, Halt, Machine, QuestStatus};
use crate::script::{Id, QuestId, StageId};

impl Machine<'_, '_> {
    pub(super) fn status(&mut self, quest: QuestId) -> QuestStatus {
        QuestStatus::from_number(self.get(Cell::Quest(quest)))
    }

    fn set_status(&mut self, quest: QuestId, status: QuestStatus) {
        self.set(Cell::Quest(quest), status.number());
        self.medium.emit(Event::Quest(quest, status));
    }

    pub(super) fn start_quest(&mut self, id: QuestId) -> Result<(), Halt> {
        let quest = &self.engine.world.quests[id];
        if quest.stages.is_empty() {
            return Err(Halt::Broken);
        }
        // It is listed even if it does not start. Both outcomes then leave the same agenda, which saves the prover a point.
        self.unsettle(id);
        if self.status(id) == QuestStatus::NotStarted && self.holds_or_absent(quest.requires.as_ref())? {
            self.enter_stage(id, StageId::new(0))?;
        }
        Ok(())
    }

    pub(super) fn advance_quest(&mut self, id: QuestId, named: Option<StageId>) -> Result<(), Halt> {
        let QuestStatus::Active(current) = self.status(id) else { return Ok(()) };
        let stage = named.unwrap_or(StageId::new(current.index() + 1));
        if stage.index() < self.engine.world.quests[id].stages.len() {
            return self.enter_stage(id, stage);
        }
        self.end_quest(id, true);
        Ok(())
    }

    fn enter_stage(&mut self, id: QuestId, stage_id: StageId) -> Result<(), Halt> {
        let quest = &self.engine.world.quests[id];
        let stage = &quest.stages[stage_id];
        spend(&mut self.effort.stages, stage.span)?;
        self.set_status(id, QuestStatus::Active(stage_id));
        if stage.until.is_some() || quest.fail_when.is_some() {
            self.unsettle(id);
        }
        self.schedule(&stage.run);
        Ok(())
    }

    pub(super) fn end_quest(&mut self, id: QuestId, succeeded: bool) {
        if matches!(self.status(id), QuestStatus::Active(_)) {
            self.set_status(id, if succeeded { QuestStatus::Done } else { QuestStatus::Failed });
            self.schedule(if succeeded { &self.engine.world.quests[id].reward } else { &[] });
        }
    }

    /// Looks at the next unsettled quest of this pass, or at the first of a new pass.
    pub(super) fn settle_next(&mut self) -> Result<(), Halt> {
        let agenda = &mut self.agenda;
        let ahead = agenda.unsettled.partition_point(|&quest| Some(quest) <= agenda.settled_up_to);
        let starts_pass = ahead == agenda.unsettled.len();
        if starts_pass && !std::mem::take(&mut agenda.needs_another_pass) {
            (agenda.unsettled, agenda.settled_up_to) = (Vec::new(), None);
            return Ok(());
        }
        let id = agenda.unsettled[if starts_pass { 0 } else { ahead }];
        agenda.settled_up_to = Some(id);
        let quest = &self.engine.world.quests[id];
        // Endless passes are counted apart. The count of stages only catches those that enter one another within one pass.
        self.effort.stages = 0;
        if starts_pass {
            spend(&mut self.effort.passes, quest.span)?;
        }
        let QuestStatus::Active(stage) = self.status(id) else { return Ok(()) };
        if let Some(fail_when) = &quest.fail_when
            && self.holds(fail_when)?
        {
            self.end_quest(id, false);
        } else if let Some(until) = &quest.stages[stage].until
            && self.holds(until)?
        {
            self.advance_quest(id, None)?;
        }
        Ok(())
    }
}
