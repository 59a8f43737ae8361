//! The commands.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;

use super::audit::AuditArgs;
use super::budget::BudgetArgs;
use super::check::CheckArgs;
use super::enrich::EnrichArgs;
use super::eval::EvalArgs;
use super::global::Global;
use super::help;
use super::proxy::ProxyArgs;
use super::pull::PullArgs;
use super::registry::RegistryArgs;
use super::rewrite::RewriteArgs;
use super::rule::RuleArgs;
use super::select::SelectArgs;
use super::tokens::TokensArgs;
use super::trim::TrimArgs;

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
    pub check: CheckArgs,
    #[command(flatten)]
    pub global: Global,
}

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Report findings and the tokens that a fix would save (the default)
    Check(CheckArgs),
    /// Have a model, or a person, reword the descriptions that a fix leaves too long
    Rewrite(RewriteArgs),
    /// Test whether a model calls the fixed tools as well as the original ones
    Eval(EvalArgs),
    /// List the rules, or print one's page
    Rule(RuleArgs),
    /// Show where the tokens go, per tool
    Tokens(TokensArgs),
    /// Fail unless tools stay under their share of a call's input
    Budget(BudgetArgs),
    /// Print the few tools that a query needs
    Select(SelectArgs),
    /// Have a model write the ways in which users ask for each tool, for `select`
    Enrich(EnrichArgs),
    /// Keep tools in a Postgres database, for many agents to select from
    Registry(RegistryArgs),
    /// Cut an API request down
    Trim(TrimArgs),
    /// Show where a logged agent's input goes, and what each cut would save
    Audit(AuditArgs),
    /// Print a live MCP server's tools
    Pull(PullArgs),
    /// Serve MCP servers with their tools compressed, or loaded on demand
    Proxy(ProxyArgs),
    /// Print a shell's completion script
    Completions { shell: Shell },
}

impl Cli {
    pub fn read(arguments: &[OsString]) -> Self {
        let mut definition = help::with_groups(Self::command());
        let parsed = definition.try_get_matches_from_mut(arguments);
        let first_word = arguments.get(1).map(PathBuf::from);
        let first_path = match &parsed {
            Ok(matches) => matches.get_one::<PathBuf>("paths"),
            // A mistyped command's own flags are unknown to the linter.
            Err(error) => first_word.as_ref().filter(|_| error.kind() == ErrorKind::UnknownArgument),
        };
        if let Some(message) = first_path.and_then(|path| mistyped_command(&definition, path)) {
            Self::command().error(ErrorKind::InvalidSubcommand, message).exit();
        }
        let matches = parsed.unwrap_or_else(|error| error.exit());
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
            Self::command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

/// The message for a plain word that stands where a command would, and names no file.
fn mistyped_command(definition: &clap::Command, path: &Path) -> Option<String> {
    let word = path.to_str().filter(|word| word.starts_with(char::is_alphabetic))?;
    let is_plain = word.chars().all(|c| c.is_alphabetic() || c == '-');
    if !is_plain || path.symlink_metadata().is_ok() || definition.find_subcommand(word).is_some() {
        return None;
    }
    let flag = definition.get_arguments().filter_map(clap::Arg::get_long).find(|flag| *flag == word);
    let commands = definition.get_subcommands().map(clap::Command::get_name);
    let nearest = commands.map(|name| (strsim::damerau_levenshtein(word, name), name)).min();
    let advice = match (flag, nearest) {
        (Some(flag), _) => format!("did you mean `schemacomp --{flag}`?"),
        (_, Some((slips, name))) if slips <= name.len() / 3 => format!("did you mean `schemacomp {name}`?"),
        _ => "`schemacomp --help` lists the commands".to_owned(),
    };
    Some(format!("`{word}` is not a command, a file or a folder; {advice}"))
}

pub(super) fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    script
}
