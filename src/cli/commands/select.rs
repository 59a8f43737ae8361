//! `schemacomp select`.

mod answers;
mod evaluation;
mod lines;
mod registry;
mod selector;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use self::answers::Answers;
use self::registry::Registry;
use crate::cli::args::Global;
use crate::cli::config::Config;
use crate::cli::discover::{FileArgs, discover};
use crate::cli::lint_args::LintArgs;
use crate::cli::status::{Failure, Status};
use crate::cli::terminal;
use crate::cli::tool_files::{Sources, no_tools, report_errors};
use crate::select::{Enrichment, Options};
use crate::tokens::{Counter, Models};

const DEFAULT_K: usize = 5;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("job").required(true))]
#[command(mut_group("LintArgs", |rules| rules.requires("compress")))]
pub(crate) struct Args {
    /// What the user asked
    #[arg(long, group = "job", value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// Answer each {"query"} of a JSON Lines file, or of stdin for `-`, on a line of its own
    #[arg(long, group = "job", value_name = "FILE")]
    queries: Option<PathBuf>,
    /// Report the hit rate on a JSON Lines file of {"query", "tools"}
    #[arg(long, group = "job", value_name = "FILE")]
    eval: Option<PathBuf>,
    /// Exit with 1 if the hit rate at K is lower, as in 95, 95% or 0.95
    #[arg(long, conflicts_with_all = ["query", "queries"], value_name = "PERCENT", value_parser = evaluation::parse_rate)]
    min_hit_rate: Option<f64>,
    /// Show the scores, and why each tool is in
    #[arg(long, conflicts_with = "eval")]
    explain: bool,
    /// Print the tools as --fix would leave them
    #[arg(long)]
    compress: bool,
    /// Estimate what this model's provider bills [default: the exact o200k_base count]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// What to print
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    format: Format,

    /// How many of the best tools to send [default: 5]
    #[arg(short = 'k', long, value_name = "K", help_heading = "Selection")]
    top_k: Option<NonZeroUsize>,
    /// Send this tool with every query, on top of K
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Selection")]
    always: Vec<String>,
    /// Learn from past runs: JSON Lines of {"query", "tools"}, or a log that `audit` reads
    #[arg(long, value_name = "FILE", help_heading = "Selection")]
    runs: Vec<PathBuf>,
    /// Add up to N tools that past runs call with the best ones, on top of K
    #[arg(long, value_name = "N", help_heading = "Selection")]
    expand: Option<usize>,
    /// Rank by words alone, without the embedding model
    #[arg(long, conflicts_with = "model_dir", help_heading = "Selection")]
    lexical: bool,
    /// Read the embedding model from this folder instead of downloading it
    #[arg(long, value_name = "DIR", help_heading = "Selection")]
    model_dir: Option<PathBuf>,

    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    lint: LintArgs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The definitions as a tool array; with --eval, a table
    #[default]
    Text,
    /// The names, best first; with --eval, the figures
    Json,
}

/// The `[selection]` table.
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {
    top_k: Option<NonZeroUsize>,
    always: Vec<String>,
    runs: Vec<PathBuf>,
    expand: usize,
    lexical: bool,
    model_dir: Option<PathBuf>,
    tools: BTreeMap<String, Enrichment>,
}

impl Settings {
    pub(crate) fn options(&self) -> Options {
        Options { always: self.always.clone(), expand: self.expand, tools: self.tools.clone() }
    }
}

pub(crate) fn run(args: &Args, global: &Global) -> Result<Status, Failure> {
    args.check_stdin()?;
    let config = Config::load(global, &args.files.paths)?;
    let k = args.top_k.or(config.selection.top_k).map_or(DEFAULT_K, NonZeroUsize::get);
    let found = discover(&args.files, &config)?;
    let sources = Sources::read(&found.inputs);
    let read = sources.parse();
    let files_status = report_errors(found.errors.iter().chain(&read.errors));
    let fix = args.compress.then(|| args.lint.options(&config)).transpose()?;
    let registry = Registry::of(&read.files, fix.as_ref(), args.counter(&config));
    if registry.is_empty() {
        let is_explained = args.files.allow_empty || files_status == Status::Failed;
        return if is_explained { Ok(files_status) } else { Err(no_tools(found.inputs.len())) };
    }

    // Opened first, so that a mistyped path does not wait for the model.
    let lines = args.queries.as_deref().or(args.eval.as_deref()).map(lines::open).transpose()?;
    let (runs, runs_status) = selector::read_runs(args, &config)?;
    let selector = selector::build(&registry, &runs, args, &config, global)?;
    let answers = Answers { selector: &selector, registry: &registry, k, args, global };
    let status = match lines {
        Some(labelled) if args.eval.is_some() => evaluation::run(&answers, labelled, &runs)?,
        Some(queries) => answers.print_each(queries)?,
        None => answers.print_one(args.query.as_deref().unwrap_or_default())?,
    };
    Ok(status.max(files_status).max(runs_status))
}

impl Args {
    fn counter(&self, config: &Config) -> Counter {
        let model = self.model.as_ref().or(config.model.as_ref());
        let counter = model.map(|name| Models::new(&config.models).counter(name)).unwrap_or_default();
        counter.fallback_note().into_iter().for_each(terminal::note);
        counter
    }

    fn check_stdin(&self) -> Result<(), Failure> {
        let paths = self.files.paths.iter().chain(&self.queries).chain(&self.eval).chain(&self.runs);
        match paths.filter(|path| *path == Path::new("-")).count() {
            0 | 1 => Ok(()),
            _ => Err(Failure::new("only one input can come from stdin")),
        }
    }
}
