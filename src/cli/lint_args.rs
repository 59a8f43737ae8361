//! The flags that choose what a fix does, for every command that compresses tools.

use super::config::Config;
use super::status::Failure;
use crate::compress::{Level, Options};
use crate::tool::Provider;

#[derive(clap::Args, Clone, Default)]
pub(crate) struct LintArgs {
    /// Make only the fixes that keep the same calls valid and tell the model the same things
    #[arg(long, conflicts_with = "unsafe_fixes", help_heading = "Rules")]
    pub lossless: bool,
    /// Hold descriptions to their caps even where a guard has to go
    #[arg(long, help_heading = "Rules")]
    pub unsafe_fixes: bool,
    /// Hold tools to these providers' limits [default: each tool's own]
    #[arg(long, value_name = "PROVIDER", value_delimiter = ',', hide_possible_values = false, help_heading = "Rules")]
    pub target: Vec<Provider>,
}

impl LintArgs {
    /// The configuration, with each flag that was given in place of its setting.
    pub fn options(&self, config: &Config) -> Result<Options, Failure> {
        let level = if self.lossless {
            Level::Lossless
        } else if self.unsafe_fixes {
            Level::Unsafe
        } else {
            config.level
        };
        Ok(Options { level })
    }
}
