//! What a run of the linter comes to.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::excerpt::Excerpt;
use super::remaining::Remaining;
use super::request::{ReportNeeds, ShownDiff};
use crate::lint::{AppliedFix, ByRule, Diagnostic, Linted, Mode, Tally, Tokens};
use crate::project::{FileError, SERVER_PREFIX};
use crate::rules::Rule;
use crate::term::diff::{self, Rewrite};
use crate::term::style::{DIM, paint, thousands};
use crate::text::Encoding;
use crate::tokens::Counter;

/// A whole run of the linter.
pub(crate) struct Checked {
    pub mode: Mode,
    pub counter: Counter,
    pub files: Vec<CheckedFile>,
    pub without_tools: Vec<String>,
    pub errors: Vec<FileError>,
    pub notes: Vec<String>,
    /// What a fix of stdin prints.
    pub stdin: Option<Vec<u8>>,
    pub diff: String,
    pub totals: Remaining,
    pub(super) kept: usize,
    /// What the report still has room for.
    needs: ReportNeeds,
}

pub(crate) struct CheckedFile {
    pub name: String,
    pub encoding: Encoding,
    /// Without the new text, and with only the findings that the report needs.
    pub outcome: Linted,
    /// [`Mode::Fix`] once the fix is written.
    pub mode: Mode,
    is_changed: bool,
    /// By the span of a remaining finding.
    pub(super) excerpts: FxHashMap<Range<usize>, Excerpt>,
}

impl CheckedFile {
    pub(super) fn is_server(&self) -> bool {
        self.name.starts_with(SERVER_PREFIX)
    }
}

impl Checked {
    pub(super) fn new(mode: Mode, counter: Counter, needs: ReportNeeds) -> Self {
        let (files, without_tools, errors, notes, stdin, diff, totals, kept) = Default::default();
        Self { mode, counter, files, without_tools, errors, notes, stdin, diff, totals, kept, needs }
    }

    /// Takes from the outcome for `text` what the report needs.
    pub(super) fn add(&mut self, name: String, text: &str, encoding: Encoding, mut outcome: Linted, mode: Mode) {
        let (fixed, changes) = (outcome.fixed.take(), std::mem::take(&mut outcome.changes));
        let written = fixed.as_deref().filter(|_| mode == Mode::Fix);
        if let Some(new) = written {
            self.add_readable_diff(&name, Rewrite { old: text, new, tools: &changes });
        }
        let ReportNeeds { lists_all, lists_fixed, has_frames, .. } = self.needs;
        self.kept += outcome.kept.len();
        outcome.kept.retain(|_| lists_all);
        if mode == Mode::Fix {
            outcome.found.retain(|finding| lists_fixed || finding.loses_guards());
            outcome.left.retain(|finding| self.totals.add(finding) || lists_all);
        } else {
            outcome.found.retain(|finding| self.totals.add(finding) || lists_all || finding.loses_guards());
            outcome.left.clear();
        }
        [&mut outcome.found, &mut outcome.left, &mut outcome.kept].into_iter().for_each(Vec::shrink_to_fit);
        let framed = outcome.remaining(mode).iter().filter(|_| has_frames).map(|finding| &finding.span);
        let excerpts = framed.map(|span| (span.clone(), Excerpt::of(written.unwrap_or(text), span))).collect();
        self.files.push(CheckedFile { name, encoding, outcome, mode, is_changed: fixed.is_some(), excerpts });
    }

    fn add_readable_diff(&mut self, name: &str, rewrite: Rewrite<'_>) {
        let ShownDiff::Readable { most_lines: room } = &mut self.needs.diff else { return };
        for line in diff::readable(name, rewrite, *room).split_inclusive('\n') {
            if *room == 0 {
                self.diff += &format!("{}\n\n", paint(DIM, "… the diff goes on; -v shows all of it"));
                self.needs.diff = ShownDiff::Nothing;
                return;
            }
            self.diff += line;
            *room -= 1;
        }
        self.diff.push('\n');
    }

    /// What the user still has to deal with, as far as the report lists it.
    pub fn remaining(&self) -> impl Iterator<Item = (&CheckedFile, &Diagnostic)> {
        self.files.iter().flat_map(|file| file.outcome.remaining(file.mode).iter().map(move |finding| (file, finding)))
    }

    /// The files whose text a fix changes.
    pub fn changed(&self) -> impl Iterator<Item = &CheckedFile> {
        self.effective().filter(|file| file.is_changed)
    }

    /// The fixes that were made, or would be, as far as the report lists them.
    pub(super) fn fixes(&self) -> impl Iterator<Item = (&CheckedFile, &Diagnostic, &AppliedFix)> {
        let found = self.effective().flat_map(|file| file.outcome.found.iter().map(move |finding| (file, finding)));
        found.filter_map(|(file, finding)| Some((file, finding, finding.fix.as_ref()?)))
    }

    /// A file that could not be written saved nothing.
    fn effective(&self) -> impl Iterator<Item = &CheckedFile> {
        self.files.iter().filter(|file| self.counts_fixes_of(file))
    }

    fn counts_fixes_of(&self, file: &CheckedFile) -> bool {
        self.mode != Mode::Fix || file.mode == Mode::Fix
    }

    pub(super) fn tools(&self) -> usize {
        self.files.iter().map(|file| file.outcome.tools).sum()
    }

    fn tokens_of(&self, file: &CheckedFile) -> Tokens {
        // A provider does not bill a deferred tool until it is loaded.
        let tokens = if self.counter.is_exact() { file.outcome.tokens } else { file.outcome.undeferred };
        if self.counts_fixes_of(file) { tokens } else { Tokens::unchanged(tokens.before) }
    }

    pub(super) fn tokens(&self) -> Tokens {
        let mut total = Tokens::default();
        self.files.iter().for_each(|file| total += self.tokens_of(file));
        total
    }

    pub(super) fn tally(&self) -> Tally {
        self.effective().map(|file| file.outcome.by_rule.total()).sum()
    }

    pub(super) fn ignored(&self) -> usize {
        self.files.iter().map(|file| file.outcome.ignored).sum()
    }

    /// Over the original texts, the greatest saving first.
    pub(super) fn by_rule(&self) -> Vec<(Rule, Tally)> {
        let mut all = ByRule::default();
        self.effective().for_each(|file| all += &file.outcome.by_rule);
        all.0.sort_by_key(|(rule, tally)| (Reverse((tally.fixable > 0, tally.tokens_saved, tally.findings)), *rule));
        all.0
    }

    /// The files with findings, the greatest saving first.
    pub(super) fn by_file(&self) -> Vec<(&str, Tally)> {
        let tally = |file: &CheckedFile| match file.outcome.by_rule.total() {
            // A server's saving shows in its source files, which have no count of their own.
            total if file.is_server() || file.outcome.tools == 0 => total,
            total => Tally { tokens_saved: self.tokens_of(file).saved(), ..total },
        };
        let mut sorted: Vec<_> = self
            .effective()
            .map(|file| (file.name.as_str(), tally(file)))
            .filter(|(_, tally)| tally.findings > 0)
            .collect();
        sorted.sort_by_key(|(_, tally)| Reverse(tally.tokens_saved));
        sorted
    }

    /// The notes of the run, and those that follow from the model.
    pub(super) fn all_notes(&self) -> Vec<String> {
        self.notes.iter().cloned().chain(self.counter.fallback_note()).collect()
    }

    pub(super) fn cache_warning(&self) -> Option<String> {
        let minimum = self.counter.cache_minimum()?;
        let (tokens, overhead) = (self.tokens(), self.counter.fixed_overhead());
        (tokens.before + overhead >= minimum && tokens.after + overhead < minimum).then(|| {
            format!(
                "the fix takes the tools under the model's cache minimum of {} tokens; unless the system prompt makes up for it, they are no longer cached",
                thousands(minimum)
            )
        })
    }
}
