//! The formats for a terminal.

use std::collections::HashSet;
use std::fmt::Write;

use super::words::{cells, place, severity_name, tool_label};
use super::{frame, over_cap, summary};
use crate::check::checked::{Checked, CheckedFile};
use crate::check::remaining::MOST_SHOWN;
use crate::lint::{Diagnostic, Mode, Tally};
use crate::rules::Severity;
use crate::term::escape;
use crate::term::style::{BAD, BOLD, CAUTION, DIM, counted, paint, thousands};
use crate::term::table::{self, Column};

/// Past these, `-v` has the rest.
const MOST_FRAMES: usize = MOST_SHOWN;
pub(crate) const MOST_DIFF_LINES: usize = 300;
const MOST_FILES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verbosity {
    Quiet,
    /// The tables and the totals alone.
    Statistics,
    Normal,
    Verbose,
}

pub(crate) fn full(checked: &Checked, detail: Verbosity) -> String {
    let mut out = if checked.mode == Mode::Fix { checked.diff.clone() } else { String::new() };
    let lists_findings = checked.mode != Mode::Diff && detail != Verbosity::Statistics;
    let tabulates_lengths = lists_findings && detail != Verbosity::Verbose && over_cap::are_many(checked);
    if lists_findings {
        let is_framed = |(_, finding): &(_, &Diagnostic)| !tabulates_lengths || finding.over_cap.is_none();
        let total = checked.totals.count() - if tabulates_lengths { checked.totals.over_cap } else { 0 };
        frames(checked.remaining().filter(is_framed).collect(), total, detail, &mut out);
    }
    let found: usize = checked.files.iter().map(|file| file.outcome.by_rule.total().findings).sum();
    if detail == Verbosity::Statistics
        || (detail >= Verbosity::Normal && checked.mode != Mode::Diff && found > MOST_FRAMES)
    {
        tables(checked, detail, &mut out);
    }
    if tabulates_lengths {
        over_cap::table(checked, &mut out);
    }
    ending(checked, detail, &mut out);
    out
}

pub(crate) fn concise(checked: &Checked, detail: Verbosity) -> String {
    let mut out = String::new();
    for (file, finding) in checked.remaining().filter(|_| checked.mode != Mode::Diff) {
        let severity =
            paint(if finding.severity == Severity::Error { BAD } else { CAUTION }, severity_name(finding.severity));
        let fixable = if finding.fix.is_some() { " [*]" } else { "" };
        let (tool, message) = (escape::terminal(tool_label(finding)), escape::terminal(&finding.message));
        let _ = writeln!(
            out,
            "{}: {severity} {}{fixable} {tool}: {message}",
            place(file, finding),
            paint(BOLD, finding.rule)
        );
    }
    ending(checked, detail, &mut out);
    out
}

/// All of a few findings. Of many, the errors and then one of each rule.
fn frames(mut shown: Vec<(&CheckedFile, &Diagnostic)>, total: usize, detail: Verbosity, out: &mut String) {
    if total > MOST_FRAMES && detail != Verbosity::Verbose {
        shown.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.severity));
        let mut rules = HashSet::new();
        let is_among_first_errors =
            |index: usize, finding: &Diagnostic| index < MOST_FRAMES / 2 && finding.severity == Severity::Error;
        let examples = shown
            .into_iter()
            .enumerate()
            .filter(|(index, (_, finding))| rules.insert(finding.rule) | is_among_first_errors(*index, finding));
        shown = examples.map(|(_, example)| example).take(MOST_FRAMES).collect();
    }
    for (file, finding) in &shown {
        let _ = writeln!(out, "{}", frame::render(file, finding));
    }
    if total > shown.len() {
        let more = format!(
            "… and {} more; -v shows each, and --format concise gives each a line",
            thousands(total - shown.len())
        );
        let _ = writeln!(out, "{}\n", paint(DIM, more));
    }
}

fn tables(checked: &Checked, detail: Verbosity, out: &mut String) {
    let rules: Vec<_> = checked.by_rule().into_iter().map(|(rule, tally)| (rule.name(), tally)).collect();
    tally_table(checked, "rule", &rules, usize::MAX, out);
    if checked.files.len() > 1 {
        tally_table(
            checked,
            "file",
            &checked.by_file(),
            if detail == Verbosity::Verbose { usize::MAX } else { MOST_FILES },
            out,
        );
    }
}

fn tally_table(checked: &Checked, subject: &'static str, rows: &[(&str, Tally)], most: usize, out: &mut String) {
    if rows.is_empty() {
        return;
    }
    let fixable = if checked.mode == Mode::Fix { "  fixed" } else { "fixable" };
    let columns =
        [Column::Number("findings"), Column::Number(fixable), Column::Number("tokens saved"), Column::Text(subject)];
    let shown: Vec<_> = rows
        .iter()
        .take(most)
        .map(|(name, tally)| [cells(tally), vec![escape::terminal(name).into()]].concat())
        .collect();
    *out += &table::aligned("", &columns, &shown, table::headed(BOLD));
    if rows.len() > most {
        let more = format!("… and {}", counted(rows.len() - most, &format!("more {subject}")));
        let _ = writeln!(out, "{:33}{}", "", paint(DIM, more));
    }
    out.push('\n');
}

/// A line for each sentence that an unsafe fix cuts.
pub(crate) fn lost_guards(checked: &Checked) -> String {
    let verb = paint(CAUTION, if checked.mode == Mode::Fix { "cut" } else { "to be cut" });
    let mut out = String::new();
    for (file, finding, fix) in checked.fixes() {
        for guard in &fix.lost_guards {
            let (tool, guard) = (escape::terminal(&finding.tool), escape::terminal(guard));
            let _ = writeln!(out, "{}: {verb} from {tool}: \"{guard}\"", place(file, finding));
        }
    }
    out
}

fn ending(checked: &Checked, detail: Verbosity, out: &mut String) {
    if checked.mode != Mode::Check || detail >= Verbosity::Normal {
        out.push_str(&lost_guards(checked));
    }
    if detail == Verbosity::Verbose {
        for file in &checked.files {
            for kept in &file.outcome.kept {
                let (place, reason) = (place(file, kept), escape::terminal(&kept.message));
                let _ = writeln!(out, "{place}: {} by {}: {reason}", paint(DIM, "kept"), kept.rule);
            }
        }
        for name in &checked.without_tools {
            let _ = writeln!(out, "{}: {}: no tools", escape::terminal(name), paint(DIM, "skipped"));
        }
    }
    if detail > Verbosity::Quiet {
        out.push_str(&summary::styled(checked));
    }
}
