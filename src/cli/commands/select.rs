//! `schemacomp select`.

use crate::cli::args::Global;
use crate::cli::status::{Failure, Status};

#[derive(clap::Args)]
pub(crate) struct Args {}

#[derive(Default, serde::Deserialize)]
pub(crate) struct Settings {}

pub(crate) fn run(_args: &Args, _global: &Global) -> Result<Status, Failure> {
    Err(Failure::new("not built yet"))
}
