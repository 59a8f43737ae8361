//! The flags that choose what a fix does, for every command that compresses tools.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::config::Config;
use super::status::Failure;
use crate::compress::{Ignores, Level, Options};
use crate::rules::{Rule, Settings};
use crate::tool::Provider;

#[derive(clap::Args, Clone, Default)]
pub(crate) struct LintArgs {
    /// Make only the fixes that keep the same calls valid and tell the model the same things
    #[arg(long, conflicts_with = "unsafe_fixes", help_heading = "Rules")]
    pub lossless: bool,
    /// Hold descriptions to their caps even where a guard has to go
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
}

impl LintArgs {
    /// The configuration, with each flag that was given in place of its setting.
    pub fn options(&self, config: &Config) -> Result<Options, Failure> {
        if let Some(everything) = config.ignores.iter().position(|ignore| *ignore == Default::default()) {
            return Err(Failure::about(
                config.name(),
                format!("ignore {} is empty and would hide every finding", everything + 1),
            ));
        }
        let defaults = Settings::default();
        let cap = |flag: Option<NonZeroUsize>, setting, default| flag.or(setting).map_or(default, NonZeroUsize::get);
        Ok(Options {
            level: match (self.lossless, self.unsafe_fixes) {
                (true, _) => Level::Lossless,
                (_, true) => Level::Unsafe,
                _ => config.level,
            },
            settings: Settings {
                tool_cap: cap(self.tool_description_cap, config.tool_description_cap, defaults.tool_cap),
                parameter_cap: cap(
                    self.parameter_description_cap,
                    config.parameter_description_cap,
                    defaults.parameter_cap,
                ),
                targets: if self.target.is_empty() { &config.target } else { &self.target }.clone(),
                allowed_names: config.allowed_names.clone(),
            },
            disabled: Rule::all().filter(|rule| !self.enables(*rule, config)).collect(),
            unfixable: config.unfixable.iter().copied().collect(),
            ignores: Arc::new(Ignores::new(&config.root, &config.all_ignores())),
        })
    }

    fn enables(&self, rule: Rule, config: &Config) -> bool {
        let is_selected = if self.select.is_empty() {
            config.select.as_ref().is_none_or(|rules| rules.contains(&rule)) && !config.ignore.contains(&rule)
        } else {
            self.select.contains(&rule)
        };
        (is_selected || self.extend_select.contains(&rule)) && !self.ignore.contains(&rule)
    }
}
