//! The command line: arguments, configuration, files and the terminal.

mod args;
mod commands;
mod config;
mod discover;
mod inventory;
mod lint_args;
mod patterns;
mod since;
mod skipped;
mod source;
mod status;
mod terminal;
mod tool_files;
mod write;

use std::process::ExitCode;

use args::{Cli, Command};
use status::{Failure, Status};

/// Runs the `schemacomp` binary. It is not part of the library's interface.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    let cli = Cli::from_process();
    terminal::choose_colour(cli.global.color);
    let status = dispatch(cli).unwrap_or_else(|failure| match failure {
        Failure::ClosedPipe => Status::Clean,
        Failure::Message(message) => {
            terminal::error(message);
            Status::Failed
        }
    });
    ExitCode::from(status as u8)
}

fn dispatch(Cli { command, check, completions, global }: Cli) -> Result<Status, Failure> {
    match command.or(completions.map(|shell| Command::Completions { shell })).unwrap_or(Command::Check(check)) {
        Command::Check(args) => commands::check::run(&args, &global),
        Command::Rule(args) => commands::rule::run(&args),
        Command::Completions { shell } => terminal::print_raw(&args::completions(shell)).map(|()| Status::Clean),
        Command::Tokens(args) => commands::tokens::run(&args, &global),
        Command::Budget(args) => commands::budget::run(&args, &global),
        Command::Select(args) => commands::select::run(&args, &global),
        Command::Trim(args) => commands::trim::run(&args, &global),
        Command::Audit(args) => commands::audit::run(&args, &global),
        Command::Pull(args) => commands::pull::run(&args, &global),
        Command::Proxy(args) => commands::proxy::run(&args, &global),
    }
}
