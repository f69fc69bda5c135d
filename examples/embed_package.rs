//! Keeps a package inside the executable, so that its game can outlive any function, as in an engine's resources.

use std::sync::LazyLock;

use questwright::{Error, Game, Package};

// With the build script of `build_script.rs`: `include_bytes!(concat!(env!("OUT_DIR"), "/game.zip"))`.
const ARCHIVE: &[u8] = include_bytes!("../fixtures/frozen/package.zip");

static PACKAGE: LazyLock<Package> = LazyLock::new(|| Package::from_zip(ARCHIVE).unwrap());

fn new_game(seed: u64) -> Result<Game<'static>, Error> {
    PACKAGE.start(seed)
}

fn main() -> Result<(), Error> {
    let game = new_game(1)?;
    println!("{} starts on {} at {:?}", PACKAGE.name(), game.map(), game.tile());
    Ok(())
}
