//! Weighing the tools in some files, for `tokens` and `budget`.

use std::cmp::Reverse;
use std::path::PathBuf;

use rayon::prelude::*;

use super::config::Config;
use super::discover::{FileArgs, discover};
use super::lint_args::LintArgs;
use super::since::{self, Scope};
use super::skipped::passed_over;
use super::status::{Failure, Status};
use super::tool_files::{Sources, ToolFile, no_tools, report_errors};
use crate::budget::{Changes, Inventory, Skipped, weigh};
use crate::tokens::{Counter, Models};
use crate::{compress, lint};

#[derive(clap::Args)]
pub(crate) struct InventoryArgs {
    /// Estimate what this model's provider bills [default: the exact o200k_base count]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// Show what each tool gained since this branch left GIT_REF
    #[arg(long, value_name = "GIT_REF")]
    pub since: Option<String>,
    #[command(flatten)]
    pub files: FileArgs,
    #[command(flatten)]
    pub lint: LintArgs,
}

pub(crate) struct Survey {
    pub inventory: Inventory,
    pub changes: Option<Changes>,
    /// `Failed` if a file could not be read. That has been reported.
    pub status: Status,
}

impl InventoryArgs {
    /// Weighs the tools in `files` as `model`, or else the configured one, counts them.
    pub fn survey(&self, files: &FileArgs, model: Option<&str>, config: &Config) -> Result<Survey, Failure> {
        let model = model.or(config.model.as_deref());
        let counter = model.map(|name| Models::new(&config.models).counter(name)).unwrap_or_default();
        let options = self.lint.options(config)?;
        let discovery = discover(files, config)?;
        let sources = Sources::read(&discovery.inputs);
        let parsed = sources.parse();
        let errors = || discovery.errors.iter().chain(&parsed.errors);
        let status = report_errors(errors());
        if parsed.files.is_empty() && !files.allow_empty && status == Status::Clean {
            return Err(no_tools(discovery.inputs.len()));
        }

        let roots = roots(files, config);
        let unreadable = errors().map(|error| error.file.clone()).collect();
        let skipped =
            Skipped { unreadable, without_tools: parsed.without_tools.clone(), ..passed_over(&roots, &discovery) };
        let weighed: Vec<_> = parsed.files.par_iter().map(|file| weigh_with_fix(file, &counter, &options)).collect();
        let mut inventory = Inventory { counter, skipped, ..Inventory::default() };
        weighed.into_iter().for_each(|file| inventory.add(file));
        inventory.tools.sort_by_key(|tool| Reverse(tool.tokens));

        let changes = self.since.as_ref().map(|revision| {
            let before =
                since::tools_at(revision, &Scope::new(&roots, &discovery, files, config)?, &inventory.counter)?;
            Ok::<_, Failure>(Changes::between(revision.clone(), &before, &inventory))
        });
        Ok(Survey { changes: changes.transpose()?, inventory, status })
    }
}

/// The paths from which the search for files started.
fn roots(files: &FileArgs, config: &Config) -> Vec<PathBuf> {
    let configured = config.paths.iter().map(|path| config.resolve(path)).collect();
    [files.paths.clone(), configured].into_iter().find(|paths| !paths.is_empty()).unwrap_or(vec![".".into()])
}

fn weigh_with_fix(file: &ToolFile, counter: &Counter, options: &compress::Options) -> Inventory {
    let tools = file.tools();
    let drafts = lint::drafts(&file.document, &tools, options, Some(&file.source.location));
    let after_fix = |index: usize| Some(counter.tool(&tools[index].with_value(drafts[index].value())));
    weigh(&file.source.name, &file.document, &tools, counter, after_fix)
}
