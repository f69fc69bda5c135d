//! `questwright render`.

use super::Outcome;
use crate::diagnostic::Error;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Outcome {
    Err(Error::Usage("`render` is not built yet".into()))
}
