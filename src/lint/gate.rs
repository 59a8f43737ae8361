//! Deciding which findings count and which fixes may be made. Everything is judged at its original place.

use super::ignores::IgnoreMatcher;
use super::job::Job;
use crate::rules::{Fix, Rule};
use crate::text::pointer;
use crate::tool::{Change, Draft, Edit, Obstacle, Tool};

pub(crate) struct Gate<'a> {
    tool: &'a Tool<'a>,
    job: Job<'a>,
    entries: Vec<&'a IgnoreMatcher>,
}

impl<'a> Gate<'a> {
    pub fn new(tool: &'a Tool<'a>, job: Job<'a>) -> Self {
        Self { tool, job, entries: job.options.ignores.for_tool(job.file, tool.name()) }
    }

    /// Whether a finding at this place in the original document is ignored.
    pub fn ignores(&self, rule: Rule, origin: &str) -> bool {
        let pointers = self.both_ways(origin);
        self.entries.iter().filter(|entry| entry.names(rule, pointers)).for_each(|entry| entry.mark_used());
        self.covers(rule, origin)
    }

    /// The greatest length that is accepted for the description at this place in the original document.
    pub(super) fn accepted_length(&self, rule: Rule, origin: &str) -> Option<usize> {
        let pointers = self.both_ways(origin);
        let naming = self.entries.iter().filter(|entry| entry.names(rule, pointers));
        naming.filter_map(|entry| entry.length()).max().filter(|_| rule.is_about_length())
    }

    /// Whether the rule would get to rewrite what is at this place in the draft.
    pub(super) fn would_fix(&self, rule: Rule, draft: &Draft, at: &str) -> bool {
        let origin = origin(draft, at);
        self.job.options.reports(rule)
            && !self.job.options.unfixable.contains(rule)
            && !self.covers(rule, &origin)
            && self.obstacle_at(&origin, Change::Remove).is_none()
    }

    /// What in the text keeps a fix for the finding at `origin` from being written back.
    pub(super) fn obstacle(&self, draft: &Draft, origin_of_finding: &str, fix: &Fix) -> Option<Obstacle> {
        self.job.document.filter(|document| !document.is_free_of_obstacles())?;
        let existing = |at: &str, change| self.obstacle_at(&draft.origin(at)?, change);
        let put = |at: &str| match pointer::get(draft.value(), at) {
            Some(_) => existing(at, Change::Replace),
            None => self.obstacle_at(
                &pointer::child(&draft.origin(pointer::parent(at)?)?, &pointer::last(at)?),
                Change::Insert,
            ),
        };
        let of_edit = |edit: &Edit| match edit {
            Edit::Remove(at) => existing(at, Change::Remove),
            Edit::Set(at, _) => put(at),
            Edit::Move { from, to } => existing(from, Change::Move).or_else(|| put(to)),
        };
        let restated = fix.restates.then(|| self.obstacle_at(origin_of_finding, Change::Restate)).flatten();
        let loses_comment =
            || fix.keeps_comments && self.job.document.is_some_and(|text| text.loses_comment(draft, &fix.edits));
        // A fix that no edit of a literal can make is not worth a warning about the literal.
        let of_edits = || fix.edits.iter().filter_map(of_edit).min_by_key(|found| !found.is_beyond_literals());
        restated.or_else(of_edits).or_else(|| loses_comment().then_some(Obstacle::Comment))
    }

    /// Whether a fix moves a place that an ignore names, which would then match nothing.
    pub(super) fn moves_ignored(&self, draft: &Draft, fix: &Fix) -> bool {
        let named = || self.entries.iter().filter_map(|entry| entry.pointer());
        let holds_named =
            |from: String| self.both_ways(&from).iter().any(|from| named().any(|at| pointer::is_within(at, from)));
        let mut sources =
            fix.edits.iter().filter_map(|edit| if let Edit::Move { from, .. } = edit { Some(from) } else { None });
        !self.entries.is_empty() && sources.any(|from| draft.origin(from).is_some_and(holds_named))
    }

    fn obstacle_at(&self, origin: &str, change: Change) -> Option<Obstacle> {
        self.job.document?.obstacle(origin, change)
    }

    fn covers(&self, rule: Rule, origin: &str) -> bool {
        let pointers = self.both_ways(origin);
        let length = move || {
            pointer::get(self.tool.value(), pointers[0])
                .and_then(|text| text.as_str())
                .map_or(0, |text| text.chars().count())
        };
        self.entries.iter().any(|entry| entry.names(rule, pointers) && entry.allows_length(length))
    }

    fn both_ways<'p>(&self, origin: &'p str) -> [&'p str; 2] {
        [origin.strip_prefix(self.tool.pointer()).unwrap_or(origin), origin]
    }
}

/// Where a place in the draft stood in the document. A new member counts as a member of its parent's origin.
pub(crate) fn origin(draft: &Draft, at: &str) -> String {
    draft.origin(at).unwrap_or_else(|| match pointer::parent(at) {
        Some(parent) => origin(draft, parent) + &at[parent.len()..],
        None => draft.base().to_owned(),
    })
}
