//! `schemacomp budget`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::format::Format;
use super::global::Global;
use super::inventory_args::InventoryArgs;
use super::status::Status;
use super::terminal;
use crate::budget::report::{self, SetReport};
use crate::budget::{BudgetSet, BudgetSettings, Share, Standing};
use crate::config::Config;
use crate::project::{Failure, FileQuery};
use crate::term::page::Medium;

#[derive(clap::Args)]
pub(crate) struct BudgetArgs {
    /// Fail when tools are this percentage of a call's input, or more [default: 20]
    #[arg(long, value_name = "PERCENT", help_heading = "Limits")]
    max_share: Option<Share>,
    /// Fail when tools are over this many tokens
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_tokens: Option<usize>,
    /// Count only the K largest tools, for an agent that sends no more in a call
    #[arg(long, value_name = "K", help_heading = "Limits")]
    per_call: Option<NonZeroUsize>,
    /// The tokens that a typical call sends beside its tools
    #[arg(long, value_name = "N", group = "rest", help_heading = "The rest of the input")]
    prompt_tokens: Option<usize>,
    /// Count the text of this file; can be repeated
    #[arg(long, value_name = "FILE", group = "rest", help_heading = "The rest of the input")]
    prompt: Vec<PathBuf>,
    /// Take the median call of this log
    #[arg(long, value_name = "LOG", group = "rest", help_heading = "The rest of the input")]
    usage: Option<PathBuf>,
    /// Check only these of the configured sets
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "paths")]
    set: Vec<String>,
    /// How to print the report
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json, Format::Markdown, Format::Github]))]
    format: Format,
    #[command(flatten)]
    inventory: InventoryArgs,
}

pub(crate) fn run(args: &BudgetArgs, global: &Global) -> Result<Status, Failure> {
    let config = Config::load(&global.config_choice(), &args.inventory.files.paths)?;
    config.budget.validate(&config.servers).map_err(|fault| Failure::about(config.name(), fault))?;
    let (mut sets, mut status) = (Vec::new(), Status::Clean);
    let chosen = config.budget.chosen_sets(&args.flags(), &args.set, &config.servers)?;
    if !args.inventory.files.servers && chosen.iter().any(|(_, set)| !set.servers.is_empty()) {
        return Err(Failure::about("no verdict", config.unasked_servers().unwrap_or_default()));
    }
    for (name, options) in chosen {
        match (args.read_set(name, options, &config), name) {
            (Ok(set), _) => sets.push(set),
            (Err(Failure::Message(message)), Some(name)) => {
                terminal::error(format!("set {name}: {message}"));
                status = Status::Failed;
            }
            (Err(failure), _) => return Err(failure),
        }
    }
    let reports: Vec<_> = sets.iter().map(|set| set.report(global.verbose)).collect();
    let status = reports.iter().map(status_of).fold(status, Status::max);
    match args.format {
        Format::Markdown => terminal::print_plain(&report::page(&reports, Medium::Markdown))?,
        Format::Github => terminal::print_raw(report::annotations(&reports).as_bytes())?,
        Format::Json => terminal::print_json(&report::json(&reports, status == Status::Clean))?,
        _ if global.quiet && status == Status::Clean => {}
        _ => terminal::print(&report::page(&reports, Medium::Terminal))?,
    }
    reports.iter().filter_map(SetReport::why_undecided).for_each(terminal::error);
    Ok(status)
}

impl BudgetArgs {
    fn read_set<'a>(
        &self,
        name: Option<&'a str>,
        options: BudgetSettings,
        config: &Config,
    ) -> Result<BudgetSet<'a>, Failure> {
        let files = self.inventory.files.query();
        // Whoever names a set expects tools in it.
        let (allow_empty, only_servers) = (files.allow_empty && name.is_none(), name.map(|_| options.servers.clone()));
        let files = FileQuery { paths: options.paths.clone(), allow_empty, only_servers, ..files };
        let survey = self.inventory.survey(files, options.model.as_deref(), config)?;
        BudgetSet::read(name, options, survey, &config.models(), |error| terminal::error(error))
    }

    fn flags(&self) -> BudgetSettings {
        BudgetSettings {
            paths: self.inventory.files.paths.clone(),
            model: self.inventory.model.clone(),
            max_share: self.max_share,
            max_tokens: self.max_tokens,
            per_call: self.per_call,
            prompt_tokens: self.prompt_tokens,
            prompt: self.prompt.clone(),
            usage: self.usage.clone(),
            ..BudgetSettings::default()
        }
    }
}

fn status_of(set: &SetReport) -> Status {
    match set.verdict.outcome() {
        Standing::Passed if set.is_complete => Status::Clean,
        Standing::Exceeded if set.is_complete => Status::Findings,
        _ => Status::Failed,
    }
}
