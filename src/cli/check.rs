//! `schemacomp [check]`: report, fix or diff.

use std::path::PathBuf;

use super::file_args::FileArgs;
use super::format::Format;
use super::global::Global;
use super::lint_args::LintArgs;
use super::status::{Status, report_errors};
use super::{check_output, terminal};
use crate::check::report::text::Verbosity;
use crate::check::{self, CheckRequest, Checked, add_ignores, find_projects};
use crate::lint;
use crate::lint::Mode;
use crate::project::{Failure, shown};
use crate::term::escape;

#[derive(clap::Args, Default)]
pub(crate) struct CheckArgs {
    /// Rewrite the files in place (with `-`, print the fixed text)
    #[arg(long)]
    fix: bool,
    /// Print the fix as a unified diff and write nothing
    #[arg(long, conflicts_with_all = ["out", "add_ignores"])]
    diff: bool,
    /// Write compressed copies into this folder and leave the sources alone
    #[arg(long, value_name = "DIR", conflicts_with_all = ["add_ignores", "servers"])]
    out: Option<PathBuf>,
    /// Accept the findings that remain by writing them into schemacomp.toml
    #[arg(long, conflicts_with = "isolated")]
    add_ignores: bool,
    /// Estimate the tokens that this model's provider bills
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// How to report
    #[arg(long, alias = "output-format", value_enum, default_value_t, env = "SCHEMACOMP_OUTPUT_FORMAT")]
    format: Format,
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

impl CheckArgs {
    /// A plain `--fix`.
    pub fn for_fix(files: FileArgs, lint: LintArgs) -> Self {
        Self { fix: true, files, lint, ..Self::default() }
    }

    pub fn request(&self, global: &Global) -> CheckRequest {
        CheckRequest {
            mode: self.mode(),
            config: global.config_choice(),
            files: self.files.query(),
            lint: self.lint.overrides(),
            model: self.model.clone(),
            out: self.out.clone(),
            add_ignores: self.add_ignores,
            // The text that goes with a diff names no finding.
            wants_findings: !(self.diff && self.format.is_for_terminal()),
            needs: check_output::needs(self.mode(), self.format, self.detail(global)),
        }
    }

    fn detail(&self, global: &Global) -> Verbosity {
        match (global.quiet, self.statistics, global.verbose) {
            (_, true, _) => Verbosity::Statistics,
            (true, ..) => Verbosity::Quiet,
            (.., true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }

    fn mode(&self) -> Mode {
        match (self.diff, self.fix || self.out.is_some()) {
            (true, _) => Mode::Diff,
            (_, true) => Mode::Fix,
            _ => Mode::Check,
        }
    }
}

pub(crate) fn run(args: &CheckArgs, global: &Global) -> Result<Status, Failure> {
    // Using this thread as a worker saves starting and waking one. It fails, harmlessly, if a pool exists already.
    let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    lint::warm_up();
    let request = args.request(global);
    let mut projects = find_projects(&request)?;
    if args.add_ignores && projects.iter().flat_map(|project| &project.discovery.inputs).any(|input| input.is_stdin) {
        return Err(Failure::new("--add-ignores needs files, not stdin"));
    }
    if args.show_files {
        let names = projects.iter().flat_map(|project| &project.discovery.inputs).map(|input| shown(&input.path));
        terminal::print(&names.map(|name| format!("{}\n", escape::terminal(&name))).collect::<String>())?;
        return Ok(Status::Clean);
    }
    let checked = check::run(&request, &mut projects)?;
    let failed = report_errors(&checked.errors);
    if args.fix || !args.add_ignores {
        check_output::print(&checked, args.format, args.detail(global), global.verbose)?;
    }
    if args.add_ignores && args.files.servers && checked.changed().next().is_some() && args.fix {
        // The servers now serve something else.
        projects = find_projects(&request)?;
    }
    for project in projects.iter().filter(|_| args.add_ignores) {
        let (file, done) = add_ignores(project)?;
        if !global.quiet {
            terminal::eprint(&format!("{}: {done}.\n", escape::terminal(&file)));
        }
    }
    let status = if args.add_ignores { Status::Clean } else { status(&checked, args) };
    Ok(failed.max(status))
}

fn status(checked: &Checked, args: &CheckArgs) -> Status {
    let has_changes = checked.changed().next().is_some();
    let fails = match checked.mode {
        Mode::Check => checked.totals.fail_the_run(),
        Mode::Diff => has_changes,
        Mode::Fix => checked.totals.fail_the_run() || (has_changes && args.exit_non_zero_on_fix),
    };
    if fails && !args.exit_zero { Status::Findings } else { Status::Clean }
}
