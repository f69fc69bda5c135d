//! Films the playthroughs of one project, whichever engine plays them.

use super::gif::{self, Extent, Gif};
use super::rpgmaker::{self, Images};
use crate::diagnostic::Error;
use crate::engine::Engine;
use crate::play::rpgmaker::{Engine as RpgMakerEngine, Replay};
use crate::project::Project;
use crate::world::{Playthrough, Settings};

pub enum Studio<'p> {
    Native(Engine<'p>),
    RpgMaker { engine: Box<RpgMakerEngine<'p>>, images: Images<'p>, settings: &'p Settings },
}

impl<'p> Studio<'p> {
    pub fn of(project: &'p Project) -> Studio<'p> {
        let Some(data) = project.rpgmaker() else { return Studio::Native(Engine::new(project.world())) };
        let engine = Box::new(RpgMakerEngine::new(data));
        let images = Images::new(data, &project.files);
        Studio::RpgMaker { engine, images, settings: &project.world().settings }
    }

    /// `None` if the game cannot start. A step that fails ends the film, with its message.
    pub fn film(&self, playthrough: &Playthrough, extent: Extent, zoom: u16) -> Result<Option<Gif>, Error> {
        match self {
            Studio::Native(engine) => gif::film(engine, playthrough, extent, zoom),
            Studio::RpgMaker { engine, images, settings } => {
                let replay = Replay::of(engine, settings, playthrough);
                replay.map(|replay| rpgmaker::film::film(images, replay, extent, zoom)).transpose()
            }
        }
    }

    /// What the films so far lack, if anything.
    pub fn remark(&self) -> Option<String> {
        if let Studio::RpgMaker { images, .. } = self { images.remark() } else { None }
    }
}
