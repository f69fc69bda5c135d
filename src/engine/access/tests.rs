//! Plays every kind of effect and entity from many states, and compares what the machine touches with what is declared.

use std::collections::BTreeSet;

use super::Access;
use crate::engine::machine::Task;
use crate::engine::{Cell, Dice, Engine, Halt, Machine, Medium, Roll, Scene};
use crate::project::Project;
use crate::script::{Expr, Value, VariableId};
use crate::world::Verb;

const MAP: &str = r#"(collision: ["............"], entities: [
    Spot(id: "spot", at: (0, 0)),
    Warp(at: (1, 0), to: "0,0", when: "$n > 0"),
    Pickup(at: (2, 0), item: "gold"),
    Chest(at: (3, 0), key: "key", items: {"gold": 2, "gem": 1}, pick: "has('gem')"),
    Door(id: "door", at: (4, 0), key: "key", keep_key: true, opens_when: "rep('crown') > 0"),
    Npc(at: (5, 0), talk: ["chat"], steal: ["give gold"]),
    Building(at: (6, 0), door: (6, 0), to: "0,0"),
    Bridge(at: (7, 0)),
    Thing(at: (8, 0), once: true, touch: ["say Hello."]),
    Thing(at: (9, 0), grab: [
        "give gold $n", "take gold 2", "buy gem 1", "set $n += 1", "if has('key'): say Yes.", "start q", "advance q",
        "complete q", "fail q", "warp m:0,0", "remove m:door", "hurt 1", "heal 1", "rep crown 10", "talk chat",
    ]),
])"#;
const DATA: &str = r#"(
    items: {"gold": (), "gem": (max: 1), "key": ()},
    variables: {"$n": 0},
    factions: {"crown": (allies: ["church"], enemies: ["thieves"]), "church": (), "thieves": ()},
)"#;

#[derive(Debug, Default, PartialEq)]
struct Touched {
    /// Read or written.
    cells: BTreeSet<Cell>,
    written: BTreeSet<Cell>,
}

/// Gives each read a random small value, so that every branch of a rule is taken.
struct Spy {
    dice: Dice,
    touched: Touched,
}

impl Medium for Spy {
    fn number(&mut self, cell: Cell) -> i32 {
        // It never changes, so nobody needs to know who reads it.
        if cell != Cell::FullHealth {
            self.touched.cells.insert(cell);
        }
        self.dice.below(4) as i32
    }

    fn set_number(&mut self, cell: Cell, _: i32) {
        self.touched.cells.insert(cell);
        self.touched.written.insert(cell);
    }

    fn variable(&mut self, variable: VariableId) -> Value {
        Value::Number(self.number(Cell::Variable(variable)) as f32)
    }

    fn set_variable(&mut self, variable: VariableId, _: Value) {
        self.set_number(Cell::Variable(variable), 0);
    }

    fn roll(&mut self, roll: Roll) -> Result<f32, Halt> {
        self.dice.roll(roll)
    }
}

type Begin<'a, 'w> = dyn Fn(&mut Machine<'_, 'w>) -> Result<(), Halt> + 'a;

/// What each of `begins` and its own further steps touch. The effects and conversations that it starts answer for themselves.
fn played<'w>(engine: &Engine<'w>, begins: &[&Begin<'_, 'w>]) -> Touched {
    let mut spy = Spy { dice: Dice::new(1), touched: Touched::default() };
    for begin in begins.iter().cycle().take(1000) {
        let mut scene = Scene::default();
        let mut machine = Machine::new(engine, &mut scene, &mut spy);
        begin(&mut machine).unwrap();
        while let Some(task) = machine.agenda.tasks.last() {
            if matches!(task, Task::Run(_) | Task::Converse) {
                machine.agenda.tasks.pop();
            } else {
                machine.advance().unwrap();
            }
        }
    }
    spy.touched
}

fn declared<'w>(engine: &Engine, accesses: Vec<Access>, expressions: impl Iterator<Item = &'w Expr>) -> Touched {
    let mut touched = Touched::default();
    for access in accesses {
        touched.cells.extend(access.cells(engine.world));
        if !access.only_reads() {
            touched.written.extend(access.cells(engine.world));
        }
    }
    for expression in expressions {
        expression.walk(&mut |part| touched.cells.extend(engine.cell_read_by(part)));
    }
    touched
}

#[test]
fn the_machine_touches_just_the_cells_that_are_declared() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("m.map.ron", MAP),
        ("m.data.ron", DATA),
        ("q.quest.ron", r#"(stages: [(id: "only")])"#),
        ("chat.talk.ron", r#"(nodes: {"start": (text: "Hi.")})"#),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let project = Project::load(folder.path()).unwrap();
    let engine = Engine::new(project.world());
    assert_eq!(engine.world.entities.len(), 10);

    for (id, entity) in engine.world.entities.iter() {
        let real = played(
            &engine,
            &[
                &|machine| machine.touch(id, true),
                &|machine| machine.use_verb(Verb::Talk, id),
                &|machine| machine.use_verb(Verb::Grab, id),
                &|machine| machine.use_verb(Verb::Steal, id),
            ],
        );
        assert_eq!(real, declared(&engine, Access::of_entity(id, entity), entity.conditions()), "{entity:?}");
        for effect in entity.effects() {
            let real = played(&engine, &[&|machine| machine.run(effect)]);
            assert_eq!(real, declared(&engine, Access::of_effect(&effect.kind), effect.expressions()), "{effect:?}");
        }
    }
}
