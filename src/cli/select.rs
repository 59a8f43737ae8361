//! `schemacomp select`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::database::{database_variable, open_shared, refuse_stray_url};
use super::file_args::FileArgs;
use super::format::Format;
use super::global::Global;
use super::json_lines::JsonLines;
use super::lint_args::LintArgs;
use super::select_answers::Answers;
use super::select_inputs::{read_runs, with_registry};
use super::status::Status;
use super::{json_lines, select_eval, terminal};
use crate::config::Config;
use crate::project::Failure;
use crate::select::{
    Embedded, GET_EMBEDDINGS, Run, SelectionSettings, Store, open_selector, warn_of_what_has_no_effect,
};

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

    /// Choose from the registry in this Postgres database [env: SCHEMACOMP_DATABASE_URL, if no PATH is given]
    #[arg(long, value_name = "URL", conflicts_with = "paths", help_heading = "Selection")]
    database: Option<String>,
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
    refuse_stray_url(&args.files.paths)?;
    let config = Config::load(&global.config_choice(), &args.files.paths)?;
    let settings = args.flags().or(&config.selection);
    // Opened before the store, so that a mistyped path does not wait for the model.
    let open_lines = || args.queries.as_deref().or(args.eval.as_deref()).map(json_lines::open).transpose();
    if let Some(url) = args.database.clone().or_else(|| database_variable().filter(|_| args.files.paths.is_empty())) {
        args.check_for_database(&settings, global)?;
        let lines = open_lines()?;
        return args.answer(&*open_shared(&url, &settings, global)?, lines, &[], &settings, global);
    }

    let fix = args.compress.then(|| args.lint.options(&config)).transpose()?;
    with_registry(&args.files, &config, fix.as_ref(), config.counter(args.model.as_deref()), |registry, _| {
        let lines = open_lines()?;
        let (runs, runs_status) = read_runs(&settings.runs)?;
        if !global.quiet {
            warn_of_what_has_no_effect(registry, &runs, &settings.options(), terminal::warning);
        }
        let selector = open_selector(registry, &runs, &settings, !global.quiet, terminal::warning)?;
        if !(cfg!(feature = "embeddings") || settings.lexical || global.quiet) {
            terminal::note(format!(
                "ranking by words only, as --lexical does; to rank by meaning too, {GET_EMBEDDINGS}"
            ));
        }
        Ok(args.answer(&Embedded { registry, selector }, lines, &runs, &settings, global)?.max(runs_status))
    })
}

impl SelectArgs {
    fn answer(
        &self,
        store: &dyn Store,
        lines: Option<JsonLines>,
        runs: &[Run],
        settings: &SelectionSettings,
        global: &Global,
    ) -> Result<Status, Failure> {
        let (k, is_stream, is_quiet) = (settings.k(), self.queries.is_some(), global.quiet);
        let answers = Answers { store, k, format: self.format, explains: self.explain, is_stream, is_quiet };
        match lines {
            Some(labelled) if self.eval.is_some() => select_eval::run(&answers, labelled, runs, self.min_hit_rate),
            Some(queries) => answers.print_each(queries),
            None => answers.print_one(self.query.as_deref().unwrap_or_default()),
        }
    }

    /// A shared registry settles these for all who use it.
    fn check_for_database(&self, settings: &SelectionSettings, global: &Global) -> Result<(), Failure> {
        const RECORD: &str = "it learns from `schemacomp registry record FILE`";
        let refusals = [
            (!self.runs.is_empty(), "--runs", RECORD),
            (self.compress, "--compress", "it sends what `schemacomp registry push --compress` stored"),
            (self.model.is_some(), "--model", "its tokens are counted in o200k_base"),
        ];
        if let Some((_, flag, reason)) = refusals.into_iter().find(|(is_given, ..)| *is_given) {
            return Err(Failure::new(format!("{flag} does not apply to a registry in a database: {reason}")));
        }
        if !(settings.runs.is_empty() || global.quiet) {
            terminal::note(format!("the `runs` setting does not apply to a registry in a database: {RECORD}"));
        }
        Ok(())
    }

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
