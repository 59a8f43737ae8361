//! What `schemacomp select --eval` prints.

use std::fmt::Write;

use serde::Serialize;

use super::evaluation::Hits;
use super::report::{NAME_WIDTH, QUERY_WIDTH, SelectionSavings, VERSION};
use crate::term::escape;
use crate::term::style::{BAD, BOLD, DIM, GOOD, counted, paint, thousands};

pub(crate) struct Evaluation<'a> {
    /// The labelled queries' file, and the line of each.
    pub file: String,
    pub lines: Vec<usize>,
    pub outcomes: Vec<Hits<'a>>,
    /// The K whose misses are listed, and that the gate judges.
    pub k: usize,
    pub min_hit_rate: Option<f64>,
    /// The registry, with no query counted.
    pub whole: SelectionSavings,
}

#[derive(Serialize)]
pub(crate) struct EvaluationJson<'a> {
    version: u32,
    queries: usize,
    tools: usize,
    tokens: usize,
    k: usize,
    min_hit_rate: Option<f64>,
    passed: bool,
    results: Vec<ResultJson<'a>>,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    k: usize,
    hit_rate: f64,
    tools_per_call: f64,
    tokens_per_call: f64,
    saved_percent: f64,
    misses: Vec<MissJson<'a>>,
}

#[derive(Serialize)]
struct MissJson<'a> {
    line: usize,
    query: &'a str,
    missing: &'a [&'a str],
    sent: &'a [&'a str],
}

impl Evaluation<'_> {
    pub fn passes(&self) -> bool {
        self.min_hit_rate.is_none_or(|least| self.judged().hit_rate() >= least)
    }

    /// The misses come first, so that the figures are what stays on the screen.
    pub fn text(&self, is_quiet: bool) -> String {
        let misses = if is_quiet { String::new() } else { self.misses() };
        misses + &self.table() + &self.verdict().unwrap_or_default()
    }

    pub fn json(&self) -> EvaluationJson<'_> {
        EvaluationJson {
            version: VERSION,
            queries: self.lines.len(),
            tools: self.whole.tools,
            tokens: self.whole.tokens,
            k: self.k,
            min_hit_rate: self.min_hit_rate,
            passed: self.passes(),
            results: self.outcomes.iter().map(|outcome| self.result(outcome)).collect(),
        }
    }

    fn judged(&self) -> &Hits<'_> {
        self.outcomes.iter().find(|outcome| outcome.k == self.k).expect("K is among those evaluated")
    }

    fn result<'a>(&self, outcome: &'a Hits) -> ResultJson<'a> {
        let &Hits { k, queries, tools_sent, tokens_sent, .. } = outcome;
        let savings = SelectionSavings { queries, tools_sent, tokens_sent, ..self.whole.clone() };
        let misses = outcome.misses.iter().map(|miss| MissJson {
            line: self.lines[miss.index],
            query: miss.query,
            missing: &miss.missing,
            sent: &miss.sent,
        });
        ResultJson {
            k,
            hit_rate: outcome.hit_rate(),
            tools_per_call: savings.tools_per_call(),
            tokens_per_call: savings.tokens_per_call(),
            saved_percent: savings.saved_percent(),
            misses: misses.collect(),
        }
    }

    fn misses(&self) -> String {
        let list =
            |names: &[&str]| Vec::from_iter(names.iter().map(|name| escape::clipped(name, NAME_WIDTH))).join(", ");
        let mut text = String::new();
        for MissJson { line, query, missing, sent } in self.result(self.judged()).misses {
            let place = paint(BOLD, format!("{}:{line}", escape::terminal(&self.file)));
            let _ = writeln!(text, "{place}: missed {} at K = {}", paint(BAD, list(missing)), self.k);
            let _ = writeln!(text, "  {} {}", paint(DIM, "query"), escape::clipped(query, QUERY_WIDTH));
            let _ = writeln!(text, "  {}  {}\n", paint(DIM, "sent"), list(sent));
        }
        text
    }

    fn table(&self) -> String {
        let SelectionSavings { tools, tokens, basis, .. } = &self.whole;
        let queries =
            if self.lines.len() == 1 { "1 query".to_owned() } else { thousands(self.lines.len()) + " queries" };
        let basis = paint(DIM, format!("[{}]", escape::terminal(basis)));
        let mut text =
            format!("{queries} against {} of {} {basis}\n", counted(*tools, "tool"), counted(*tokens, "token"));
        let _ = writeln!(text, "{}", paint(DIM, "  K  hit rate  misses  tools a call  tokens a call  tokens saved"));
        for result in self.outcomes.iter().map(|outcome| self.result(outcome)) {
            let ResultJson { k, hit_rate, tools_per_call: tools, saved_percent: saved, .. } = result;
            let (misses, tokens) = (thousands(result.misses.len()), thousands(result.tokens_per_call.round()));
            let row = format!("{k:3} {hit_rate:8.1}% {misses:>7} {tools:13.1} {tokens:>14} {saved:12.1}%");
            let _ = writeln!(text, "{}", if k == self.k { paint(BOLD, row) } else { row });
        }
        text
    }

    fn verdict(&self) -> Option<String> {
        let (least, k) = (self.min_hit_rate?, self.k);
        // Rounded down, so that a rate just short of the gate never reads as the gate itself.
        let rate = (self.judged().hit_rate() * 100.0 + 1e-9).floor() / 100.0;
        let (outcome, relation) =
            if self.passes() { (paint(GOOD, "Passed"), "at least") } else { (paint(BAD, "Failed"), "below") };
        Some(format!("{outcome}: the hit rate at K = {k} is {rate}%, {relation} {least}%.\n"))
    }
}
