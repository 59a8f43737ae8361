//! `schemacomp tokens`.

use std::num::NonZeroU64;

use super::format::Format;
use super::global::Global;
use super::inventory_args::InventoryArgs;
use super::status::Status;
use super::terminal;
use crate::budget::report::tokens::{TokensReport, costs};
use crate::config::Config;
use crate::project::Failure;
use crate::term::page::Medium;

#[derive(clap::Args)]
pub(crate) struct TokensArgs {
    /// With --model, show the dollars a month at this many model calls a day
    #[arg(long, value_name = "N")]
    calls_per_day: Option<NonZeroU64>,
    /// How many tools to list; -v and JSON list all
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// How to print the report
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json, Format::Markdown]))]
    format: Format,
    #[command(flatten)]
    inventory: InventoryArgs,
}

pub(crate) fn run(args: &TokensArgs, global: &Global) -> Result<Status, Failure> {
    let files = &args.inventory.files;
    let config = Config::load(&global.config_choice(), &files.paths)?;
    if let Some(note) = config.unasked_servers().filter(|_| !files.servers && files.paths.is_empty()) {
        terminal::note(note);
    }
    let survey = args.inventory.survey(files.query(), args.inventory.model.as_deref(), &config)?;
    let report = TokensReport {
        inventory: &survey.inventory,
        changes: survey.changes.as_ref(),
        costs: args.calls_per_day.map(|calls| costs(&survey.inventory, calls.get())).transpose()?,
        top: if global.verbose { usize::MAX } else { args.top },
        is_verbose: global.verbose,
    };
    match args.format {
        Format::Markdown => terminal::print_plain(&report.page(Medium::Markdown))?,
        Format::Json => terminal::print_json(&report.json())?,
        _ => terminal::print(&report.page(Medium::Terminal))?,
    }
    Ok(Status::failed_if(!survey.errors.is_empty()))
}
