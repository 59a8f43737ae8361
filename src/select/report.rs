//! What `schemacomp select` prints.

use std::collections::BTreeSet;

use serde::Serialize;

use super::choice::{Explained, Reason};
use super::store::RegistrySize;
use crate::term::escape;
use crate::term::style::{BOLD, DIM, GOOD, counted, paint, percent, thousands};
use crate::term::table::{self, Column};

pub(super) const VERSION: u32 = 1;
const MOST_NAMES: usize = 5;
const MOST_WORDS: usize = 6;
pub(super) const NAME_WIDTH: usize = 64;
pub(super) const QUERY_WIDTH: usize = 100;

/// What some queries were sent, against the whole registry.
#[derive(Default)]
pub(crate) struct SelectionSavings {
    /// Of the registry, as `tokens` is.
    pub tools: usize,
    pub tokens: usize,
    /// How tokens were counted.
    pub basis: String,
    pub queries: usize,
    /// Summed over the queries, as `tokens_sent` is.
    pub tools_sent: usize,
    pub tokens_sent: usize,
}

impl SelectionSavings {
    pub fn new(basis: String) -> Self {
        Self { basis, ..Self::default() }
    }

    pub fn add(&mut self, tools: usize, tokens: usize, whole: RegistrySize) {
        (self.tools, self.tokens) = (whole.tools, whole.tokens);
        self.queries += 1;
        self.tools_sent += tools;
        self.tokens_sent += tokens;
    }

    pub fn text(&self) -> String {
        let sent = self.tokens_per_call().round();
        let tools = match self.queries {
            1 => format!("Selected {} of {}", thousands(self.tools_sent), counted(self.tools, "tool")),
            queries => format!(
                "Selected {:.1} of {} on average for {} queries",
                self.tools_per_call(),
                counted(self.tools, "tool"),
                thousands(queries)
            ),
        };
        let saved = format!("{} saved ({:.1}%)", thousands(self.tokens as f64 - sent), self.saved_percent());
        let (all, sent, basis) = (thousands(self.tokens), thousands(sent), escape::terminal(&self.basis));
        format!("{tools}: {all} → {sent} tokens, {} {}\n", paint(GOOD, saved), paint(DIM, format!("[{basis}]")))
    }

    pub(super) fn tools_per_call(&self) -> f64 {
        self.tools_sent as f64 / self.queries as f64
    }

    pub(super) fn tokens_per_call(&self) -> f64 {
        self.tokens_sent as f64 / self.queries as f64
    }

    pub(super) fn saved_percent(&self) -> f64 {
        percent(self.tokens as f64 - self.tokens_per_call(), self.tokens as f64)
    }
}

/// A JSON array with an element a line, or all on one line.
pub(crate) fn tool_array(elements: &[String], is_one_line: bool) -> String {
    if is_one_line { format!("[{}]\n", elements.join(",")) } else { format!("[\n{}\n]\n", elements.join(",\n")) }
}

/// `a, b, c, d, e and 7 more`.
pub(crate) fn some_names(names: BTreeSet<&str>) -> String {
    let shown: Vec<_> = names.iter().take(MOST_NAMES).map(|name| escape::clipped(name, NAME_WIDTH)).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), thousands(more)),
    }
}

/// A table of the chosen tools, under the query if one is given.
pub(crate) fn explanation(chosen: &[Explained], query: Option<&str>) -> String {
    let mut columns = vec![Column::Text("tool"), Column::Number("score"), Column::Number(" BM25")];
    columns.extend(chosen.iter().any(|tool| tool.similarity.is_some()).then_some(Column::Number("cosine")));
    columns.push(Column::Text("why"));
    let row = |tool: &Explained| {
        let scores =
            [tool.choice.score, tool.bm25].into_iter().chain(tool.similarity).map(|score| format!("{score:.2}"));
        [escape::clipped(tool.choice.name, NAME_WIDTH)].into_iter().chain(scores).chain([why(tool)]).collect()
    };
    let query = query.map(|query| paint(BOLD, escape::clipped(query, QUERY_WIDTH)) + "\n").unwrap_or_default();
    query + &table::aligned("", &columns, &chosen.iter().map(row).collect::<Vec<_>>(), table::headed(DIM))
}

fn why(tool: &Explained) -> String {
    let words: Vec<_> = tool.words.iter().take(MOST_WORDS).map(|word| escape::clipped(word, NAME_WIDTH)).collect();
    let shown = |name| escape::clipped(name, NAME_WIDTH);
    match tool.choice.reason {
        Reason::Ranked if tool.is_arbitrary() => "no match; next in the registry".to_owned(),
        Reason::Ranked if words.is_empty() => "nearest in meaning".to_owned(),
        Reason::Ranked => format!("matches {}", words.join(", ")),
        Reason::Lifted(leader) if words.is_empty() => format!("often called with {}", shown(leader)),
        Reason::Lifted(leader) => format!("matches {}; called with {}", words.join(", "), shown(leader)),
        Reason::Pinned => "pinned".to_owned(),
        Reason::Companion(leader) => format!("companion of {}", shown(leader)),
        Reason::Required(by) => format!("required by {}", shown(by)),
    }
}

#[derive(Serialize)]
struct AnswerJson<'a> {
    version: u32,
    tools: Vec<&'a str>,
    tokens_before: usize,
    tokens_after: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<ExplainedJson<'a>>>,
}

#[derive(Serialize)]
struct ExplainedJson<'a> {
    name: &'a str,
    reason: &'static str,
    /// The tool that brought it.
    by: Option<&'a str>,
    score: f32,
    bm25: f32,
    cosine: Option<f32>,
    words: &'a [String],
}

pub(crate) fn answer_json(chosen: &[Explained], explains: bool, tokens_before: usize, tokens_after: usize) -> String {
    let tools = chosen.iter().map(|tool| tool.choice.name).collect();
    let explanation = explains.then(|| chosen.iter().map(ExplainedJson::of).collect());
    json_line(&AnswerJson { version: VERSION, tools, tokens_before, tokens_after, explanation })
}

/// What stands in the place of the answer to a bad line.
pub(crate) fn fault_json(error: &str) -> String {
    json_line(&serde_json::json!({"version": VERSION, "error": error}))
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the output types have only string keys") + "\n"
}

impl<'a> ExplainedJson<'a> {
    fn of(tool: &'a Explained) -> Self {
        let (reason, by) = match tool.choice.reason {
            Reason::Ranked => ("ranked", None),
            Reason::Lifted(by) => ("lifted", Some(by)),
            Reason::Pinned => ("pinned", None),
            Reason::Companion(by) => ("companion", Some(by)),
            Reason::Required(by) => ("required", Some(by)),
        };
        let Explained { choice, bm25, similarity, words } = tool;
        Self { name: choice.name, reason, by, score: choice.score, bm25: *bm25, cosine: *similarity, words }
    }
}
