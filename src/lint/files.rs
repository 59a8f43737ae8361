//! Linting whole files: every tool, then the lists, then the new text.

use std::path::Path;

use rayon::prelude::*;

use super::compressed::{Compressed, unverified};
use super::diagnostic::Diagnostic;
use super::gate::Gate;
use super::job::LintFile;
use super::lists::{self, add_lasting};
use super::options::Options;
use super::outcome::{self, Linted, Mode};
use super::{compress, entries};
use crate::rules::{Rule, Severity};
use crate::text::{OldLines, pointer};
use crate::tokens::Counter;
use crate::tool::{Draft, Tool, ToolFile};
use crate::verify::Intended;

/// Each tool as a fix leaves it, for commands that want no report.
pub(crate) fn drafts(
    document: &dyn ToolFile,
    tools: &[Tool<'_>],
    options: &Options,
    path: Option<&Path>,
) -> Vec<Draft> {
    let results = compress_all(&[LintFile { document, tools, path }], options, None);
    results.into_iter().flatten().map(|compressed| compressed.draft).collect()
}

/// Lints the files of one folder, since its single-tool files count as one list.
pub(crate) fn lint(files: &[LintFile<'_>], options: &Options, counter: &Counter, mode: Mode) -> Vec<Linted> {
    let results = compress_all(files, options, Some(counter));
    let finish = |(file, mut results): (&LintFile<'_>, Vec<Compressed>)| {
        report_duplicate_keys(file, &mut results, options);
        let mut outcome = with_new_text(file, &results, mode).unwrap_or_else(|| {
            revert(file, &mut results);
            Linted { left: outcome::left(file, file.document, &results, mode), ..Linted::new(file, &results) }
        });
        entries::report(file, options, mode, &mut outcome);
        outcome
    };
    files.par_iter().zip(results).map(finish).collect()
}

fn compress_all(files: &[LintFile<'_>], options: &Options, counter: Option<&Counter>) -> Vec<Vec<Compressed>> {
    let compress_file = |file: &LintFile<'_>| {
        file.tools.par_iter().map(|tool| compress::compress(tool, file.job(options, counter))).collect()
    };
    let mut results: Vec<Vec<Compressed>> = files.par_iter().map(compress_file).collect();
    for list in lists::of(files) {
        list.keep_apart(files, &mut results, options, counter);
        if counter.is_some() {
            list.check(files, &mut results, options);
        }
    }
    results
}

/// `None` if there is no new text, or none that can be trusted.
fn with_new_text(file: &LintFile<'_>, results: &[Compressed], mode: Mode) -> Option<Linted> {
    results.iter().find(|result| result.draft.is_changed())?;
    // The new text all but always reads back, so the report is prepared meanwhile.
    let (text, (outcome, old_lines)) = rayon::join(
        || file.document.with_drafts(&Vec::from_iter(results.iter().map(|result| &result.draft))),
        || (Linted::new(file, results), (mode == Mode::Diff).then(|| OldLines::new(file.document.text()))),
    );
    let (changes, left) = rayon::join(
        || old_lines.map(|lines| lines.changes(&text)).unwrap_or_default(),
        || read_back(file, results, &text, mode),
    );
    Some(Linted { left: left?, fixed: Some(text), changes, ..outcome })
}

/// The findings left in the new text. `None` unless it parses to exactly what was intended.
fn read_back(file: &LintFile<'_>, results: &[Compressed], text: &str, mode: Mode) -> Option<Vec<Diagnostic>> {
    let changed = file.tools.iter().zip(results).filter(|(_, result)| result.draft.is_changed());
    let replacements: Vec<_> = changed.map(|(tool, result)| (tool.value(), result.draft.value())).collect();
    let intended = Intended::new(file.document.value(), replacements);
    // Only the findings that are left need the new text's spans.
    if mode != Mode::Fix && file.document.is_json() && intended.is_json(text) {
        return Some(Vec::new());
    }
    let reread = file.document.reread(text).filter(|reread| intended.is(reread.value()))?;
    Some(outcome::left(file, &*reread, results, mode))
}

fn revert(file: &LintFile<'_>, results: &mut [Compressed]) {
    for (tool, result) in file.tools.iter().zip(results).filter(|(_, result)| result.draft.is_changed()) {
        let why = unverified(tool, "the file's new text would not read back as intended");
        result.revert(Draft::new(tool.pointer(), tool.value()), why);
    }
}

/// Keys repeated outside every tool are the rest of the file's business.
fn report_duplicate_keys(file: &LintFile<'_>, results: &mut [Compressed], options: &Options) {
    let rule = Rule::DuplicateKey;
    if file.document.duplicate_keys().is_empty() || !options.reports(rule) {
        return;
    }
    let owners: rustc_hash::FxHashMap<_, _> =
        file.tools.iter().enumerate().map(|(index, tool)| (tool.pointer(), index)).collect();
    for duplicate in file.document.duplicate_keys() {
        let mut enclosing = std::iter::successors(Some(duplicate.pointer.as_str()), |at| pointer::parent(at));
        let Some(&index) = enclosing.find_map(|at| owners.get(at)) else { continue };
        let key = pointer::last(&duplicate.pointer).unwrap_or_default();
        let message = format!("`{key}` is written twice, and parsers differ on which one counts");
        let finding = Diagnostic::new(rule, Severity::Error, duplicate.pointer.clone(), message);
        add_lasting(&Gate::new(&file.tools[index], file.job(options, None)), &mut results[index], finding);
    }
}
