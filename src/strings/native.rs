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

/// Visits each text, and changes nothing.
pub fn list(world: &World, mut visit: impl FnMut(NativeText)) {
    let mut walk = Walk(|found: NativeText| {
        visit(found);
        None
    });
    // One walk serves both to list and to translate, so here it is given copies.
    walk.settings(&mut world.settings.clone(), !world.maps.is_empty());
    for item in world.items.values() {
        walk.item(&mut item.clone());
    }
    for faction in world.factions.values() {
        walk.name(&mut faction.name.clone(), faction.span);
    }
    for actor in world.actors.values() {
        if let Some(name) = &actor.name {
            walk.name(&mut name.clone(), actor.span);
        }
    }
    for quest in world.quests.values() {
        walk.quest(&mut quest.clone());
    }
    for entity in world.entities.values() {
        walk.entity(&mut entity.clone(), &world.maps[entity.map].id);
    }
    for node in world.nodes.values().filter(|node| world.conversations[node.conversation].dialect == Dialect::Native) {
        walk.node(&mut node.clone(), &world.conversations[node.conversation].id);
    }
}

pub fn translate(world: &mut World, translation_of: impl Fn(&str) -> Option<String>) {
    let mut walk = Walk(|found: NativeText| translation_of(&found.id));
    let World { settings, items, factions, actors, quests, entities, maps, nodes, conversations, .. } = world;
    walk.settings(settings, true);
    for item in items.values_mut() {
        walk.item(item);
    }
    for faction in factions.values_mut() {
        walk.name(&mut faction.name, faction.span);
    }
    for actor in actors.values_mut() {
        if let Some(name) = &mut actor.name {
            walk.name(name, actor.span);
        }
    }
    for quest in quests.values_mut() {
        walk.quest(quest);
    }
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
        if !words.trim().is_empty()
            && let Some(translation) = self.0(found)
        {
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
        if !template.trim().is_empty()
            && let Some(translation) = self.0(found)
        {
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
            self.effects(&mut stage.run, &owner);
        }
        self.effects(&mut quest.reward, &owner);
    }

    fn entity(&mut self, entity: &mut Entity, map: &str) {
        let owner = format!("map:{map}");
        if let Some(name) = &mut entity.name {
            self.name(name, entity.span);
        }
        if let Some(info) = &mut entity.info {
            self.nameless(info, &owner, "info", Kind::Other);
        }
        match &mut entity.kind {
            EntityKind::Warp { run, .. } | EntityKind::Pickup { run, .. } => self.effects(run, &owner),
            EntityKind::Chest(lock) | EntityKind::Door(lock) => {
                if let Some(text) = &mut lock.locked_text {
                    self.nameless(text, &owner, "locked", Kind::Other);
                }
                self.effects(&mut lock.run, &owner);
            }
            EntityKind::Npc(npc) => self.effects(&mut npc.steal, &owner),
            EntityKind::Thing(thing) => {
                self.effects(&mut thing.touch, &owner);
                self.effects(&mut thing.grab, &owner);
            }
            EntityKind::Spot | EntityKind::Building(_) | EntityKind::Bridge => {}
        }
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
                    for choice in choices.iter_mut() {
                        self.nameless(&mut choice.line.text, &owner, "choice", Kind::Choice);
                    }
                }
                Instruction::Run(effect) => self.effect(effect, &owner),
                _ => {}
            }
        }
    }

    fn effects(&mut self, effects: &mut [Effect], owner: &str) {
        for effect in effects {
            self.effect(effect, owner);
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
