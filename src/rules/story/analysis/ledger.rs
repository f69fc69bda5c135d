//! Who gives, takes, sets, starts, opens and reads each thing, across conversations, quests and maps.

use rustc_hash::{FxHashMap, FxHashSet};

use super::subject::{Subject, action, subjects_of};
use crate::diagnostic::{Span, nearest};
use crate::engine::Access;
use crate::script::*;
use crate::world::{Script, Site, Table, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum UseKind {
    /// In a condition.
    Tests,
    /// Anywhere else, unless only to work out its own next value.
    Reads,
    /// As a lock's key.
    Needs,
    Sets,
    Gives,
    Takes,
    Starts,
    Advances,
    Completes,
    Fails,
    Opens,
}

#[derive(Clone, Copy)]
pub struct Use<'w> {
    pub kind: UseKind,
    /// [`Site::Goal`] also stands for the rest of the manifest.
    pub site: Site,
    pub span: Span,
    /// The whole effect that does it, if one does.
    pub effect: Option<&'w Effect>,
}

pub struct Ledger<'w> {
    world: &'w World,
    uses: FxHashMap<Subject, Vec<Use<'w>>>,
    watchers: FxHashMap<Subject, Vec<QuestId>>,
    /// Every condition that is free of faults, those of `if` effects too.
    pub conditions: Vec<(Site, &'w Expr)>,
    /// Names that a script with a fault may have meant.
    doubted: FxHashSet<&'w str>,
    has_all_scripts: bool,
    /// Some command of the game's may do anything to items, quests and conversations.
    has_opaque_commands: bool,
    /// Some expression did not parse, and may read anything.
    pub has_unread_expressions: bool,
}

impl<'w> Ledger<'w> {
    pub fn new(world: &'w World) -> Ledger<'w> {
        let mut ledger = Ledger {
            world,
            uses: FxHashMap::default(),
            watchers: FxHashMap::default(),
            conditions: Vec::new(),
            doubted: FxHashSet::default(),
            has_all_scripts: world.has_all_scripts(),
            has_opaque_commands: world.settings.host.owns_everything && !world.namespaces.is_empty(),
            has_unread_expressions: false,
        };
        ledger.enter_maps();
        world.scripts(&mut |site, script| match script {
            Script::Condition(condition) => ledger.enter_condition(site, condition),
            Script::Effect(effect) => ledger.enter_effect(site, effect),
            _ => script.expressions(&mut |value| ledger.enter_reads(site, value, UseKind::Reads, None)),
        });
        for (id, quest) in world.quests.iter() {
            let ends = quest.stages.values().filter_map(|stage| stage.until.as_ref()).chain(&quest.fail_when);
            ends.flat_map(subjects_of).for_each(|subject| ledger.watchers.entry(subject).or_default().push(id));
        }
        ledger
    }

    /// The quests that a change to this subject may move on as they settle.
    pub fn watchers(&self, subject: Subject) -> &[QuestId] {
        self.watchers.get(&subject).map_or(&[], Vec::as_slice)
    }

    /// In the order of [`World::scripts`], after what the maps do by themselves.
    pub fn uses(&self, subject: Subject) -> &[Use<'w>] {
        self.uses.get(&subject).map_or(&[], Vec::as_slice)
    }

    pub fn doing(&self, kind: UseKind, subject: Subject) -> impl Iterator<Item = &Use<'w>> {
        self.uses(subject).iter().filter(move |found| found.kind == kind)
    }

    pub fn anything(&self, kind: UseKind, subject: Subject) -> bool {
        self.doing(kind, subject).next().is_some()
    }

    /// Whether every use of it is listed. Only then can a rule say that nothing does something to it.
    pub fn is_complete(&self, subject: Subject) -> bool {
        self.has_all_scripts
            && (matches!(subject, Subject::Variable(_)) || !self.has_opaque_commands)
            && !self.doubted.contains(subject.name(self.world))
    }

    pub fn is_unobtainable(&self, item: ItemId) -> bool {
        self.is_complete(Subject::Item(item))
            && !self.anything(UseKind::Gives, Subject::Item(item))
            && !self.world.settings.host.items.matches(&self.world.items[item].id)
    }

    fn enter<I: Id, T>(&mut self, table: &'w Table<I, T>, name: &Ref<I>, subject: fn(I) -> Subject, entry: Use<'w>) {
        match name.id() {
            Some(id) => self.uses.entry(subject(id)).or_default().push(Use { span: name.span, ..entry }),
            None => self.doubted.extend(nearest(&name.name, table.names_like(&name.name))),
        }
    }

    fn enter_maps(&mut self) {
        let world = self.world;
        for held in &world.settings.player.items {
            self.enter_access(Access::Gives(&held.item), Site::Goal, None);
        }
        for (id, entity) in world.entities.iter() {
            for access in Access::of_entity(id, entity) {
                self.enter_access(access, Site::Entity(id), None);
            }
        }
    }

    /// Only what is done to items, variables, quests and conversations is listed.
    fn enter_access(&mut self, access: Access, site: Site, effect: Option<&'w Effect>) {
        let world = self.world;
        let entry = |kind| Use { kind, site, span: Span::NOWHERE, effect };
        match access {
            Access::Gives(item) => self.enter(&world.items, item, Subject::Item, entry(UseKind::Gives)),
            Access::Takes(item) => self.enter(&world.items, item, Subject::Item, entry(UseKind::Takes)),
            Access::Needs(item) => self.enter(&world.items, item, Subject::Item, entry(UseKind::Needs)),
            Access::Sets(variable) => self.enter(&world.variables, variable, Subject::Variable, entry(UseKind::Sets)),
            Access::Starts(quest) => self.enter(&world.quests, quest, Subject::Quest, entry(UseKind::Starts)),
            Access::Advances(quest) => self.enter(&world.quests, quest, Subject::Quest, entry(UseKind::Advances)),
            Access::Completes(quest) => self.enter(&world.quests, quest, Subject::Quest, entry(UseKind::Completes)),
            Access::Fails(quest) => self.enter(&world.quests, quest, Subject::Quest, entry(UseKind::Fails)),
            Access::Opens(talk) => self.enter(&world.conversations, talk, Subject::Conversation, entry(UseKind::Opens)),
            _ => {}
        }
    }

    fn enter_condition(&mut self, site: Site, condition: &'w Expr) {
        self.conditions.extend(condition.checked_type().map(|_| (site, condition)));
        self.enter_reads(site, condition, UseKind::Tests, None);
    }

    fn enter_reads(&mut self, site: Site, expression: &'w Expr, kind: UseKind, except: Option<Subject>) {
        expression.walk(&mut |part| match (Subject::read_by(part), &part.kind) {
            (Some(subject), _) if Some(subject) != except => {
                self.uses.entry(subject).or_default().push(Use { kind, site, span: part.span, effect: None });
            }
            (None, ExprKind::Variable(name)) => {
                self.doubted.extend(nearest(&name.name, self.world.variables.names_like(&name.name)))
            }
            (_, ExprKind::Invalid | ExprKind::Name(_)) => self.has_unread_expressions |= part.checked_type().is_none(),
            _ => {}
        });
    }

    fn enter_effect(&mut self, site: Site, whole: &'w Effect) {
        whole.walk(&mut |effect| self.enter_layer(site, effect));
        for access in Access::of_effect(action(whole)) {
            self.enter_access(access, site, Some(whole));
        }
    }

    /// What one `if`, command or action reads, and what it leaves in doubt.
    fn enter_layer(&mut self, site: Site, effect: &'w Effect) {
        match &effect.kind {
            EffectKind::If { condition, .. } => return self.enter_condition(site, condition),
            EffectKind::Set { variable, value, .. } => {
                return self.enter_reads(site, value, UseKind::Reads, variable.id().map(Subject::Variable));
            }
            EffectKind::Host { command, meaning } => {
                let mut words = command.parts.iter().flat_map(|part| match part {
                    TextPart::Words(words) => words.split([' ', '\t', '"', '\'', '=', '(', ')', '{', '}']),
                    TextPart::Value(_) => "".split([' '; 9]),
                });
                match meaning.as_deref().map(action) {
                    Some(EffectKind::Invalid) => self.doubted.extend(words),
                    Some(_) => {}
                    None => {
                        let name = words.next().unwrap_or_default();
                        let aliases = &self.world.settings.host.aliases;
                        self.has_opaque_commands |= aliases.iter().any(|alias| alias.command() == name);
                    }
                }
            }
            _ => {}
        }
        effect.expressions().for_each(|value| self.enter_reads(site, value, UseKind::Reads, None));
    }
}
