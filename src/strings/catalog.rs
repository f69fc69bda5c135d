//! Every text that a player may read, with the id that it has in a table.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_segmentation::UnicodeSegmentation;

use super::lock::Lock;
use super::{native, template};
use crate::diagnostic::{FileId, Span};
use crate::project::Project;
use crate::script::{NamespaceId, without_markup};
use crate::world::{EntityKind, Instruction, Line, Node, ShowQuality, World};

/// By file, and within each in the order in which they are written.
pub struct Catalog<'w> {
    pub originals: Vec<Original<'w>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Line,
    Choice,
    /// One of the manifest's `messages`, with `{name}` and `{count}`.
    Message,
    ShopQuality,
    Other,
}

/// A text in the language that the game is written in.
pub struct Original<'w> {
    /// `None` for a Yarn line with no `#line:` tag.
    pub id: Option<Cow<'w, str>>,
    pub template: String,
    pub(super) lock: Lock,
    pub span: Span,
    pub kind: Kind,
    /// Its Yarn node, or what else it is part of.
    pub owner: Cow<'w, str>,
    pub yarn: Option<(NamespaceId, &'w Line)>,
    /// The speaker of a line that is not in Yarn.
    speaker: Option<Box<str>>,
}

impl<'w> Catalog<'w> {
    pub fn of(project: &'w Project) -> Catalog<'w> {
        let world = project.world();
        let mut originals: Vec<Original> =
            world.nodes.values().as_slice().par_iter().flat_map_iter(|node| yarn_lines(world, node)).collect();
        originals.extend(other_texts(world));
        let ranks: FxHashMap<FileId, usize> =
            project.files.sources().all().iter().map(|file| file.id).zip(0..).collect();
        originals.sort_by_cached_key(|original| (ranks.get(&original.span.file).copied(), original.span.start));
        Catalog { originals }
    }
}

/// A shadow line is left out, as it is translated with the line that it repeats.
fn yarn_lines<'w>(world: &'w World, node: &'w Node) -> impl Iterator<Item = Original<'w>> {
    let conversation = &world.conversations[node.conversation];
    let code =
        conversation.namespace.into_iter().flat_map(|namespace| node.code.iter().map(move |each| (namespace, each)));
    code.flat_map(move |(namespace, instruction)| {
        let (line, choices) = match instruction {
            Instruction::Line(line) => (Some((line, Kind::Line)), &[][..]),
            Instruction::Choose(choices) => (None, &choices[..]),
            _ => (None, &[][..]),
        };
        let lines = line.into_iter().chain(choices.iter().map(|choice| (&choice.line, Kind::Choice)));
        lines.filter(|(line, _)| line.shadowed_id().is_none()).map(move |(line, kind)| {
            let template = template::of_line(line);
            let owner = conversation.start.name.as_str().into();
            let id = line.id().map(Cow::from);
            let span = line.text.span;
            let yarn = Some((namespace, line));
            Original { id, lock: Lock::of(&template), template, span, kind, owner, yarn, speaker: None }
        })
    })
}

fn other_texts<'w>(world: &World) -> Vec<Original<'w>> {
    let mut texts = Vec::new();
    let mut ids = FxHashSet::default();
    let has_shops = world.settings.shop_quality.show != ShowQuality::Off
        && world
            .entities
            .values()
            .any(|each| matches!(&each.kind, EntityKind::Building(shop) if shop.quality.is_some()));
    native::list(world, |found| {
        // A name such as `{hero}` has nothing to translate.
        let is_wanted = found.template.contains(char::is_alphabetic) && (has_shops || found.kind != Kind::ShopQuality);
        if is_wanted && ids.insert(found.id.clone()) {
            texts.push(Original {
                id: Some(found.id.into()),
                template: found.template.to_owned(),
                lock: Lock::of(found.template),
                span: found.span,
                kind: found.kind,
                owner: found.owner.to_owned().into(),
                yarn: None,
                speaker: found.speaker.map(Into::into),
            });
        }
    });
    texts
}

impl Original<'_> {
    pub fn namespace(&self) -> Option<NamespaceId> {
        self.yarn.map(|(namespace, _)| namespace)
    }

    pub fn speaker(&self) -> Option<String> {
        let Some((_, line)) = self.yarn else { return self.speaker.as_deref().map(str::to_owned) };
        Some(without_markup(&line.speaker.as_ref()?.outline(), line.language).trim().to_owned())
    }

    /// Without the speaker and the markup. Chinese and Japanese count by their characters.
    pub fn words(&self) -> usize {
        let Some((_, line)) = self.yarn else { return self.template.unicode_words().count() };
        without_markup(&template::of_text(&line.text), line.language).unicode_words().count()
    }

    /// A Yarn line's condition and hashtags.
    pub fn ending(&self) -> Option<Span> {
        self.yarn.map(|(_, line)| Span { start: self.span.end, end: self.span.end + line.ending, ..self.span })
    }
}
