//! Choosing what goes to stdout and what to stderr.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::Path;

use rayon::prelude::*;

use super::Args;
use super::run::Done;
use crate::cli::args::Global;
use crate::cli::discover::Input;
use crate::cli::patterns::shown;
use crate::cli::status::Failure;
use crate::cli::terminal;
use crate::document::Encoding;
use crate::report::check::text::Detail;
use crate::report::check::{CheckedFile, Mode, github, json, markdown, sarif, text};
use crate::report::diff::{self, Audience};
use crate::report::escape;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    #[value(alias = "full")]
    Text,
    Concise,
    Json,
    Github,
    Sarif,
    Markdown,
}

impl Format {
    pub fn is_for_terminal(self) -> bool {
        matches!(self, Self::Text | Self::Concise)
    }
}

pub(super) fn print(done: &Done, args: &Args, global: &Global) -> Result<(), Failure> {
    let checked = &done.checked;
    let data =
        if checked.mode == Mode::Diff { Some(without_commands(diffs(done)).into_bytes()) } else { done.stdin.clone() };
    let detail = match (global.quiet, args.statistics, global.verbose) {
        (_, true, _) => Detail::Statistics,
        (true, ..) => Detail::Quiet,
        (.., true) => Detail::Verbose,
        _ => Detail::Normal,
    };
    let report = match args.format() {
        // A hook that was given no tools has nothing to say.
        Format::Text | Format::Concise if checked.files.is_empty() && !global.verbose => String::new(),
        Format::Text => text::full(checked, detail),
        Format::Concise => text::concise(checked, detail),
        Format::Json => pretty(&json::report(checked))?,
        Format::Sarif => pretty(&sarif::report(checked))?,
        Format::Github => github::report(checked),
        Format::Markdown => markdown::report(checked),
    };
    if args.format() == Format::Text && data.is_none() && terminal::is_on_github() {
        terminal::print_raw(github::alongside_text(checked).as_bytes())?;
    }
    if matches!(args.format(), Format::Github | Format::Sarif | Format::Markdown) {
        terminal::eprint(&text::lost_guards(checked));
    }
    match data {
        Some(data) => {
            terminal::print_raw(&data)?;
            if args.format() == Format::Github {
                terminal::eprint_annotations(&report);
            } else {
                terminal::eprint(&report);
            }
            Ok(())
        }
        None if args.format().is_for_terminal() => terminal::print(&report),
        None if args.format() == Format::Github => terminal::print_raw(report.as_bytes()),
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

fn diffs(done: &Done) -> String {
    let has_colour = terminal::has_colour(&io::stdout());
    let audience = if has_colour || io::stdout().is_terminal() { Audience::Person } else { Audience::Program };
    let files = done.checked.files.par_iter().zip(&done.origins);
    let diffs: String =
        files.filter_map(|(file, (input, encoding))| file_diff(file, input, *encoding, audience)).collect();
    if audience == Audience::Person && !has_colour { anstream::adapter::strip_str(&diffs).to_string() } else { diffs }
}

fn file_diff(file: &CheckedFile, input: &Input, encoding: Encoding, audience: Audience) -> Option<String> {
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
