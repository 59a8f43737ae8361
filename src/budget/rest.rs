//! The rest of a call's input: all that is sent beside the tools.

use std::collections::HashMap;
use std::io::{self, Read};

use serde_json::Value;

use crate::conversation::{Answer, Estimator, LogEntry, RecordFault, Repeats, Usage, read_log};
use crate::tokens::{Counter, Models};

#[derive(Clone, Debug)]
pub(crate) struct Rest {
    pub tokens: usize,
    /// What the provider adds to the call, apart from `tokens`.
    pub overhead: usize,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Stated,
    Prompt { files: Vec<String> },
    Usage { log: String, calls: usize },
    Request { file: String, line: usize },
}

impl Rest {
    pub fn total(&self) -> usize {
        self.tokens.saturating_add(self.overhead)
    }
}

/// The request bodies that a file is or lists, each with its pointer. `origin` tells where a pointer leads.
pub(super) fn requests_in(file: &Value, counter: &Counter, origin: impl Fn(&str) -> Origin) -> Vec<(String, Rest)> {
    let mut estimator = Estimator::default();
    let mut request = |pointer: String, value| {
        let parts = estimator.estimate(&LogEntry::of(value).ok()?.request?, counter).parts;
        let tokens = parts.system + parts.history + parts.results;
        let rest = Rest { tokens, overhead: parts.overhead, origin: origin(&pointer) };
        Some((pointer, rest))
    };
    match file {
        Value::Array(records) => {
            records.iter().enumerate().filter_map(|(index, record)| request(format!("/{index}"), record)).collect()
        }
        _ => request(String::new(), file).into_iter().collect(),
    }
}

/// The sizes of the calls in a log.
#[derive(Debug, Default)]
pub(crate) struct UsageLog {
    name: String,
    /// The input less the tools, of each call whose request was logged.
    rests: Vec<usize>,
    /// The whole input of each call whose tools are not in the log.
    inputs: Vec<usize>,
}

impl UsageLog {
    /// Reads a log, and tells `on_fault` of each line that is of no use. A call that names no model is taken for `model`'s.
    pub fn read(
        name: String,
        input: impl Read,
        models: &Models,
        model: Option<&str>,
        mut on_fault: impl FnMut(usize, RecordFault),
    ) -> io::Result<Self> {
        let mut log = Self { name, ..Self::default() };
        let (mut estimator, mut counters) = (Estimator::default(), HashMap::new());
        // A gateway logs 0 for a call that it did not meter.
        let billed = |usage: Option<Usage>| usage.map(|usage| usage.input).filter(|&input| input > 0);
        let mut repeats = Repeats::default();
        read_log(input, |line, entry| match entry {
            Ok(entry) if entry.has_failed => {}
            Ok(entry) if Answer::of(&entry).is_some_and(|answer| repeats.has_seen(answer)) => {}
            Ok(LogEntry { request: Some(request), usage, .. }) if !request.leaves_tools_to_server() => {
                let (name, provider) = (request.model.or(model), request.api.provider());
                let counter = counters
                    .entry((name.map(str::to_owned), provider))
                    .or_insert_with(|| models.counter_for(name, provider));
                let parts = estimator.estimate(&request, counter).parts;
                log.rests.push(billed(usage).unwrap_or(parts.total()).saturating_sub(parts.tools));
            }
            Ok(LogEntry { usage, .. }) => log.inputs.extend(billed(usage)),
            Err(fault) => on_fault(line, fault),
        })?;
        Ok(log)
    }

    pub fn calls(&self) -> usize {
        self.rests.len() + self.inputs.len()
    }

    /// The rest of the median call, or of the lower of the middle two. A call whose request was not logged is taken to
    /// have sent `tool_tokens`. The logged input holds the provider's overhead, so that is set apart and not added.
    pub fn median(&self, tool_tokens: usize, overhead: usize) -> Rest {
        let assumed = self.inputs.iter().map(|input| input.saturating_sub(tool_tokens));
        let mut rests: Vec<usize> = self.rests.iter().copied().chain(assumed).collect();
        rests.sort_unstable();
        let median = rests.get(rests.len().saturating_sub(1) / 2).copied().unwrap_or_default();
        let overhead = overhead.min(median);
        Rest {
            tokens: median - overhead,
            overhead,
            origin: Origin::Usage { log: self.name.clone(), calls: self.calls() },
        }
    }
}
