//! `schemacomp pull`.

use std::ffi::OsString;
use std::time::Duration;

use super::global::Global;
use super::status::Status;
use super::terminal;
use crate::mcp::{Launch, pull};
use crate::project::Failure;

const EXAMPLES: &str = "\
Examples:
  schemacomp pull -- uvx mcp-server-git > tools.json
  schemacomp pull -- python server.py | schemacomp budget - --prompt-tokens 8000";

const LONGEST_TIMEOUT: Duration = Duration::from_hours(24);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(override_usage = "schemacomp pull [OPTIONS] -- <COMMAND>...\n       schemacomp pull [OPTIONS] --url <URL>")]
pub(crate) struct PullArgs {
    /// The command that starts a server on stdio
    // Trailing, so that clap never quotes a stray word, which may be half of an unquoted header.
    #[arg(trailing_var_arg = true, required_unless_present = "url", conflicts_with_all = ["url", "header"])]
    command: Vec<OsString>,
    /// The address of a server on streamable HTTP (needs the `http` feature)
    #[arg(long)]
    url: Option<String>,
    /// Send this header with every request; may be repeated
    #[arg(short = 'H', long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// Give up after this long, counted from the server's start to its last page
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
}

pub(crate) fn run(args: &PullArgs, global: &Global) -> Result<Status, Failure> {
    let list = match &args.url {
        Some(url) => pull::from_url(url, &args.header, args.timeout).map_err(Failure::new)?,
        None if args.command.first().is_some_and(|word| word.to_string_lossy().contains("://")) => {
            return Err(Failure::new("an address goes after --url"));
        }
        None => pull::from_command(&Launch::of(&args.command), args.timeout).map_err(Failure::new)?,
    };
    terminal::print_plain(&list.json)?;
    if list.tools == 0 && !global.quiet {
        terminal::warning("the server lists no tools");
    }
    Ok(Status::Clean)
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero() && *duration <= LONGEST_TIMEOUT)
        .ok_or_else(|| format!("expected a number of seconds above 0 and up to {}", LONGEST_TIMEOUT.as_secs()))
}
