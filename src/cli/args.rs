//! The commands, and the flags that all of them take.

use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;

use super::commands;

const EXAMPLES: &str = "\
Examples:
  schemacomp tools/                                 report
  schemacomp --fix tools/                           rewrite in place
  schemacomp budget tools/ --prompt-tokens 8000     gate in CI

Exit status: 0 clean or all fixed, 1 findings left or a gate missed, 2 could not do the job.";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES, disable_help_subcommand = true)]
#[command(override_usage = "schemacomp [OPTIONS] [PATH]...\n       schemacomp <COMMAND> [OPTIONS]")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: commands::check::Args,
    #[arg(long, value_name = "SHELL", hide = true)]
    pub completions: Option<Shell>,
    #[command(flatten)]
    pub global: Global,
}

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Report findings and the tokens that a fix would save (the default)
    Check(commands::check::Args),
    /// List the rules, or print one's page
    Rule(commands::rule::Args),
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
    /// Print a shell's completion script
    Completions { shell: Shell },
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
        let mut definition = Self::command();
        let matches = definition.get_matches_mut();
        // Before a command, the linter's own flags would parse and then do nothing.
        let is_misplaced = |arg: &&clap::Arg| {
            !arg.is_global_set()
                && matches.try_contains_id(arg.get_id().as_str()).is_ok()
                && matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        if let Some(name) = matches.subcommand_name()
            && let Some(flag) = definition.get_arguments().find(is_misplaced)
        {
            let message =
                format!("`{name}` is a command, so {flag} goes after it; for a path of that name, write ./{name}");
            Self::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
        }
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

pub(super) fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    script
}
