//! Follows how each character looks during play, which the engine's state leaves out.

use rustc_hash::FxHashMap;

use super::figures::{Figure, Picture, Role, STANDING};
use crate::engine::rpgmaker::{Scene, Sighting, Who};
use crate::script::Tile;
use crate::world::rpgmaker::{CharacterImage, Data, Look, Wearer};

/// The pictures of a walk, each for so many frames.
const WALK: [u8; 4] = [STANDING, 2, STANDING, 0];
const FRAMES_A_PATTERN: u64 = 8;

pub fn actor_image(data: &Data, actor: u32) -> Option<CharacterImage> {
    let actor = data.actors.get(actor)?;
    CharacterImage::new(actor.character_image.clone(), actor.character_index)
}

pub struct Cast<'a> {
    data: &'a Data,
    map: u32,
    actors: FxHashMap<u32, Option<CharacterImage>>,
    changes: FxHashMap<Who, Changes>,
    /// The changes of this frame. They wait for its end, when it is known which page each event is on.
    pending: Vec<(Who, Look)>,
}

/// What routes and commands have done to one character.
#[derive(Default)]
struct Changes {
    /// With the page that it is in force for.
    picture: Option<(Option<u16>, Picture)>,
    is_transparent: bool,
    opacity: Option<u8>,
}

impl<'a> Cast<'a> {
    pub fn new(data: &'a Data, map: u32) -> Cast<'a> {
        let pending = vec![(Who::Player, Look::Transparent(data.system.starts_transparent))];
        Cast { data, map, actors: FxHashMap::default(), changes: FxHashMap::default(), pending }
    }

    pub fn change(&mut self, who: Who, look: &Look) {
        self.pending.push((who, look.clone()));
    }

    pub fn obey(&mut self, wearer: Wearer, look: &Look) {
        match (wearer, look) {
            (Wearer::Actor(actor), Look::Image(image)) => {
                self.actors.insert(actor, image.clone());
                self.reset_player_image();
            }
            (Wearer::Vehicle(index), _) => self.change(Who::Vehicle(index), look),
            _ => self.change(Who::Player, look),
        }
    }

    /// The player looks like the party's leader again.
    pub fn reset_player_image(&mut self) {
        self.changes.entry(Who::Player).or_default().picture = None;
    }

    /// Brings the looks up to date with the end of a frame.
    pub fn settle(&mut self, scene: &Scene) {
        for (who, look) in self.pending.drain(..) {
            let changes = self.changes.entry(who).or_default();
            match look {
                Look::Image(image) => changes.picture = Some((scene.page_of(who), image.into())),
                Look::Transparent(is_on) => changes.is_transparent = is_on,
                Look::Opacity(opacity) => changes.opacity = Some(opacity),
            }
        }
        if std::mem::replace(&mut self.map, scene.map) != scene.map {
            self.changes.retain(|who, _| !matches!(who, Who::Event(_)));
        }
        for (&who, changes) in &mut self.changes {
            changes.picture.take_if(|(page, _)| *page != scene.page_of(who));
        }
    }

    /// `None` for one that cannot be seen.
    pub fn figure(&self, scene: &Scene, seen: &Sighting, frame: u64) -> Option<Figure> {
        let member = |place: usize| {
            let actor = scene.party.get(place);
            let image =
                actor.and_then(|&id| self.actors.get(&id).cloned().unwrap_or_else(|| actor_image(self.data, id)));
            Figure::standing(image.into(), if place == 0 { Role::Player } else { Role::Follower }, Tile::default())
        };
        let (mut figure, has_walking_animation) = match seen.who {
            Who::Player => (member(0), true),
            Who::Follower(index) => (member(index + 1), true),
            Who::Vehicle(index) => {
                let picture = self.data.system.vehicle_images[index].clone().into();
                (Figure::standing(picture, Role::Vehicle, Tile::default()), true)
            }
            Who::Event(index) => {
                let page = &self.data.map(scene.map)?.events[index].pages[usize::from(scene.page_of(seen.who)?)];
                (Figure::of_page(page, Tile::default()), page.has_walking_animation)
            }
        };
        if let Some((_, picture)) = self.changes.get(&seen.who).and_then(|changes| changes.picture.as_ref()) {
            figure.picture = picture.clone();
        }
        // Followers fade with the player.
        let fading = self.changes.get(if matches!(seen.who, Who::Follower(_)) { &Who::Player } else { &seen.who });
        if fading.is_some_and(|changes| changes.is_transparent) {
            return None;
        }
        if seen.is_walking && has_walking_animation {
            figure.pattern = WALK[(frame / FRAMES_A_PATTERN) as usize % WALK.len()];
        }
        let Sighting { at, height, direction, priority, .. } = *seen;
        let opacity = fading.and_then(|changes| changes.opacity);
        Some(Figure { at, height, direction, priority, opacity: opacity.unwrap_or(255), ..figure })
    }
}
