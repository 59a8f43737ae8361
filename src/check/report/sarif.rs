//! SARIF 2.1.0, as GitHub's code scanning reads it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::words::{full_message, severity_name};
use crate::check::checked::{Checked, CheckedFile};
use crate::lint::Diagnostic;
use crate::rules::Rule;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(crate) fn report(checked: &Checked) -> Value {
    let failures = checked.errors.iter().map(|error| json!({"level": "error", "message": message(&error.to_string())}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "schemacomp",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Rule::all().map(rule).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": checked.errors.is_empty(),
                "toolExecutionNotifications": failures.collect::<Value>(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": checked.remaining().map(|(file, finding)| result(file, finding)).collect::<Value>(),
        }],
    })
}

fn rule(rule: Rule) -> Value {
    json!({
        "id": rule.name(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.summary()},
        "help": {"text": format!("{} See `schemacomp rule {rule}`.", rule.summary()), "markdown": rule.page()},
    })
}

fn result(file: &CheckedFile, finding: &Diagnostic) -> Value {
    let (start, end) = (finding.start, finding.end);
    let scheme = if file.name.starts_with('/') { "file://" } else { "" };
    json!({
        "ruleId": finding.rule.name(),
        "level": severity_name(finding.severity),
        "message": message(&full_message(finding)),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(&file.name, ESCAPED_IN_PATHS))},
            "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
        }}],
        "partialFingerprints": {"toolAndPointer/v1": format!("{}#{}", finding.tool, finding.pointer_in_tool())},
    })
}

/// Even in plain text, SARIF reads `[a](b)` as a link and `{0}` as a placeholder.
fn message(text: &str) -> Value {
    let escaped =
        text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
    json!({"text": escaped})
}
