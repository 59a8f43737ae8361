//! An audit for people.

use super::words;
use crate::audit::cause::Cause;
use crate::audit::cuts::{Cut, CutOutcome, Saving};
use crate::audit::health::{Measure, Metric};
use crate::audit::outcome::{Audit, AuditReport};
use crate::audit::problems::{Detail, Problem};
use crate::conversation::LogPlace;
use crate::term::escape::{clipped, terminal};
use crate::term::style::{BAD, BOLD, CAUTION, DIM, GOOD, bar, counted, paint, percent, thousands};
use crate::term::table::padded;
use crate::trim::report::explained;

const BAR_WIDTH: usize = 24;
const LABEL_WIDTH: usize = 24;
const QUOTE_WIDTH: usize = 100;
/// How many tools a list names without `-v`.
const MOST_NAMED: usize = 5;

type Lines = Vec<String>;

pub(crate) fn text(report: &AuditReport, is_verbose: bool) -> String {
    let (audit, most_named) = (report.audit, if is_verbose { usize::MAX } else { MOST_NAMED });
    let sections = [
        summary(audit),
        section("Input by part", parts(audit)),
        section("Largest tool outputs, counted every time they are sent", outputs(audit, most_named)),
        section("Health", audit.health.iter().flat_map(|metric| health(audit, metric, most_named)).collect()),
        section("What breaks the cache", audit.problems.iter().flat_map(|one| problem(report, one)).collect()),
        section("What each cut would save, in estimated input-equivalent tokens", savings(audit)),
    ];
    let sections: Vec<_> = sections.iter().filter(|lines| !lines.is_empty()).map(|lines| joined(lines)).collect();
    sections.join("\n")
}

/// Only the health metrics that miss their target.
pub(crate) fn misses(report: &AuditReport) -> String {
    let missed = report.audit.health.iter().filter(|metric| metric.is_met() == Some(false));
    joined(&missed.flat_map(|metric| health(report.audit, metric, MOST_NAMED)).collect::<Lines>())
}

fn joined(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn section(heading: &str, lines: Lines) -> Lines {
    let heading = (!lines.is_empty()).then(|| paint(BOLD, heading));
    heading.into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect()
}

fn whole(tokens: f64) -> String {
    thousands(tokens.round() as i64)
}

fn dollars(amount: f64) -> String {
    if amount < 1.0 { format!("${amount:.4}") } else { format!("${amount:.2}") }
}

fn summary(audit: &Audit) -> Lines {
    let (bill, usage) = (&audit.bill, audit.bill.usage);
    let conversations = match audit.conversations {
        0 => String::new(),
        count => format!(" in {}", counted(count, "conversation")),
    };
    let source = match audit.estimated_calls {
        0 => "usage as logged".to_owned(),
        count if count == bill.calls => "no usage logged, so every figure is an estimate".to_owned(),
        count => format!("usage as logged, and estimated for {}", counted(count, "call")),
    };
    let row = |label: &str, figure: String, remark: String| {
        format!("  {label:<LABEL_WIDTH$}{figure:>12}  {}", if remark.is_empty() { remark } else { paint(DIM, remark) })
    };
    let cached =
        format!("{} read from the cache, {} written", thousands(usage.cache_read), thousands(usage.cache_write));
    let mut lines = vec![
        format!("{} ({source})", paint(BOLD, format!("{}{conversations}", counted(bill.calls, "call")))),
        row("input tokens", thousands(usage.input), cached),
        row("input-equivalent", whole(bill.equivalent), "with reads and writes at their price".to_owned()),
    ];
    lines.extend((usage.output > 0).then(|| row("output tokens", thousands(usage.output), String::new())));
    lines.push(row("cost", bill.dollars().map_or_else(|| "unknown".to_owned(), dollars), cost_remark(audit)));
    if audit.failed_calls > 0 {
        lines.push(format!("  {}", paint(DIM, format!("left out: {}", counted(audit.failed_calls, "failed call")))));
    }
    lines.extend(audit.model_notes.iter().take(MOST_NAMED).map(|note| format!("  {}", paint(DIM, terminal(note)))));
    lines
}

fn cost_remark(audit: &Audit) -> String {
    let bill = &audit.bill;
    let share = bill.input_share_of_cost().map_or("input only".to_owned(), |share| format!("{share:.0}% of it input"));
    match bill.calls - bill.priced_calls {
        0 => share,
        _ if bill.priced_calls == 0 => {
            "give the model's prices under [models], or --model if the log names none".to_owned()
        }
        unpriced => format!("{share}; leaves out {} without prices", counted(unpriced, "call")),
    }
}

fn share_row(label: &str, tokens: f64, audit: &Audit) -> String {
    let input = audit.bill.usage.input as f64;
    let (label, bar) = (padded(&clipped(label, LABEL_WIDTH - 1), LABEL_WIDTH), bar(tokens, input, BAR_WIDTH));
    format!("{label}{:>12}  {bar} {:>5.1}%", whole(tokens), percent(tokens, input))
}

fn parts(audit: &Audit) -> Lines {
    let parts = words::parts(&audit.spending.shares).into_iter().filter(|(_, _, tokens)| *tokens >= 0.5);
    let mut lines: Lines = parts.map(|(_, label, tokens)| share_row(label, tokens, audit)).collect();
    if audit.estimated_calls < audit.bill.calls && audit.spending.requests > 0 {
        lines.push(paint(DIM, "Providers log only the sum; the split is an estimate."));
    }
    lines
}

fn outputs(audit: &Audit, most_named: usize) -> Lines {
    let outputs = audit.spending.largest_outputs().into_iter().take(most_named);
    let rows = outputs.map(|(name, output)| {
        let largest = paint(DIM, format!("largest {}", thousands(output.largest)));
        format!("{}  {largest}", share_row(name, output.tokens, audit))
    });
    rows.collect()
}

fn health(audit: &Audit, metric: &Metric, most_named: usize) -> Lines {
    let mark = match metric.is_met() {
        Some(true) => paint(GOOD, "ok  "),
        Some(false) => paint(BAD, "miss"),
        None => "    ".to_owned(),
    };
    let value = match metric.value {
        Some(value) if metric.measure == Measure::ToolsPerCall => format!("{value:.1}"),
        Some(value) => format!("{value:.1}%"),
        None => "not measured".to_owned(),
    };
    let (label, target) = (words::measure(metric.measure).1, words::target(metric.target));
    let remark = match metric.measure {
        Measure::SelectionAccuracy if metric.value.is_none() => "; needs `expected_tools` on the lines",
        Measure::SchemaShare if metric.is_met() == Some(false) => {
            "; of all calls together, so it also rises when the rest shrinks"
        }
        Measure::SchemaShare => "; of all calls together",
        Measure::CacheHitRate if audit.estimated_calls > 0 => "; an estimate where no usage is logged",
        _ => "",
    };
    let target = paint(DIM, format!("target {target}{remark}"));
    let mut lines = vec![format!("{label:<LABEL_WIDTH$}{value:>12}  {mark}  {target}")];
    let never_called: Vec<_> = audit.spending.never_called().map(|name| clipped(name, 64)).collect();
    if metric.measure == Measure::ToolUtilisation && !never_called.is_empty() {
        let (named, others) = never_called.split_at(never_called.len().min(most_named));
        let others = if others.is_empty() { String::new() } else { format!(" and {} more (-v)", others.len()) };
        lines.push(format!("  never called: {}{others}", named.join(", ")));
    }
    lines
}

fn problem(report: &AuditReport, problem: &Problem) -> Lines {
    let place = |place: LogPlace| match report.logs {
        [_] => format!("line {}", place.line),
        logs => format!("{}:{}", terminal(&logs[place.log]), place.line),
    };
    let (_, label, remedy) = words::cause(problem.cause);
    let size = format!("{}, about {}", counted(problem.calls, "call"), counted(problem.tokens, "token"));
    let mut lines = vec![format!("{}: {size}", paint(CAUTION, label))];
    let first = format!("  first at {}", place(problem.place));
    match &problem.detail {
        Detail::None => lines.push(first),
        Detail::Short { tokens, minimum } => {
            lines.push(format!("{first}: {} of the {} needed", thousands(tokens), thousands(minimum)));
        }
        Detail::Gap { seconds, lifetime } => {
            lines.push(format!(
                "{first}: {} s after the call before, with a lifetime of {} s",
                whole(*seconds),
                whole(*lifetime)
            ));
        }
        Detail::Difference { earlier, location, quotes } => {
            let earlier =
                if earlier.log == problem.place.log { format!("line {}", earlier.line) } else { place(*earlier) };
            lines.push(format!("{first}, in {}, against {earlier}", clipped(location, QUOTE_WIDTH)));
            let labels = if problem.cause == Cause::ChangedToolSet { ["gone", "new "] } else { ["was", "now"] };
            let quotes = quotes.iter().flat_map(|(old, new)| labels.into_iter().zip([old, new]));
            let quotes = quotes.filter(|(_, quote)| !quote.is_empty());
            lines.extend(
                quotes.map(|(label, quote)| format!("    {} {}", paint(DIM, label), clipped(quote, QUOTE_WIDTH))),
            );
        }
    }
    lines.push(format!("  {}", paint(DIM, remedy)));
    lines
}

fn savings(audit: &Audit) -> Lines {
    let savings = &audit.savings;
    let as_sent = &savings.as_sent;
    if as_sent.bill.calls == 0 {
        return Lines::new();
    }
    let mut lines = vec![
        paint(DIM, format!("{:<LABEL_WIDTH$}{:>12}{:>37}{:>14}", "", "alone", "stacked", "keep prefix")),
        format!("{:<LABEL_WIDTH$}{:>12}{:>51}", "as sent", whole(as_sent.bill.equivalent), keeping(as_sent)),
    ];
    lines.extend(savings.cuts.iter().map(|saving| saving_row(audit, saving)));
    for saving in &savings.cuts {
        let label = words::cut(saving.cut).1;
        lines.extend(
            saving.skipped.iter().map(|&why| paint(DIM, format!("{label}: skipped where {}.", explained(why)))),
        );
    }
    lines.extend(advice(audit));
    lines
}

/// The change in the bill: negative for a saving.
fn change(outcome: &CutOutcome, as_sent: &CutOutcome) -> String {
    let change = percent(outcome.bill.equivalent - as_sent.bill.equivalent, as_sent.bill.equivalent);
    match change {
        0.05.. => paint(BAD, format!("{:>7}", format!("+{change:.1}%"))),
        ..=-0.05 => paint(GOOD, format!("{:>7}", format!("{change:.1}%"))),
        _ => format!("{:>7}", "0.0%"),
    }
}

fn keeping(outcome: &CutOutcome) -> String {
    match outcome.steps {
        0 => "-".to_owned(),
        steps => format!("{:.0}%", percent(outcome.steps_keeping_prefix as f64, steps as f64)),
    }
}

fn saving_row(audit: &Audit, saving: &Saving) -> String {
    let as_sent = &audit.savings.as_sent;
    let label = match saving.cut {
        Cut::Select => format!("{} (top {})", words::cut(saving.cut).1, audit.top_k),
        cut => words::cut(cut).1.to_owned(),
    };
    let saved = as_sent.bill.equivalent - saving.alone.bill.equivalent;
    let effect = match percent(saved, as_sent.bill.equivalent) {
        ..=-0.05 => paint(BAD, format!("{:<20}", "raises the bill")),
        _ => bar(saved.round().max(0.0), as_sent.bill.equivalent, 20),
    };
    let stacked = saving.stacked.map_or_else(|| format!("{:>7}", "off"), |stacked| change(&stacked, as_sent));
    let (tokens, alone) = (whole(saving.alone.bill.equivalent), change(&saving.alone, as_sent));
    format!("{label:<LABEL_WIDTH$}{tokens:>12} {alone} {effect} {stacked}{:>14}", keeping(&saving.alone))
}

fn advice(audit: &Audit) -> Lines {
    let (savings, all) = (&audit.savings, audit.savings.all());
    let (before, after) = (&savings.as_sent.bill, &all.bill);
    let first = savings.first().map_or("No cut lowers this bill.".to_owned(), |first| {
        format!("{} {}.", paint(BOLD, "Do first:"), words::cut(first.cut).1)
    });
    let sent = percent(after.usage.input as f64 - before.usage.input as f64, before.usage.input as f64);
    let cost = match before.input_dollars().zip(after.input_dollars()) {
        Some((before, after)) => format!("input cost {} → {}", dollars(before), dollars(after)),
        None => format!("input-equivalent {} → {}", whole(before.equivalent), whole(after.equivalent)),
    };
    let prefix = if all.steps > 0 { format!(", {} of steps keep the prefix", keeping(&all)) } else { String::new() };
    let harmful = savings.harmful_in_stack().map(|(cut, added)| {
        let (label, added, flag) = (words::cut(cut).1, whole(added), words::way_to_skip(cut));
        format!("{} {label}. In the stack it adds {added} to the bill; use {flag}.", paint(BOLD, "Leave out:"))
    });
    let total = format!("All of `schemacomp trim`: {cost}, tokens sent {sent:+.1}%{prefix}.");
    [String::new(), first].into_iter().chain(harmful).chain([total]).collect()
}
