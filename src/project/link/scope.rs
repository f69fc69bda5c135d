//! Binds names, as they are seen from one site: an entity, a quest, a Yarn project or the manifest.

use std::ffi::OsStr;
use std::path::Path;

use crate::diagnostic::{Code, Findings, Span, did_you_mean, listed};
use crate::import::FileKind;
use crate::import::files::join;
use crate::script::*;
use crate::world::{Actor, ImageFile, Site, Table, World};

pub struct Linker<'w> {
    pub world: &'w World,
    /// The map that an address with none refers to.
    pub home: Option<MapId>,
    pub quest: Option<QuestId>,
    /// The Yarn project, for a site in Yarn.
    pub namespace: Option<NamespaceId>,
    /// In a playthrough, an address with no map refers to the one that the player is on by then.
    pub follows_player: bool,
}

pub fn report_unknown<'a>(
    noun: &str,
    name: &str,
    span: Span,
    known: impl IntoIterator<Item = &'a str>,
    advice: String,
    findings: &mut Findings,
) {
    findings
        .add(Code::RefUnknown, span, format!("unknown {noun} `{name}`"))
        .label("not found in this project")
        .help(did_you_mean(name, known, advice));
}

/// With no `advice`, a broken file may hold the name, and it is not reported.
fn bind<I: Id, T>(
    table: &Table<I, T>,
    name: &Ref<I>,
    noun: &str,
    advice: impl FnOnce() -> Option<String>,
    findings: &mut Findings,
) {
    name.bind(table.find(&name.name));
    if name.id().is_none()
        && let Some(advice) = advice()
    {
        report_unknown(noun, &name.name, name.span, table.names_like(&name.name), advice, findings);
    }
}

impl<'w> Linker<'w> {
    pub fn at(world: &'w World, site: Site) -> Linker<'w> {
        let top = Linker { world, home: None, quest: None, namespace: None, follows_player: false };
        match site {
            Site::Goal => top,
            Site::Declaration(namespace) => Linker { namespace: Some(namespace), ..top },
            Site::Entity(entity) => Linker { home: Some(world.entities[entity].map), ..top },
            Site::Quest(quest) | Site::Stage(quest, _) => Linker { quest: Some(quest), ..top },
            Site::Conversation(conversation) => {
                Linker { namespace: world.conversations[conversation].namespace, ..top }
            }
            Site::Node(node, _) => Linker::at(world, Site::Conversation(world.nodes[node].conversation)),
        }
    }

    /// A name that `field` of a data file defines.
    pub fn data_name<I: Id, T>(
        &self,
        table: &Table<I, T>,
        name: &Ref<I>,
        noun: &str,
        field: &str,
        findings: &mut Findings,
    ) {
        let reach = if self.world.settings.manifest.is_none() { " under the folder that you named" } else { "" };
        let advice = || (!self.world.gaps.data).then(|| format!("add it to `{field}` in a `*.data.ron` file{reach}"));
        bind(table, name, noun, advice, findings);
    }

    /// `visited` or `visited_count`, outside Yarn.
    fn visits(&self, name: &Ref<VariableId>, title: &str, findings: &mut Findings) -> Option<Type> {
        name.bind(self.world.variables.find(&name.name));
        let namespaces = || self.world.namespaces.values();
        let is_known = namespaces().any(|namespace| namespace.titles.contains_key(title));
        if name.id().is_none() && is_known {
            findings
                .add(Code::RefUnknown, name.span, format!("the visits to `{title}` are not counted"))
                .help("they are if a file of the project asks about them, and only one Yarn node has this title");
        } else if name.id().is_none() && !namespaces().any(|namespace| namespace.incomplete) {
            let titles = namespaces().flat_map(|namespace| namespace.titles_like(title));
            report_unknown("Yarn node", title, name.span, titles, "name the title of a Yarn node".into(), findings);
        }
        name.id().map(|id| self.world.variables[id].kind)
    }

    pub fn actor(&self, name: &Ref<ActorId>, findings: &mut Findings) {
        self.data_name(&self.world.actors, name, "actor", "actors", findings);
    }

    pub fn sprite(&self, name: &Ref<SpriteId>, findings: &mut Findings) {
        let sprites = &self.world.sprites;
        name.bind(sprites.find(&name.name));
        if name.id().is_some() {
            return;
        }
        let path = join("", name.name.trim_start_matches(['.', '/']));
        let stem = Path::new(&path).file_stem().and_then(OsStr::to_str).unwrap_or_default();
        let is_named =
            |image: &ImageFile| Path::new(&image.name).ends_with(&path) || image.name_without_ending() == path;
        let owner = sprites.values().find(|sprite| sprite.images().iter().any(|image| is_named(image)));
        let help = match owner.or_else(|| sprites.find(stem).map(|id| &sprites[id])) {
            Some(sprite) => format!("write `{}`, which is the name of that sprite", sprite.id),
            None if FileKind::Image.fits(&path) => {
                "no image has this path; write it from the project's folder".to_owned()
            }
            None => {
                let advice =
                    format!("add `{0}.sprite.ron` or `{0}.aseprite`, or write the path of an image", name.name);
                did_you_mean(&name.name, sprites.names_like(&name.name), advice)
            }
        };
        findings
            .add(Code::RefUnknown, name.span, format!("unknown sprite `{}`", name.name))
            .label("not found in this project")
            .help(help);
    }
}

impl Scope for Linker<'_> {
    fn host(&self) -> &Host {
        &self.world.settings.host
    }

    fn dialect(&self) -> Dialect {
        if self.namespace.is_some() { Dialect::Yarn } else { Dialect::Native }
    }

    fn item(&self, name: &Ref<ItemId>, findings: &mut Findings) {
        if self.world.gaps.settings {
            // It may be one of `host.items`.
            return bind(&self.world.items, name, "item", || None, findings);
        }
        self.data_name(&self.world.items, name, "item", "items", findings);
    }

    fn faction(&self, name: &Ref<FactionId>, findings: &mut Findings) {
        self.data_name(&self.world.factions, name, "faction", "factions", findings);
    }

    fn quest(&self, name: &Ref<QuestId>, findings: &mut Findings) {
        bind(&self.world.quests, name, "quest", || Some(format!("add `{}.quest.ron`", name.name)), findings);
    }

    fn stage(&self, quest: QuestId, name: &Ref<StageId>, findings: &mut Findings) {
        let quest = &self.world.quests[quest];
        name.bind(quest.find_stage(&name.name));
        if name.id().is_none() && !quest.broken {
            let stages = || quest.stages.values().map(|stage| stage.id.as_str());
            findings
                .add(Code::RefUnknown, name.span, format!("the quest `{}` has no stage `{}`", quest.id, name.name))
                .help(did_you_mean(&name.name, stages(), format!("its stages are {}", listed(stages(), "and"))));
        }
    }

    fn conversation(&self, name: &Ref<ConversationId>, findings: &mut Findings) {
        let advice = || {
            let owners = self.world.namespaces.values().filter(|namespace| namespace.titles.contains_key(&name.name));
            let namesakes: Vec<_> = owners.map(|namespace| namespace.qualified(&name.name)).collect();
            if namesakes.is_empty() {
                (!self.world.gaps.conversations)
                    .then(|| format!("add `{}.talk.ron`, or a Yarn node with this title", name.name))
            } else {
                Some(format!("several Yarn projects have this title: write {}", listed(namesakes, "or")))
            }
        };
        bind(&self.world.conversations, name, "conversation", advice, findings);
    }

    fn variable(&self, name: &Ref<VariableId>, findings: &mut Findings) -> Option<Type> {
        if let Some(namespace) = self.namespace {
            // Yarn needs no declarations, so one that is missing here has drawn a finding already.
            name.bind(self.world.namespaces[namespace].variables.get(&name.name).copied());
            return name.id().map(|id| self.world.variables[id].kind);
        }
        if let Some((_, title)) = Visits::held_by(&name.name) {
            return self.visits(name, title, findings);
        }
        let all_known = !(self.world.gaps.data || self.world.gaps.settings);
        let advice = "declare it under `variables` in a `*.data.ron` file";
        bind(&self.world.variables, name, "variable", || all_known.then(|| advice.into()), findings);
        let variable = &self.world.variables[name.id()?];
        if variable.namespace.is_some() && all_known {
            findings
                .add(Code::RefUnknown, name.span, format!("the variable `{}` is known only in Yarn", name.name))
                .related(variable.span, "Yarn has it here")
                .help(format!("to share it, {advice}"));
        }
        Some(variable.kind)
    }

    fn unlisted_function(&self, name: &str) -> Type {
        let known = self.namespace.and_then(|namespace| self.world.namespaces[namespace].functions.get(name));
        known.copied().unwrap_or(Type::Any)
    }

    fn attribute(&self, name: &str, span: Span, findings: &mut Findings) -> bool {
        let named = &self.world.settings.player.actor;
        let actor = self.world.player_actor();
        let known = || actor.into_iter().flat_map(Actor::attribute_names);
        let found = known().any(|attribute| attribute == name);
        if !found && !self.world.gaps.settings && named.is_some() == actor.is_some() {
            report_unknown(
                "attribute",
                name,
                span,
                known(),
                "give the player an `actor` that has it in its `attributes`".into(),
                findings,
            );
        }
        found
    }

    fn address(&self, address: &Address, role: AddressRole, findings: &mut Findings) -> bool {
        self.link_address(address, role, findings)
    }

    fn quest_name(&self, name: &Address, findings: &mut Findings) -> bool {
        if let Some(address) = self.named_in_quest(name) {
            let Some(place) = address.place() else { return false };
            name.bind(place);
            return true;
        }
        let word = name.to_string();
        match self.quest {
            Some(quest) => {
                let known = self.world.quests[quest].names.iter().map(|(name, _)| name.value.as_str());
                report_unknown(
                    "place or person",
                    &word,
                    name.span,
                    known,
                    "add it to this quest's `places` or `people`".into(),
                    findings,
                );
            }
            None => {
                let help =
                    format!("a variable starts with `$`, as in `${word}`; text goes in quotes; a call needs brackets");
                findings.add(Code::ExprSyntax, name.span, format!("expected a value, found `{word}`")).help(help);
            }
        }
        false
    }
}
