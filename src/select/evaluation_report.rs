//! What `schemacomp select --eval` prints.

use std::fmt::Write;

use anstyle::Style;
use serde_json::{Value, json};

use super::evaluation::{Hits, Miss};
use super::report::{NAME_WIDTH, QUERY_WIDTH, SelectionSavings, VERSION};
use crate::term::escape;
use crate::term::style::{BAD, BOLD, DIM, GOOD, counted, paint, thousands};
use crate::term::table::{self, Column};

pub(crate) struct Evaluation<'a> {
    /// The labelled queries' file, and the line of each.
    pub file: String,
    pub lines: Vec<usize>,
    pub outcomes: Vec<Hits<'a>>,
    /// The K whose misses are listed, and that the gate judges.
    pub k: usize,
    pub min_hit_rate: Option<f64>,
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

    pub fn json(&self) -> Value {
        json!({
            "version": VERSION,
            "queries": self.lines.len(),
            "tools": self.judged().savings.tools,
            "tokens": self.judged().savings.tokens,
            "k": self.k,
            "min_hit_rate": self.min_hit_rate,
            "passed": self.passes(),
            "results": Value::from_iter(self.outcomes.iter().map(|outcome| self.result(outcome))),
        })
    }

    fn judged(&self) -> &Hits<'_> {
        self.outcomes.iter().find(|outcome| outcome.k == self.k).expect("K is among those evaluated")
    }

    fn result(&self, outcome: &Hits) -> Value {
        let savings = &outcome.savings;
        let misses = outcome.misses.iter().map(|Miss { index, query, missing, sent }| {
            json!({"line": self.lines[*index], "query": query, "missing": missing, "sent": sent})
        });
        json!({
            "k": outcome.k,
            "hit_rate": outcome.hit_rate(),
            "tools_per_call": savings.tools_per_call(),
            "tokens_per_call": savings.tokens_per_call(),
            "saved_percent": savings.saved_percent(),
            "misses": Value::from_iter(misses),
        })
    }

    fn misses(&self) -> String {
        fn list(names: &[impl AsRef<str>]) -> String {
            Vec::from_iter(names.iter().map(|name| escape::clipped(name.as_ref(), NAME_WIDTH))).join(", ")
        }
        let mut text = String::new();
        for Miss { index, query, missing, sent } in &self.judged().misses {
            let place = paint(BOLD, format!("{}:{}", escape::terminal(&self.file), self.lines[*index]));
            let _ = writeln!(text, "{place}: missed {} at K = {}", paint(BAD, list(missing)), self.k);
            let _ = writeln!(text, "  {} {}", paint(DIM, "query"), escape::clipped(query, QUERY_WIDTH));
            let _ = writeln!(text, "  {}  {}\n", paint(DIM, "sent"), list(sent));
        }
        text
    }

    fn table(&self) -> String {
        let SelectionSavings { tools, tokens, basis, .. } = &self.judged().savings;
        let queries =
            if self.lines.len() == 1 { "1 query".to_owned() } else { thousands(self.lines.len()) + " queries" };
        let basis = paint(DIM, format!("[{}]", escape::terminal(basis)));
        let columns =
            ["  K", "hit rate", "misses", "tools a call", "tokens a call", "tokens saved"].map(Column::Number);
        let row = |outcome: &Hits| {
            let sent = &outcome.savings;
            let [rate, saved] = [outcome.hit_rate(), sent.saved_percent()].map(|share| format!("{share:.1}%"));
            let (tools, tokens) = (format!("{:.1}", sent.tools_per_call()), thousands(sent.tokens_per_call().round()));
            vec![outcome.k.to_string(), rate, thousands(outcome.misses.len()), tools, tokens, saved]
        };
        let style = |line: usize| match line {
            0 => DIM,
            _ if self.outcomes[line - 1].k == self.k => BOLD,
            _ => Style::new(),
        };
        let table = table::aligned("", &columns, &self.outcomes.iter().map(row).collect::<Vec<_>>(), style);
        format!("{queries} against {} of {} {basis}\n{table}", counted(*tools, "tool"), counted(*tokens, "token"))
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
