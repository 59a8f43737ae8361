//! An audit for programs. These types are the format: change them only with its version.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::words;
use crate::audit::bill::Bill;
use crate::audit::cuts::{CutOutcome, Saving, Savings};
use crate::audit::health::Metric;
use crate::audit::outcome::{AuditReport, CallRecord};
use crate::audit::problems::{Detail, Problem};
use crate::audit::spending::ToolOutput;
use crate::conversation::LogPlace;
use crate::term::style::percent;
use crate::trim::report::explained;

#[derive(Serialize)]
pub(crate) struct AuditJson<'a> {
    version: u32,
    totals: TotalsJson,
    parts: BTreeMap<&'static str, u64>,
    tool_outputs: Vec<ToolOutputJson<'a>>,
    health: BTreeMap<&'static str, MetricJson>,
    never_called: Vec<&'a str>,
    cache_problems: Vec<ProblemJson<'a>>,
    savings: SavingsJson,
    notes: Vec<&'a str>,
    errors: Vec<BadLineJson<'a>>,
    #[serde(serialize_with = "calls")]
    calls: &'a AuditReport<'a>,
}

#[derive(Serialize)]
struct TotalsJson {
    calls: usize,
    estimated_calls: usize,
    failed_calls: usize,
    priced_calls: usize,
    conversations: usize,
    bad_lines: usize,
    #[serde(flatten)]
    input: InputJson,
    output_tokens: usize,
    cost_usd: Option<f64>,
    input_share_of_cost: Option<f64>,
}

#[derive(Serialize)]
struct InputJson {
    input_tokens: usize,
    cache_read_tokens: usize,
    cache_write_tokens: usize,
    input_equivalent_tokens: u64,
    input_cost_usd: Option<f64>,
}

#[derive(Serialize)]
struct ToolOutputJson<'a> {
    tool: &'a str,
    tokens: u64,
    largest: usize,
}

#[derive(Serialize)]
struct MetricJson {
    value: Option<f64>,
    target: String,
    met: Option<bool>,
}

#[derive(Serialize)]
struct LineJson<'a> {
    file: &'a str,
    line: usize,
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    cause: &'static str,
    calls: usize,
    tokens: usize,
    #[serde(flatten)]
    first: LineJson<'a>,
    #[serde(flatten)]
    detail: Option<ProblemDetail<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ProblemDetail<'a> {
    Difference { against: LineJson<'a>, location: &'a str, was: Option<&'a str>, now: Option<&'a str> },
    Short { prefix_tokens: usize, minimum: usize },
    Gap { gap_seconds: f64, lifetime_seconds: f64 },
}

#[derive(Serialize)]
struct SavingsJson {
    as_sent: OutcomeJson,
    cuts: Vec<SavingJson>,
    all: OutcomeJson,
    do_first: Option<&'static str>,
}

#[derive(Serialize)]
struct SavingJson {
    cut: &'static str,
    alone: OutcomeJson,
    stacked: Option<OutcomeJson>,
    skipped: Vec<String>,
}

#[derive(Serialize)]
struct OutcomeJson {
    #[serde(flatten)]
    input: InputJson,
    /// Of the input-equivalent tokens; negative if the bill rises.
    saved_percent: f64,
    steps: usize,
    steps_keeping_prefix: usize,
}

#[derive(Serialize)]
struct BadLineJson<'a> {
    #[serde(flatten)]
    at: LineJson<'a>,
    message: &'a str,
}

#[derive(Serialize)]
struct CallJson<'a> {
    #[serde(flatten)]
    at: LineJson<'a>,
    api: Option<&'static str>,
    conversation: Option<usize>,
    usage: &'static str,
    input_tokens: usize,
    estimated_input_tokens: Option<usize>,
    cache_read_tokens: usize,
    cache_write_tokens: usize,
    output_tokens: usize,
}

pub(crate) fn json<'a>(report: &'a AuditReport<'a>) -> AuditJson<'a> {
    let (audit, spending) = (report.audit, &report.audit.spending);
    let tool_output = |(tool, output): (_, ToolOutput)| ToolOutputJson {
        tool,
        tokens: whole(output.tokens),
        largest: output.largest,
    };
    let metric = |metric: &Metric| {
        let (value, target) = (metric.value.map(|value| rounded(value, 2)), words::target(metric.target));
        (words::measure(metric.measure).0, MetricJson { value, target, met: metric.is_met() })
    };
    AuditJson {
        version: 1,
        totals: totals(report),
        parts: words::parts(&spending.shares).into_iter().map(|(key, _, tokens)| (key, whole(tokens))).collect(),
        tool_outputs: spending.largest_outputs().into_iter().map(tool_output).collect(),
        health: audit.health.iter().map(metric).collect(),
        never_called: spending.never_called().collect(),
        cache_problems: audit.problems.iter().map(|problem| cache_problem(report, problem)).collect(),
        savings: savings(&audit.savings),
        notes: audit.model_notes.iter().map(String::as_str).collect(),
        errors: report
            .named
            .iter()
            .map(|bad| BadLineJson { at: line(report, bad.place), message: &bad.message })
            .collect(),
        calls: report,
    }
}

fn whole(tokens: f64) -> u64 {
    tokens.round() as u64
}

fn rounded(number: f64, decimals: i32) -> f64 {
    (number * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

fn line<'a>(report: &AuditReport<'a>, place: LogPlace) -> LineJson<'a> {
    LineJson { file: &report.logs[place.log], line: place.line }
}

fn input(bill: &Bill) -> InputJson {
    InputJson {
        input_tokens: bill.usage.input,
        cache_read_tokens: bill.usage.cache_read,
        cache_write_tokens: bill.usage.cache_write,
        input_equivalent_tokens: whole(bill.equivalent),
        input_cost_usd: bill.input_dollars().map(|dollars| rounded(dollars, 8)),
    }
}

fn totals(report: &AuditReport) -> TotalsJson {
    let (audit, bill) = (report.audit, &report.audit.bill);
    TotalsJson {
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

fn cache_problem<'a>(report: &AuditReport<'a>, problem: &'a Problem) -> ProblemJson<'a> {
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
    ProblemJson { cause, calls: problem.calls, tokens: problem.tokens, first, detail }
}

fn savings(savings: &Savings) -> SavingsJson {
    let before = savings.as_sent.bill.equivalent;
    let outcome = |outcome: CutOutcome| OutcomeJson {
        input: input(&outcome.bill),
        saved_percent: rounded(percent(before - outcome.bill.equivalent, before), 2),
        steps: outcome.steps,
        steps_keeping_prefix: outcome.steps_keeping_prefix,
    };
    let saving = |saving: &Saving| SavingJson {
        cut: words::cut(saving.cut).0,
        alone: outcome(saving.alone),
        stacked: saving.stacked.map(outcome),
        skipped: saving.skipped.iter().copied().map(explained).collect(),
    };
    SavingsJson {
        as_sent: outcome(savings.as_sent),
        cuts: savings.cuts.iter().map(saving).collect(),
        all: outcome(savings.all()),
        do_first: savings.first().map(|first| words::cut(first.cut).0),
    }
}

/// One at a time, so that they are never all in memory twice.
fn calls<S: Serializer>(report: &&AuditReport, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.audit.calls.iter().map(|&CallRecord { place, usage, is_logged, request }| CallJson {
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
