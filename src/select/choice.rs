//! The tools chosen for one query.

use rustc_hash::FxHashSet;
use serde_json::Value;

/// A tool to send.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Choice<'a> {
    /// The tool's name.
    pub name: &'a str,
    /// Its place among the registry's tools, from 0.
    pub index: usize,
    /// Its element of a tool list, without the enrichment keys.
    pub definition: &'a Value,
    /// Higher is better. Scores compare only within one query.
    pub score: f32,
    /// Why it is in.
    pub reason: Reason<'a>,
}

/// Why a tool was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason<'a> {
    /// It is among the best.
    Ranked,
    /// It is among the best, with a score raised because past runs call it with the named tool.
    Lifted(&'a str),
    /// It is in [`Options::always`](super::Options::always).
    Pinned,
    /// [`Options::expand`](super::Options::expand) added it, because past runs call it with the named tool.
    Companion(&'a str),
    /// The named tool requires it.
    Required(&'a str),
}

/// A choice, and what its score was made of.
pub(crate) struct Explained<'a> {
    pub choice: Choice<'a>,
    pub bm25: f32,
    pub similarity: Option<f32>,
    /// The words of the query that the tool has, the weightiest first.
    pub words: Vec<String>,
}

impl Explained<'_> {
    /// Whether it is in only to make up K.
    pub fn is_arbitrary(&self) -> bool {
        self.choice.reason == Reason::Ranked && self.similarity.is_none() && self.words.is_empty()
    }
}

/// Choices in the order that they were made. A tool keeps its first reason.
pub(super) struct Chosen<'a, 's> {
    tools: &'a [Registered],
    scores: &'s [f32],
    choices: Vec<Choice<'a>>,
    indices: FxHashSet<usize>,
}

impl<'a, 's> Chosen<'a, 's> {
    pub fn new(tools: &'a [Registered], scores: &'s [f32]) -> Self {
        Self { tools, scores, choices: Vec::new(), indices: FxHashSet::default() }
    }

    pub fn has(&self, index: usize) -> bool {
        self.indices.contains(&index)
    }

    pub fn add(&mut self, index: usize, reason: Reason<'a>) {
        if self.indices.insert(index) {
            let Registered { name, definition, .. } = &self.tools[index];
            self.choices.push(Choice { name, index, definition, score: self.scores[index], reason });
        }
    }

    /// Closes `requires` breadth-first, with the choices as the queue.
    pub fn with_requirements(mut self) -> Vec<Choice<'a>> {
        let mut next = 0;
        while let Some(&Choice { name, index, .. }) = self.choices.get(next) {
            for &required in &self.tools[index].requires {
                self.add(required, Reason::Required(name));
            }
            next += 1;
        }
        self.choices
    }
}

pub(super) struct Registered {
    pub name: String,
    pub definition: Value,
    pub requires: Vec<usize>,
}
