//! The dependency graph of a game: which part can influence which. A slice is all that its targets depend on.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Unknowable;
use super::talks::{self, Forks};
use crate::diagnostic::Span;
use crate::engine::{Access, Cell, Engine};
use crate::prove::safeguard::Safeguard;
use crate::script::*;
use crate::world::Candidate;
use crate::world::Label;
use crate::world::{Entity, EntityKind, Instruction, Node, Terrain, VariableRole};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// Matters to every target: the goal, and where the player can go.
    Always,
    /// Needs all that the player can see happen.
    Everything,
    /// One of the manifest's `always` conditions.
    Invariant(usize),
    Cell(Cell),
    /// What touching it, or using a verb on it, does.
    Entity(EntityId),
    Conversation(ConversationId),
    /// All `talk` effects together, as one is ignored while another's conversation is open.
    Talks,
    Place(Place),
    Expression(usize),
    Effect(usize),
    Unknowable(usize),
}

/// What a script belongs to. The cells of one owner tend to change together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Entity(EntityId),
    Node(NodeId),
    Quest(QuestId),
    Game,
}

pub struct Links<'w> {
    pub engine: Engine<'w>,
    /// For each part, the parts that it depends on.
    needs: FxHashMap<Part, Vec<Part>>,
    /// The cells that anything writes.
    written: FxHashSet<Cell>,
    /// The entities that a script asks about or removes.
    named: FxHashSet<EntityId>,
    /// The cells that each owner reads or writes.
    mentions: IndexMap<Owner, Vec<Cell>>,
    /// Those that it writes.
    pub(super) writings: FxHashMap<Owner, Vec<Cell>>,
    /// Where each owner's effects can warp to.
    pub(super) landings: FxHashMap<Owner, Vec<Place>>,
    pub(super) expressions: Vec<&'w Expr>,
    pub(super) effects: Vec<&'w Effect>,
    pub(super) unknowables: Vec<Unknowable>,
    /// What each variable is set to; `None` where it is changed by an operator.
    pub(super) assignments: FxHashMap<VariableId, Vec<Option<&'w Expr>>>,
    /// How far each of Yarn's view counts goes.
    pub(super) most_views: Vec<(Cell, u32)>,
    /// See [`Links::steady_menus`].
    pub steady: FxHashSet<(NodeId, Label)>,
    /// The owner of the scripts that are being linked.
    owner: Owner,
}

impl<'w> Links<'w> {
    pub fn new(engine: &Engine<'w>) -> Links<'w> {
        let mut links = Links {
            engine: engine.clone(),
            needs: FxHashMap::default(),
            written: FxHashSet::default(),
            named: FxHashSet::default(),
            mentions: IndexMap::new(),
            writings: FxHashMap::default(),
            steady: FxHashSet::default(),
            landings: FxHashMap::default(),
            expressions: Vec::new(),
            effects: Vec::new(),
            unknowables: Vec::new(),
            assignments: FxHashMap::default(),
            most_views: Vec::new(),
            owner: Owner::Game,
        };
        links.link_game();
        links.link_quests();
        links.link_conversations();
        // These come last, as they ask which entities a script removes.
        for (id, entity) in engine.world.entities.iter() {
            links.link_entity(id, entity);
        }
        for (id, entity) in engine.world.entities.iter() {
            links.link_presence(id, entity);
        }
        links.steady = links.steady_menus();
        links
    }

    pub(super) fn needs(&self, part: Part) -> &[Part] {
        self.needs.get(&part).map_or(&[], Vec::as_slice)
    }

    pub(super) fn varies(&self, cell: Cell) -> bool {
        self.written.contains(&cell)
    }

    pub(super) fn is_named(&self, entity: EntityId) -> bool {
        self.named.contains(&entity)
    }

    pub fn owners(&self) -> impl Iterator<Item = (Owner, &[Cell])> {
        self.mentions.iter().map(|(owner, cells)| (*owner, cells.as_slice()))
    }

    /// An entity, and the nodes of its conversations.
    fn owners_of(&self, entity: EntityId) -> impl Iterator<Item = Owner> {
        let world = self.engine.world;
        let talks = world.entities[entity].npc().into_iter().flat_map(|npc| &npc.talk).filter_map(Ref::id);
        talks.flat_map(|talk| world.conversations[talk].nodes).map(Owner::Node).chain([Owner::Entity(entity)])
    }

    /// The cells that an entity reads or writes, itself or in its conversations.
    pub fn cells_of(&self, entity: EntityId) -> impl Iterator<Item = Cell> {
        self.owners_of(entity).flat_map(|owner| self.mentions.get(&owner).into_iter().flatten().copied())
    }

    /// Those of them that it writes.
    pub fn cells_changed_by(&self, entity: EntityId) -> impl Iterator<Item = Cell> {
        self.owners_of(entity).flat_map(|owner| self.writings.get(&owner).into_iter().flatten().copied())
    }

    /// Where an entity can send the player, itself or in its conversations.
    pub fn landings_of(&self, entity: EntityId) -> impl Iterator<Item = Place> {
        let by_effects =
            self.owners_of(entity).flat_map(|owner| self.landings.get(&owner).into_iter().flatten().copied());
        by_effects.chain(self.engine.world.entities[entity].destination().and_then(Address::place))
    }

    fn link(&mut self, part: Part, needed: Part) {
        self.needs.entry(part).or_default().push(needed);
    }

    fn tie(&mut self, a: Part, b: Part) {
        self.link(a, b);
        self.link(b, a);
    }

    fn mention(&mut self, cell: Cell) -> Part {
        self.mentions.entry(self.owner).or_default().push(cell);
        Part::Cell(cell)
    }

    fn reads(&mut self, reader: Part, cell: Cell) {
        let cell = self.mention(cell);
        self.link(reader, cell);
    }

    fn writes(&mut self, writer: Part, cell: Cell) {
        self.written.insert(cell);
        self.writings.entry(self.owner).or_default().push(cell);
        let cell = self.mention(cell);
        self.link(cell, writer);
    }

    fn hangs_on(&mut self, part: Part, span: Span, what: String) {
        self.unknowables.push(Unknowable { span, what });
        self.link(part, Part::Unknowable(self.unknowables.len() - 1));
    }

    fn link_game(&mut self) {
        let world = self.engine.world;
        self.evaluates(Part::Always, &world.settings.goal);
        for (index, condition) in world.settings.always.iter().enumerate() {
            self.evaluates(Part::Invariant(index), [condition]);
        }
        let has_hazards = |map: &crate::world::Map| {
            (0..map.terrain.len()).any(|index| map.terrain.get(map.terrain.tile(index)) == Some(Terrain::Hazard))
        };
        if world.maps.values().any(has_hazards) {
            self.written.insert(Cell::Health);
        }
        self.link(Part::Always, Part::Cell(Cell::Health));
        self.written.extend((0..self.engine.inputs().len()).map(Cell::Input));
        let formulas = self.engine.world.player_formulas().iter().enumerate();
        self.written.extend(
            formulas
                .filter(|(_, (name, formula))| name != "health" && formula.die > 1)
                .map(|(index, _)| Cell::Formula(index)),
        );
        for (id, variable) in world.variables.iter().filter(|(_, variable)| variable.role == VariableRole::Host) {
            self.written.insert(Cell::Variable(id));
            if self.engine.host_values(id).is_none() {
                self.hangs_on(
                    Part::Cell(Cell::Variable(id)),
                    variable.span,
                    format!("`{}`, which the game's own code sets", variable.id),
                );
            }
        }
        for (id, item) in world.items.iter().filter(|(_, item)| world.settings.host.items.matches(&item.id)) {
            self.hangs_on(
                Part::Cell(Cell::Item(id)),
                item.span,
                format!("`{}`, which the game's own code gives", item.id),
            );
        }
    }

    fn link_quests(&mut self) {
        for (id, quest) in self.engine.world.quests.iter() {
            self.owner = Owner::Quest(id);
            let status = self.mention(Cell::Quest(id));
            self.link(Part::Everything, status);
            self.evaluates(
                status,
                quest
                    .requires
                    .iter()
                    .chain(&quest.fail_when)
                    .chain(quest.stages.values().flat_map(|stage| &stage.until)),
            );
            for effect in quest.stages.values().flat_map(|stage| &stage.run).chain(&quest.reward) {
                self.runs(status, effect);
            }
        }
    }

    fn link_conversations(&mut self) {
        let world = self.engine.world;
        let forks = Forks::new(world);
        let trapping = talks::may_trap(world);
        for (id, conversation) in world.conversations.iter() {
            let part = Part::Conversation(id);
            self.link(Part::Everything, part);
            if world.settings.host.conversations.matches(&conversation.id) {
                self.hangs_on(
                    part,
                    conversation.span,
                    format!("the conversation `{}`, which the game's own code opens", conversation.id),
                );
            }
            for node in conversation.nodes {
                if trapping[node] && Safeguard::Exits.holds() {
                    self.link(Part::Always, part);
                }
                self.link_node(node, &world.nodes[node], &forks);
            }
        }
    }

    fn link_node(&mut self, id: NodeId, node: &'w Node, forks: &Forks) {
        let world = self.engine.world;
        let part = Part::Conversation(node.conversation);
        self.owner = Owner::Node(id);
        let is_wording = |cell| matches!(cell, Some(Cell::Variable(variable)) if world.variables[variable].role == VariableRole::Wording);
        for (label, instruction) in node.code.iter().enumerate() {
            match instruction {
                Instruction::Run(effect) => self.runs(part, effect),
                Instruction::Test { condition, .. } => {
                    self.evaluates(if forks.matters(id, label) { part } else { Part::Everything }, [condition])
                }
                Instruction::Choose(choices) => self.evaluates(part, choices.iter().flat_map(|choice| &choice.when)),
                Instruction::Pick(candidates) => {
                    let reader = if forks.matters(id, label) { part } else { Part::Everything };
                    let views: Vec<_> = candidates
                        .iter()
                        .flat_map(|candidate| &candidate.views)
                        .filter(|views| !is_wording(self.engine.cell_read_by(views)))
                        .collect();
                    let counts = views.iter().filter_map(|views| self.engine.cell_read_by(views));
                    self.most_views.extend(counts.map(|cell| (cell, Candidate::most_views(candidates))));
                    self.evaluates(reader, candidates.iter().flat_map(|candidate| &candidate.when).chain(views));
                }
                Instruction::Jump(target) | Instruction::Detour(target) => {
                    if let Some(target) = target.id() {
                        self.tie(part, Part::Conversation(world.nodes[target].conversation));
                    }
                }
                Instruction::Computed { title, .. } => {
                    self.evaluates(part, [title]);
                    let namespace = world.conversations[node.conversation].namespace;
                    let others = world.conversations.iter().filter(|(_, other)| other.namespace == namespace);
                    for (other, _) in others {
                        self.tie(part, Part::Conversation(other));
                    }
                }
                Instruction::Line(_) | Instruction::Evaluate(_) | Instruction::Goto(_) | Instruction::Stop => {}
            }
        }
        for effect in &node.leave {
            self.runs(part, effect);
        }
    }

    fn link_entity(&mut self, id: EntityId, entity: &'w Entity) {
        let part = Part::Entity(id);
        self.owner = Owner::Entity(id);
        self.link(Part::Everything, part);
        for access in Access::of_entity(id, entity) {
            match access {
                Access::Opens(conversation) => {
                    if let Some(conversation) = conversation.id() {
                        self.link(Part::Conversation(conversation), part);
                        self.evaluates(part, &self.engine.world.conversations[conversation].when);
                    }
                }
                Access::Warps(_) => self.link(Part::Always, part),
                _ => self.link_cells(part, access),
            }
        }
        self.evaluates(part, entity.conditions());
        for effect in entity.effects() {
            self.runs(part, effect);
        }
    }

    /// Whether something stands in the way, or bridges a hole, always matters.
    fn link_presence(&mut self, id: EntityId, entity: &'w Entity) {
        if entity.is_solid() || entity.kind == EntityKind::Bridge {
            self.owner = Owner::Entity(id);
            self.evaluates(Part::Always, &entity.when);
            let leaves_by_itself =
                matches!(&entity.kind, EntityKind::Door(_) | EntityKind::Thing(crate::world::Thing { once: true, .. }));
            if leaves_by_itself || self.is_named(id) {
                self.reads(Part::Always, Cell::Entity(id));
            }
        }
    }

    fn link_cells(&mut self, part: Part, access: Access) {
        for cell in access.cells(self.engine.world) {
            if access.only_reads() {
                self.reads(part, cell);
            } else {
                self.writes(part, cell);
            }
        }
    }

    fn evaluates(&mut self, reader: Part, expressions: impl IntoIterator<Item = &'w Expr>) {
        for expression in expressions {
            let part = Part::Expression(self.expressions.len());
            self.expressions.push(expression);
            self.link(reader, part);
            expression.walk(&mut |piece| self.link_piece(part, piece));
        }
    }

    fn link_piece(&mut self, reader: Part, piece: &Expr) {
        if let Some(cell) = self.engine.cell_read_by(piece) {
            if let Cell::Entity(entity) = cell {
                self.named.insert(entity);
            }
            return self.reads(reader, cell);
        }
        let ExprKind::Call(call) = &piece.kind else { return };
        let functions = &self.engine.world.settings.host.functions;
        match call.callee() {
            Some(Callee::Query(Query::At(address))) => {
                if let Some(place) = address.place() {
                    self.link(reader, Part::Place(place));
                }
            }
            Some(Callee::Host(function))
                if function.is_none_or(|function| functions[function.index()].values.len() > 1) =>
            {
                self.hangs_on(
                    reader,
                    piece.span,
                    format!("this call of the host's `{}`, whose arguments are not written out", call.name),
                );
            }
            _ => {}
        }
    }

    /// `cause` is what decides whether the effect runs.
    fn runs(&mut self, cause: Part, effect: &'w Effect) {
        let part = Part::Effect(self.effects.len());
        self.effects.push(effect);
        self.link(part, cause);
        match &effect.kind {
            EffectKind::Say(_) | EffectKind::Invalid | EffectKind::Host { meaning: None, .. } => {}
            EffectKind::Host { meaning: Some(meaning), .. } => self.runs(part, meaning),
            EffectKind::If { condition, then } => {
                self.evaluates(if Safeguard::Guards.holds() { part } else { Part::Everything }, [condition]);
                self.runs(part, then);
            }
            kind => {
                for access in Access::of_effect(kind) {
                    self.link_access(part, kind, access);
                }
                self.evaluates(part, effect.expressions());
            }
        }
    }

    fn link_access(&mut self, part: Part, effect: &'w EffectKind, access: Access) {
        match (access, effect) {
            (Access::Sets(variable), EffectKind::Set { operator, value, .. }) => {
                if let Some(id) = variable.id() {
                    self.assignments.entry(id).or_default().push(operator.is_none().then_some(value));
                }
            }
            // A quest that sends one back to a stage can keep settling from ending, which always matters.
            (Access::Advances(quest), EffectKind::Advance { stage: Some(_), .. }) => {
                if let (Some(quest), Owner::Quest(_)) = (quest.id(), self.owner) {
                    self.link(Part::Always, Part::Cell(Cell::Quest(quest)));
                }
            }
            (Access::UsesUp(entity), _) => {
                self.named.insert(entity);
            }
            // Where nothing hurts, healing changes nothing. So it does not count as making health vary.
            (Access::Heals, EffectKind::Heal(amount))
                if amount.as_literal().and_then(Value::as_number).is_some_and(|amount| amount >= 0.0) =>
            {
                self.link(Part::Cell(Cell::Health), part);
                self.writings.entry(self.owner).or_default().push(Cell::Health);
                return;
            }
            (Access::Warps(address), _) => {
                self.landings.entry(self.owner).or_default().extend(address.place());
                self.link(Part::Always, part);
            }
            (Access::Opens(conversation), _) => {
                self.link(Part::Talks, part);
                if let Some(conversation) = conversation.id() {
                    self.tie(Part::Talks, Part::Conversation(conversation));
                }
            }
            _ => {}
        }
        self.link_cells(part, access);
    }
}
