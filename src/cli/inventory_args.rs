//! The flags that `tokens` and `budget` share.

use super::file_args::FileArgs;
use super::lint_args::LintArgs;
use super::status::report_errors;
use super::terminal;
use crate::budget::Survey;
use crate::config::Config;
use crate::project::{Failure, FileError, FileQuery};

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

impl InventoryArgs {
    /// Weighs the tools in `files`, and reports those that cannot be read.
    pub fn survey(&self, files: FileQuery, model: Option<&str>, config: &Config) -> Result<Survey, Failure> {
        let (options, scope) = (self.lint.options(config)?, config.scope(files)?);
        let mut survey = Survey::of(&scope, config.counter(model), &options)?;
        report_errors(&survey.errors);
        if let Some(revision) = &self.since {
            for FileError { file, .. } in survey.compare_with(revision, &scope)? {
                terminal::warning(format!("{file} was malformed at {revision}, so its tools count as new"));
            }
        }
        Ok(survey)
    }
}
