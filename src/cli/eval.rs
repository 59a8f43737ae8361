//! `schemacomp eval`.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use super::file_args::FileArgs;
use super::format::Format;
use super::global::Global;
use super::lint_args::LintArgs;
use super::llm_args::{LlmArgs, settle};
use super::status::{Status, report_errors};
use super::{json_lines, terminal};
use crate::config::Config;
use crate::eval::{EvalReport, Generator, Task, Toolset, Trial};
use crate::lint;
use crate::project::{Failure, FileQuery, LoadedFile, Sources, discover, no_tools, shown, write};
use crate::term::page::Medium;
use crate::term::style::counted;
use crate::tokens::minified;

#[derive(clap::Args)]
pub(crate) struct EvalArgs {
    /// The tasks, one {"query", "tool", "arguments"} a line
    #[arg(long, value_name = "FILE")]
    tasks: PathBuf,
    /// First have the model write this many tasks into that file, aimed at the text that goes
    #[arg(long, value_name = "N")]
    generate: Option<NonZeroU16>,
    /// Compare with the tools at this path [default: the same tools after a fix]
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// Exit with 1 if the share of right calls drops by more than this many points of a hundred
    #[arg(long, value_name = "POINTS", value_parser = points)]
    max_drop: Option<f64>,
    /// How to print the report
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json, Format::Markdown]))]
    format: Format,
    #[command(flatten)]
    llm: LlmArgs,
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    lint: LintArgs,
}

fn points(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|points| (0.0..=100.0).contains(points)).ok_or("expected a number from 0 to 100")
}

pub(crate) fn run(args: &EvalArgs, global: &Global) -> Result<Status, Failure> {
    let config = Config::load(&global.config_choice(), &args.files.paths)?;
    let no_model = "eval needs a model: pass --llm PROVIDER:NAME or --llm-command, or set SCHEMACOMP_LLM";
    let chat = &args.llm.chat(&config, global)?.ok_or_else(|| Failure::new(no_model))?;
    let options = args.lint.options(&config)?;

    let sources = read(&config, args.files.query())?;
    let files = parse(&sources)?;
    let tools: Vec<_> = files.iter().map(LoadedFile::tools).collect();
    let before = &Toolset::new(tools.iter().flatten().cloned())?;
    let (other_sources, other_files, drafts);
    let after = &if args.against.is_empty() {
        let fix = |(file, tools): (&LoadedFile<'_>, &Vec<_>)| {
            lint::drafts(&file.document, tools, &options, Some(&file.source.location))
        };
        drafts = Vec::from_iter(files.iter().zip(&tools).flat_map(fix));
        Toolset::new(tools.iter().flatten().zip(&drafts).map(|(tool, draft)| tool.with_value(draft.value())))?
    } else {
        other_sources = read(&config, FileQuery { paths: args.against.clone(), ..FileQuery::default() })?;
        other_files = parse(&other_sources)?;
        Toolset::new(other_files.iter().flat_map(LoadedFile::tools))?
    };
    if before.is_same_as(after) {
        terminal::warning(
            "the two sides are the same tools; if they are fixed already, give the old ones, and these with --against",
        );
    }

    let trial = Trial { chat, before, after };
    let tasks = match args.generate.map(|count| usize::from(count.get())) {
        None => read_tasks(&args.tasks, before)?,
        Some(_) if args.tasks.metadata().is_ok_and(|file| file.len() > 0) || args.tasks == Path::new("-") => {
            return Err(Failure::about(
                shown(&args.tasks),
                "--generate needs a new file; to use this one, leave it out",
            ));
        }
        Some(count) if args.llm.dry_run => {
            let (writing, asking) =
                (Generator::new(chat, before, after).estimate(count), trial.estimate_unwritten(count));
            let text = format!("Would write {}: {writing}.\nWould ask each twice: {asking}.\n", counted(count, "task"));
            return terminal::print(&text).map(|()| Status::Clean);
        }
        Some(count) => generate(&trial, count, &args.tasks, global)?,
    };
    if args.llm.dry_run {
        let text = format!("Would ask {} twice: {}.\n", counted(tasks.len(), "task"), trial.estimate(&tasks));
        return terminal::print(&text).map(|()| Status::Clean);
    }

    let answers = settle(chat, trial.run(&tasks), global)?;
    let report = EvalReport::new(&trial, &tasks, &answers, args.max_drop);
    match args.format {
        Format::Markdown => terminal::print_plain(&report.page(Medium::Markdown))?,
        Format::Json => terminal::print_json(&report)?,
        _ => terminal::print(&report.page(Medium::Terminal))?,
    }
    Ok(if report.passed { Status::Clean } else { Status::Findings })
}

/// A score over some of the tools would mislead, so any fault ends the run before it costs anything.
fn unless_failed(status: Status) -> Result<(), Failure> {
    if status == Status::Failed { Err(Failure::new("nothing was asked")) } else { Ok(()) }
}

fn read(config: &Config, query: FileQuery) -> Result<Sources, Failure> {
    let discovery = discover(&config.scope(query)?);
    unless_failed(report_errors(&discovery.errors)).map(|()| Sources::read(&discovery.inputs))
}

fn parse(sources: &Sources) -> Result<Vec<LoadedFile<'_>>, Failure> {
    let loaded = sources.parse();
    unless_failed(report_errors(&loaded.errors))?;
    if loaded.files.is_empty() { Err(no_tools(loaded.without_tools.len())) } else { Ok(loaded.files) }
}

fn read_tasks(path: &Path, tools: &Toolset<'_>) -> Result<Vec<Task>, Failure> {
    let hint = |failure| match failure {
        Failure::Message(cause) if !path.exists() => {
            Failure::new(format!("{cause}\n--generate N has the model write it."))
        }
        failure => failure,
    };
    let (tasks, status) =
        json_lines::open(path).map_err(hint)?.collect(|line, value| Task::read(line, value, tools))?;
    unless_failed(status)?;
    if tasks.is_empty() { Err(Failure::about(shown(path), "it has no tasks")) } else { Ok(tasks) }
}

fn generate(trial: &Trial<'_>, count: usize, path: &Path, global: &Global) -> Result<Vec<Task>, Failure> {
    let written = Generator::new(trial.chat, trial.before, trial.after).tasks(count);
    let tasks = written.or_else(|error| settle(trial.chat, Err(error), global))?;
    let text: String = tasks.iter().map(|task| minified(task) + "\n").collect();
    write::create(path, text.as_bytes()).map_err(|error| Failure::about(shown(path), error))?;
    let wrote = format!("wrote {} to {}", counted(tasks.len(), "model-written task"), shown(path));
    if tasks.len() < count {
        terminal::warning(format!("{wrote}; the model gave no more that were valid and new"));
    } else if !global.quiet {
        terminal::note(wrote);
    }
    Ok(tasks)
}
