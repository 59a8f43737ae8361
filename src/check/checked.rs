//! What a run of the linter comes to.

use std::collections::BTreeMap;

use crate::lint::{AppliedFix, Diagnostic, Linted, Mode, Tokens};
use crate::project::{FileError, Input};
use crate::rules::{Rule, Severity, SideEffect};
use crate::term::style::thousands;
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
}

pub(crate) struct CheckedFile {
    pub name: String,
    pub input: Input,
    pub encoding: Encoding,
    pub text: String,
    pub outcome: Linted,
    /// [`Mode::Fix`] once the fix is written.
    pub mode: Mode,
}

/// The findings of one rule or one file, added up.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub findings: usize,
    pub fixable: usize,
    pub tokens_saved: isize,
}

impl CheckedFile {
    /// The text that the remaining findings point into.
    pub(super) fn current_text(&self) -> &str {
        self.outcome.fixed.as_deref().filter(|_| self.mode == Mode::Fix).unwrap_or(&self.text)
    }
}

impl Checked {
    /// What the user still has to deal with.
    pub fn remaining(&self) -> impl Iterator<Item = (&CheckedFile, &Diagnostic)> {
        self.files.iter().flat_map(|file| file.outcome.remaining(file.mode).iter().map(move |finding| (file, finding)))
    }

    pub fn has_failing_findings(&self) -> bool {
        self.remaining().any(|(_, finding)| finding.severity > Severity::Note)
    }

    /// The files whose text a fix changes.
    pub fn changed(&self) -> impl Iterator<Item = &CheckedFile> {
        self.effective().filter(|file| file.outcome.fixed.is_some())
    }

    /// The fixes that were made, or would be.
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

    pub(super) fn side_effects(&self, kind: SideEffect) -> usize {
        self.fixes().filter(|(_, _, fix)| fix.side_effect == Some(kind)).count()
    }

    pub(super) fn kept(&self) -> usize {
        self.files.iter().map(|file| file.outcome.kept.len()).sum()
    }

    pub(super) fn ignored(&self) -> usize {
        self.files.iter().map(|file| file.outcome.ignored).sum()
    }

    /// Over the original texts, the greatest saving first.
    pub(super) fn by_rule(&self) -> Vec<(Rule, Tally)> {
        let mut tallies: BTreeMap<Rule, Tally> = BTreeMap::new();
        for finding in self.effective().flat_map(|file| &file.outcome.found) {
            tallies.entry(finding.rule).or_default().add(finding);
        }
        let mut sorted: Vec<_> = tallies.into_iter().collect();
        sorted.sort_by_key(|(_, tally)| std::cmp::Reverse((tally.fixable > 0, tally.tokens_saved, tally.findings)));
        sorted
    }

    /// The files with findings, the greatest saving first.
    pub(super) fn by_file(&self) -> Vec<(&str, Tally)> {
        let tally = |file: &CheckedFile| {
            let mut tally = Tally::default();
            file.outcome.found.iter().for_each(|finding| tally.add(finding));
            Tally { tokens_saved: self.tokens_of(file).saved(), ..tally }
        };
        let mut sorted: Vec<_> = self
            .effective()
            .map(|file| (file.name.as_str(), tally(file)))
            .filter(|(_, tally)| tally.findings > 0)
            .collect();
        sorted.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.tokens_saved));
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

impl Tally {
    pub fn cells(&self) -> Vec<String> {
        vec![thousands(self.findings), thousands(self.fixable), thousands(self.tokens_saved)]
    }

    fn add(&mut self, finding: &Diagnostic) {
        self.findings += 1;
        if let Some(fix) = &finding.fix {
            self.fixable += usize::from(!fix.is_partial);
            self.tokens_saved += fix.tokens_saved;
        }
    }
}
