//! `schemacomp proxy`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::global::Global;
use super::lint_args::LintArgs;
use super::server_args::ServerArgs;
use super::status::Status;
use super::{select_inputs, terminal};
use crate::config::Config;
use crate::lint::{Linted, Options};
use crate::mcp::proxy::{self, Event, Treatment};
use crate::mcp::{Lazy, Patterns, Policy, gateway};
use crate::project::Failure;
use crate::rules::Rule;
use crate::select::SelectionSettings;
use crate::term::escape;
use crate::term::style::{counted, percent, thousands};
use crate::tokens::Counter;
use crate::tool::Level;
use crate::trim;

const USAGE: &str = "\
schemacomp proxy [OPTIONS] -- <COMMAND>...
       schemacomp proxy [OPTIONS] --url <URL>
       schemacomp proxy [OPTIONS] --servers";

const EXAMPLES: &str = "\
Examples:
  schemacomp proxy -- uvx mcp-server-git
  schemacomp proxy --truncate -- python server.py
  schemacomp proxy --lazy --servers --deny 'delete_*'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub(crate) struct ProxyArgs {
    #[command(flatten)]
    servers: ServerArgs,
    /// Offer only the tools whose names match; may be repeated
    #[arg(long, value_name = "GLOB")]
    allow: Vec<String>,
    /// Never list, find or call the tools whose names match; wins over --allow
    #[arg(long, value_name = "GLOB")]
    deny: Vec<String>,
    /// Cut text results of over 20,000 characters at whole lines or rows, as `trim` does
    #[arg(long)]
    truncate: bool,
    /// Cut tightly, and keep this much of the start of a result [600 with --tail alone]
    #[arg(long, value_name = "CHARACTERS", requires = "truncate")]
    head: Option<usize>,
    /// Cut tightly, and keep this much of the end of a result [200 with --head alone]
    #[arg(long, value_name = "CHARACTERS", requires = "truncate")]
    tail: Option<usize>,

    /// List three tools that find and call all the others
    #[arg(long, help_heading = "Lazy loading")]
    lazy: bool,
    /// List the tools whose names match as well
    #[arg(long, value_name = "GLOB", requires = "lazy", help_heading = "Lazy loading")]
    always: Vec<String>,
    /// How many of the best tools a search returns [default: 5]
    #[arg(short = 'k', long, value_name = "K", requires = "lazy", help_heading = "Lazy loading")]
    top_k: Option<NonZeroUsize>,
    /// Rank by words alone, without the embedding model
    #[arg(long, requires = "lazy", conflicts_with = "model_dir", help_heading = "Lazy loading")]
    lexical: bool,
    /// Read the embedding model from this folder instead of downloading it
    #[arg(long, value_name = "DIR", requires = "lazy", help_heading = "Lazy loading")]
    model_dir: Option<PathBuf>,

    #[command(flatten)]
    rules: LintArgs,
}

impl ProxyArgs {
    fn truncation(&self, config: &Config, compression: &Options) -> Option<trim::Options> {
        let mut options = self.truncate.then(|| config.trim.clone())?;
        if compression.level == Level::Lossless {
            say("warning: --truncate has no effect, since the lossless level drops nothing");
            return None;
        }
        options.head = self.head.unwrap_or(options.head);
        options.tail = self.tail.unwrap_or(options.tail);
        Some(options)
    }

    fn lazy(&self, config: &Config) -> Result<Lazy, Failure> {
        let (always, top_k, lexical, model_dir) =
            (self.always.clone(), self.top_k, self.lexical, self.model_dir.clone());
        let selection =
            SelectionSettings { always, top_k, lexical, model_dir, ..Default::default() }.or(&config.selection);
        Ok(Lazy {
            always: patterns("--always", &selection.always)?,
            runs: select_inputs::read_runs(&selection.runs)?.0,
            selection,
        })
    }
}

fn patterns(flag: &str, globs: &[String]) -> Result<Patterns, Failure> {
    Patterns::new(globs).map_err(|error| Failure::about(flag, error))
}

pub(crate) fn run(args: &ProxyArgs, global: &Global) -> Result<Status, Failure> {
    let config = Config::load(&global.config_choice(), &[])?;
    if global.verbose {
        say(&format!("configuration: {}", config.name()));
    }
    let is_quiet = global.quiet;
    let log = move |event: Event<'_>| {
        warnings(&event).iter().for_each(|warning| say(&format!("warning: {warning}")));
        savings(&event).filter(|_| !is_quiet).inspect(|line| say(line));
    };
    let compression = args.rules.options(&config)?;
    let treatment = Treatment { truncation: args.truncation(&config, &compression), compression, log: Box::new(log) };
    let can_relay = !args.lazy && args.allow.is_empty() && args.deny.is_empty() && !args.servers.command.is_empty();
    let served = if can_relay {
        proxy::serve(&args.servers.command, treatment)
    } else {
        let (allow, deny) = (patterns("--allow", &args.allow)?, patterns("--deny", &args.deny)?);
        let lazy = args.lazy.then(|| args.lazy(&config)).transpose()?;
        gateway::serve(args.servers.targets(&config)?, Policy { allow, deny, lazy, treatment })
    };
    served.map(|()| Status::Clean).map_err(Failure::new)
}

/// The server logs to the same stderr, so each line says whose it is.
fn say(line: &str) {
    terminal::eprint(&format!("schemacomp: {}\n", escape::terminal(line)));
}

fn savings(event: &Event<'_>) -> Option<String> {
    Some(match *event {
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
        Event::Lazy { tools, listed, tokens } => {
            format!("listing {listed} tools of {} tokens in place of {}", thousands(tokens), counted(tools, "tool"))
        }
        Event::Warning(_) => return None,
    })
}

/// Of a list, they are the sentences that an unsafe fix cut, and the tools that could not be compressed.
fn warnings(event: &Event<'_>) -> Vec<String> {
    let (outcome, unreadable) = match *event {
        Event::Compressed { outcome, unreadable } => (outcome, unreadable),
        Event::Warning(warning) => return vec![warning.to_owned()],
        _ => return Vec::new(),
    };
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
