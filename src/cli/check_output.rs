//! Choosing what goes to stdout and what to stderr.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::Path;

use rayon::prelude::*;

use super::format::Format;
use super::terminal;
use crate::check::report::text::{self, Verbosity};
use crate::check::report::{github, json, markdown, sarif};
use crate::check::{Checked, CheckedFile};
use crate::lint::Mode;
use crate::project::{Failure, shown};
use crate::term::diff::{self, Audience};
use crate::term::escape;

pub(super) fn print(checked: &Checked, format: Format, detail: Verbosity, is_verbose: bool) -> Result<(), Failure> {
    let data = if checked.mode == Mode::Diff {
        Some(without_commands(diffs(checked)).into_bytes())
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

fn diffs(checked: &Checked) -> String {
    let has_colour = terminal::has_colour(&io::stdout());
    let audience = if has_colour || io::stdout().is_terminal() { Audience::Person } else { Audience::Program };
    let diffs: String = checked.files.par_iter().filter_map(|file| file_diff(file, audience)).collect();
    if audience == Audience::Person && !has_colour { anstream::adapter::strip_str(&diffs).to_string() } else { diffs }
}

fn file_diff(file: &CheckedFile, audience: Audience) -> Option<String> {
    let CheckedFile { input, encoding, .. } = file;
    let (fixed, changes) = (file.outcome.fixed.as_deref()?, &file.outcome.changes);
    // A patch cannot go through a symlink or `..`.
    let real_name = (!input.is_stdin).then(|| shown(&input.identity)).filter(|name| Path::new(name).is_relative());
    let name = real_name.unwrap_or_else(|| file.name.clone());
    Some(match String::from_utf8(encoding.encode("")) {
        Ok(mark) if mark.is_empty() => diff::of_changes(&name, &file.text, fixed, changes, audience),
        Ok(mark) => diff::unified(&name, &format!("{mark}{}", file.text), &format!("{mark}{fixed}"), audience),
        Err(_) => {
            terminal::note(format!(
                "{name} is UTF-16: its diff is shown as UTF-8 and does not apply; --fix keeps the encoding"
            ));
            diff::of_changes(&name, &file.text, fixed, changes, audience)
        }
    })
}
