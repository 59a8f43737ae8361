//! Markdown, for a job summary or a pull-request comment.

use std::fmt::Write;

use super::summary;
use super::words::severity_name;
use crate::check::checked::Checked;
use crate::term::escape::{clipped, markdown};
use crate::term::style::thousands;

/// With these, a comment stays under GitHub's 65,536 characters.
const MOST_ROWS: usize = 50;
const LONGEST_CELL: usize = 200;

pub(crate) fn report(checked: &Checked) -> String {
    let mut out = format!("## schemacomp\n\n**{}**\n\n", summary::findings(checked));
    let errors = checked
        .errors
        .iter()
        .take(MOST_ROWS)
        .map(|error| format!("Error: {}", clipped(&error.to_string(), LONGEST_CELL)));
    let lines = summary::tokens(checked).into_iter().chain(summary::details(checked)).chain(checked.cache_warning());
    for line in lines.chain(checked.all_notes().into_iter().take(MOST_ROWS)).chain(errors) {
        let _ = writeln!(out, "- {}", markdown(&line));
    }
    let rules = checked.by_rule();
    if !rules.is_empty() {
        out.push_str("\n| Rule | Findings | With a fix | Tokens saved |\n|---|--:|--:|--:|\n");
    }
    for (rule, tally) in rules {
        let (findings, fixable, saved) =
            (thousands(tally.findings), thousands(tally.fixable), thousands(tally.tokens_saved));
        let _ = writeln!(out, "| `{rule}` | {findings} | {fixable} | {saved} |");
    }
    findings(checked, &mut out);
    out
}

fn findings(checked: &Checked, out: &mut String) {
    let mut remaining: Vec<_> = checked.remaining().collect();
    if remaining.is_empty() {
        return;
    }
    // What no fix mends needs a person most.
    remaining.sort_by_key(|(_, located)| (std::cmp::Reverse(located.finding.severity), located.finding.fix.is_some()));
    let (shown, all) = (thousands(remaining.len().min(MOST_ROWS)), thousands(remaining.len()));
    let _ = writeln!(out, "\n<details><summary>Findings ({shown} of {all})</summary>\n");
    out.push_str("| Place | Tool | Rule | Message |\n|---|---|---|---|\n");
    for (file, located) in remaining.into_iter().take(MOST_ROWS) {
        let [name, tool, message] =
            [&file.name, &located.tool, &located.finding.message].map(|text| markdown(&clipped(text, LONGEST_CELL)));
        let (line, rule, severity) =
            (located.start.line, located.finding.rule, severity_name(located.finding.severity));
        let _ = writeln!(out, "| {name}:{line} | {tool} | `{rule}` | {severity}: {message} |");
    }
    out.push_str("\n</details>\n");
}
