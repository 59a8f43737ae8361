//! `schemacomp rewrite`.

use std::sync::Arc;

use super::check::{self, CheckArgs};
use super::file_args::FileArgs;
use super::global::Global;
use super::lint_args::LintArgs;
use super::llm_args::{LlmArgs, settle};
use super::status::{Status, report_errors};
use super::terminal;
use crate::check::{CheckRequest, Project, find_projects};
use crate::project::{Failure, Sources, no_tools, shown};
use crate::rewrite::{Author, RewriteReport, Survey, Worksheet};
use crate::rules::Rule;
use crate::term::style::counted;

#[derive(clap::Args)]
pub(crate) struct RewriteArgs {
    /// Then fix the files in place, with the rewrites
    #[arg(long, conflicts_with = "dry_run")]
    fix: bool,
    #[command(flatten)]
    llm: LlmArgs,
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    lint: LintArgs,
}

pub(crate) fn run(args: &RewriteArgs, global: &Global) -> Result<Status, Failure> {
    let fix = CheckArgs::for_fix(args.files.clone(), args.lint.creating_rewrites());
    let request = fix.request(global);
    let projects = find_projects(&request)?;
    let inputs = || projects.iter().flat_map(|project| &project.discovery.inputs);
    if args.fix && inputs().any(|input| input.is_stdin) {
        return Err(Failure::new("rewrite --fix needs files, not stdin"));
    }
    let mut statuses = Vec::new();
    for project in &projects {
        statuses.extend(fill(project, &request, args, global)?);
    }
    let status = match statuses.into_iter().max() {
        None if !args.files.allow_empty => return Err(no_tools(inputs().count())),
        status => status.unwrap_or(Status::Clean),
    };
    if !args.fix || status == Status::Failed {
        return Ok(status);
    }
    terminal::print("\n")?;
    let fixed = check::run(&fix, global)?;
    // The fix has shortened the descriptions whose lines are still empty, and the lines must match them again.
    for project in if status == Status::Findings { find_projects(&request)? } else { Vec::new() } {
        let survey = Survey::of(&Sources::read(&project.discovery.inputs).parse().files, &project.options);
        Worksheet::open(&project.config.rewrites_file(&request.lint), &survey)?.save()?;
    }
    Ok(fixed)
}

/// `None` if the project has no tools.
fn fill(
    project: &Project,
    request: &CheckRequest,
    args: &RewriteArgs,
    global: &Global,
) -> Result<Option<Status>, Failure> {
    let Project { config, options, discovery } = project;
    if !options.reports(Rule::PendingRewrite) {
        return Err(Failure::new("no rewrite would apply: the level is lossless, or `pending-rewrite` is turned off"));
    }
    let chat = args.llm.chat(config, global)?;
    let sources = Sources::read(&discovery.inputs);
    let loaded = sources.parse();
    let status = report_errors(discovery.errors.iter().chain(&loaded.errors));
    if loaded.files.is_empty() {
        return Ok((status == Status::Failed).then_some(status));
    }
    let (survey, path) = (Survey::of(&loaded.files, options), config.rewrites_file(&request.lint));
    let mut sheet = Worksheet::open(&path, &survey)?;
    if args.llm.dry_run {
        let cost =
            chat.map(|chat| format!(": {} if each first try passes", Author::new(&chat).estimate(&sheet, &survey)));
        let work = counted(sheet.blank_count(), "description");
        terminal::print(&format!("Would rewrite {work}{}.\n", cost.unwrap_or_default()))?;
        return Ok(Some(status));
    }

    let filled = chat.as_ref().map(|chat| (chat, Author::new(chat).fill(&mut sheet, &survey)));
    let mut options = options.clone();
    options.settings.rewrites = Arc::new(sheet.save()?);
    let report = RewriteReport {
        failed: filled.map(|(chat, outcome)| settle(chat, outcome, global)).transpose()?,
        file: shown(&path),
        survey: &Survey::of(&loaded.files, &options),
        options: &options,
        will_fix: args.fix,
        is_quiet: global.quiet,
    };
    terminal::print(&report.page())?;
    Ok(Some(status.max(if report.is_complete() { Status::Clean } else { Status::Findings })))
}
