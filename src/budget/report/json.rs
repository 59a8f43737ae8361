//! Budgets as JSON.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::inventory::inventory_json;
use super::sentences::SetReport;
use crate::budget::rest::Origin;
use crate::budget::share::Share;
use crate::budget::verdict::Standing;
use crate::text::joined;

/// The top level repeats the figures of the worst set, so that a script for one set need not look further.
pub(crate) fn json(sets: &[SetReport], passed: bool) -> Value {
    let worst = sets.iter().min_by_key(|set| Reverse((set.outcome(), set.verdict.severity())));
    json!({
        "version": 1,
        "passed": passed,
        "tool_tokens": worst.map(|set| set.verdict.tool_tokens),
        "share": worst.and_then(|set| set.verdict.share()),
        "sets": Value::from_iter(sets.iter().map(set)),
    })
}

fn set(set: &SetReport) -> Value {
    let (verdict, rest) = (&set.verdict, set.verdict.rest.as_ref());
    let overhead = rest.map_or(set.inventory.overhead(), |rest| rest.overhead);
    let own = json!({
        "name": set.name,
        "passed": set.outcome() == Standing::Passed,
        "tool_tokens": verdict.tool_tokens,
        "share": verdict.share(),
        "overhead_tokens": overhead,
        "rest_tokens": rest.map(|rest| rest.tokens),
        "rest_from": rest.map(|rest| match rest.origin {
            Origin::Stated => "prompt-tokens",
            Origin::Prompt { .. } => "prompt",
            Origin::Usage { .. } => "usage",
            Origin::Request { .. } => "request",
        }),
        "max_share": verdict.max_share.map(Share::percent),
        "max_tokens": verdict.max_tokens,
        "tools_per_call": verdict.sent,
        "smallest_prompt": verdict.smallest_prompt(overhead),
        "excess": (set.outcome() == Standing::Exceeded).then(|| json!({
            "tokens": verdict.excess(),
            "tool_tokens_after_fix": verdict.tool_tokens_after_fix(),
            "fix_is_enough": verdict.fix_is_enough(),
            "largest_per_call": verdict.largest_per_call(),
        })),
        "notes": set.notes(),
    });
    joined([own, inventory_json(set.inventory, set.changes)])
}
