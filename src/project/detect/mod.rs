//! Guesses an existing game's conventions from its maps.

use std::path::Path;

use crate::diagnostic::Error;

pub struct Guess {
    pub manifest: String,
    pub notes: Vec<String>,
}

pub fn guess(_root: &Path) -> Result<Option<Guess>, Error> {
    Ok(None)
}
