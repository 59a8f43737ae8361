//! Choosing what goes to stdout and what to stderr.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};

use super::format::Format;
use super::terminal;
use crate::check::report::text::{self, Verbosity};
use crate::check::report::{github, json, markdown, sarif};
use crate::check::{Checked, ReportNeeds, ShownDiff};
use crate::lint::Mode;
use crate::project::Failure;
use crate::term::diff::Audience;
use crate::term::escape;
use crate::text::Encoding;

pub(super) fn needs(mode: Mode, format: Format, detail: Verbosity) -> ReportNeeds {
    let is_for_person = terminal::has_colour(&io::stdout()) || io::stdout().is_terminal();
    let diff = match (mode, format, detail) {
        (Mode::Diff, ..) => ShownDiff::Patch(if is_for_person { Audience::Person } else { Audience::Program }),
        (Mode::Fix, Format::Text, Verbosity::Normal) => ShownDiff::Readable { most_lines: text::MOST_DIFF_LINES },
        (Mode::Fix, Format::Text, Verbosity::Verbose) => ShownDiff::Readable { most_lines: usize::MAX },
        _ => ShownDiff::Nothing,
    };
    let has_frames = format == Format::Text;
    ReportNeeds {
        lists_all: !has_frames || detail == Verbosity::Verbose,
        lists_fixed: format == Format::Json,
        has_frames,
        diff,
    }
}

pub(super) fn print(checked: &Checked, format: Format, detail: Verbosity, is_verbose: bool) -> Result<(), Failure> {
    let data = if checked.mode == Mode::Diff {
        Some(without_commands(patch(checked)).into_bytes())
    } else {
        checked.stdin.clone()
    };
    let report = match format {
        // A hook that was given no tools has nothing to say.
        Format::Text | Format::Concise if checked.files.is_empty() && !is_verbose => String::new(),
        Format::Text => text::full(checked, detail),
        Format::Concise => text::concise(checked, detail),
        Format::Json => pretty(&json::report(checked))?,
        Format::Sarif => pretty(&sarif::report(checked))?,
        Format::Github => github::report(checked),
        Format::Markdown => markdown::report(checked),
    };
    if format == Format::Text && data.is_none() && terminal::is_on_github() {
        terminal::print_raw(github::alongside_text(checked).as_bytes())?;
    }
    if matches!(format, Format::Github | Format::Sarif | Format::Markdown) {
        terminal::eprint(&text::lost_guards(checked));
    }
    match data {
        Some(data) => {
            terminal::print_raw(&data)?;
            if format == Format::Github {
                terminal::eprint_annotations(&report);
            } else {
                terminal::eprint(&report);
            }
            Ok(())
        }
        None if format.is_for_terminal() => terminal::print(&report),
        None if format == Format::Github => terminal::print_raw(report.as_bytes()),
        None => terminal::print_plain(&report),
    }
}

fn pretty(value: &impl serde::Serialize) -> Result<String, Failure> {
    Ok(serde_json::to_string_pretty(value).map_err(Failure::new)? + "\n")
}

/// A diff has to apply, so it cannot be escaped. GitHub is told to pass over it instead, in lines that `git apply` skips.
fn without_commands(diff: String) -> String {
    if !terminal::is_on_github() || escape::log(&diff) == diff {
        return diff;
    }
    let token = RandomState::new().hash_one(&diff);
    format!("::stop-commands::{token:016x}\n{diff}::{token:016x}::\n")
}

fn patch(checked: &Checked) -> String {
    for file in checked.changed().filter(|file| matches!(file.encoding, Encoding::Utf16Le | Encoding::Utf16Be)) {
        terminal::note(format!(
            "{} is UTF-16: its diff is shown as UTF-8 and does not apply; --fix keeps the encoding",
            file.name
        ));
    }
    let is_plain_terminal = io::stdout().is_terminal() && !terminal::has_colour(&io::stdout());
    if is_plain_terminal { anstream::adapter::strip_str(&checked.diff).to_string() } else { checked.diff.clone() }
}
