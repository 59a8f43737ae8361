//! An audit for programs. These types are the format: change them only with its version.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Report, words};
use crate::audit::{self, Bill, CallRecord, Detail, Place, Problem};
use crate::report::style::percent;
use crate::report::trim::explained;

#[derive(Serialize)]
pub(crate) struct Output<'a> {
    version: u32,
    totals: Totals,
    parts: BTreeMap<&'static str, u64>,
    tool_outputs: Vec<ToolOutput<'a>>,
    health: BTreeMap<&'static str, Metric>,
    never_called: Vec<&'a str>,
    cache_problems: Vec<CacheProblem<'a>>,
    savings: Savings,
    notes: Vec<&'a str>,
    errors: Vec<Error<'a>>,
    #[serde(serialize_with = "calls")]
    calls: &'a Report<'a>,
}

#[derive(Serialize)]
struct Totals {
    calls: usize,
    estimated_calls: usize,
    failed_calls: usize,
    priced_calls: usize,
    conversations: usize,
    bad_lines: usize,
    #[serde(flatten)]
    input: Input,
    output_tokens: usize,
    cost_usd: Option<f64>,
    input_share_of_cost: Option<f64>,
}

#[derive(Serialize)]
struct Input {
    input_tokens: usize,
    cache_read_tokens: usize,
    cache_write_tokens: usize,
    input_equivalent_tokens: u64,
    input_cost_usd: Option<f64>,
}

#[derive(Serialize)]
struct ToolOutput<'a> {
    tool: &'a str,
    tokens: u64,
    largest: usize,
}

#[derive(Serialize)]
struct Metric {
    value: Option<f64>,
    target: String,
    met: Option<bool>,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    line: usize,
}

#[derive(Serialize)]
struct CacheProblem<'a> {
    cause: &'static str,
    calls: usize,
    tokens: usize,
    #[serde(flatten)]
    first: Line<'a>,
    #[serde(flatten)]
    detail: Option<ProblemDetail<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ProblemDetail<'a> {
    Difference { against: Line<'a>, location: &'a str, was: Option<&'a str>, now: Option<&'a str> },
    Short { prefix_tokens: usize, minimum: usize },
    Gap { gap_seconds: f64, lifetime_seconds: f64 },
}

#[derive(Serialize)]
struct Savings {
    as_sent: Outcome,
    cuts: Vec<Saving>,
    all: Outcome,
    do_first: Option<&'static str>,
}

#[derive(Serialize)]
struct Saving {
    cut: &'static str,
    alone: Outcome,
    stacked: Option<Outcome>,
    skipped: Vec<String>,
}

#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    input: Input,
    /// Of the input-equivalent tokens; negative if the bill rises.
    saved_percent: f64,
    steps: usize,
    steps_keeping_prefix: usize,
}

#[derive(Serialize)]
struct Error<'a> {
    #[serde(flatten)]
    at: Line<'a>,
    message: &'a str,
}

#[derive(Serialize)]
struct Call<'a> {
    #[serde(flatten)]
    at: Line<'a>,
    api: Option<&'static str>,
    conversation: Option<usize>,
    usage: &'static str,
    input_tokens: usize,
    estimated_input_tokens: Option<usize>,
    cache_read_tokens: usize,
    cache_write_tokens: usize,
    output_tokens: usize,
}

pub(crate) fn json<'a>(report: &'a Report<'a>) -> Output<'a> {
    let (audit, spending) = (report.audit, &report.audit.spending);
    let tool_output =
        |(tool, output): (_, audit::Output)| ToolOutput { tool, tokens: whole(output.tokens), largest: output.largest };
    let metric = |metric: &audit::Metric| {
        let (value, target) = (metric.value.map(|value| rounded(value, 2)), words::target(metric.target));
        (words::measure(metric.measure).0, Metric { value, target, met: metric.is_met() })
    };
    Output {
        version: 1,
        totals: totals(report),
        parts: words::parts(&spending.shares).into_iter().map(|(key, _, tokens)| (key, whole(tokens))).collect(),
        tool_outputs: spending.largest_outputs().into_iter().map(tool_output).collect(),
        health: audit.health.iter().map(metric).collect(),
        never_called: spending.never_called().collect(),
        cache_problems: audit.problems.iter().map(|problem| cache_problem(report, problem)).collect(),
        savings: savings(&audit.savings),
        notes: audit.model_notes.iter().map(String::as_str).collect(),
        errors: report.named.iter().map(|bad| Error { at: line(report, bad.place), message: &bad.message }).collect(),
        calls: report,
    }
}

fn whole(tokens: f64) -> u64 {
    tokens.round() as u64
}

fn rounded(number: f64, decimals: i32) -> f64 {
    (number * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

fn line<'a>(report: &Report<'a>, place: Place) -> Line<'a> {
    Line { file: &report.logs[place.log], line: place.line }
}

fn input(bill: &Bill) -> Input {
    Input {
        input_tokens: bill.usage.input,
        cache_read_tokens: bill.usage.cache_read,
        cache_write_tokens: bill.usage.cache_write,
        input_equivalent_tokens: whole(bill.equivalent),
        input_cost_usd: bill.input_dollars().map(|dollars| rounded(dollars, 8)),
    }
}

fn totals(report: &Report) -> Totals {
    let (audit, bill) = (report.audit, &report.audit.bill);
    Totals {
        calls: bill.calls,
        estimated_calls: audit.estimated_calls,
        failed_calls: audit.failed_calls,
        priced_calls: bill.priced_calls,
        conversations: audit.conversations,
        bad_lines: report.bad_lines,
        input: input(bill),
        output_tokens: bill.usage.output,
        cost_usd: bill.dollars().map(|dollars| rounded(dollars, 8)),
        input_share_of_cost: bill.input_share_of_cost().map(|share| rounded(share, 2)),
    }
}

fn cache_problem<'a>(report: &Report<'a>, problem: &'a Problem) -> CacheProblem<'a> {
    let detail = match &problem.detail {
        Detail::None => None,
        Detail::Difference { earlier, location, quotes } => {
            let (was, now) = quotes.as_ref().map(|(was, now)| (was.as_str(), now.as_str())).unzip();
            Some(ProblemDetail::Difference { against: line(report, *earlier), location, was, now })
        }
        &Detail::Short { tokens, minimum } => Some(ProblemDetail::Short { prefix_tokens: tokens, minimum }),
        &Detail::Gap { seconds, lifetime } => {
            Some(ProblemDetail::Gap { gap_seconds: rounded(seconds, 3), lifetime_seconds: lifetime })
        }
    };
    let (cause, first) = (words::cause(problem.cause).0, line(report, problem.place));
    CacheProblem { cause, calls: problem.calls, tokens: problem.tokens, first, detail }
}

fn savings(savings: &audit::Savings) -> Savings {
    let before = savings.as_sent.bill.equivalent;
    let outcome = |outcome: audit::Outcome| Outcome {
        input: input(&outcome.bill),
        saved_percent: rounded(percent(before - outcome.bill.equivalent, before), 2),
        steps: outcome.steps,
        steps_keeping_prefix: outcome.steps_keeping_prefix,
    };
    let saving = |saving: &audit::Saving| Saving {
        cut: words::cut(saving.cut).0,
        alone: outcome(saving.alone),
        stacked: saving.stacked.map(outcome),
        skipped: saving.skipped.iter().copied().map(explained).collect(),
    };
    Savings {
        as_sent: outcome(savings.as_sent),
        cuts: savings.cuts.iter().map(saving).collect(),
        all: outcome(savings.all()),
        do_first: savings.first().map(|first| words::cut(first.cut).0),
    }
}

/// One at a time, so that they are never all in memory twice.
fn calls<S: Serializer>(report: &&Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.audit.calls.iter().map(|&CallRecord { place, usage, is_logged, request }| Call {
        at: line(report, place),
        api: request.map(|request| request.api.name()),
        conversation: request.map(|request| request.conversation),
        usage: if is_logged { "logged" } else { "estimated" },
        input_tokens: usage.input,
        estimated_input_tokens: request.map(|request| request.estimated_input),
        cache_read_tokens: usage.cache_read,
        cache_write_tokens: usage.cache_write,
        output_tokens: usage.output,
    }))
}
