//! Which entities, nodes, choices and quest stages play has touched, and where the others are written.

use rustc_hash::FxHashSet;

use super::{Watcher, rpgmaker};
use crate::diagnostic::{Sources, Span};
use crate::engine::{Event, Game, QuestStatus};
use crate::project::Project;
use crate::script::{EntityId, NodeId, Place, QuestId, StageId};
use crate::world::rpgmaker::{Owner, Site};
use crate::world::{Entity, EntityKind, Instruction, Label, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Entity(EntityId),
    Node(NodeId),
    /// A choice, by its node, the label of its `Choose`, and its index in that menu.
    Choice(NodeId, Label, usize),
    Stage(QuestId, StageId),
    /// A map of an RPG Maker game that the player stood on.
    Map(u32),
    /// An event of an RPG Maker game, by its map's number and its own.
    Event(u32, u32),
    /// A page or a common event.
    List(Owner),
    Command(Site),
    /// A choice of an RPG Maker game, by its Show Choices command and its index there.
    Answer(Site, usize),
}

#[derive(Clone, Debug, Default)]
pub struct Touched(FxHashSet<Part>);

impl Touched {
    pub fn note(&mut self, event: &Event) {
        self.0.extend(match *event {
            Event::Met(entity) => Some(Part::Entity(entity)),
            Event::Entered(node) => Some(Part::Node(node)),
            Event::Chose(node, label, index) => Some(Part::Choice(node, label, index)),
            Event::Quest(quest, QuestStatus::Active(stage)) => Some(Part::Stage(quest, stage)),
            _ => None,
        });
    }

    pub fn insert(&mut self, part: Part) {
        self.0.insert(part);
    }

    /// A list of an RPG Maker game has run. A page counts for its event too.
    pub fn insert_list(&mut self, owner: Owner) {
        self.insert(Part::List(owner));
        if let Some((map, event)) = owner.event() {
            self.insert(Part::Event(map, event));
        }
    }

    pub fn has(&self, part: Part) -> bool {
        self.0.contains(&part)
    }

    pub fn iter(&self) -> impl Iterator<Item = Part> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, other: Touched) {
        self.0.extend(other.0);
    }
}

impl Watcher for Touched {
    fn event(&mut self, _: &mut Game, event: &Event) {
        self.note(event);
    }
}

/// How much of the game was played.
#[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
pub struct Coverage {
    pub entities: Tally,
    pub nodes: Tally,
    pub choices: Tally,
    pub stages: Tally,
    /// Only for an RPG Maker game, whose events count as entities, and whose pages and common events as nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<CommandTally>,
}

#[derive(Clone, Copy, Debug, serde::Serialize, schemars::JsonSchema)]
pub struct CommandTally {
    pub run: usize,
    pub total: usize,
}

#[derive(Clone, Debug, Default, serde::Serialize, schemars::JsonSchema)]
pub struct Tally {
    pub touched: usize,
    pub total: usize,
    /// By file and line.
    pub untouched: Vec<Untouched>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema)]
pub struct Untouched {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// An entity's address, a node's or stage's id after that of its owner, or a choice's text.
    pub name: String,
}

impl Coverage {
    pub fn of(project: &Project, touched: &Touched) -> Coverage {
        let world = project.world();
        let sources = project.files.sources();
        let tally = |parts: &mut dyn Iterator<Item = Listed>| Tally::of(parts, sources, touched);
        if let Some(data) = project.rpgmaker() {
            return Coverage {
                entities: tally(&mut rpgmaker::parts::events(data)),
                nodes: tally(&mut rpgmaker::parts::lists(data)),
                choices: tally(&mut rpgmaker::parts::choices(data)),
                stages: Tally::default(),
                commands: Some(rpgmaker::parts::commands(data, touched)),
            };
        }
        Coverage {
            entities: tally(&mut entities(world)),
            nodes: tally(&mut nodes(world)),
            choices: tally(&mut choices(world)),
            stages: tally(&mut stages(world)),
            commands: None,
        }
    }

    /// Each tally, after its noun in the singular and in the plural.
    pub fn tallies(&self) -> Vec<(&'static str, &'static str, &Tally)> {
        if self.commands.is_some() {
            let choices = ("choice", "choices", &self.choices);
            return vec![("event", "events", &self.entities), ("page", "pages", &self.nodes), choices];
        }
        vec![
            ("entity", "entities", &self.entities),
            ("node", "nodes", &self.nodes),
            ("choice", "choices", &self.choices),
            ("stage", "stages", &self.stages),
        ]
    }

    /// Everything untouched, by file and line, with its kind.
    pub fn untouched(&self) -> Vec<(&Untouched, &'static str)> {
        let tallies = self.tallies().into_iter();
        let mut all: Vec<_> =
            tallies.flat_map(|(kind, _, tally)| tally.untouched.iter().map(move |part| (part, kind))).collect();
        all.sort();
        all
    }

    /// "3 of 4 entities, 2 of 2 nodes, …"
    pub fn summary(&self) -> String {
        let tallies = self.tallies().into_iter().map(|(_, kinds, tally)| (tally.touched, tally.total, kinds));
        let all = tallies.chain(self.commands.map(|commands| (commands.run, commands.total, "commands")));
        all.map(|(touched, total, kinds)| format!("{touched} of {total} {kinds}")).collect::<Vec<_>>().join(", ")
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.untouched_lines().chain([format!("Covered {}.", self.summary())])
    }

    pub fn untouched_lines(&self) -> impl Iterator<Item = String> {
        let line = |(Untouched { file, line, column, name }, kind): (&Untouched, &str)| {
            format!("{file}:{line}:{column}: untouched {kind} `{name}`")
        };
        self.untouched().into_iter().map(line)
    }
}

/// A part, where it is written, and its name.
pub(super) type Listed = (Part, Span, String);

impl Tally {
    fn of(parts: &mut dyn Iterator<Item = Listed>, sources: &Sources, touched: &Touched) -> Tally {
        let mut tally = Tally::default();
        for (part, span, name) in parts {
            tally.total += 1;
            if touched.has(part) {
                tally.touched += 1;
            } else if let Some(source) = sources.get(span.file) {
                let (line, column) = source.position(span.start as usize);
                tally.untouched.push(Untouched { file: source.path.clone(), line, column, name });
            }
        }
        tally.untouched.sort();
        tally
    }
}

/// Whether it only names a place or is only scenery, so that there is nothing about it to test.
fn is_inert(entity: &Entity) -> bool {
    entity.info.is_none()
        && match &entity.kind {
            EntityKind::Spot => true,
            EntityKind::Thing(_) => entity.effects().next().is_none(),
            EntityKind::Building(building) => building.door.is_none(),
            _ => false,
        }
}

fn entities(world: &World) -> impl Iterator<Item = Listed> {
    let entities = world.entities.iter().filter(|(_, entity)| !is_inert(entity));
    entities.map(|(id, entity)| (Part::Entity(id), entity.span, world.address_of(Place::Entity(id))))
}

fn nodes(world: &World) -> impl Iterator<Item = Listed> {
    world.nodes.iter().filter_map(|(id, node)| Some((Part::Node(id), node.span, world.name_of_node(node)?)))
}

fn choices(world: &World) -> impl Iterator<Item = Listed> {
    let code = world.nodes.iter().flat_map(|(id, node)| node.code.iter().enumerate().map(move |entry| (id, entry)));
    code.flat_map(|(node, (label, instruction))| {
        let choices = if let Instruction::Choose(choices) = instruction { &choices[..] } else { &[] };
        choices.iter().enumerate().map(move |(index, choice)| {
            (Part::Choice(node, label, index), choice.line.text.span, choice.line.text.outline().trim().to_owned())
        })
    })
}

fn stages(world: &World) -> impl Iterator<Item = Listed> {
    world.quests.iter().flat_map(|(id, quest)| {
        let stages = quest.stages.iter();
        stages.map(move |(index, stage)| (Part::Stage(id, index), stage.span, format!("{}/{}", quest.id, stage.id)))
    })
}
