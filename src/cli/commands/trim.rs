//! `schemacomp trim`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::cli::args::Global;
use crate::cli::config::Config;
use crate::cli::lint_args::LintArgs;
use crate::cli::patterns::shown;
use crate::cli::status::{Failure, Status};
use crate::cli::{source, terminal};
use crate::conversation::{Record, Records};
use crate::report::trim::{self as report, Totals};
use crate::tokens::Models;
use crate::trim::{Error, Options, Trimmed, Trimmer};

pub(crate) type Settings = Options;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A request, or JSON Lines of them
    #[arg(default_value = "-")]
    file: PathBuf,
    /// How to print the savings on stderr
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    cuts: Cuts,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
}

/// The flags that `trim` and `audit` share.
#[derive(clap::Args)]
#[command(next_help_heading = "Cuts")]
pub(super) struct Cuts {
    /// The model of requests that name none, as on Gemini and Bedrock
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Leave the tool definitions as they are
    #[arg(long)]
    no_compress: bool,
    /// Leave tool results whole even past 20,000 characters
    #[arg(long)]
    no_truncate: bool,
    /// Cut tightly, and keep this much of the start of a tool result [600 with --tail alone]
    #[arg(long, value_name = "CHARACTERS")]
    head: Option<usize>,
    /// Cut tightly, and keep this much of the end of a tool result [200 with --head alone]
    #[arg(long, value_name = "CHARACTERS")]
    tail: Option<usize>,
    /// Do not reduce old tool results to one line
    #[arg(long)]
    no_prune: bool,
    /// Never prune the results of this many latest replies [default: 3]
    #[arg(long, value_name = "TURNS")]
    keep_turns: Option<usize>,
    /// Prune only once in this many replies [default: 4]
    #[arg(long, value_name = "TURNS")]
    prune_every: Option<NonZeroUsize>,
    /// Send only the K best tools for each of the user's messages, and those already called
    #[arg(short = 'k', long, value_name = "K")]
    top_k: Option<NonZeroUsize>,
    /// Leave the tools in the order in which they came
    #[arg(long)]
    no_sort_tools: bool,
    /// Add no cache markers
    #[arg(long)]
    no_cache_markers: bool,
    #[command(flatten)]
    rules: LintArgs,
}

impl Cuts {
    pub(super) fn trimmer(&self, config: &Config) -> Result<Trimmer, Failure> {
        let mut options = config.trim.clone();
        options.compress &= !self.no_compress;
        options.truncate &= !self.no_truncate;
        options.prune &= !self.no_prune;
        options.sort_tools &= !self.no_sort_tools;
        options.cache_markers &= !self.no_cache_markers;
        options.head = self.head.unwrap_or(options.head);
        options.tail = self.tail.unwrap_or(options.tail);
        options.keep_turns = self.keep_turns.unwrap_or(options.keep_turns);
        options.prune_every = self.prune_every.unwrap_or(options.prune_every);
        options.top_k = self.top_k.or(options.top_k);
        options.model = self.model.clone().or_else(|| config.model.clone());
        options.compression = self.rules.options(config)?;
        options.selection = config.selection.options();
        options.models = Models::new(&config.models);
        Ok(Trimmer::new(options))
    }
}

pub(crate) fn run(args: &Args, global: &Global) -> Result<Status, Failure> {
    let mut trimmer = args.cuts.trimmer(&Config::load(global, std::slice::from_ref(&args.file))?)?;
    let name = shown(&args.file);
    let is_talkative = !global.quiet && args.format == Format::Text;
    let mut totals = Totals::default();
    for record in Records::new(source::open(&args.file).map_err(|error| Failure::about(&name, error))?) {
        let record = record.map_err(|error| Failure::about(&name, error))?;
        match trim_record(&mut trimmer, &record) {
            Ok(trimmed) => {
                answer(trimmed.text.as_bytes())?;
                let newly_skipped = totals.add(&trimmed);
                if is_talkative {
                    newly_skipped.into_iter().map(report::skipped).for_each(terminal::note);
                }
                if is_talkative && global.verbose {
                    terminal::eprint(&report::one_request(record.line, &trimmed));
                }
            }
            // Whoever waits for an answer to this line gets it back as it was.
            Err(cause) => {
                answer(&record.bytes)?;
                totals.bad_lines += 1;
                terminal::error(format!("{name}:{}: {cause}", record.line));
            }
        }
    }
    if totals.requests + totals.bad_lines == 0 {
        return Err(Failure::about(name, "holds no request"));
    }
    match args.format {
        Format::Json => terminal::eprint(&format!("{}\n", report::json(&totals))),
        Format::Text if is_talkative && totals.requests > 0 => terminal::eprint(&report::text(&totals)),
        Format::Text => {}
    }
    Ok(if totals.bad_lines > 0 { Status::Failed } else { Status::Clean })
}

fn trim_record(trimmer: &mut Trimmer, record: &Record) -> Result<Trimmed, String> {
    trimmer.trim(record.text().map_err(|fault| fault.to_string())?).map_err(|error| match error {
        Error::Syntax(error) => record.syntax_fault(&error).to_string(),
        error => error.to_string(),
    })
}

/// Writes one whole line or more, at once. Unlike a report, this stops when nobody reads it: the input may never end.
fn answer(text: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text)?;
    if !text.ends_with(b"\n") {
        stdout.write_all(b"\n")?;
    }
    stdout.flush()
}
