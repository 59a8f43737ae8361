//! What compressing a tool comes to.

use std::ops::AddAssign;

use crate::rules::{Kept, Rule, Severity, SideEffect};
use crate::tool::{Draft, Level, Tool};

pub(crate) struct Compressed {
    pub draft: Draft,
    pub tokens: Tokens,
    /// Everything about the tool as it was, at its places in the original document.
    pub found: Vec<Reported>,
    /// What the fix leaves, at its places in the fixed document.
    pub left: Vec<Reported>,
    /// At their places in the original document.
    pub kept: Vec<(Rule, Kept)>,
    pub ignored: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tokens {
    pub before: usize,
    /// After the lossless fixes alone.
    pub lossless: usize,
    pub after: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Reported {
    pub rule: Rule,
    pub severity: Severity,
    /// From the root of the document.
    pub pointer: String,
    pub message: String,
    pub fix: Option<Applied>,
    pub over_cap: Option<OverCap>,
}

/// A description as the fix leaves it, still too long.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OverCap {
    pub cap: usize,
    pub characters: usize,
    pub tokens: usize,
    /// The length that it has outgrown.
    pub accepted: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Applied {
    pub title: &'static str,
    pub level: Level,
    pub proposed: Option<String>,
    /// A local estimate.
    pub tokens_saved: isize,
    /// The finding remains after the fix, as for a description that guards hold over its cap.
    pub is_partial: bool,
    pub side_effect: Option<SideEffect>,
    pub lost_guards: Vec<String>,
}

impl Reported {
    pub fn new(rule: Rule, severity: Severity, pointer: String, message: String) -> Self {
        Self { rule, severity, pointer, message, fix: None, over_cap: None }
    }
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
    pub fn revert(&mut self, original: Draft, why: Reported) {
        self.draft = original;
        self.tokens = Tokens::unchanged(self.tokens.before);
        self.found.iter_mut().for_each(|finding| (finding.fix, finding.over_cap) = (None, None));
        self.found.push(why);
        self.left.clone_from(&self.found);
    }
}

/// The finding for a tool that is left as it was because its rewrite could not be trusted.
pub(crate) fn unverified(tool: &Tool<'_>, why: &str) -> Reported {
    let message = format!("the tool is left as it was: {why}");
    Reported::new(Rule::known("unverified-fix"), Severity::Warning, format!("{}/name", tool.pointer()), message)
}
