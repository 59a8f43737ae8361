//! A set of tools with the rest of its input.

use std::path::{Path, PathBuf};

use super::report::SetReport;
use super::rest::{Origin, Rest, UsageLog};
use super::settings::BudgetSettings;
use super::survey::Survey;
use super::verdict::Verdict;
use crate::project::source::{open, read_text};
use crate::project::{Failure, FileError, shown};
use crate::tokens::{Counter, Models};

/// A set of tools and all that was read to judge it.
pub(crate) struct BudgetSet<'a> {
    name: Option<&'a str>,
    options: BudgetSettings,
    survey: Survey,
    prompt: Option<Rest>,
    log: Option<UsageLog>,
}

impl<'a> BudgetSet<'a> {
    /// `on_bad_line` is told of each line of the usage log that cannot be read.
    pub fn read(
        name: Option<&'a str>,
        options: BudgetSettings,
        mut survey: Survey,
        models: &Models,
        on_bad_line: impl Fn(&FileError),
    ) -> Result<Self, Failure> {
        let has_limit = options.max_share.is_some() || options.max_tokens.is_some();
        if has_limit && survey.inventory.files == 0 && survey.errors.is_empty() {
            return Err(Failure::new(
                "no tools found, so the limit holds nothing; --allow-empty passes only without a limit",
            ));
        }
        let prompt = read_prompt(&options, &survey.inventory.counter)?;
        let log = options.usage.as_deref().map(|log| read_usage(log, models, &mut survey, on_bad_line)).transpose()?;
        Ok(Self { name, options, survey, prompt, log })
    }

    pub fn report(&self, is_verbose: bool) -> SetReport<'_> {
        let Survey { inventory, changes, .. } = &self.survey;
        let logged = |tool_tokens| Some(self.log.as_ref()?.median(tool_tokens, inventory.overhead()));
        let verdict =
            Verdict::of(inventory, &self.options, |tool_tokens| self.prompt.clone().or_else(|| logged(tool_tokens)));
        let is_complete = self.survey.errors.is_empty();
        SetReport { name: self.name, inventory, verdict, changes: changes.as_ref(), is_complete, is_verbose }
    }
}

fn read_prompt(options: &BudgetSettings, counter: &Counter) -> Result<Option<Rest>, Failure> {
    let overhead = counter.fixed_overhead();
    if options.prompt.is_empty() {
        return Ok(options.prompt_tokens.map(|tokens| Rest { tokens, overhead, origin: Origin::Stated }));
    }
    // A checkout with other line ends must get the same verdict.
    let count = |path: &PathBuf| match read_text(path)?.0 {
        text if path == Path::new("-") && text.trim().is_empty() => Err(Failure::new("stdin is empty")),
        text => Ok(counter.text(&text.replace("\r\n", "\n"))),
    };
    let tokens = options.prompt.iter().map(count).sum::<Result<_, _>>()?;
    let files = options.prompt.iter().map(|path| shown(path)).collect();
    Ok(Some(Rest { tokens, overhead, origin: Origin::Prompt { files } }))
}

fn read_usage(
    path: &Path,
    models: &Models,
    survey: &mut Survey,
    on_bad_line: impl Fn(&FileError),
) -> Result<UsageLog, Failure> {
    let name = shown(path);
    let model = Some(survey.inventory.counter.model().name.as_str()).filter(|model| !model.is_empty());
    let on_fault = |line, fault| {
        let error = FileError::new(format!("{name}:{line}"), fault);
        on_bad_line(&error);
        survey.errors.push(error);
    };
    let log = open(path).and_then(|input| UsageLog::read(name.clone(), input, models, model, on_fault));
    match log.map_err(|error| Failure::about(&name, error))? {
        log if log.calls() == 0 => Err(Failure::about(name, "the log holds no call")),
        log => Ok(log),
    }
}
