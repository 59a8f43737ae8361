//! The command line: flags in, status out. One file for each command, and one for each group of shared flags.

mod args;
pub(super) mod audit;
pub(super) mod budget;
pub(super) mod check;
mod check_output;
mod cut_args;
mod database;
pub(super) mod enrich;
mod eval;
mod file_args;
mod format;
mod global;
mod help;
mod inventory_args;
mod json_lines;
mod lint_args;
mod llm_args;
pub(super) mod proxy;
pub(super) mod pull;
pub(super) mod registry;
mod rewrite;
pub(super) mod rule;
pub(super) mod select;
mod select_answers;
mod select_eval;
mod select_inputs;
mod server_args;
mod status;
mod terminal;
pub(super) mod tokens;
pub(super) mod trim;

use std::ffi::OsString;

use crate::project::Failure;
use args::{Cli, Command};
use status::Status;

/// Runs the `schemacomp` command and returns its exit status. It is not part of the library's interface.
#[doc(hidden)]
pub fn run_command_line(arguments: &[OsString]) -> u8 {
    let cli = Cli::read(arguments);
    terminal::choose_colour(cli.global.color);
    let status = dispatch(cli).unwrap_or_else(|failure| match failure {
        Failure::ClosedPipe => Status::Clean,
        Failure::Message(message) => {
            terminal::error(message);
            Status::Failed
        }
    });
    status as u8
}

fn dispatch(Cli { command, check, global }: Cli) -> Result<Status, Failure> {
    match command.unwrap_or(Command::Check(check)) {
        Command::Check(args) => check::run(&args, &global),
        Command::Rewrite(args) => rewrite::run(&args, &global),
        Command::Eval(args) => eval::run(&args, &global),
        Command::Rule(args) => rule::run(&args),
        Command::Completions { shell } => terminal::print_raw(&args::completions(shell)).map(|()| Status::Clean),
        Command::Tokens(args) => tokens::run(&args, &global),
        Command::Budget(args) => budget::run(&args, &global),
        Command::Select(args) => select::run(&args, &global),
        Command::Enrich(args) => enrich::run(&args, &global),
        Command::Registry(args) => registry::run(&args, &global),
        Command::Trim(args) => trim::run(&args, &global),
        Command::Audit(args) => audit::run(&args, &global),
        Command::Pull(args) => pull::run(&args, &global),
        Command::Proxy(args) => proxy::run(&args, &global),
    }
}
