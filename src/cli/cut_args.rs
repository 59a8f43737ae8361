//! The flags that `trim` and `audit` share.

use std::num::NonZeroUsize;

use super::lint_args::LintArgs;
use crate::config::Config;
use crate::project::Failure;
use crate::trim::Options;

#[derive(clap::Args)]
#[command(next_help_heading = "Cuts")]
pub(super) struct CutArgs {
    /// The model of requests that name none, as on Gemini and Bedrock
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Leave the tool definitions as they are
    #[arg(long)]
    no_compress: bool,
    /// Leave tool results whole even past 20,000 characters
    #[arg(long)]
    no_truncate: bool,
    /// Cut tightly, and keep this much of the start of a tool result [600 with --tail alone]
    #[arg(long, value_name = "CHARACTERS")]
    head: Option<usize>,
    /// Cut tightly, and keep this much of the end of a tool result [200 with --head alone]
    #[arg(long, value_name = "CHARACTERS")]
    tail: Option<usize>,
    /// Do not reduce old tool results to one line
    #[arg(long)]
    no_prune: bool,
    /// Never prune the results of this many latest replies [default: 3]
    #[arg(long, value_name = "TURNS")]
    keep_turns: Option<usize>,
    /// Prune only once in this many replies [default: 4]
    #[arg(long, value_name = "TURNS")]
    prune_every: Option<NonZeroUsize>,
    /// Send only the K best tools for each of the user's messages, and those already called
    #[arg(short = 'k', long, value_name = "K")]
    top_k: Option<NonZeroUsize>,
    /// Leave the tools in the order in which they came
    #[arg(long)]
    no_sort_tools: bool,
    /// Add no cache markers
    #[arg(long)]
    no_cache_markers: bool,
    #[command(flatten)]
    rules: LintArgs,
}

impl CutArgs {
    pub(super) fn options(&self, config: &Config) -> Result<Options, Failure> {
        let mut options = config.trim_options(self.model.as_deref(), &self.rules.overrides())?;
        options.compress &= !self.no_compress;
        options.truncate &= !self.no_truncate;
        options.prune &= !self.no_prune;
        options.sort_tools &= !self.no_sort_tools;
        options.cache_markers &= !self.no_cache_markers;
        options.head = self.head.unwrap_or(options.head);
        options.tail = self.tail.unwrap_or(options.tail);
        options.keep_turns = self.keep_turns.unwrap_or(options.keep_turns);
        options.prune_every = self.prune_every.unwrap_or(options.prune_every);
        options.top_k = self.top_k.or(options.top_k);
        Ok(options)
    }
}
