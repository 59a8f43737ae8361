//! What `schemacomp check` prints, in each format.

mod frame;
pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod markdown;
mod over_cap;
pub(crate) mod sarif;
mod summary;
pub(crate) mod text;

use std::collections::BTreeMap;

use super::FileError;
use crate::compress::{Applied, Tokens};
use crate::lint::{Located, Outcome, View};
use crate::rules::{Rule, Severity, SideEffect};
use crate::tokens::Counter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Check,
    Diff,
    Fix,
}

/// A whole run of the linter.
pub(crate) struct Checked {
    pub mode: Mode,
    pub counter: Counter,
    pub files: Vec<CheckedFile>,
    pub without_tools: Vec<String>,
    pub errors: Vec<FileError>,
    pub notes: Vec<String>,
}

pub(crate) struct CheckedFile {
    pub name: String,
    pub text: String,
    pub outcome: Outcome,
    /// [`View::Fixed`] once the fix is written.
    pub view: View,
}

/// The findings of one rule or one file, added up.
#[derive(Clone, Copy, Default)]
struct Tally {
    findings: usize,
    fixable: usize,
    tokens_saved: isize,
}

impl CheckedFile {
    /// The text that the remaining findings point into.
    fn current_text(&self) -> &str {
        self.outcome.fixed.as_deref().filter(|_| self.view == View::Fixed).unwrap_or(&self.text)
    }
}

impl Checked {
    /// What the user still has to deal with.
    pub fn remaining(&self) -> impl Iterator<Item = (&CheckedFile, &Located)> {
        self.files.iter().flat_map(|file| file.outcome.remaining(file.view).iter().map(move |located| (file, located)))
    }

    pub fn has_failing_findings(&self) -> bool {
        self.remaining().any(|(_, located)| located.finding.severity > Severity::Note)
    }

    /// The files whose text a fix changes.
    pub fn changed(&self) -> impl Iterator<Item = &CheckedFile> {
        self.effective().filter(|file| file.outcome.fixed.is_some())
    }

    /// The fixes that were made, or would be.
    fn fixes(&self) -> impl Iterator<Item = (&CheckedFile, &Located, &Applied)> {
        let found = self.effective().flat_map(|file| file.outcome.found.iter().map(move |located| (file, located)));
        found.filter_map(|(file, located)| Some((file, located, located.finding.fix.as_ref()?)))
    }

    /// A file that could not be written saved nothing.
    fn effective(&self) -> impl Iterator<Item = &CheckedFile> {
        self.files.iter().filter(|file| self.counts_fixes_of(file))
    }

    fn counts_fixes_of(&self, file: &CheckedFile) -> bool {
        self.mode != Mode::Fix || file.view == View::Fixed
    }

    fn tools(&self) -> usize {
        self.files.iter().map(|file| file.outcome.tools).sum()
    }

    fn tokens_of(&self, file: &CheckedFile) -> Tokens {
        // A provider does not bill a deferred tool until it is loaded.
        let tokens = if self.counter.is_exact() { file.outcome.tokens } else { file.outcome.undeferred };
        if self.counts_fixes_of(file) { tokens } else { Tokens::unchanged(tokens.before) }
    }

    fn tokens(&self) -> Tokens {
        let mut total = Tokens::default();
        self.files.iter().for_each(|file| total += self.tokens_of(file));
        total
    }

    fn side_effects(&self, kind: SideEffect) -> usize {
        self.fixes().filter(|(_, _, fix)| fix.side_effect == Some(kind)).count()
    }

    fn kept(&self) -> usize {
        self.files.iter().map(|file| file.outcome.kept.len()).sum()
    }

    fn ignored(&self) -> usize {
        self.files.iter().map(|file| file.outcome.ignored).sum()
    }

    /// Over the original texts, the greatest saving first.
    fn by_rule(&self) -> Vec<(Rule, Tally)> {
        let mut tallies: BTreeMap<Rule, Tally> = BTreeMap::new();
        for located in self.effective().flat_map(|file| &file.outcome.found) {
            tallies.entry(located.finding.rule).or_default().add(located);
        }
        let mut sorted: Vec<_> = tallies.into_iter().collect();
        sorted.sort_by_key(|(_, tally)| std::cmp::Reverse((tally.fixable > 0, tally.tokens_saved, tally.findings)));
        sorted
    }

    /// The files with findings, the greatest saving first.
    fn by_file(&self) -> Vec<(&str, Tally)> {
        let tally = |file: &CheckedFile| {
            let mut tally = Tally::default();
            file.outcome.found.iter().for_each(|located| tally.add(located));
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
    fn all_notes(&self) -> Vec<String> {
        self.notes.iter().cloned().chain(self.counter.fallback_note()).collect()
    }

    fn cache_warning(&self) -> Option<String> {
        let minimum = self.counter.cache_minimum()?;
        let (tokens, overhead) = (self.tokens(), self.counter.fixed_overhead());
        (tokens.before + overhead >= minimum && tokens.after + overhead < minimum).then(|| {
            format!(
                "the fix takes the tools under the model's cache minimum of {} tokens; unless the system prompt makes up for it, they are no longer cached",
                super::style::thousands(minimum)
            )
        })
    }
}

impl Tally {
    fn add(&mut self, located: &Located) {
        self.findings += 1;
        if let Some(fix) = &located.finding.fix {
            self.fixable += usize::from(!fix.is_partial);
            self.tokens_saved += fix.tokens_saved;
        }
    }
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

fn tool_label(located: &Located) -> &str {
    if located.tool.is_empty() { "(no name)" } else { &located.tool }
}

/// "Shorten it (saves 12 tokens)"
fn fix_title(fix: &Applied) -> String {
    let tokens = super::style::counted(fix.tokens_saved.unsigned_abs(), "token");
    match fix.tokens_saved {
        0 => fix.title.to_owned(),
        1.. => format!("{} (saves {tokens})", fix.title),
        _ => format!("{} (costs {tokens})", fix.title),
    }
}

/// The finding in full, for formats that have room for one text.
fn full_message(located: &Located) -> String {
    let mut message = format!("{}: {}", tool_label(located), located.finding.message);
    if let Some(fix) = &located.finding.fix {
        message += &format!("\nFix: {}", fix_title(fix));
        message.extend(fix.proposed.iter().map(|text| format!(": {text}")));
    }
    message
}
