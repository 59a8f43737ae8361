//! Budgets as JSON.

use std::cmp::Reverse;

use serde::Serialize;

use super::inventory::InventoryJson;
use super::sentences::SetReport;
use crate::budget::rest::Origin;
use crate::budget::share::Share;
use crate::budget::verdict::Standing;

/// The top level repeats the figures of the worst set, so that a script for one set need not look further.
pub(crate) fn json<'a>(sets: &'a [SetReport], passed: bool) -> impl Serialize + 'a {
    let worst = sets.iter().min_by_key(|set| Reverse((set.outcome(), set.verdict.severity())));
    BudgetJson {
        version: 1,
        passed,
        tool_tokens: worst.map(|set| set.verdict.tool_tokens),
        share: worst.and_then(|set| set.verdict.share()),
        sets: sets.iter().map(SetJson::new).collect(),
    }
}

#[derive(Serialize)]
struct BudgetJson<'a> {
    version: u32,
    passed: bool,
    tool_tokens: Option<usize>,
    share: Option<f64>,
    sets: Vec<SetJson<'a>>,
}

#[derive(Serialize)]
struct SetJson<'a> {
    name: Option<&'a str>,
    passed: bool,
    tool_tokens: usize,
    share: Option<f64>,
    overhead_tokens: usize,
    rest_tokens: Option<usize>,
    rest_from: Option<&'static str>,
    max_share: Option<f64>,
    max_tokens: Option<usize>,
    tools_per_call: usize,
    smallest_prompt: Option<usize>,
    excess: Option<ExcessJson>,
    notes: Vec<String>,
    #[serde(flatten)]
    inventory: InventoryJson<'a>,
}

#[derive(Serialize)]
struct ExcessJson {
    tokens: usize,
    tool_tokens_after_fix: usize,
    fix_is_enough: bool,
    largest_per_call: usize,
}

impl<'a> SetJson<'a> {
    fn new(set: &'a SetReport) -> Self {
        let (verdict, rest) = (&set.verdict, set.verdict.rest.as_ref());
        let overhead_tokens = rest.map_or(set.inventory.overhead(), |rest| rest.overhead);
        Self {
            name: set.name,
            passed: set.outcome() == Standing::Passed,
            tool_tokens: verdict.tool_tokens,
            share: verdict.share(),
            overhead_tokens,
            rest_tokens: rest.map(|rest| rest.tokens),
            rest_from: rest.map(|rest| match rest.origin {
                Origin::Stated => "prompt-tokens",
                Origin::Prompt { .. } => "prompt",
                Origin::Usage { .. } => "usage",
                Origin::Request { .. } => "request",
            }),
            max_share: verdict.max_share.map(Share::percent),
            max_tokens: verdict.max_tokens,
            tools_per_call: verdict.sent,
            smallest_prompt: verdict.smallest_prompt(overhead_tokens),
            excess: (set.outcome() == Standing::Exceeded).then(|| ExcessJson {
                tokens: verdict.excess(),
                tool_tokens_after_fix: verdict.tool_tokens_after_fix(),
                fix_is_enough: verdict.fix_is_enough(),
                largest_per_call: verdict.largest_per_call(),
            }),
            notes: set.notes(),
            inventory: InventoryJson::new(set.inventory, set.changes),
        }
    }
}
