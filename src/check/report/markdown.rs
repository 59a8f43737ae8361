//! Markdown, for a job summary or a pull-request comment.

use std::fmt::Write;

use super::summary;
use super::words::{cells, severity_name};
use crate::check::checked::Checked;
use crate::lint::Tally;
use crate::term::escape::{clipped, markdown};
use crate::term::style::thousands;
use crate::term::table::{self, Column};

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
    let row = |(rule, tally): (_, Tally)| [vec![format!("`{rule}`")], cells(&tally)].concat();
    let rows: Vec<_> = checked.by_rule().into_iter().map(row).collect();
    if !rows.is_empty() {
        let [findings, fixable, saved] = ["Findings", "With a fix", "Tokens saved"].map(Column::Number);
        out += &format!("\n{}", table::markdown(&[Column::Text("Rule"), findings, fixable, saved], &rows));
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
    remaining.sort_by_key(|(_, finding)| (std::cmp::Reverse(finding.severity), finding.fix.is_some()));
    let (shown, all) = (thousands(remaining.len().min(MOST_ROWS)), thousands(remaining.len()));
    let _ = writeln!(out, "\n<details><summary>Findings ({shown} of {all})</summary>\n");
    let rows = remaining.into_iter().take(MOST_ROWS).map(|(file, finding)| {
        let [name, tool, message] =
            [&file.name, &finding.tool, &finding.message].map(|text| markdown(&clipped(text, LONGEST_CELL)));
        let message = format!("{}: {message}", severity_name(finding.severity));
        vec![format!("{name}:{}", finding.start.line), tool, format!("`{}`", finding.rule), message]
    });
    *out += &table::markdown(&["Place", "Tool", "Rule", "Message"].map(Column::Text), &rows.collect::<Vec<_>>());
    out.push_str("\n</details>\n");
}
