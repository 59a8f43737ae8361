//! `schemacomp budget`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::budget::{Options, Origin, Outcome, Rest, Share, UsageLog, Verdict};
use crate::cli::args::Global;
use crate::cli::config::Config;
use crate::cli::discover::FileArgs;
use crate::cli::inventory::{InventoryArgs, Survey};
use crate::cli::patterns::shown;
use crate::cli::source::{open, read_text};
use crate::cli::status::{Failure, Status};
use crate::cli::terminal;
use crate::report::budget::{self as report, SetReport};
use crate::report::page::Medium;
use crate::tokens::{Counter, Models};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Fail when tools are this percentage of a call's input, or more [default: 20]
    #[arg(long, value_name = "PERCENT", help_heading = "Limits")]
    max_share: Option<Share>,
    /// Fail when tools are over this many tokens
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_tokens: Option<usize>,
    /// Count only the K largest tools, for an agent that sends no more in a call
    #[arg(long, value_name = "K", help_heading = "Limits")]
    per_call: Option<NonZeroUsize>,
    /// The tokens that a typical call sends beside its tools
    #[arg(long, value_name = "N", group = "rest", help_heading = "The rest of the input")]
    prompt_tokens: Option<usize>,
    /// Count the text of this file; can be repeated
    #[arg(long, value_name = "FILE", group = "rest", help_heading = "The rest of the input")]
    prompt: Vec<PathBuf>,
    /// Take the median call of this log
    #[arg(long, value_name = "LOG", group = "rest", help_heading = "The rest of the input")]
    usage: Option<PathBuf>,
    /// Check only these of the configured sets
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "paths")]
    set: Vec<String>,
    /// How to print the report
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    inventory: InventoryArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Github,
}

pub(crate) fn run(args: &Args, global: &Global) -> Result<Status, Failure> {
    let config = Config::load(global, &args.inventory.files.paths)?;
    config.budget.validate().map_err(|fault| Failure::about(config.name(), fault))?;
    let (mut sets, mut status) = (Vec::new(), Status::Clean);
    for (name, options) in args.sets(&config)? {
        match (Set::read(name, options, args, &config), name) {
            (Ok(set), _) => sets.push(set),
            (Err(Failure::Message(message)), Some(name)) => {
                terminal::error(format!("set {name}: {message}"));
                status = Status::Failed;
            }
            (Err(failure), _) => return Err(failure),
        }
    }
    let reports: Vec<_> = sets.iter().map(|set| set.report(global.verbose)).collect();
    let status = sets.iter().zip(&reports).map(|(set, report)| set.status(&report.verdict)).fold(status, Status::max);
    match args.format {
        Format::Text if global.quiet && status == Status::Clean => {}
        Format::Text => terminal::print(&report::page(&reports, Medium::Terminal))?,
        Format::Markdown => terminal::print_plain(&report::page(&reports, Medium::Markdown))?,
        Format::Github => terminal::print_raw(report::annotations(&reports).as_bytes())?,
        Format::Json => terminal::print_json(&report::json(&reports, status == Status::Clean))?,
    }
    reports.iter().filter_map(SetReport::why_undecided).for_each(terminal::error);
    Ok(status)
}

impl Args {
    /// The sets to check, each with its settings. Paths on the command line are one set without a name.
    fn sets<'c>(&self, config: &'c Config) -> Result<Vec<(Option<&'c str>, Options)>, Failure> {
        let (flags, table, named) = (self.flags(), resolved(&config.budget, config), &config.budget.sets);
        if let Some(unknown) = self.set.iter().find(|name| !named.contains_key(*name)) {
            let known = named.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            return Err(Failure::new(format!("there is no [budget.sets.{unknown}]; the configured sets are: {known}")));
        }
        if named.is_empty() || !flags.paths.is_empty() {
            return Ok(vec![(None, flags.or(&table))]);
        }
        let chosen = named.iter().filter(|(name, _)| self.set.is_empty() || self.set.contains(name));
        Ok(chosen.map(|(name, set)| (Some(name.as_str()), flags.or(&resolved(set, config)).or(&table))).collect())
    }

    fn flags(&self) -> Options {
        Options {
            paths: self.inventory.files.paths.clone(),
            model: self.inventory.model.clone(),
            max_share: self.max_share,
            max_tokens: self.max_tokens,
            per_call: self.per_call,
            prompt_tokens: self.prompt_tokens,
            prompt: self.prompt.clone(),
            usage: self.usage.clone(),
            ..Options::default()
        }
    }
}

/// A layer of the configuration, with its paths made absolute.
fn resolved(layer: &Options, config: &Config) -> Options {
    let mut layer = layer.clone();
    for path in layer.paths.iter_mut().chain(&mut layer.prompt).chain(&mut layer.usage) {
        *path = config.resolve(path);
    }
    layer
}

/// A set of tools and all that was read to judge it.
struct Set<'a> {
    name: Option<&'a str>,
    options: Options,
    survey: Survey,
    prompt: Option<Rest>,
    log: Option<UsageLog>,
}

impl<'a> Set<'a> {
    fn read(name: Option<&'a str>, options: Options, args: &Args, config: &Config) -> Result<Self, Failure> {
        let files = &args.inventory.files;
        // Whoever names a set expects tools in it.
        let files = FileArgs {
            paths: options.paths.clone(),
            allow_empty: files.allow_empty && name.is_none(),
            ..files.clone()
        };
        let mut survey = args.inventory.survey(&files, options.model.as_deref(), config)?;
        let has_limit = options.max_share.is_some() || options.max_tokens.is_some();
        if has_limit && survey.inventory.files == 0 && survey.status == Status::Clean {
            return Err(Failure::new(
                "no tools found, so the limit holds nothing; --allow-empty passes only without a limit",
            ));
        }
        let prompt = read_prompt(&options, &survey.inventory.counter)?;
        let log = options.usage.as_deref().map(|log| read_usage(log, config, &mut survey)).transpose()?;
        Ok(Self { name, options, survey, prompt, log })
    }

    fn report(&self, is_verbose: bool) -> SetReport<'_> {
        let Survey { inventory, changes, .. } = &self.survey;
        let logged = |tool_tokens| Some(self.log.as_ref()?.median(tool_tokens, inventory.overhead()));
        let verdict =
            Verdict::of(inventory, &self.options, |tool_tokens| self.prompt.clone().or_else(|| logged(tool_tokens)));
        let is_complete = self.survey.status == Status::Clean;
        SetReport { name: self.name, inventory, verdict, changes: changes.as_ref(), is_complete, is_verbose }
    }

    fn status(&self, verdict: &Verdict) -> Status {
        self.survey.status.max(match verdict.outcome() {
            Outcome::Passed => Status::Clean,
            Outcome::Exceeded => Status::Findings,
            Outcome::Undecided => Status::Failed,
        })
    }
}

fn read_prompt(options: &Options, counter: &Counter) -> Result<Option<Rest>, Failure> {
    let overhead = counter.fixed_overhead();
    if options.prompt.is_empty() {
        return Ok(options.prompt_tokens.map(|tokens| Rest { tokens, overhead, origin: Origin::Stated }));
    }
    // A checkout with other line ends must get the same verdict.
    let count = |path: &PathBuf| match read_text(path)?.0 {
        text if path == Path::new("-") && text.trim().is_empty() => Err(Failure::new("stdin is empty")),
        text => Ok(counter.text(&text.replace("\r\n", "\n"))),
    };
    let tokens = options.prompt.iter().map(count).sum::<Result<_, _>>()?;
    let files = options.prompt.iter().map(|path| shown(path)).collect();
    Ok(Some(Rest { tokens, overhead, origin: Origin::Prompt { files } }))
}

/// A bad line is reported and fails the survey.
fn read_usage(path: &Path, config: &Config, survey: &mut Survey) -> Result<UsageLog, Failure> {
    let name = shown(path);
    let model = Some(survey.inventory.counter.model().name.as_str()).filter(|model| !model.is_empty());
    let on_fault = |line, fault| {
        terminal::error(format!("{name}:{line}: {fault}"));
        survey.status = Status::Failed;
    };
    let log =
        open(path).and_then(|input| UsageLog::read(name.clone(), input, &Models::new(&config.models), model, on_fault));
    match log.map_err(|error| Failure::about(&name, error))? {
        log if log.calls() == 0 => Err(Failure::about(name, "the log holds no call")),
        log => Ok(log),
    }
}
