//! The JSON format. Its keys are a contract. Findings have types of their own, since there can be very many.

use serde::Serialize;
use serde_json::{Value, json};

use super::words::severity_name;
use crate::check::checked::{Checked, CheckedFile};
use crate::lint::{AppliedFix, Diagnostic, Mode};

#[derive(Serialize)]
pub(crate) struct CheckJson<'a> {
    version: u32,
    findings: Vec<FindingJson<'a>>,
    /// At their places before the fix.
    fixed: Vec<FindingJson<'a>>,
    errors: Value,
    notes: Vec<String>,
    summary: Value,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    rule: &'static str,
    severity: &'static str,
    file: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    tool: &'a str,
    pointer: &'a str,
    tool_pointer: &'a str,
    message: &'a str,
    fix: Option<&'a AppliedFix>,
}

pub(crate) fn report(checked: &Checked) -> CheckJson<'_> {
    let tokens = checked.tokens();
    let errors = checked.errors.iter().map(|error| {
        let (line, column) = error.position.unzip();
        json!({"file": error.file, "line": line, "column": column, "message": error.message})
    });
    CheckJson {
        version: 1,
        findings: checked.remaining().map(|(file, finding)| finding_json(file, finding)).collect(),
        fixed: checked
            .fixes()
            .filter(|_| checked.mode == Mode::Fix)
            .map(|(file, finding, _)| finding_json(file, finding))
            .collect(),
        errors: errors.collect(),
        notes: checked.cache_warning().into_iter().chain(checked.all_notes()).collect(),
        summary: json!({
            "files": checked.files.len(),
            "files_changed": checked.changed().count(),
            "files_skipped": checked.without_tools.len(),
            "tools": checked.tools(),
            "count": checked.counter.label(),
            "estimated": !checked.counter.is_exact(),
            "tokens_before": tokens.before,
            "tokens_after": tokens.after,
            "tokens_after_lossless": tokens.lossless,
            "fixed_overhead": checked.counter.fixed_overhead(),
            "defaults_dropped": checked.tally().defaults_dropped,
            "objects_opened": checked.tally().objects_opened,
            "kept": checked.kept,
            "ignored": checked.ignored(),
        }),
    }
}

fn finding_json<'a>(file: &'a CheckedFile, finding: &'a Diagnostic) -> FindingJson<'a> {
    FindingJson {
        rule: finding.rule.name(),
        severity: severity_name(finding.severity),
        file: &file.name,
        line: finding.start.line,
        column: finding.start.column,
        end_line: finding.end.line,
        end_column: finding.end.column,
        tool: &finding.tool,
        pointer: &finding.pointer,
        tool_pointer: finding.pointer_in_tool(),
        message: &finding.message,
        fix: finding.fix.as_ref(),
    }
}
