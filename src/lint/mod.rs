//! Text in; findings, new text and counts out. Nothing here reads or writes a file.

mod api;
mod entries;
mod lists;
mod outcome;
#[cfg(test)]
mod tests;

use std::path::Path;

use rayon::prelude::*;

pub use api::{Compression, compress_text, compress_tool};
pub(crate) use outcome::{Located, Outcome, View};

use crate::compress::{self, Compressed, Gate, Job, Options, Reported};
use crate::document::{Document, Draft, OldLines, Syntax, pointer};
use crate::rules::{Rule, Severity};
use crate::tokens::Counter;
use crate::tool::Tool;
use crate::verify::Intended;

/// A parsed file and the tools in it.
pub(crate) struct File<'a> {
    pub document: &'a Document<'a>,
    pub tools: &'a [Tool<'a>],
    /// The absolute path, for ignores.
    pub path: Option<&'a Path>,
}

impl<'a> File<'a> {
    fn job(&self, options: &'a Options, counter: Option<&'a Counter>) -> Job<'a> {
        Job { document: Some(self.document), file: self.path, counter, ..Job::new(options) }
    }
}

/// Each tool as a fix leaves it, for commands that want no report.
pub(crate) fn drafts(
    document: &Document<'_>,
    tools: &[Tool<'_>],
    options: &Options,
    path: Option<&Path>,
) -> Vec<Draft> {
    let results = compress_all(&[File { document, tools, path }], options, None);
    results.into_iter().flatten().map(|compressed| compressed.draft).collect()
}

/// Lints the files of one folder, since its single-tool files count as one list.
pub(crate) fn lint(files: &[File<'_>], options: &Options, counter: &Counter, view: View) -> Vec<Outcome> {
    lint_keeping_work(files, options, counter, view).0
}

/// As [`lint`], but leaves it to the caller when to free each tool's working copy.
pub(crate) fn lint_keeping_work(
    files: &[File<'_>],
    options: &Options,
    counter: &Counter,
    view: View,
) -> (Vec<Outcome>, Vec<Vec<Compressed>>) {
    let results = compress_all(files, options, Some(counter));
    let finish = |(file, mut results): (&File<'_>, Vec<Compressed>)| {
        report_duplicate_keys(file, &mut results, options);
        let mut outcome = with_new_text(file, &results, view).unwrap_or_else(|| {
            revert(file, &mut results);
            Outcome { left: outcome::left(file, file.document, &results, view), ..Outcome::new(file, &results) }
        });
        entries::report(file, options, view, &mut outcome);
        (outcome, results)
    };
    files.par_iter().zip(results).map(finish).unzip()
}

fn compress_all(files: &[File<'_>], options: &Options, counter: Option<&Counter>) -> Vec<Vec<Compressed>> {
    let compress_file = |file: &File<'_>| {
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
fn with_new_text(file: &File<'_>, results: &[Compressed], view: View) -> Option<Outcome> {
    results.iter().find(|result| result.draft.is_changed())?;
    // The new text all but always reads back, so the report is prepared meanwhile.
    let (text, (outcome, old_lines)) = rayon::join(
        || file.document.rewrite(results.iter().map(|result| &result.draft)),
        || (Outcome::new(file, results), (view == View::Diff).then(|| OldLines::new(file.document.text()))),
    );
    let (changes, left) = rayon::join(
        || old_lines.map(|lines| lines.changes(&text)).unwrap_or_default(),
        || read_back(file, results, &text, view),
    );
    Some(Outcome { left: left?, fixed: Some(text), changes, ..outcome })
}

/// The findings left in the new text. `None` unless it parses to exactly what was intended.
fn read_back(file: &File<'_>, results: &[Compressed], text: &str, view: View) -> Option<Vec<Located>> {
    let changed = file.tools.iter().zip(results).filter(|(_, result)| result.draft.is_changed());
    let replacements: Vec<_> = changed.map(|(tool, result)| (tool.value(), result.draft.value())).collect();
    let (intended, syntax) = (Intended::new(file.document.value(), replacements), file.document.syntax());
    // Only the findings that are left need the new text's spans.
    if view != View::Fixed && syntax == Syntax::Json && intended.is_json(text) {
        return Some(Vec::new());
    }
    let reread = Document::parse(text, syntax).ok().filter(|reread| intended.is(reread.value()))?;
    let left = outcome::left(file, &reread, results, view);
    // Freeing takes a third as long as reading, so an idle thread does it.
    let value = reread.into_value();
    rayon::spawn(move || drop(value));
    Some(left)
}

fn revert(file: &File<'_>, results: &mut [Compressed]) {
    for (tool, result) in file.tools.iter().zip(results).filter(|(_, result)| result.draft.is_changed()) {
        let why = compress::unverified(tool, "the file's new text would not read back as intended");
        result.revert(Draft::new(tool.pointer(), tool.value()), why);
    }
}

/// Keys repeated outside every tool are the rest of the file's business.
fn report_duplicate_keys(file: &File<'_>, results: &mut [Compressed], options: &Options) {
    let rule = Rule::known("duplicate-key");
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
        let finding = Reported::new(rule, Severity::Error, duplicate.pointer.clone(), message);
        add_lasting(&Gate::new(&file.tools[index], file.job(options, None)), &mut results[index], finding);
    }
}

/// Adds a finding that no fix moves or mends.
fn add_lasting(gate: &Gate<'_>, result: &mut Compressed, finding: Reported) {
    if gate.ignores(finding.rule, &finding.pointer) {
        result.ignored += 1;
    } else {
        result.left.push(finding.clone());
        result.found.push(finding);
    }
}
