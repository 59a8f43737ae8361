//! The JSON format. These types are a contract, so they mirror nothing internal.

use serde::Serialize;

use super::words::severity_name;
use crate::check::checked::{Checked, CheckedFile, Mode};
use crate::lint::Located;
use crate::rules::SideEffect;
use crate::tool::Level;

#[derive(Serialize)]
pub(crate) struct CheckJson<'a> {
    version: u32,
    findings: Vec<FindingJson<'a>>,
    /// At their places before the fix.
    fixed: Vec<FindingJson<'a>>,
    errors: Vec<FileErrorJson<'a>>,
    notes: Vec<String>,
    summary: SummaryJson,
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
    fix: Option<FixJson<'a>>,
}

#[derive(Serialize)]
struct FixJson<'a> {
    title: &'static str,
    level: Level,
    text: Option<&'a str>,
    tokens_saved: isize,
    partial: bool,
    lost_guards: &'a [String],
}

#[derive(Serialize)]
struct FileErrorJson<'a> {
    file: &'a str,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
}

#[derive(Serialize)]
struct SummaryJson {
    files: usize,
    files_changed: usize,
    files_skipped: usize,
    tools: usize,
    count: String,
    estimated: bool,
    tokens_before: usize,
    tokens_after: usize,
    tokens_after_lossless: usize,
    fixed_overhead: usize,
    defaults_dropped: usize,
    objects_opened: usize,
    kept: usize,
    ignored: usize,
}

pub(crate) fn report(checked: &Checked) -> CheckJson<'_> {
    let tokens = checked.tokens();
    let errors = checked.errors.iter().map(|error| {
        let (line, column) = error.position.unzip();
        FileErrorJson { file: &error.file, line, column, message: &error.message }
    });
    CheckJson {
        version: 1,
        findings: checked.remaining().map(|(file, located)| finding(file, located)).collect(),
        fixed: checked
            .fixes()
            .filter(|_| checked.mode == Mode::Fix)
            .map(|(file, located, _)| finding(file, located))
            .collect(),
        errors: errors.collect(),
        notes: checked.cache_warning().into_iter().chain(checked.all_notes()).collect(),
        summary: SummaryJson {
            files: checked.files.len(),
            files_changed: checked.changed().count(),
            files_skipped: checked.without_tools.len(),
            tools: checked.tools(),
            count: checked.counter.label(),
            estimated: !checked.counter.is_exact(),
            tokens_before: tokens.before,
            tokens_after: tokens.after,
            tokens_after_lossless: tokens.lossless,
            fixed_overhead: checked.counter.fixed_overhead(),
            defaults_dropped: checked.side_effects(SideEffect::DroppedDefault),
            objects_opened: checked.side_effects(SideEffect::OpenedObject),
            kept: checked.kept(),
            ignored: checked.ignored(),
        },
    }
}

fn finding<'a>(file: &'a CheckedFile, located: &'a Located) -> FindingJson<'a> {
    let finding = &located.finding;
    FindingJson {
        rule: finding.rule.name(),
        severity: severity_name(finding.severity),
        file: &file.name,
        line: located.start.line,
        column: located.start.column,
        end_line: located.end.line,
        end_column: located.end.column,
        tool: &located.tool,
        pointer: &finding.pointer,
        tool_pointer: located.pointer_in_tool(),
        message: &finding.message,
        fix: finding.fix.as_ref().map(|fix| FixJson {
            title: fix.title,
            level: fix.level,
            text: fix.proposed.as_deref(),
            tokens_saved: fix.tokens_saved,
            partial: fix.is_partial,
            lost_guards: &fix.lost_guards,
        }),
    }
}
