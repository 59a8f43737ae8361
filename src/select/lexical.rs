//! BM25 over an inverted index.

use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::{Term, is_stop_word, words};
use crate::registry::SearchText;

/// BM25's `k1`: how slowly repeats of a word stop counting.
const SATURATION: f32 = 2.0;
/// BM25's `b`: how much a long text is marked down.
const LENGTH_PENALTY: f32 = 0.5;

// What one occurrence counts for, by where it stands.
const NAME: f32 = 2.0;
const DESCRIPTION: f32 = 1.0;
const PARAMETER: f32 = 0.5;
const PAST_QUERY: f32 = 0.5;

// What a term of the query counts for, if it is not the stem of a content word.
const PREFIX: f32 = 0.5;
const STOP_WORD: f32 = 0.25;

#[derive(Default)]
pub(super) struct Lexical {
    tool_count: usize,
    ids: FxHashMap<Term, usize>,
    /// By term: the tools that have it, in registry order, with the score that each gets for it.
    postings: Vec<Vec<(usize, f32)>>,
}

/// The words of a query that the index knows, with the id and weight of each term. A term counts once.
pub(super) struct Query(Vec<(String, Vec<(usize, f32)>)>);

impl Lexical {
    pub fn new(entries: &[SearchText]) -> Self {
        let mut index = Self { tool_count: entries.len(), ..Self::default() };
        // Stemming is most of the cost, and words repeat.
        let mut ids_by_word: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        let mut lengths = vec![0.0; entries.len()];
        for (tool, entry) in entries.iter().enumerate() {
            for (word, weight) in weighted_words(entry) {
                for &id in &*ids_by_word.entry(word).or_insert_with_key(|word| index.add_terms(word)) {
                    index.count(id, tool, weight);
                }
                lengths[tool] += weight;
            }
        }
        index.turn_counts_into_scores(&lengths);
        index
    }

    pub fn read(&self, query: &str) -> Query {
        let mut seen = FxHashSet::default();
        let with_new_terms = |word: String| {
            let terms: Vec<_> = self.query_terms(&word).filter(|(id, _)| seen.insert(*id)).collect();
            (!terms.is_empty()).then_some((word, terms))
        };
        Query(words(query).into_iter().filter_map(with_new_terms).collect())
    }

    /// Each tool's score, which is 0 if it shares no term with the query.
    pub fn score(&self, query: &Query) -> Vec<f32> {
        let mut scores = vec![0.0; self.tool_count];
        for &(id, weight) in query.0.iter().flat_map(|(_, terms)| terms) {
            self.postings[id].iter().for_each(|&(tool, score)| scores[tool] += weight * score);
        }
        scores
    }

    /// The words of the query that count for a tool, the weightiest first.
    pub fn shared_words(&self, query: &Query, tool: usize) -> Vec<String> {
        let part = |&(id, weight): &(usize, f32)| Some(weight * self.term_score(id, tool)?);
        let scored = query.0.iter().map(|(word, terms)| (word, terms.iter().filter_map(part).sum()));
        let mut shared: Vec<(&String, f32)> = scored.filter(|(_, score)| *score > 0.0).collect();
        shared.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        shared.into_iter().map(|(word, _)| word.clone()).collect()
    }

    fn query_terms(&self, word: &str) -> impl Iterator<Item = (usize, f32)> + use<'_> {
        let is_stop_word = is_stop_word(word);
        Term::of(word).filter_map(move |term| {
            let weight = match (&term, is_stop_word) {
                (Term::Stem(_), false) => 1.0,
                (Term::Stem(_), true) => STOP_WORD,
                (Term::Prefix(_), false) => PREFIX,
                (Term::Prefix(_), true) => return None,
            };
            Some((*self.ids.get(&term)?, weight))
        })
    }

    fn term_score(&self, id: usize, tool: usize) -> Option<f32> {
        let postings = &self.postings[id];
        postings.binary_search_by_key(&tool, |(tool, _)| *tool).ok().map(|at| postings[at].1)
    }

    fn add_terms(&mut self, word: &str) -> Vec<usize> {
        let id_of = |term| {
            *self.ids.entry(term).or_insert_with(|| {
                self.postings.push(Vec::new());
                self.postings.len() - 1
            })
        };
        Term::of(word).map(id_of).collect()
    }

    fn count(&mut self, id: usize, tool: usize, weight: f32) {
        match self.postings[id].last_mut() {
            Some((last, count)) if *last == tool => *count += weight,
            _ => self.postings[id].push((tool, weight)),
        }
    }

    fn turn_counts_into_scores(&mut self, lengths: &[f32]) {
        let tool_count = self.tool_count as f32;
        let mean_length = lengths.iter().sum::<f32>() / tool_count;
        for postings in &mut self.postings {
            let holders = postings.len() as f32;
            let rarity = ((tool_count - holders + 0.5) / (holders + 0.5)).ln_1p();
            for (tool, count) in postings {
                let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * lengths[*tool] / mean_length;
                *count = rarity * *count * (SATURATION + 1.0) / (*count + SATURATION * length);
            }
        }
    }
}

fn weighted_words<'a>(entry: &'a SearchText) -> impl Iterator<Item = (String, f32)> + 'a {
    let fields = [
        (std::slice::from_ref(&entry.description), DESCRIPTION),
        (&entry.labels, DESCRIPTION),
        (&entry.examples, DESCRIPTION),
        (&entry.parameter_names, PARAMETER),
        (&entry.parameter_text, PARAMETER),
        (&entry.past_queries, PAST_QUERY),
    ];
    let prose = fields.into_iter().flat_map(|(texts, weight)| {
        texts.iter().flat_map(|text| words(text)).filter(|word| !is_stop_word(word)).map(move |word| (word, weight))
    });
    // A name keeps its stop words: they are all that tells `log_in` from `log_out`.
    words(entry.name).into_iter().map(|word| (word, NAME)).chain(prose)
}
