//! `schemacomp select`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::file_args::FileArgs;
use super::format::Format;
use super::global::Global;
use super::lint_args::LintArgs;
use super::select_answers::Answers;
use super::status::{Status, report_errors};
use super::{json_lines, select_eval, terminal};
use crate::config::Config;
use crate::project::{Failure, Sources, discover, no_tools};
use crate::registry::Registry;
use crate::select::report::some_names;
use crate::select::{GET_EMBEDDINGS, History, Run, SelectionSettings, open_selector, warn_of_what_has_no_effect};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("job").required(true))]
#[command(mut_group("LintArgs", |rules| rules.requires("compress")))]
pub(crate) struct SelectArgs {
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
    #[arg(long, conflicts_with_all = ["query", "queries"], value_name = "PERCENT", value_parser = select_eval::parse_rate)]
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
    /// What to print: the definitions as a tool array, or in JSON their names; with --eval, a table or its figures
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json]))]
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

pub(crate) fn run(args: &SelectArgs, global: &Global) -> Result<Status, Failure> {
    args.check_stdin()?;
    let config = Config::load(&global.config_choice(), &args.files.paths)?;
    let settings = args.flags().or(&config.selection);
    let found = discover(&config.scope(args.files.query())?);
    let sources = Sources::read(&found.inputs);
    let read = sources.parse();
    let files_status = report_errors(found.errors.iter().chain(&read.errors));
    let fix = args.compress.then(|| args.lint.options(&config)).transpose()?;
    let registry = Registry::of(&read.files, fix.as_ref(), config.counter(args.model.as_deref()));
    registry.counter.fallback_note().into_iter().for_each(terminal::note);
    if !registry.shadowed.is_empty() {
        let names = some_names(registry.shadowed.clone());
        terminal::warning(format!("different tools share a name, and only the first is used: {names}"));
    }
    if registry.is_empty() {
        let is_explained = args.files.allow_empty || files_status == Status::Failed;
        return if is_explained { Ok(files_status) } else { Err(no_tools(found.inputs.len())) };
    }

    // Opened first, so that a mistyped path does not wait for the model.
    let lines = args.queries.as_deref().or(args.eval.as_deref()).map(json_lines::open).transpose()?;
    let (runs, runs_status) = read_runs(&settings.runs)?;
    if !global.quiet {
        warn_of_what_has_no_effect(&registry, &runs, &settings.options(), terminal::warning);
    }
    let selector = open_selector(&registry, &runs, &settings, !global.quiet, terminal::warning)?;
    if !(cfg!(feature = "embeddings") || settings.lexical || global.quiet) {
        terminal::note(format!("ranking by words only, as --lexical does; to rank by meaning too, {GET_EMBEDDINGS}"));
    }
    let answers = Answers {
        selector: &selector,
        registry: &registry,
        k: settings.k(),
        format: args.format,
        explains: args.explain,
        is_stream: args.queries.is_some(),
        is_quiet: global.quiet,
    };
    let status = match lines {
        Some(labelled) if args.eval.is_some() => select_eval::run(&answers, labelled, &runs, args.min_hit_rate)?,
        Some(queries) => answers.print_each(queries)?,
        None => answers.print_one(args.query.as_deref().unwrap_or_default())?,
    };
    Ok(status.max(files_status).max(runs_status))
}

impl SelectArgs {
    fn flags(&self) -> SelectionSettings {
        let (always, runs, model_dir) = (self.always.clone(), self.runs.clone(), self.model_dir.clone());
        let (top_k, expand, lexical) = (self.top_k, self.expand, self.lexical);
        SelectionSettings { top_k, always, runs, expand, lexical, model_dir, ..SelectionSettings::default() }
    }

    fn check_stdin(&self) -> Result<(), Failure> {
        let paths = self.files.paths.iter().chain(&self.queries).chain(&self.eval).chain(&self.runs);
        match paths.filter(|path| *path == Path::new("-")).count() {
            0 | 1 => Ok(()),
            _ => Err(Failure::new("only one input can come from stdin")),
        }
    }
}

pub(super) fn read_runs(paths: &[PathBuf]) -> Result<(Vec<Run>, Status), Failure> {
    let (mut history, mut status) = (History::default(), Status::Clean);
    for path in paths {
        status = status.max(json_lines::open(path)?.read(|_, line| history.add(line), |_| Ok(()))?);
    }
    let runs = history.into_runs();
    if runs.is_empty() && !paths.is_empty() {
        terminal::warning("the runs hold no query with a tool call, so nothing was learned from them");
    }
    Ok((runs, status))
}
