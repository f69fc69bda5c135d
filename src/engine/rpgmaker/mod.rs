//! RPG Maker's rules of play, frame for frame, with no screen and no plugins.
//!
//! A [`State`] is a plain value. A [`Machine`] borrows its parts and moves them on; each file here adds one
//! group of rules to it. `frame.rs` has the order of a frame, and `input.rs` what stands in for the player
//! and the screen. Switches, variables and the party's things are cells behind a [`Medium`], so that a caller
//! can watch them, or settle them only when they are read.
//!
//! What looks like a mistake here is most likely the original's, on which games rely. Each has a comment and a test.

mod actor;
mod battle;
mod camera;
mod character;
mod commands;
mod events;
mod facts;
mod fingerprint;
mod floor;
mod flow;
mod frame;
mod game;
mod input;
mod interpreter;
mod jump;
mod message;
mod movement;
mod operands;
mod party;
mod player;
mod routes;
mod sight;
mod staging;
mod state;
mod steady;
mod surroundings;
mod vehicles;

pub use character::Who;
pub use facts::{Facts, Medium, Notice};
pub use game::{Beginning, Game};
pub use input::{IDLE_FRAMES, Input};
pub use jump::Jump;
pub use message::Question;
pub use movement::Blocker;
pub use sight::Sighting;
pub use state::{Crash, Scene, State, Status};
pub use surroundings::EventInPlay;
pub use vehicles::AIRSHIP;

use rustc_hash::FxHashMap;

use self::state::{NextScreen, Tally};
use crate::world::rpgmaker::{Button, Data, Edition, Map, Op, Owner, Site, Trigger};

/// A game's data, and what is worked out from it once.
pub struct Engine<'d> {
    pub data: &'d Data,
    /// Each with its switch.
    autorun_common_events: Vec<(u32, u32)>,
    parallel_common_events: Vec<(u32, u32)>,
    /// The lists that throw as soon as they start, each with the command that is the cause.
    failing_preloads: FxHashMap<Owner, Site>,
    /// In tiles.
    screen: character::Coordinates,
    /// Stands in for the map until the first one is loaded.
    no_map: Map,
}

impl<'d> Engine<'d> {
    pub fn new(data: &'d Data) -> Engine<'d> {
        let triggered = |trigger| {
            let events = data.common_events.iter().filter(|(_, event)| event.trigger == Some(trigger));
            events.map(|(id, event)| (id, event.switch)).collect()
        };
        Engine {
            data,
            autorun_common_events: triggered(Trigger::Autorun),
            parallel_common_events: triggered(Trigger::Parallel),
            failing_preloads: failing_preloads(data),
            screen: camera::screen_in_tiles(&data.system),
            no_map: Map::default(),
        }
    }

    /// MV loads the images of a whole list when it starts, and throws on an animation or a tileset that is not there.
    pub fn fails_to_preload(data: &Data, op: &Op) -> bool {
        let preloads = !data.version.is_mz() && !data.version.is_before(Edition::Mv, [1, 5, 0]);
        preloads
            && match *op {
                Op::Animation { id, .. } => id > 0 && data.animations.lacks(id),
                Op::Tileset(id) => data.tilesets.lacks(id),
                _ => false,
            }
    }
}

fn failing_preloads(data: &Data) -> FxHashMap<Owner, Site> {
    let failing = data.all_commands().filter(|(_, command)| Engine::fails_to_preload(data, &command.op));
    let mut lists: FxHashMap<Owner, Site> = failing.map(|(site, _)| (site.owner, site)).collect();
    // The preloading follows calls of common events.
    let mut known = 0;
    while lists.len() > known {
        known = lists.len();
        for (site, command) in data.all_commands() {
            if let Op::Call(id) = command.op
                && let Some(&cause) = lists.get(&Owner::CommonEvent(id))
            {
                lists.entry(site.owner).or_insert(cause);
            }
        }
    }
    lists
}

/// Play cannot go on.
type Played<T = ()> = Result<T, Box<Crash>>;

pub struct Machine<'a> {
    engine: &'a Engine<'a>,
    data: &'a Data,
    /// The one that the player is on, and the flags of its tileset.
    map: &'a Map,
    flags: &'a [u16],
    pub scene: &'a mut Scene,
    tally: &'a mut Tally,
    medium: &'a mut dyn Medium,
    held: Option<Button>,
    /// This is the first frame in which the key is held.
    just_pressed: bool,
    /// The screen that a command has asked for. No interpreter runs on until the frame ends and it opens.
    next_screen: Option<NextScreen>,
    /// The map's interpreter has been taken out of the scene to run.
    in_main_interpreter: bool,
    /// How many have run since this machine was made.
    commands_run: u64,
    steady: steady::SteadyLists,
}

impl<'a> Machine<'a> {
    pub fn new(engine: &'a Engine<'a>, state: &'a mut State, medium: &'a mut dyn Medium) -> Machine<'a> {
        let data = engine.data;
        Machine {
            engine,
            data,
            map: data.map(state.scene.map).unwrap_or(&engine.no_map),
            flags: data.tileset_flags(state.scene.tileset),
            scene: &mut state.scene,
            tally: &mut state.tally,
            medium,
            held: None,
            just_pressed: false,
            next_screen: None,
            in_main_interpreter: false,
            commands_run: 0,
            steady: steady::SteadyLists::default(),
        }
    }

    fn is_mz(&self) -> bool {
        self.data.version.is_mz()
    }

    pub fn map(&self) -> &'a Map {
        self.map
    }

    pub fn commands_run(&self) -> u64 {
        self.commands_run
    }
}
