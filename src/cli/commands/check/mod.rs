//! `schemacomp [check]`: report, fix or diff.

mod add_ignores;
mod config_file;
mod output;
mod project;
mod run;

use std::path::PathBuf;

use crate::cli::args::Global;
use crate::cli::config::Config;
use crate::cli::discover::FileArgs;
use crate::cli::lint_args::LintArgs;
use crate::cli::patterns::shown;
use crate::cli::status::{Failure, Status};
use crate::cli::terminal;
use crate::cli::tool_files::{no_tools, report_errors};
use crate::report::check::{Checked, Mode};
use crate::report::escape;
use crate::tokens::{Counter, Models};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rewrite the files in place (with `-`, print the fixed text)
    #[arg(long)]
    fix: bool,
    /// Print the fix as a unified diff and write nothing
    #[arg(long, conflicts_with_all = ["out", "add_ignores"])]
    diff: bool,
    /// Write compressed copies into this folder and leave the sources alone
    #[arg(long, value_name = "DIR", conflicts_with = "add_ignores")]
    out: Option<PathBuf>,
    /// Accept the findings that remain by writing them into schemacomp.toml
    #[arg(long, conflicts_with = "isolated")]
    add_ignores: bool,
    /// Estimate the tokens that this model's provider bills
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// How to report
    #[arg(long, alias = "output-format", value_enum, default_value_t, env = "SCHEMACOMP_OUTPUT_FORMAT")]
    format: output::Format,
    #[arg(long, hide = true)]
    json: bool,
    /// Print only the totals by rule and by file
    #[arg(long)]
    statistics: bool,
    /// Print the files that would be read, and stop
    #[arg(long)]
    show_files: bool,
    /// Exit with 0 even if findings are left
    #[arg(long)]
    exit_zero: bool,
    /// Exit with 1 if the fix changed a file
    #[arg(long, conflicts_with = "exit_zero")]
    exit_non_zero_on_fix: bool,
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    lint: LintArgs,
}

impl Args {
    fn format(&self) -> output::Format {
        if self.json { output::Format::Json } else { self.format }
    }

    fn mode(&self) -> Mode {
        match (self.diff, self.fix || self.out.is_some()) {
            (true, _) => Mode::Diff,
            (_, true) => Mode::Fix,
            _ => Mode::Check,
        }
    }
}

pub(crate) fn run(args: &Args, global: &Global) -> Result<Status, Failure> {
    // As a worker, this thread spares a heap and the wake-up after each parallel step. Only a second pool can fail.
    let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    crate::compress::warm_up();
    let mut projects = project::find(args, global)?;
    if args.add_ignores && projects.iter().flat_map(|project| &project.discovery.inputs).any(|input| input.is_stdin) {
        return Err(Failure::new("--add-ignores needs files, not stdin"));
    }
    if args.show_files {
        let names = projects.iter().flat_map(|project| &project.discovery.inputs).map(|input| shown(&input.path));
        terminal::print(&names.map(|name| format!("{}\n", escape::terminal(&name))).collect::<String>())?;
        return Ok(Status::Clean);
    }
    run::refuse_clashing_copies(args, &mut projects)?;

    let counter = counter(args, &projects[0].config);
    let mut done = run::Done::new(args.mode(), counter);
    for project in &projects {
        done.add(project, args);
    }
    let failed = report_errors(&done.checked.errors);
    if done.checked.files.is_empty() && failed == Status::Clean && !args.files.allow_empty {
        return Err(no_tools(done.checked.without_tools.len()));
    }
    if args.add_ignores && !args.fix {
        return Ok(failed.max(add_ignores::run(&projects, global)?));
    }
    output::print(&done, args, global)?;
    let status = if args.add_ignores { add_ignores::run(&projects, global)? } else { status(&done.checked, args) };
    // Freeing thousands of findings one by one would only delay the exit.
    std::mem::forget(done);
    Ok(failed.max(status))
}

fn counter(args: &Args, config: &Config) -> Counter {
    let name = args.model.as_ref().or(config.model.as_ref());
    name.map_or_else(Counter::default, |name| Models::new(&config.models).counter(name))
}

fn status(checked: &Checked, args: &Args) -> Status {
    let has_changes = checked.changed().next().is_some();
    let fails = match checked.mode {
        Mode::Check => checked.has_failing_findings(),
        Mode::Diff => has_changes,
        Mode::Fix => checked.has_failing_findings() || (has_changes && args.exit_non_zero_on_fix),
    };
    if fails && !args.exit_zero { Status::Findings } else { Status::Clean }
}
