//! Walks the texts of a game that are not in Yarn, and gives each an id.
//!
//! An id is made of the ids that the author gave. Where a text has none of its own, as a choice has not, its lock
//! is part of its id. A translation then never lands on another text when texts change places.

use super::lock::Lock;
use super::{Kind, template};
use crate::diagnostic::Span;
use crate::script::{Dialect, Effect, EffectKind, Expr, Text};
use crate::world::{Entity, EntityKind, Instruction, Item, Node, Quest, Settings, World};

/// A text that the walk has come to.
pub struct NativeText<'a> {
    pub id: String,
    pub template: &'a str,
    pub span: Span,
    pub kind: Kind,
    /// What it is part of, for the column `node`.
    pub owner: &'a str,
    pub speaker: Option<String>,
}

/// Is shown each text, and may give a translation to take its place.
struct Walk<V>(V);

/// Changes nothing.
pub fn list(world: &World, mut visit: impl FnMut(NativeText)) {
    let mut walk = Walk(|found: NativeText| {
        visit(found);
        None
    });
    // One walk serves both to list and to translate, so here it is given copies.
    walk.settings(&mut world.settings.clone(), !world.maps.is_empty());
    world.items.values().for_each(|item| walk.item(&mut item.clone()));
    world.factions.values().for_each(|faction| walk.name(&mut faction.name.clone(), faction.span));
    world.actors.values().for_each(|actor| actor.name.clone().iter_mut().for_each(|name| walk.name(name, actor.span)));
    world.quests.values().for_each(|quest| walk.quest(&mut quest.clone()));
    world.entities.values().for_each(|entity| walk.entity(&mut entity.clone(), &world.maps[entity.map].id));
    for node in world.nodes.values().filter(|node| world.conversations[node.conversation].dialect == Dialect::Native) {
        walk.node(&mut node.clone(), &world.conversations[node.conversation].id);
    }
}

pub fn translate(world: &mut World, translation_of: impl Fn(&str) -> Option<String>) {
    let mut walk = Walk(|found: NativeText| translation_of(&found.id));
    let World { settings, items, factions, actors, quests, entities, maps, nodes, conversations, .. } = world;
    walk.settings(settings, true);
    items.values_mut().for_each(|item| walk.item(item));
    factions.values_mut().for_each(|faction| walk.name(&mut faction.name, faction.span));
    actors.values_mut().for_each(|actor| actor.name.iter_mut().for_each(|name| walk.name(name, actor.span)));
    quests.values_mut().for_each(|quest| walk.quest(quest));
    for entity in entities.values_mut() {
        walk.entity(entity, &maps[entity.map].id);
    }
    for node in nodes.values_mut().filter(|node| conversations[node.conversation].dialect == Dialect::Native) {
        walk.node(node, &conversations[node.conversation].id);
    }
}

impl<V: FnMut(NativeText) -> Option<String>> Walk<V> {
    fn words(&mut self, words: &mut String, id: String, span: Span, kind: Kind) {
        let found = NativeText { id, template: words, span, kind, owner: "", speaker: None };
        if let Some(translation) = (!words.trim().is_empty()).then(|| self.0(found)).flatten() {
            *words = translation;
        }
    }

    /// `id` is given the text's template.
    fn text(
        &mut self,
        text: &mut Text,
        id: impl FnOnce(&str) -> String,
        owner: &str,
        kind: Kind,
        speaker: Option<String>,
    ) {
        let template = template::of_text(text);
        let found = NativeText { id: id(&template), template: &template, span: text.span, kind, owner, speaker };
        if let Some(translation) = (!template.trim().is_empty()).then(|| self.0(found)).flatten() {
            let values: Vec<Expr> = text.expressions().cloned().collect();
            text.parts = template::parts(&translation, &values);
        }
    }

    /// One with no id of its own.
    fn nameless(&mut self, text: &mut Text, owner: &str, noun: &str, kind: Kind) {
        self.text(text, |template| format!("{owner}/{noun}-{}", Lock::of(template)), owner, kind, None);
    }

    /// A name is translated once, wherever it is used.
    fn name(&mut self, name: &mut String, span: Span) {
        self.words(name, format!("name:{name}"), span, Kind::Other);
    }

    fn settings(&mut self, settings: &mut Settings, has_maps: bool) {
        let (Some(span), true) = (settings.manifest, has_maps) else { return };
        let messages = &mut settings.messages;
        self.words(&mut messages.picked_up, "message:picked_up".into(), span, Kind::Message);
        self.words(&mut messages.found, "message:found".into(), span, Kind::Message);
        self.words(&mut messages.locked, "message:locked".into(), span, Kind::Message);
        self.words(&mut messages.you_see, "message:you_see".into(), span, Kind::Message);
        for (number, text) in (1..).zip(&mut settings.shop_quality.texts) {
            self.words(text, format!("message:shop-{number}"), span, Kind::ShopQuality);
        }
    }

    fn item(&mut self, item: &mut Item) {
        self.words(&mut item.name, format!("item:{}", item.id), item.span, Kind::Other);
        self.words(&mut item.plural, format!("item:{}/plural", item.id), item.span, Kind::Other);
    }

    fn quest(&mut self, quest: &mut Quest) {
        let owner = format!("quest:{}", quest.id);
        self.words(&mut quest.title, owner.clone(), quest.span, Kind::Other);
        for stage in quest.stages.values_mut() {
            if let Some(journal) = &mut stage.journal {
                self.text(journal, |_| format!("{owner}/{}", stage.id), &owner, Kind::Other, None);
            }
            stage.run.iter_mut().for_each(|effect| self.effect(effect, &owner));
        }
        quest.reward.iter_mut().for_each(|effect| self.effect(effect, &owner));
    }

    fn entity(&mut self, entity: &mut Entity, map: &str) {
        let owner = format!("map:{map}");
        entity.name.iter_mut().for_each(|name| self.name(name, entity.span));
        entity.info.iter_mut().for_each(|info| self.nameless(info, &owner, "info", Kind::Other));
        let effects: [&mut [Effect]; 2] = match &mut entity.kind {
            EntityKind::Warp { run, .. } | EntityKind::Pickup { run, .. } => [run, &mut []],
            EntityKind::Chest(lock) | EntityKind::Door(lock) => {
                lock.locked_text.iter_mut().for_each(|text| self.nameless(text, &owner, "locked", Kind::Other));
                [&mut lock.run, &mut []]
            }
            EntityKind::Npc(npc) => [&mut npc.steal, &mut []],
            EntityKind::Thing(thing) => [&mut thing.touch, &mut thing.grab],
            EntityKind::Spot | EntityKind::Building(_) | EntityKind::Bridge => return,
        };
        effects.into_iter().flatten().for_each(|effect| self.effect(effect, &owner));
    }

    fn node(&mut self, node: &mut Node, conversation: &str) {
        let owner = format!("talk:{conversation}/{}", node.id);
        for instruction in &mut node.code {
            match instruction {
                Instruction::Line(line) => {
                    self.text(
                        &mut line.text,
                        |_| owner.clone(),
                        &owner,
                        Kind::Line,
                        line.speaker.as_ref().map(Text::outline),
                    );
                    if let Some(speaker) = &mut line.speaker {
                        self.text(speaker, |name| format!("name:{name}"), "", Kind::Other, None);
                    }
                }
                Instruction::Choose(choices) => {
                    choices
                        .iter_mut()
                        .for_each(|choice| self.nameless(&mut choice.line.text, &owner, "choice", Kind::Choice));
                }
                Instruction::Run(effect) => self.effect(effect, &owner),
                _ => {}
            }
        }
    }

    fn effect(&mut self, effect: &mut Effect, owner: &str) {
        match &mut effect.kind {
            EffectKind::Say(text) => self.nameless(text, owner, "say", Kind::Other),
            EffectKind::If { then: inner, .. } | EffectKind::Host { meaning: Some(inner), .. } => {
                self.effect(inner, owner)
            }
            _ => {}
        }
    }
}
