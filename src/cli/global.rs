//! The flags that every command takes.

use std::path::PathBuf;

use clap::ColorChoice;

use crate::config::ConfigChoice;

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// Read this configuration instead of the nearest schemacomp.toml
    #[arg(short, long, global = true, value_name = "FILE", env = "SCHEMACOMP_CONFIG")]
    pub config: Option<PathBuf>,
    /// Read no configuration
    #[arg(long, alias = "no-config", global = true)]
    pub isolated: bool,
    /// Print only findings and errors
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Print everything, with what was skipped or kept and why
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t)]
    pub color: ColorChoice,
}

impl Global {
    pub fn config_choice(&self) -> ConfigChoice {
        match &self.config {
            _ if self.isolated => ConfigChoice::Isolated,
            Some(file) => ConfigChoice::File(file.clone()),
            None => ConfigChoice::Nearest,
        }
    }
}
