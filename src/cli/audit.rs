//! `schemacomp audit`.

use std::path::{Path, PathBuf};

use super::cut_args::CutArgs;
use super::format::Format;
use super::global::Global;
use super::status::Status;
use super::terminal;
use crate::audit::{AuditReport, Auditor, BadLine, report};
use crate::config::Config;
use crate::conversation::LogReader;
use crate::project::{Failure, shown, source};
use crate::term::style::counted;
use crate::trim::Trimmer;

/// A file that is no log at all should not fill the screen, or the memory.
const MOST_BAD_LINES_NAMED: usize = 20;

#[derive(clap::Args)]
pub(crate) struct AuditArgs {
    /// JSON Lines of {"request", "response"}, of requests or of responses; - is stdin
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Also count the calls that led to each request: one for every reply in its history
    #[arg(long)]
    replay: bool,
    /// Exit 1 if a health metric misses its target
    #[arg(long)]
    check: bool,
    /// How to print the report
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json]))]
    format: Format,
    #[command(flatten)]
    cuts: CutArgs,
}

pub(crate) fn run(args: &AuditArgs, global: &Global) -> Result<Status, Failure> {
    let config = Config::load(&global.config_choice(), &args.logs)?;
    let mut auditor = Auditor::new(Trimmer::new(args.cuts.options(&config)?), args.format == Format::Json);
    let logs: Vec<_> = args.logs.iter().map(|log| shown(log)).collect();
    let faults = read_logs(args, &logs, &mut auditor, global.verbose);
    let audit = auditor.finish(&config.audit);
    if audit.bill.calls == 0 && audit.failed_calls > 0 {
        return Err(Failure::new("every call was answered with an error, so nothing was billed"));
    }
    if audit.bill.calls == 0 {
        return Err(Failure::new("no calls found. A log has a request, a response, or both on each line"));
    }
    let report = AuditReport { audit: &audit, logs: &logs, bad_lines: faults.bad_lines, named: &faults.named };
    match args.format {
        Format::Json => terminal::print_json(&report::json(&report))?,
        _ if global.quiet => terminal::print(&report::misses(&report))?,
        _ => terminal::print(&report::text(&report, global.verbose))?,
    }
    Ok(if faults.bad_lines > 0 || faults.has_unread_log {
        Status::Failed
    } else if args.check && audit.health.iter().any(|metric| metric.is_met() == Some(false)) {
        Status::Findings
    } else {
        Status::Clean
    })
}

#[derive(Default)]
struct Faults {
    bad_lines: usize,
    named: Vec<BadLine>,
    has_unread_log: bool,
}

fn read_logs(args: &AuditArgs, names: &[String], auditor: &mut Auditor, names_every_line: bool) -> Faults {
    let (mut faults, mut last_bad) = (Faults::default(), None);
    let mut reader = LogReader::new(|place, entry| {
        let Err(fault) = entry.and_then(|entry| auditor.add(place, entry, args.replay)) else { return };
        // The entries of an array all stand on its first line.
        if last_bad.replace(place) == Some(place) {
            return;
        }
        faults.bad_lines += 1;
        if names_every_line || faults.bad_lines <= MOST_BAD_LINES_NAMED {
            terminal::error(format!("{}:{}: {fault}", names[place.log], place.line));
            faults.named.push(BadLine { place, message: fault.to_string() });
        }
    });
    for (log, (path, name)) in args.logs.iter().zip(names).enumerate() {
        let error = match source::open(path).and_then(|input| reader.read(log, input)) {
            // The command that should have written it may have failed.
            Ok(0) if path == Path::new("-") => "stdin is empty".to_owned(),
            Ok(_) => continue,
            Err(error) => format!("{name}: {error}"),
        };
        terminal::error(error);
        faults.has_unread_log = true;
    }
    reader.finish();
    if let unnamed @ 1.. = faults.bad_lines - faults.named.len() {
        terminal::error(format!("{}; -v names them all", counted(unnamed, "more bad line")));
    }
    faults
}
