//! `*.quest.ron`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnyValue, Pairs, Reader, Written};
use crate::diagnostic::Findings;
use crate::import::{Content, Context, Input};
use crate::script::normalized;
use crate::world::{Quest, Stage};

/// `*.quest.ron`: one quest.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Quest")]
pub struct QuestRon {
    title: Option<Written>,
    /// It can start only while this holds.
    requires: Option<Written>,
    /// Inside the quest, each name stands for its address.
    #[serde(default)]
    places: Pairs<Written>,
    #[serde(default)]
    people: Pairs<Written>,
    stages: Vec<StageRon>,
    fail_when: Option<Written>,
    #[serde(default)]
    reward: Vec<Written>,
    /// The author means it to be losable.
    #[serde(default)]
    missable: bool,
    /// For the game's own code. It passes through to the package.
    #[serde(default)]
    data: Pairs<AnyValue>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Stage")]
struct StageRon {
    id: Written,
    journal: Option<Written>,
    /// The quest moves on once this holds.
    until: Option<Written>,
    /// Runs as the stage is entered.
    #[serde(default)]
    run: Vec<Written>,
}

pub fn read(input: &Input, context: &Context, findings: &mut Findings) -> Content {
    let (mut reader, file) = Reader::open::<QuestRon>(input, context, findings);
    let broken = Quest { id: input.id.clone(), span: reader.whole_file(), broken: true, ..Quest::default() };
    let quest = file.and_then(|file| file.lower(&input.id, &mut reader)).unwrap_or(broken);
    Content { quests: vec![quest], ..Content::default() }
}

impl QuestRon {
    fn lower(self, id: &str, reader: &mut Reader) -> Option<Quest> {
        if self.stages.is_empty() {
            reader
                .refuse(reader.whole_file(), "a quest needs at least one stage")
                .help("write `stages: [(id: \"begin\")]`");
            return None;
        }
        let quest = Quest {
            id: id.to_owned(),
            span: self.title.as_ref().map_or(reader.whole_file(), |title| title.span),
            broken: false,
            title: self
                .title
                .map(|title| title.value)
                .filter(|title| !title.is_empty())
                .unwrap_or_else(|| id.to_owned()),
            requires: reader.condition(self.requires),
            names: self
                .places
                .into_iter()
                .chain(self.people)
                .map(|(name, address)| (name, reader.address(&address)))
                .collect(),
            stages: self.stages.into_iter().map(|stage| stage.lower(reader)).collect(),
            fail_when: reader.condition(self.fail_when),
            reward: reader.effects(&self.reward),
            missable: self.missable,
            data: self.data.into_data(),
        };
        reader.refuse_repeats("stage", quest.stages.values().map(|stage| (stage.id.as_str(), stage.span)));
        reader.refuse_repeats("place or person", quest.names.iter().map(|(name, _)| (name.value.as_str(), name.span)));
        Some(quest)
    }
}

impl StageRon {
    fn lower(self, reader: &mut Reader) -> Stage {
        Stage {
            id: normalized(&self.id.value).into_owned(),
            span: self.id.span,
            journal: reader.optional_text(self.journal),
            until: reader.condition(self.until),
            run: reader.effects(&self.run),
        }
    }
}
