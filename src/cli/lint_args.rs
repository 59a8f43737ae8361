//! The flags that choose what a fix does, for every command that compresses tools.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::PossibleValue;

use crate::config::{Config, LintOverrides};
use crate::lint::Options;
use crate::project::Failure;
use crate::rules::Rule;
use crate::tool::{Level, Provider};

#[derive(clap::Args, Clone, Default)]
pub(crate) struct LintArgs {
    /// Make only the fixes that keep the same calls valid and tell the model the same things
    #[arg(long, conflicts_with = "unsafe_fixes", help_heading = "Rules")]
    pub lossless: bool,
    /// Cut every description to its length limit, even if a caller loses something
    #[arg(long, help_heading = "Rules")]
    pub unsafe_fixes: bool,
    /// Run only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    select: Vec<Rule>,
    /// Run these rules as well
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    extend_select: Vec<Rule>,
    /// Do not run these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    ignore: Vec<Rule>,
    /// Hold tools to these providers' limits [default: each tool's own] [openai, anthropic, gemini, bedrock, mcp]
    #[arg(long, value_name = "PROVIDER", value_delimiter = ',', hide_possible_values = true, help_heading = "Rules")]
    target: Vec<Provider>,
    /// The most characters in a tool's description [default: 150]
    #[arg(long, value_name = "N", help_heading = "Rules")]
    tool_description_cap: Option<NonZeroUsize>,
    /// The most characters in a parameter's description [default: 80]
    #[arg(long, value_name = "N", help_heading = "Rules")]
    parameter_description_cap: Option<NonZeroUsize>,
    /// Take new texts for descriptions from this file [default: schemacomp-rewrites.jsonl beside the configuration]
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    rewrites: Option<PathBuf>,
    #[arg(skip)]
    creates_rewrites: bool,
}

impl LintArgs {
    pub fn overrides(&self) -> LintOverrides {
        let level = self.lossless.then_some(Level::Lossless).or(self.unsafe_fixes.then_some(Level::Unsafe));
        let Self {
            select,
            extend_select,
            ignore,
            target,
            tool_description_cap,
            parameter_description_cap,
            rewrites,
            ..
        } = self.clone();
        LintOverrides {
            level,
            select,
            extend_select,
            ignore,
            target,
            tool_description_cap,
            parameter_description_cap,
            rewrites,
            creates_rewrites: self.creates_rewrites,
        }
    }

    /// The same for the command that makes the rewrites file, which need not be there yet.
    pub fn creating_rewrites(&self) -> Self {
        Self { creates_rewrites: true, ..self.clone() }
    }

    pub fn options(&self, config: &Config) -> Result<Options, Failure> {
        config.lint_options(&self.overrides())
    }
}

impl clap::ValueEnum for Provider {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::OpenAi, Self::Anthropic, Self::Gemini, Self::Bedrock, Self::Mcp]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.key()))
    }
}
