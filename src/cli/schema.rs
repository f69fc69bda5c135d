//! `questwright schema`.

use super::Outcome;
use crate::diagnostic::Error;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Outcome {
    Err(Error::Usage("`schema` is not built yet".into()))
}
