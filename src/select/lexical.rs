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
    /// One past the last tool's place.
    places: usize,
    ids: FxHashMap<Term, usize>,
    /// By term: the tools that have it, in registry order, with the score that each gets for it.
    postings: Vec<Vec<(usize, f32)>>,
}

/// The words of a query that the index knows, with the id and weight of each term. A term counts once.
pub(super) struct Query(Vec<(String, Vec<(usize, f32)>)>);

impl Lexical {
    pub fn new(entries: &[SearchText]) -> Self {
        let mut index = Self { places: entries.len(), ..Self::default() };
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
            let known = query_terms(&word).filter_map(|(term, weight)| Some((*self.ids.get(&term)?, weight)));
            let terms: Vec<_> = known.filter(|(id, _)| seen.insert(*id)).collect();
            (!terms.is_empty()).then_some((word, terms))
        };
        Query(words(query).into_iter().filter_map(with_new_terms).collect())
    }

    /// Each tool's score, which is 0 if it shares no term with the query.
    pub fn score(&self, query: &Query) -> Vec<f32> {
        let mut scores = vec![0.0; self.places];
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
        let total_length = lengths.iter().sum();
        for postings in &mut self.postings {
            let score = scorer(self.places, total_length, postings.len());
            postings.iter_mut().for_each(|(tool, count)| *count = score(*count, lengths[*tool]));
        }
    }
}

#[cfg(feature = "postgres")]
impl Lexical {
    /// An index of some terms only, each with its holders in order: the tool's place, its count and its length.
    pub fn of_holders(
        places: usize,
        tool_count: usize,
        total_length: f32,
        terms: impl Iterator<Item = (Term, impl ExactSizeIterator<Item = (usize, f32, f32)>)>,
    ) -> Self {
        let mut index = Self { places, ..Self::default() };
        for (term, holders) in terms {
            let score = scorer(tool_count, total_length, holders.len());
            index.ids.insert(term, index.postings.len());
            index.postings.push(holders.map(|(tool, count, length)| (tool, score(count, length))).collect());
        }
        index
    }

    /// The same scores for these tools alone, placed in this order.
    pub fn narrowed(self, tools: &[usize]) -> Self {
        let holders =
            |id| (0..).zip(tools).filter_map(|(place, &tool)| Some((place, self.term_score(id, tool)?))).collect();
        Self { places: tools.len(), postings: (0..self.postings.len()).map(holders).collect(), ids: self.ids }
    }
}

/// For a term that `holders` tools have: from its count in a tool, and that tool's length, to its score.
fn scorer(tool_count: usize, total_length: f32, holders: usize) -> impl Fn(f32, f32) -> f32 {
    let (tool_count, holders) = (tool_count as f32, holders as f32);
    let (rarity, mean_length) = (((tool_count - holders + 0.5) / (holders + 0.5)).ln_1p(), total_length / tool_count);
    move |count, length| {
        let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length / mean_length;
        rarity * count * (SATURATION + 1.0) / (count + SATURATION * length)
    }
}

/// The terms that a word of a query stands for, with their weights.
pub(super) fn query_terms(word: &str) -> impl Iterator<Item = (Term, f32)> + use<> {
    let is_stop_word = is_stop_word(word);
    Term::of(word).filter_map(move |term| match (&term, is_stop_word) {
        (Term::Stem(_), false) => Some((term, 1.0)),
        (Term::Stem(_), true) => Some((term, STOP_WORD)),
        (Term::Prefix(_), false) => Some((term, PREFIX)),
        (Term::Prefix(_), true) => None,
    })
}

pub(super) fn weighted_words<'a>(entry: &'a SearchText) -> impl Iterator<Item = (String, f32)> + 'a {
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
