//! Findings, added up.

use std::iter::Sum;
use std::ops::AddAssign;

use super::diagnostic::Diagnostic;
use crate::rules::{Rule, SideEffect};

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub findings: usize,
    /// Those that a fix mends in full.
    pub fixable: usize,
    pub tokens_saved: isize,
    pub defaults_dropped: usize,
    pub objects_opened: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.findings += other.findings;
        self.fixable += other.fixable;
        self.tokens_saved += other.tokens_saved;
        self.defaults_dropped += other.defaults_dropped;
        self.objects_opened += other.objects_opened;
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        let mut total = Self::default();
        tallies.for_each(|tally| total += tally);
        total
    }
}

/// A list, since there is one for each tool and few rules find anything in it.
#[derive(Default)]
pub(crate) struct ByRule(pub Vec<(Rule, Tally)>);

impl ByRule {
    pub fn count(&mut self, finding: &Diagnostic) {
        let fix = finding.fix.as_ref();
        let has = |effect| usize::from(fix.is_some_and(|fix| fix.side_effect == Some(effect)));
        *self.of(finding.rule) += Tally {
            findings: 1,
            fixable: usize::from(fix.is_some_and(|fix| !fix.is_partial)),
            tokens_saved: fix.map_or(0, |fix| fix.tokens_saved),
            defaults_dropped: has(SideEffect::DroppedDefault),
            objects_opened: has(SideEffect::OpenedObject),
        };
    }

    pub fn total(&self) -> Tally {
        self.0.iter().map(|(_, tally)| *tally).sum()
    }

    fn of(&mut self, rule: Rule) -> &mut Tally {
        let index = self.0.iter().position(|(own, _)| *own == rule).unwrap_or_else(|| {
            self.0.push((rule, Tally::default()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }
}

impl AddAssign<&Self> for ByRule {
    fn add_assign(&mut self, other: &Self) {
        other.0.iter().for_each(|(rule, tally)| *self.of(*rule) += *tally);
    }
}
