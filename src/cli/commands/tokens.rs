//! `schemacomp tokens`.

use std::num::NonZeroU64;

use crate::budget::{Inventory, MonthlyCost};
use crate::cli::args::Global;
use crate::cli::config::Config;
use crate::cli::inventory::InventoryArgs;
use crate::cli::status::{Failure, Status};
use crate::cli::terminal;
use crate::report::page::Medium;
use crate::report::tokens::{Costs, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// With --model, show the dollars a month at this many model calls a day
    #[arg(long, value_name = "N")]
    calls_per_day: Option<NonZeroU64>,
    /// How many tools to list; -v and JSON list all
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// How to print the report
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    inventory: InventoryArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

pub(crate) fn run(args: &Args, global: &Global) -> Result<Status, Failure> {
    let files = &args.inventory.files;
    let config = Config::load(global, &files.paths)?;
    let survey = args.inventory.survey(files, args.inventory.model.as_deref(), &config)?;
    let report = Report {
        inventory: &survey.inventory,
        changes: survey.changes.as_ref(),
        costs: args.calls_per_day.map(|calls| costs(&survey.inventory, calls.get())).transpose()?,
        top: if global.verbose { usize::MAX } else { args.top },
        is_verbose: global.verbose,
    };
    match args.format {
        Format::Text => terminal::print(&report.page(Medium::Terminal))?,
        Format::Markdown => terminal::print_plain(&report.page(Medium::Markdown))?,
        Format::Json => terminal::print_json(&report.json())?,
    }
    Ok(survey.status)
}

fn costs(inventory: &Inventory, calls_per_day: u64) -> Result<Costs, Failure> {
    let (model, total) = (inventory.counter.model(), inventory.total());
    let cost = |tokens: usize| {
        MonthlyCost::of(tokens + inventory.overhead(), calls_per_day, model).ok_or_else(|| match model.name.as_str() {
            "" => Failure::new("--calls-per-day needs --model, for its prices"),
            name => Failure::new(format!(
                "no prices are known for {name}\nSet input-price and output-price, in dollars a million tokens, under \
                 [models.{name:?}] in schemacomp.toml."
            )),
        })
    };
    Ok(Costs { calls_per_day, now: cost(total.tokens)?, after_fix: cost(total.after_fix)? })
}
