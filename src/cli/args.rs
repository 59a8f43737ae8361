//! The commands, and the flags that all of them take.

use std::path::PathBuf;

use clap::{ColorChoice, Parser};

use super::commands;

#[derive(Parser)]
#[command(version, about)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Show where the tokens go, per tool
    Tokens(commands::tokens::Args),
    /// Fail unless tools stay under their share of a call's input
    Budget(commands::budget::Args),
    /// Print the few tools that a query needs
    Select(commands::select::Args),
    /// Cut an API request down
    Trim(commands::trim::Args),
    /// Show where a logged agent's input goes, and what each cut would save
    Audit(commands::audit::Args),
    /// Print a live MCP server's tools
    Pull(commands::pull::Args),
    /// Serve an MCP server with its tools compressed
    Proxy(commands::proxy::Args),
}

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

impl Cli {
    pub fn from_process() -> Self {
        Self::parse()
    }
}
