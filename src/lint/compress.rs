//! One tool in, verified edits out.

use std::iter::once;

use super::compressed::Compressed;
use super::diagnostic::Diagnostic;
use super::engine::Engine;
use super::gate::{self, Gate};
use super::job::Job;
use super::thrift::Thrift;
use crate::rules::{Pass, Report, Rule};
use crate::tool::limits::{self, Limit};
use crate::tool::{Draft, Inspected, Tool};
use crate::{prose, schema, verify};

/// Loads the bundled tables in the background, for a caller that has files to read first.
pub(crate) fn warm_up() {
    rayon::spawn(|| {
        limits::all();
        prose::warm_up();
        schema::warm_up();
    });
}

pub(crate) fn compress(tool: &Tool<'_>, job: Job<'_>) -> Compressed {
    let limits = tool.limits(&job.options.settings.targets);
    let original = Inspected::new(tool.clone(), &limits);
    let gate = Gate::new(tool, job);
    let mut thrift = Thrift::EveryFix;
    let (run, settled) = loop {
        let mut run = Engine::new(&original, &limits, &gate, job, thrift);
        let settled = run.settle();
        match thrift.stricter() {
            Some(stricter) if settled.is_ok() && run.has_grown() => thrift = stricter,
            _ => break (run, settled),
        }
    };

    let mut left = Vec::new();
    let checked = settled.and_then(|()| {
        if !run.draft.is_changed() {
            return Ok(());
        }
        let fixed = Inspected::new(tool.with_value(run.draft.value()), &limits);
        match run.rewordings.is_empty() {
            true => verify::tool(&original, &fixed, job.options.level),
            false => verify_around_rewrites(&run, tool, &limits, job),
        }
        .map_err(|fault| (culprit(&run, tool, &limits, job), fault))?;
        left = check_correctness(&fixed, &run.draft, &gate, job).0;
        Ok(())
    });
    let mut compressed = match checked {
        Ok(()) => run.finish(),
        Err((rule, fault)) => run.abandon(rule, &fault),
    };

    let (found, ignored) =
        check_correctness(&original, &Draft::new(tool.pointer(), &serde_json::Value::Null), &gate, job);
    compressed.left.extend(if compressed.draft.is_changed() { left } else { found.clone() });
    compressed.found.extend(found);
    compressed.ignored += ignored;
    compressed
}

/// The findings at their places in the draft, and how many more are ignored.
fn check_correctness(
    inspected: &Inspected<'_>,
    draft: &Draft,
    gate: &Gate<'_>,
    job: Job<'_>,
) -> (Vec<Diagnostic>, usize) {
    let (mut findings, mut ignored) = (Vec::new(), 0);
    for rule in Rule::all().filter(|rule| job.counter.is_some() && job.options.reports(*rule)) {
        let mut report = Report::default();
        for pass in rule.passes() {
            if let Pass::Tool(check) = pass {
                check(inspected, &job.options.settings, &mut report);
            }
        }
        for finding in report.findings {
            if gate.ignores(rule, &gate::origin(draft, &finding.pointer)) {
                ignored += 1;
            } else {
                findings.push(Diagnostic::of(rule, draft.base(), finding));
            }
        }
    }
    (findings, ignored)
}

/// A rewrite has had its own check. This one is for what the rules did before and after it.
fn verify_around_rewrites(
    run: &Engine<'_>,
    tool: &Tool<'_>,
    limits: &[&'static Limit],
    job: Job<'_>,
) -> Result<(), verify::Fault> {
    let stages: Vec<_> = once(tool.value()).chain(run.rewordings.iter().flatten()).chain([run.draft.value()]).collect();
    stages.chunks(2).try_for_each(|pair| {
        let [old, new] = [pair[0], pair[1]].map(|value| Inspected::new(tool.with_value(value), limits));
        verify::tool(&old, &new, job.options.level)
    })
}

/// Replays a run that failed verification, to find the first rule after which it fails.
fn culprit(run: &Engine<'_>, tool: &Tool<'_>, limits: &[&'static Limit], job: Job<'_>) -> Rule {
    let (mut draft, mut start) = (Draft::new("", tool.value()), tool.value().clone());
    let breaks = |(rule, edits): &&(Rule, Vec<_>)| {
        let is_applied = draft.apply(edits).is_ok();
        if *rule == Rule::PendingRewrite {
            start.clone_from(draft.value());
        }
        let [old, new] = [&start, draft.value()].map(|value| Inspected::new(tool.with_value(value), limits));
        !is_applied || verify::tool(&old, &new, job.options.level).is_err()
    };
    run.steps.iter().find(breaks).map_or(Rule::UnverifiedFix, |(rule, _)| *rule)
}
