//! `schemacomp proxy`.

use std::ffi::OsString;

use super::global::Global;
use super::lint_args::LintArgs;
use super::status::Status;
use super::terminal;
use crate::config::Config;
use crate::lint::Linted;
use crate::mcp::proxy::{self, Event, Rewriter};
use crate::project::Failure;
use crate::rules::Rule;
use crate::term::escape;
use crate::term::style::{counted, percent, thousands};
use crate::tokens::Counter;
use crate::trim;

const EXAMPLES: &str = "\
Examples:
  schemacomp proxy -- uvx mcp-server-git
  schemacomp proxy --truncate -- python server.py";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "schemacomp proxy [OPTIONS] -- <COMMAND>...")]
pub(crate) struct ProxyArgs {
    /// The command that starts the server on stdio
    #[arg(trailing_var_arg = true, required = true)]
    command: Vec<OsString>,
    /// Cut text results of over 20,000 characters at whole lines or rows, as `trim` does
    #[arg(long)]
    truncate: bool,
    /// Cut tightly, and keep this much of the start of a result [600 with --tail alone]
    #[arg(long, value_name = "CHARACTERS", requires = "truncate")]
    head: Option<usize>,
    /// Cut tightly, and keep this much of the end of a result [200 with --head alone]
    #[arg(long, value_name = "CHARACTERS", requires = "truncate")]
    tail: Option<usize>,
    #[command(flatten)]
    rules: LintArgs,
}

impl ProxyArgs {
    fn truncation(&self, config: &Config) -> Option<trim::Options> {
        let mut options = self.truncate.then(|| config.trim.clone())?;
        options.head = self.head.unwrap_or(options.head);
        options.tail = self.tail.unwrap_or(options.tail);
        Some(options)
    }
}

pub(crate) fn run(args: &ProxyArgs, global: &Global) -> Result<Status, Failure> {
    let config = Config::load(&global.config_choice(), &[])?;
    if global.verbose {
        say(&format!("configuration: {}", config.name()));
    }
    let is_quiet = global.quiet;
    let log = move |event: Event<'_>| {
        if let Event::Compressed { outcome, unreadable } = event {
            warnings(outcome, unreadable).iter().for_each(|warning| say(&format!("warning: {warning}")));
        }
        if !is_quiet {
            say(&savings(&event));
        }
    };
    let rewriter = Rewriter::new(args.rules.options(&config)?, args.truncation(&config), log);
    proxy::serve(&args.command, rewriter).map_err(Failure::new)?;
    Ok(Status::Clean)
}

/// The server logs to the same stderr, so each line says whose it is.
fn say(line: &str) {
    terminal::eprint(&format!("schemacomp: {}\n", escape::terminal(line)));
}

fn savings(event: &Event<'_>) -> String {
    match *event {
        Event::Compressed { outcome: &Linted { tools, tokens, .. }, .. } => format!(
            "{}: {} → {} tokens ({}), {} {:.1}%",
            counted(tools, "tool"),
            thousands(tokens.before),
            thousands(tokens.after),
            Counter::default().label(),
            if tokens.saved() < 0 { "added" } else { "saved" },
            percent(tokens.saved().abs() as f64, tokens.before as f64)
        ),
        Event::Truncated { tool, text_before, text_after, structured } => {
            let (before, after) = (thousands(text_before + structured), counted(text_after + structured, "character"));
            let caveat = match structured {
                0 => "",
                _ => "; its structuredContent stays whole, so a client that reads that saves nothing",
            };
            format!("{tool}: result cut from {before} to {after}{caveat}")
        }
    }
}

/// The sentences that an unsafe fix cut, and the tools that could not be compressed.
fn warnings(outcome: &Linted, unreadable: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    for finding in &outcome.found {
        let tool = &finding.tool;
        let lost_guards = finding.fix.iter().flat_map(|fix| &fix.lost_guards);
        warnings.extend(lost_guards.map(|guard| format!("{tool}: cut \"{guard}\"")));
        if finding.rule == Rule::UnverifiedFix {
            warnings.push(format!("{tool}: {}", finding.message));
        }
    }
    if unreadable > 0 {
        warnings.push(format!("{} could not be read and went on unchanged", counted(unreadable, "tool")));
    }
    warnings
}
