//! An audit for programs. The keys are a contract: change them only with its version.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::words;
use crate::audit::bill::Bill;
use crate::audit::cuts::{CutOutcome, Saving, Savings};
use crate::audit::health::Metric;
use crate::audit::outcome::{AuditReport, BadLine, CallRecord};
use crate::audit::problems::{Detail, Problem};
use crate::audit::spending::ToolOutput;
use crate::conversation::LogPlace;
use crate::term::style::percent;
use crate::text::joined;
use crate::trim::report::explained;

#[derive(Serialize)]
struct AuditJson<'a> {
    #[serde(flatten)]
    summary: Value,
    #[serde(serialize_with = "calls")]
    calls: &'a AuditReport<'a>,
}

pub(crate) fn json<'a>(report: &'a AuditReport<'a>) -> impl Serialize + 'a {
    let (audit, spending) = (report.audit, &report.audit.spending);
    let tool_output = |(tool, output): (&str, ToolOutput)| json!({"tool": tool, "tokens": whole(output.tokens), "largest": output.largest});
    let metric = |metric: &Metric| {
        let (value, target) = (metric.value.map(|value| rounded(value, 2)), words::target(metric.target));
        (words::measure(metric.measure).0, json!({"value": value, "target": target, "met": metric.is_met()}))
    };
    let error = |bad: &BadLine| joined([line(report, bad.place), json!({"message": bad.message})]);
    let summary = json!({
        "version": 1,
        "totals": totals(report),
        "parts": BTreeMap::from(words::parts(&spending.shares).map(|(key, _, tokens)| (key, whole(tokens)))),
        "tool_outputs": Value::from_iter(spending.largest_outputs().into_iter().map(tool_output)),
        "health": BTreeMap::from_iter(audit.health.iter().map(metric)),
        "never_called": Value::from_iter(spending.never_called()),
        "cache_problems": Value::from_iter(audit.problems.iter().map(|problem| cache_problem(report, problem))),
        "savings": savings(&audit.savings),
        "notes": audit.model_notes,
        "errors": Value::from_iter(report.named.iter().map(error)),
    });
    AuditJson { summary, calls: report }
}

fn whole(tokens: f64) -> u64 {
    tokens.round() as u64
}

fn rounded(number: f64, decimals: i32) -> f64 {
    (number * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

fn line(report: &AuditReport, place: LogPlace) -> Value {
    json!({"file": report.logs[place.log], "line": place.line})
}

fn input(bill: &Bill) -> Value {
    json!({
        "input_tokens": bill.usage.input,
        "cache_read_tokens": bill.usage.cache_read,
        "cache_write_tokens": bill.usage.cache_write,
        "input_equivalent_tokens": whole(bill.equivalent),
        "input_cost_usd": bill.input_dollars().map(|dollars| rounded(dollars, 8)),
    })
}

fn totals(report: &AuditReport) -> Value {
    let (audit, bill) = (report.audit, &report.audit.bill);
    let counts = json!({
        "calls": bill.calls,
        "estimated_calls": audit.estimated_calls,
        "failed_calls": audit.failed_calls,
        "priced_calls": bill.priced_calls,
        "conversations": audit.conversations,
        "bad_lines": report.bad_lines,
    });
    let costs = json!({
        "output_tokens": bill.usage.output,
        "cost_usd": bill.dollars().map(|dollars| rounded(dollars, 8)),
        "input_share_of_cost": bill.input_share_of_cost().map(|share| rounded(share, 2)),
    });
    joined([counts, input(bill), costs])
}

fn cache_problem(report: &AuditReport, problem: &Problem) -> Value {
    let detail = match &problem.detail {
        Detail::None => json!({}),
        Detail::Difference { earlier, location, quotes } => {
            let (was, now) = quotes.clone().unzip();
            json!({"against": line(report, *earlier), "location": location, "was": was, "now": now})
        }
        Detail::Short { tokens, minimum } => json!({"prefix_tokens": tokens, "minimum": minimum}),
        Detail::Gap { seconds, lifetime } => json!({"gap_seconds": rounded(*seconds, 3), "lifetime_seconds": lifetime}),
    };
    let size = json!({"cause": words::cause(problem.cause).0, "calls": problem.calls, "tokens": problem.tokens});
    joined([size, line(report, problem.place), detail])
}

fn savings(savings: &Savings) -> Value {
    let before = savings.as_sent.bill.equivalent;
    let outcome = |CutOutcome { bill, steps, steps_keeping_prefix, .. }| {
        let saved = rounded(percent(before - bill.equivalent, before), 2);
        let effect = json!({"saved_percent": saved, "steps": steps, "steps_keeping_prefix": steps_keeping_prefix});
        joined([input(&bill), effect])
    };
    let saving = |saving: &Saving| {
        let (alone, stacked) = (outcome(saving.alone), saving.stacked.map(outcome));
        let skipped = Value::from_iter(saving.skipped.iter().copied().map(explained));
        json!({"cut": words::cut(saving.cut).0, "alone": alone, "stacked": stacked, "skipped": skipped})
    };
    json!({
        "as_sent": outcome(savings.as_sent),
        "cuts": Value::from_iter(savings.cuts.iter().map(saving)),
        "all": outcome(savings.all()),
        "do_first": savings.first().map(|first| words::cut(first.cut).0),
    })
}

/// One at a time, so that they are never all in memory twice.
fn calls<S: Serializer>(report: &&AuditReport, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.audit.calls.iter().map(|&CallRecord { place, usage, is_logged, request }| {
        json!({
            "file": report.logs[place.log],
            "line": place.line,
            "api": request.map(|request| request.api.name()),
            "conversation": request.map(|request| request.conversation),
            "usage": if is_logged { "logged" } else { "estimated" },
            "input_tokens": usage.input,
            "estimated_input_tokens": request.map(|request| request.estimated_input),
            "cache_read_tokens": usage.cache_read,
            "cache_write_tokens": usage.cache_write,
            "output_tokens": usage.output,
        })
    }))
}
