//! Makes a sprite of each image that an entity or the player names in place of one.

use rustc_hash::FxHashMap;

use crate::import::files::join;
use crate::import::{FileKind, Files};
use crate::script::{Ref, SpriteId, normalized};
use crate::world::{Sprite, World};

/// An image is named by its path from the project folder or from the map's, with or without its ending. The name is
/// rewritten to the new sprite's id. One that fits no image is left for the linker to report.
pub fn define(world: &mut World, found: &[String], files: &Files) {
    let is_unknown =
        |name: &Option<Ref<SpriteId>>| name.as_ref().is_some_and(|name| world.sprites.find(&name.name).is_none());
    let entities: Vec<_> =
        world.entities.iter().filter(|(_, entity)| is_unknown(&entity.sprite)).map(|(id, _)| id).collect();
    let is_players_unknown = is_unknown(&world.settings.player.sprite);
    if entities.is_empty() && !is_players_unknown {
        return;
    }
    let images = images_by_name(found);
    if is_players_unknown {
        let mut name = world.settings.player.sprite.take();
        resolve(&mut name, world, &images, files);
        world.settings.player.sprite = name;
    }
    for entity in entities {
        let mut name = world.entities[entity].sprite.take();
        resolve(&mut name, world, &images, files);
        world.entities[entity].sprite = name;
    }
}

/// Each image's path, by that path with and without its ending.
fn images_by_name(found: &[String]) -> FxHashMap<String, &str> {
    let mut images = FxHashMap::default();
    for path in found.iter().filter(|path| FileKind::Image.fits(path)) {
        let stem = path.rsplit_once('.').map_or(path.as_str(), |(stem, _)| stem);
        images.entry(normalized(stem).into_owned()).or_insert(path.as_str());
        images.insert(normalized(path).into_owned(), path.as_str());
    }
    images
}

fn resolve(name: &mut Option<Ref<SpriteId>>, world: &mut World, images: &FxHashMap<String, &str>, files: &Files) {
    let Some(name) = name else { return };
    let beside = files.sources().get(name.span.file).map(|source| join(source.folder(), &name.name));
    let mut paths = [join("", &name.name)].into_iter().chain(beside);
    let Some(image) = paths.find_map(|path| files.image(images.get(&*normalized(&path))?)) else { return };
    let sprite = Sprite::of_loose_image(image.clone());
    let shows_it = |other: &Sprite| other.images().iter().any(|own| own.file == image.file);
    // Where a sprite's file uses the image or has the id already, the author most likely means that sprite.
    match world.sprites.find(&sprite.id).map(|other| &world.sprites[other]) {
        Some(other) if other.is_loose_image() && shows_it(other) => name.name = sprite.id,
        None if !world.sprites.values().any(shows_it) => {
            name.name.clone_from(&sprite.id);
            world.sprites.insert(sprite.id.clone(), sprite);
        }
        _ => {}
    }
}
