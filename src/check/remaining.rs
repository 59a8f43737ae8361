//! The findings that the user still has to deal with: their totals, and which of them a brief report can show.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::lint::{Diagnostic, OverCap};
use crate::rules::{Rule, Severity};

/// A brief report shows no more of one kind, as frames, rows or annotations.
pub(super) const MOST_SHOWN: usize = 12;

#[derive(Default)]
pub(crate) struct Remaining {
    /// By rule, by severity, and by whether a description is left too long.
    by_kind: FxHashMap<(Rule, Severity, bool), usize>,
    /// The descriptions that a fix leaves too long.
    pub(super) over_cap: usize,
    pub(super) tokens_over_cap: usize,
    pub(super) tokens_past_caps: usize,
    worst_over_cap: Vec<Reverse<(bool, usize)>>,
}

impl Remaining {
    /// Counts a finding, and tells whether a brief report might show it.
    pub(super) fn add(&mut self, finding: &Diagnostic) -> bool {
        let is_among_worst = finding.over_cap.is_some_and(|over| self.add_over_cap(over));
        let count = self.by_kind.entry((finding.rule, finding.severity, finding.over_cap.is_some())).or_default();
        *count += 1;
        *count <= MOST_SHOWN || is_among_worst
    }

    fn add_over_cap(&mut self, over: OverCap) -> bool {
        self.over_cap += 1;
        self.tokens_over_cap += over.tokens;
        self.tokens_past_caps +=
            (over.tokens * over.characters.saturating_sub(over.cap)).div_ceil(over.characters.max(1));
        let rank = self.worst_over_cap.partition_point(|other| *other <= urgency(over));
        self.worst_over_cap.insert(rank, urgency(over));
        self.worst_over_cap.truncate(MOST_SHOWN);
        rank < MOST_SHOWN
    }

    pub(super) fn count(&self) -> usize {
        self.by_kind.values().sum()
    }

    pub(super) fn of_rule(&self, rule: Rule) -> usize {
        self.by_kind.iter().filter(|((own, ..), _)| *own == rule).map(|(_, count)| count).sum()
    }

    pub fn fail_the_run(&self) -> bool {
        self.by_kind.keys().any(|(_, severity, _)| *severity > Severity::Note)
    }
}

/// Sorts first the descriptions that outgrew an accepted length, and then the most costly.
pub(super) fn urgency(over: OverCap) -> Reverse<(bool, usize)> {
    Reverse((over.accepted.is_some(), over.tokens))
}
