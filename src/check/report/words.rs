//! What every format calls things.

use crate::check::checked::CheckedFile;
use crate::lint::{AppliedFix, Diagnostic, Tally};
use crate::rules::Severity;
use crate::term::{escape, style};

pub(super) fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

pub(super) fn tool_label(finding: &Diagnostic) -> &str {
    if finding.tool.is_empty() { "(no name)" } else { &finding.tool }
}

/// "Shorten it (saves 12 tokens)"
pub(super) fn fix_title(fix: &AppliedFix) -> String {
    let tokens = style::counted(fix.tokens_saved.unsigned_abs(), "token");
    match fix.tokens_saved {
        0 => fix.title.to_owned(),
        1.. => format!("{} (saves {tokens})", fix.title),
        _ => format!("{} (costs {tokens})", fix.title),
    }
}

/// The finding in full, for formats that have room for one text.
pub(super) fn full_message(finding: &Diagnostic) -> String {
    let mut message = format!("{}: {}", tool_label(finding), finding.message);
    if let Some(fix) = &finding.fix {
        message += &format!("\nFix: {}", fix_title(fix));
        message.extend(fix.proposed.iter().map(|text| format!(": {text}")));
    }
    message
}

pub(super) fn cells(tally: &Tally) -> Vec<String> {
    vec![style::thousands(tally.findings), style::thousands(tally.fixable), style::thousands(tally.tokens_saved)]
}

pub(super) fn place(file: &CheckedFile, finding: &Diagnostic) -> String {
    format!("{}:{}:{}", escape::terminal(&file.name), finding.start.line, finding.start.column)
}
