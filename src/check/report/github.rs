//! Annotations for GitHub Actions.

use std::fmt::Write;

use super::summary;
use super::words::full_message;
use crate::check::checked::Checked;
use crate::rules::Severity;
use crate::term::escape::{github_message, github_property};

/// GitHub shows ten of each level for a step, and no more.
const SHOWN_PER_LEVEL: usize = 10;

/// Every finding, and the totals.
pub(crate) fn report(checked: &Checked) -> String {
    let totals: Vec<_> = [summary::findings(checked)].into_iter().chain(summary::tokens(checked)).collect();
    annotations(checked, usize::MAX) + &format!("::notice title=schemacomp::{}\n", github_message(&totals.join("\n")))
}

/// The annotations that go with a text report.
pub(crate) fn alongside_text(checked: &Checked) -> String {
    annotations(checked, SHOWN_PER_LEVEL)
}

fn annotations(checked: &Checked, most_per_level: usize) -> String {
    let mut out = String::new();
    for error in &checked.errors {
        let at = error.position.map(|(line, column)| format!(",line={line},col={column}")).unwrap_or_default();
        let _ = writeln!(
            out,
            "::error file={}{at},title=schemacomp::{}",
            github_property(&error.file),
            github_message(&error.message)
        );
    }
    for (severity, level) in [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "notice")] {
        for (file, finding) in
            checked.remaining().filter(|(_, finding)| finding.severity == severity).take(most_per_level)
        {
            let (start, end) = (finding.start, finding.end);
            let columns = if start.line == end.line {
                format!(",col={},endColumn={}", start.column, end.column)
            } else {
                String::new()
            };
            let _ = writeln!(
                out,
                "::{level} file={},line={},endLine={}{columns},title=schemacomp ({})::{}",
                github_property(&file.name),
                start.line,
                end.line,
                finding.rule,
                github_message(&full_message(finding))
            );
        }
    }
    out
}
