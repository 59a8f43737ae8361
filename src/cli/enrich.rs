//! `schemacomp enrich`.

use std::path::PathBuf;

use super::file_args::FileArgs;
use super::format::Format;
use super::global::Global;
use super::llm_args::{LlmArgs, settle};
use super::select_inputs::with_registry;
use super::status::Status;
use super::terminal;
use crate::config::Config;
use crate::enrich::{self, Plan, Report};
use crate::project::{Failure, shown};
use crate::select::SelectionSettings;
use crate::tokens::Counter;

#[derive(clap::Args)]
pub(crate) struct EnrichArgs {
    /// Check the phrasings by words alone, without the embedding model
    #[arg(long, conflicts_with = "model_dir")]
    lexical: bool,
    /// Read the embedding model from this folder instead of downloading it
    #[arg(long, value_name = "DIR")]
    model_dir: Option<PathBuf>,
    /// How to print what was written
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json]))]
    format: Format,
    #[command(flatten)]
    llm: LlmArgs,
    #[command(flatten)]
    files: FileArgs,
}

pub(crate) fn run(args: &EnrichArgs, global: &Global) -> Result<Status, Failure> {
    if global.isolated {
        return Err(Failure::new("`enrich` writes to the configuration, so it cannot run with --isolated"));
    }
    let config = Config::load(&global.config_choice(), &args.files.paths)?;
    let (lexical, model_dir) = (args.lexical, args.model_dir.clone());
    let settings = SelectionSettings { lexical, model_dir, ..SelectionSettings::default() }.or(&config.selection);
    let (chat, path) = (args.llm.chat(&config, global)?, config.file_to_write(&args.files.paths));
    let print = |report: Report| match args.format {
        Format::Json => terminal::print_json(&report.json()),
        _ if global.quiet => Ok(()),
        _ => terminal::print(&report.text()),
    };
    with_registry(&args.files, &config, None, Counter::default(), |registry, _| {
        let (plan, file) = (Plan::of(registry, &settings.tools)?, shown(&path));
        let nothing_written = Report { plan: &plan, written: &[], file: &file, estimate: None };
        let Some(chat) = chat.filter(|_| !plan.wanted.is_empty()) else {
            if plan.wanted.is_empty() || args.format == Format::Json {
                print(nothing_written)?;
            } else {
                terminal::print_plain(&enrich::brief(&plan.wanted, &file))?;
                if !global.quiet {
                    terminal::note(
                        "no model is chosen, so this is a brief to follow; --llm or --llm-command chooses one",
                    );
                }
            }
            return Ok(Status::Clean);
        };
        if args.llm.dry_run {
            print(Report { estimate: Some(enrich::estimate(&chat, &plan.wanted)), ..nothing_written })?;
            return Ok(Status::Clean);
        }

        let (answers, outcome) = enrich::ask(&chat, &plan.wanted);
        let usable = answers.iter().filter_map(|(tool, answer)| Some((*tool, answer.clone().ok()?)));
        // Before the run is settled, which may forget the answers.
        let mut written = enrich::sift(registry, &plan, settings, usable, !global.quiet)?;
        enrich::store(&path, &mut written)?;
        print(Report { written: &written, ..nothing_written })?;
        settle(&chat, outcome, global)?;
        let faults = answers.iter().filter_map(|(tool, answer)| Some((tool.name(), answer.as_ref().err()?)));
        let faults = faults.inspect(|(tool, fault)| terminal::error(format!("no phrasings for `{tool}`: {fault}")));
        Ok(Status::failed_if(faults.count() > 0))
    })
}
