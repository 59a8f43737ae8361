//! What `trim` saved, as text and JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde_json::{Value, json};

use super::outcome::{Skipped, Step, Trimmed};
use crate::term::style::{BOLD, DIM, GOOD, bar, counted, paint, percent, thousands};

const BAR_WIDTH: usize = 20;

/// The sum over the requests of one run.
#[derive(Default)]
pub(crate) struct Totals {
    pub requests: usize,
    pub bad_lines: usize,
    before: usize,
    after: usize,
    markers_added: usize,
    saved: BTreeMap<Step, isize>,
    skipped: BTreeSet<(Step, Skipped)>,
}

impl Totals {
    /// Returns the steps that were skipped for the first time.
    pub fn add(&mut self, trimmed: &Trimmed) -> Vec<(Step, Skipped)> {
        self.requests += 1;
        self.before += trimmed.tokens_before;
        self.after += trimmed.tokens_after;
        self.markers_added += trimmed.markers_added;
        for &(step, tokens) in &trimmed.saved {
            *self.saved.entry(step).or_default() += tokens;
        }
        trimmed.skipped.iter().copied().filter(|&skipped| self.skipped.insert(skipped)).collect()
    }
}

fn name(step: Step) -> &'static str {
    match step {
        Step::Compress => "compress",
        Step::Defer => "defer",
        Step::Select => "top-k",
        Step::Truncate => "truncate",
        Step::Prune => "prune",
        Step::Sort => "sort-tools",
        Step::Mark => "cache-markers",
    }
}

pub(crate) fn skipped((step, reason): (Step, Skipped)) -> String {
    format!("{} is skipped: {}", name(step), explained(reason))
}

impl Trimmed {
    /// A sentence for each step that was not taken, with the reason.
    pub fn notes(&self) -> Vec<String> {
        self.skipped.iter().copied().map(skipped).collect()
    }
}

/// The reason, with the way out where there is one.
pub(crate) fn explained(reason: Skipped) -> String {
    match reason {
        Skipped::MarkersOnUnknownModel => format!("{reason}; name it with --model"),
        _ => reason.to_string(),
    }
}

fn change(before: usize, after: usize) -> String {
    let share = percent(before.abs_diff(after) as f64, before as f64);
    let share = if after > before { format!("{share:.1}% more") } else { paint(GOOD, format!("{share:.1}% fewer")) };
    format!("{} → {} input tokens, {share}", thousands(before), thousands(after))
}

pub(crate) fn one_request(line: usize, trimmed: &Trimmed) -> String {
    format!("line {line}: {}\n", change(trimmed.tokens_before, trimmed.tokens_after))
}

pub(crate) fn text(totals: &Totals) -> String {
    let requests = paint(BOLD, format!("Trimmed {}:", counted(totals.requests, "request")));
    let mut out = format!("{requests} {} {}\n", change(totals.before, totals.after), paint(DIM, "(estimate)"));
    let width = thousands(totals.before).len();
    for (&step, &tokens) in totals.saved.iter().filter(|(_, tokens)| **tokens != 0) {
        let bar = bar(tokens.max(0) as f64, totals.before as f64, BAR_WIDTH);
        let _ = writeln!(out, "  {:<9}{bar}  {:>width$} saved", name(step), thousands(tokens));
    }
    if totals.markers_added > 0 {
        let _ = writeln!(out, "  {} added", counted(totals.markers_added, "cache marker"));
    }
    out
}

/// It is printed on one line, so that it can be told from any error before it.
pub(crate) fn json(totals: &Totals) -> Value {
    let skipped = totals.skipped.iter().map(|&(step, reason)| json!({"step": name(step), "reason": explained(reason)}));
    json!({
        "version": 1,
        "requests": totals.requests,
        "bad_lines": totals.bad_lines,
        "estimated_tokens_before": totals.before,
        "estimated_tokens_after": totals.after,
        "saved": BTreeMap::from_iter(totals.saved.iter().map(|(&step, &tokens)| (name(step), tokens))),
        "markers_added": totals.markers_added,
        "skipped": Value::from_iter(skipped),
    })
}
