//! Turns a folder into a project: a small game if it has no content, and else a manifest for what it has.
//!
//! Never overwrites a file, and leaves nothing half written.

pub mod detect;
mod rpgmaker;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use self::detect::Folder;
use crate::diagnostic::{Error, listed};
use crate::project::{MANIFEST, Project, Request, manifest_in};

macro_rules! embedded {
    ($($name:literal,)*) => { &[$(($name, include_bytes!(concat!("game/", $name))),)*] };
}

/// The manifest comes last, so that a folder is only a project once the game is whole.
const GAME: &[(&str, &[u8])] = embedded![
    "art/chest.png",
    "art/chest.sprite.ron",
    "art/coin.png",
    "art/coin.sprite.ron",
    "art/gardener.png",
    "art/gardener.sprite.ron",
    "art/hero.png",
    "art/hero.sprite.ron",
    "art/tiles.png",
    "maps/garden.map.ron",
    "quests/seeds.quest.ron",
    "talk/gardener.talk.ron",
    "win.play.ron",
    "world.data.ron",
    "questwright.ron",
];

/// What was written.
pub enum Started {
    Game {
        files: usize,
    },
    /// With what the author should know about the guesses in it.
    Manifest {
        notes: Vec<String>,
    },
    /// A manifest for an RPG Maker game, with what was read of that.
    RpgMaker {
        notes: Vec<String>,
    },
}

pub fn start(folder: &Path) -> Result<Started, Error> {
    if folder.is_file() {
        return Err(Error::Usage(format!("`{}` is a file: name a folder, new or old", folder.display())));
    }
    if let Some(name) = manifest_in(folder) {
        let message = format!("`{}` exists already, so nothing was written", folder.join(name).display());
        return Err(Error::Usage(message));
    }
    fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let project = Project::open(&Request { path: Some(folder.to_owned()), folder_alone: true, ..Request::default() })?;
    if let Some(data) = project.rpgmaker() {
        write_new(folder, &[(MANIFEST, rpgmaker::manifest(data).as_bytes())])?;
        return Ok(Started::RpgMaker { notes: project.extent().lines });
    }
    match detect::guess(folder)? {
        Folder::HasContent { manifest, notes } => {
            write_new(folder, &[(MANIFEST, manifest.as_bytes())])?;
            Ok(Started::Manifest { notes })
        }
        Folder::HasNone { has_images } => {
            let files = &GAME[..GAME.len() - 1];
            let manifest = String::from_utf8_lossy(GAME[GAME.len() - 1].1);
            let mut manifest = manifest.into_owned();
            // `pack` took the folder's images before, and must go on doing so.
            if has_images {
                manifest.insert_str(manifest.rfind(')').unwrap_or(0), detect::EVERY_IMAGE);
            }
            write_new(folder, &[files, &[(MANIFEST, manifest.as_bytes())]].concat())?;
            Ok(Started::Game { files: GAME.len() })
        }
    }
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Writes all of the files or none.
fn write_new(folder: &Path, files: &[(&str, &[u8])]) -> Result<(), Error> {
    let taken: Vec<_> = files.iter().map(|file| file.0).filter(|name| exists(&folder.join(name))).collect();
    if !taken.is_empty() {
        let message = format!("the new game would overwrite {}: name an empty folder", listed(taken, "and"));
        return Err(Error::Usage(message));
    }
    let mut created = Vec::new();
    let outcome = files.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        create(&path, bytes, &mut created).map_err(Error::io("write", &path))
    });
    if outcome.is_err() {
        // The first failure is the one to report.
        for path in &created {
            _ = fs::remove_file(path);
        }
    }
    outcome
}

fn create(path: &Path, bytes: &[u8], created: &mut Vec<PathBuf>) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::create_new(path)?;
    created.push(path.to_owned());
    file.write_all(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_of_the_game_is_embedded() {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/init/game");
        let on_disk = ignore::Walk::new(&source).flatten().filter(|entry| entry.path().is_file()).count();
        assert_eq!(on_disk, GAME.len());
    }

    #[test]
    fn a_failed_write_takes_back_the_earlier_files() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("maps"), "a file where a folder must go").unwrap();
        assert!(write_new(folder.path(), GAME).is_err());
        assert!(!folder.path().join("art/hero.png").exists());
    }
}
