//! All of one language's translations, and a game that is put into that language.

use std::collections::{BTreeMap, BTreeSet};

use super::{Catalog, State, Table, native, template};
use crate::diagnostic::{Error, Findings, listed};
use crate::project::Project;
use crate::script::{Expr, Id, Language, Text};
use crate::world::{Instruction, Line, World, is_same_language};

/// Translations by their ids.
pub type Phrases = BTreeMap<String, String>;

#[derive(Default)]
pub struct Phrasebook {
    pub language: String,
    /// Of all that is not in Yarn.
    pub texts: Phrases,
    /// For each Yarn project.
    pub yarn: Vec<Phrases>,
}

impl Phrasebook {
    /// One for each language that has a table. A stale translation is kept, as Yarn Spinner keeps it.
    pub fn all(project: &Project, findings: &mut Findings, is_wanted: impl Fn(&str) -> bool) -> Vec<Phrasebook> {
        let world = project.world();
        let mut books = Vec::<Phrasebook>::new();
        if world.localisations().all(|(_, each)| each.strings.is_none()) {
            return books;
        }
        let catalog = Catalog::of(project);
        for table in Table::all(project, &catalog).iter().filter(|table| is_wanted(table.language)) {
            let known = books.iter().position(|book| is_same_language(&book.language, table.language));
            let index = known.unwrap_or(books.len());
            if known.is_none() {
                let yarn = vec![Phrases::new(); world.namespaces.len()];
                books.push(Phrasebook { language: table.language.to_owned(), texts: Phrases::new(), yarn });
            }
            let book = &mut books[index];
            table.read(findings, |entry| {
                let Some((_, original)) = entry.original.filter(|_| entry.state != State::Untranslated) else { return };
                let phrases = original.namespace().map_or(&mut book.texts, |id| &mut book.yarn[id.index()]);
                phrases.extend(original.id.as_deref().map(|id| (id.to_owned(), entry.text.into_owned())));
            });
        }
        books
    }

    /// Texts that it lacks stay as they are.
    pub fn apply(&self, world: &mut World) {
        native::translate(world, |id| self.texts.get(id).cloned());
        let language = Language::of(&self.language);
        for node in world.nodes.values_mut() {
            let namespace = world.conversations[node.conversation].namespace;
            let Some(phrases) = namespace.and_then(|id| self.yarn.get(id.index())) else { continue };
            for instruction in &mut node.code {
                let may_have_speaker = matches!(instruction, Instruction::Line(_));
                for line in instruction.lines_mut() {
                    let shadowed = line.shadowed_id();
                    if let Some(translation) = shadowed.as_deref().or(line.id()).and_then(|id| phrases.get(id)) {
                        translate(line, translation, may_have_speaker);
                        line.language = language;
                    }
                }
            }
        }
    }
}

fn translate(line: &mut Line, translation: &str, may_have_speaker: bool) {
    let values: Vec<Expr> = line.speaker.iter().chain([&line.text]).flat_map(Text::expressions).cloned().collect();
    let span = line.text.span;
    let text = |words: &str| Text { parts: template::parts(words, &values), span };
    (line.speaker, line.text) = match template::speaker_end(translation).filter(|_| may_have_speaker) {
        Some(colon) => (Some(text(&translation[..colon])), text(&translation[colon + 1..])),
        None => (None, text(translation)),
    };
}

/// The code among `offered` that was meant. `de` also finds `de-DE`, if no other is German.
pub fn choose_language<'a>(wanted: &str, offered: &[&'a str]) -> Result<&'a str, Error> {
    let mut related: Vec<&str> =
        offered.iter().copied().filter(|code| Language::of(code).code().eq_ignore_ascii_case(wanted)).collect();
    related.dedup_by(|one, other| is_same_language(one, other));
    let exact = offered.iter().copied().find(|code| is_same_language(code, wanted));
    exact.or(related.first().copied().filter(|_| related.len() == 1)).ok_or_else(|| {
        let codes: BTreeSet<&str> = offered.iter().copied().collect();
        Error::Usage(format!("this game has no language `{wanted}`: name {}", listed(codes, "or")))
    })
}
