//! What the input is spent on: parts of the prompt, and the tools offered, called and answering.

use std::collections::{BTreeMap, BTreeSet};

use crate::conversation::{Estimate, Request};

/// A logged input this many times the estimate is no error of counting: the request does not show all of it.
const LARGEST_ERROR: f64 = 1.5;

/// Input tokens by part. Where usage is logged, each call's estimate is scaled to it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shares {
    pub tools: f64,
    pub overhead: f64,
    pub system: f64,
    pub history: f64,
    pub results: f64,
    /// Images, history kept by the provider and the work of its own tools.
    pub unseen: f64,
    /// The input of calls whose request is not in the log.
    pub unlogged: f64,
}

/// The input that one tool's results make up, counted every time that they are sent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ToolOutput {
    pub tokens: f64,
    /// The estimate for its largest single result.
    pub largest: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Spending {
    pub shares: Shares,
    pub outputs: BTreeMap<String, ToolOutput>,
    pub offered: BTreeSet<String>,
    pub called: BTreeSet<String>,
    pub requests: usize,
    /// Summed over requests.
    pub tools_sent: usize,
    /// The calls that say which tools they needed, and those of them that were sent all of those.
    pub labelled_calls: usize,
    pub well_served_calls: usize,
}

impl Spending {
    pub(super) fn add(&mut self, request: &Request, estimate: &Estimate, input: usize, expected: Option<&[&str]>) {
        let parts = estimate.parts;
        let ratio = input as f64 / parts.total().max(1) as f64;
        let scale = if ratio > LARGEST_ERROR || parts.total() == 0 { 1.0 } else { ratio };
        self.shares.tools += scale * parts.tools as f64;
        self.shares.overhead += scale * parts.overhead as f64;
        self.shares.system += scale * parts.system as f64;
        self.shares.history += scale * parts.history as f64;
        self.shares.results += scale * parts.results as f64;
        self.shares.unseen += (input as f64 - scale * parts.total() as f64).round();

        for (block, &tokens) in request.blocks.iter().zip(&estimate.items[request.offers.len()..]) {
            for (name, sent) in block.result_tokens(tokens) {
                let output = self.outputs.entry(name.unwrap_or("(unknown)").to_owned()).or_default();
                output.tokens += scale * sent as f64;
                output.largest = output.largest.max(block.result().map_or(0, |_| tokens));
            }
        }
        if !request.leaves_tools_to_server() {
            self.add_tools(request, expected);
        }
    }

    pub(super) fn add_called<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        extend(&mut self.called, names);
    }

    fn add_tools(&mut self, request: &Request, expected: Option<&[&str]>) {
        let functions = || request.all_offers().flat_map(|offer| offer.functions.iter());
        let loaded = || request.all_offers().filter(|offer| !offer.is_deferred());
        let in_prompt = || {
            let functions = loaded().flat_map(|offer| offer.functions.iter().filter(|tool| !offer.defers(tool)));
            functions.map(|function| function.name())
        };
        extend(&mut self.offered, in_prompt());
        self.requests += 1;
        self.tools_sent += in_prompt().count() + loaded().filter(|offer| offer.functions.is_empty()).count();
        if let Some(expected) = expected {
            let is_sent = |name: &&str| {
                request.all_offers().any(|offer| offer.name == *name) || functions().any(|tool| tool.name() == *name)
            };
            self.labelled_calls += 1;
            self.well_served_calls += usize::from(expected.iter().all(is_sent));
        }
    }

    /// The tools that were in some prompt and were never called.
    pub(crate) fn never_called(&self) -> impl Iterator<Item = &str> {
        self.offered.difference(&self.called).map(String::as_str)
    }

    /// Tools by the input that their results make up, the most first.
    pub(crate) fn largest_outputs(&self) -> Vec<(&str, ToolOutput)> {
        let mut outputs: Vec<_> = self.outputs.iter().map(|(name, output)| (name.as_str(), *output)).collect();
        outputs.sort_by(|(_, a), (_, b)| b.tokens.total_cmp(&a.tokens));
        outputs
    }
}

/// Nearly every name has been seen before, and is not copied again.
fn extend<'a>(set: &mut BTreeSet<String>, names: impl Iterator<Item = &'a str>) {
    for name in names {
        if !set.contains(name) {
            set.insert(name.to_owned());
        }
    }
}
