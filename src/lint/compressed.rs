//! What compressing a tool comes to.

use std::ops::AddAssign;

use super::diagnostic::Diagnostic;
use crate::rules::{Rule, Severity};
use crate::tool::{Draft, Tool};

pub(crate) struct Compressed {
    pub draft: Draft,
    pub tokens: Tokens,
    /// Everything about the tool as it was, at its places in the original document.
    pub found: Vec<Diagnostic>,
    /// What the fix leaves, at its places in the fixed document.
    pub left: Vec<Diagnostic>,
    /// The keywords that are needed, each with the reason, at their places in the original document.
    pub kept: Vec<Diagnostic>,
    pub ignored: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tokens {
    pub before: usize,
    /// After the lossless fixes alone.
    pub lossless: usize,
    pub after: usize,
}

impl Tokens {
    pub fn unchanged(count: usize) -> Self {
        Self { before: count, lossless: count, after: count }
    }

    /// Negative only in an estimate for a provider, whose bill can leave out a keyword but not a sentence.
    pub fn saved(self) -> isize {
        self.before.cast_signed() - self.after.cast_signed()
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.before += other.before;
        self.lossless += other.lossless;
        self.after += other.after;
    }
}

impl Compressed {
    /// Gives up every fix, keeping the findings.
    pub fn revert(&mut self, original: Draft, why: Diagnostic) {
        self.draft = original;
        self.tokens = Tokens::unchanged(self.tokens.before);
        self.found.iter_mut().for_each(|finding| (finding.fix, finding.over_cap) = (None, None));
        self.found.push(why);
        self.left.clone_from(&self.found);
    }
}

/// The finding for a tool that is left as it was because its rewrite could not be trusted.
pub(crate) fn unverified(tool: &Tool<'_>, why: &str) -> Diagnostic {
    let message = format!("the tool is left as it was: {why}");
    Diagnostic::new(Rule::UnverifiedFix, Severity::Warning, format!("{}/name", tool.pointer()), message)
}
