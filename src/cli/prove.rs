//! `questwright prove`.

use super::Outcome;
use crate::diagnostic::Error;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Outcome {
    Err(Error::Usage("`prove` is not built yet".into()))
}
