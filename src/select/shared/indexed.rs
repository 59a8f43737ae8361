//! What a shared registry keeps of a tool in order to find it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::registry::SearchText;
use crate::select::lexical::weighted_words;
use crate::select::meaning::{MOST_PAST_QUERIES, summary};
use crate::select::terms::Term;

/// Longer terms are data, and an index entry has a limit.
const LONGEST_KEY_BYTES: usize = 256;

#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Indexed {
    /// Of the tool as it is written.
    pub tokens: usize,
    written: Part,
    /// From runs. It outlasts a change of the tool.
    learned: Part,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct Part {
    counts: BTreeMap<String, f32>,
    length: f32,
    /// What is embedded.
    texts: Vec<String>,
}

/// The keys of the words seen so far, since stemming is most of the cost.
#[derive(Default)]
pub(super) struct Stems(FxHashMap<String, Vec<String>>);

impl Indexed {
    pub fn rewrite(&mut self, entry: &SearchText, tokens: usize, stems: &mut Stems) {
        let texts = std::iter::once(summary(entry)).chain(entry.examples.iter().map(|&example| example.to_owned()));
        (self.tokens, self.written) = (tokens, Part { texts: texts.collect(), ..Part::default() });
        self.written.count(entry, stems);
    }

    /// `queries` are oldest first.
    pub fn learn(&mut self, queries: &[&str], stems: &mut Stems) {
        self.learned.count(&SearchText { past_queries: queries.to_vec(), ..SearchText::default() }, stems);
        let latest = queries.iter().rev().map(|&query| query.to_owned()).chain(self.learned.texts.drain(..));
        self.learned.texts = latest.take(MOST_PAST_QUERIES).collect();
    }

    pub fn counts(&self) -> BTreeMap<&str, f32> {
        let mut counts = BTreeMap::new();
        for (key, count) in self.written.counts.iter().chain(&self.learned.counts) {
            *counts.entry(key.as_str()).or_default() += count;
        }
        counts
    }

    pub fn length(&self) -> f32 {
        self.written.length + self.learned.length
    }

    /// The summary, and then the examples.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.written.texts.iter().chain(&self.learned.texts).map(String::as_str)
    }
}

impl Part {
    fn count(&mut self, entry: &SearchText, Stems(stems): &mut Stems) {
        for (word, weight) in weighted_words(entry) {
            for key in stems.entry(word).or_insert_with_key(|word| Term::of(word).map(|term| key(&term)).collect()) {
                *self.counts.entry(key.clone()).or_default() += weight;
            }
            self.length += weight;
        }
    }
}

/// A term as the database holds it.
pub(super) fn key(term: &Term) -> String {
    match term {
        Term::Stem(stem) => stem[..stem.floor_char_boundary(LONGEST_KEY_BYTES)].to_owned(),
        Term::Prefix(prefix) => format!("{prefix}*"),
    }
}
