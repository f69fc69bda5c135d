//! Quests and their stages.

use super::{CustomData, List};
use crate::diagnostic::{Span, Spanned};
use crate::script::{Address, Effect, Expr, StageId, Text};

#[derive(Clone, Debug, Default)]
pub struct Quest {
    pub id: String,
    pub span: Span,
    /// Its file could not be read, so nothing is known of it but its id.
    pub broken: bool,
    pub title: String,
    pub requires: Option<Expr>,
    /// Its `places` and `people`: inside the quest, each name stands for its address.
    pub names: Vec<(Spanned<String>, Address)>,
    /// Never empty, unless the quest is broken.
    pub stages: List<StageId, Stage>,
    pub fail_when: Option<Expr>,
    pub reward: Vec<Effect>,
    /// The author means it to be losable.
    pub missable: bool,
    pub data: CustomData,
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub id: String,
    pub span: Span,
    pub journal: Option<Text>,
    pub until: Option<Expr>,
    pub run: Vec<Effect>,
}

impl Quest {
    pub fn find_stage(&self, id: &str) -> Option<StageId> {
        self.stages.iter().find(|(_, stage)| stage.id == id).map(|(stage, _)| stage)
    }
}
