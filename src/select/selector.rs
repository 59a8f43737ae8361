//! An index of tools, and how it answers a query.

use std::collections::BTreeSet;

use super::choice::{Choice, Chosen, Explained, Reason, Registered};
use super::companions::Companions;
use super::error::Error;
use super::lexical::Lexical;
use super::scores::{self, Scores};
#[cfg(feature = "embeddings")]
use super::semantic::Semantic;
use super::terms::{is_stop_word, words};

/// An index of tools that answers queries.
///
/// Ranking is BM25 over names, descriptions, parameters and [`Enrichment`]. With the `embeddings` feature and a
/// model, it is fused with similarity of meaning. Build it once and share it: a query changes nothing.
///
/// ```
/// use schemacomp::select::Selector;
/// use serde_json::json;
///
/// let tools = json!([
///     {"name": "get_forecast", "description": "Get the weather for a city.", "inputSchema": {"type": "object"}},
///     {"name": "upload_document", "description": "Store a file.", "inputSchema": {"type": "object"}},
///     {"name": "analyze_document", "description": "Summarise a stored file.", "inputSchema": {"type": "object"},
///      "useCases": ["review a contract"], "requires": ["upload_document"]},
/// ]);
/// let selector = Selector::new(&tools)?;
/// let chosen = selector.select("Please review these contracts", 1)?;
///
/// let names: Vec<&str> = chosen.iter().map(|choice| choice.name).collect();
/// assert_eq!(names, ["analyze_document", "upload_document"]);
/// assert!(chosen[0].definition.get("useCases").is_none());
/// # Ok::<(), schemacomp::select::Error>(())
/// ```
pub struct Selector {
    pub(super) tools: Vec<Registered>,
    pub(super) lexical: Lexical,
    #[cfg(feature = "embeddings")]
    pub(super) semantic: Option<Semantic>,
    pub(super) companions: Companions,
    pub(super) always: Vec<usize>,
    pub(super) expand: usize,
}

impl Selector {
    /// The `k` best tools, best first, then the pinned ones, the companions, and whatever all of those require.
    ///
    /// Ties go by registry order. Send them sorted by [`Choice::index`], so that equal sets give equal bytes and
    /// the provider's cache holds.
    ///
    /// # Errors
    ///
    /// Only with a model, if it cannot be run.
    pub fn select(&self, query: &str, k: usize) -> Result<Vec<Choice<'_>>, Error> {
        Ok(self.choose(&self.score(query)?, k))
    }

    /// The tool that ranks first by words, if it has most of those in the query, and more of them than the `meant` one.
    pub(crate) fn rival(&self, query: &str, meant: usize) -> Option<&str> {
        let known = self.lexical.read(query);
        let first = scores::best(&self.lexical.score(&known), 1)[0];
        let count =
            |words: Vec<String>| BTreeSet::from_iter(words.into_iter().filter(|word| !is_stop_word(word))).len();
        let [of_first, of_meant] = [first, meant].map(|tool| count(self.lexical.shared_words(&known, tool)));
        (2 * of_first > count(words(query)) && of_first > of_meant).then(|| self.tools[first].name.as_str())
    }

    /// What these scores choose, with what each was made of.
    pub(super) fn explained(&self, query: &str, scores: &Scores, k: usize) -> Vec<Explained<'_>> {
        let words = self.lexical.read(query);
        let explained = self.choose(scores, k).into_iter().map(|choice| Explained {
            choice,
            bm25: scores.bm25[choice.index],
            similarity: scores.similarity.as_ref().map(|similarity| similarity[choice.index]),
            words: self.lexical.shared_words(&words, choice.index),
        });
        explained.collect()
    }

    pub(super) fn score(&self, query: &str) -> Result<Scores, Error> {
        #[cfg(feature = "embeddings")]
        let similarity = self.semantic.as_ref().map(|semantic| semantic.score(query)).transpose()?;
        #[cfg(not(feature = "embeddings"))]
        let similarity = None;
        Ok(Scores::new(self.lexical.score(&self.lexical.read(query)), similarity, &self.companions))
    }

    fn choose(&self, scores: &Scores, k: usize) -> Vec<Choice<'_>> {
        let name = |index: usize| self.tools[index].name.as_str();
        let mut chosen = Chosen::new(&self.tools, &scores.total);
        let best = scores::best(&scores.total, k);
        for &index in &best {
            chosen.add(index, scores.lifted_by(index).map_or(Reason::Ranked, |leader| Reason::Lifted(name(leader))));
        }
        for &index in &self.always {
            chosen.add(index, Reason::Pinned);
        }
        for (index, leader) in self.companions.of(&best, self.expand, |index| !chosen.has(index)) {
            chosen.add(index, Reason::Companion(name(leader)));
        }
        chosen.with_requirements()
    }

    /// The tools of these names, and whatever they require.
    pub(crate) fn named(&self, names: &[&str]) -> Vec<Choice<'_>> {
        let scores = vec![0.0; self.tools.len()];
        let mut chosen = Chosen::new(&self.tools, &scores);
        let indices = names.iter().filter_map(|name| self.tools.iter().position(|tool| tool.name == *name));
        indices.for_each(|index| chosen.add(index, Reason::Pinned));
        chosen.with_requirements()
    }
}
