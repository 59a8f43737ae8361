//! A provider's prompt cache, as its documentation describes it.

use jiff::SignedDuration;

use crate::conversation::{Api, Digest, Estimate, Marks, Memo, Request, Usage};
use crate::tokens::ModelFacts;

const HOUR: f64 = 3600.0;

/// A request as a cache sees it. Each list has one element for each offer and then each block.
pub(super) struct Prompt {
    pub digests: Vec<Digest>,
    pub lengths: Vec<usize>,
    marks: Vec<Marks>,
    /// Whether the item counts as one place with the next, in the search back from a marker.
    joins_next: Vec<bool>,
    lookback: usize,
    pub total: usize,
    pub needs_markers: bool,
    pub minimum: usize,
    /// Seconds; `None` if the provider does not say.
    lifetime: Option<f64>,
    bills_writes: bool,
}

impl Prompt {
    pub(super) fn new(request: &Request, estimate: &Estimate, model: &ModelFacts) -> Self {
        let needs_markers = request.caches_only_at_markers();
        let mut marks: Vec<_> = request.marks().collect();
        if let Some(last) = marks.last_mut() {
            *last += request.automatic_marks();
        }
        Self {
            digests: request.prefix_digests(),
            lengths: estimate.prefix_lengths(),
            marks,
            joins_next: tool_runs(request),
            lookback: if needs_markers { model.cache_lookback.unwrap_or(usize::MAX) } else { 1 },
            total: estimate.parts.total(),
            needs_markers,
            // With no markers and no known minimum, nothing says that the model caches at all.
            minimum: model.cache_minimum.unwrap_or(if needs_markers { 0 } else { usize::MAX }),
            lifetime: asked_lifetime(request).or(model.cache_lifetime_seconds.map(|time| time as f64)),
            bills_writes: needs_markers || model.cache_factors().write > 1.0,
        }
    }

    /// The items at which the provider is asked to store the prompt, long enough or not.
    pub(super) fn checkpoints(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.marks.len()).filter(|&item| self.marks[item].any() || !self.needs_markers)
    }

    /// The checkpoints at which it does.
    pub(super) fn stored(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.checkpoints().filter(|&item| self.lengths[item] >= self.minimum)
    }

    /// How long the longest-lived part stays in the cache.
    pub(super) fn longest_lifetime(&self) -> Option<f64> {
        self.stored().filter_map(|item| self.lifetime_at(item)).reduce(f64::max)
    }

    /// The items at which a checkpoint finds an earlier write, the nearest first.
    fn within_reach(&self, checkpoint: usize) -> impl Iterator<Item = usize> {
        let mut places = 0;
        (0..=checkpoint).rev().take_while(move |&item| {
            places += usize::from(item == checkpoint || !self.joins_next[item] || !self.needs_markers);
            places <= self.lookback
        })
    }

    fn lifetime_at(&self, item: usize) -> Option<f64> {
        if self.marks[item].hour { Some(HOUR) } else { self.lifetime }
    }
}

/// The seconds that a request to OpenAI asks for, as in `12h`.
fn asked_lifetime(request: &Request) -> Option<f64> {
    let asked = [&request.body["prompt_cache_options"]["ttl"], &request.body["prompt_cache_retention"]];
    let durations = asked.into_iter().filter_map(|text| text.as_str()?.parse::<SignedDuration>().ok());
    durations.max().map(|duration| duration.as_secs_f64())
}

/// Anthropic's own API takes a run of calls as one place, and so a run of results. Bedrock promises no such thing.
fn tool_runs(request: &Request) -> Vec<bool> {
    let in_run = request.blocks.windows(2).map(|pair| {
        let is_run =
            pair.iter().all(|block| block.call().is_some()) || pair.iter().all(|block| block.result().is_some());
        is_run && request.api != Api::Bedrock
    });
    request.offers.iter().map(|_| false).chain(in_run).chain([false]).collect()
}

/// The prefixes that are cached, with the time at which each expires.
pub(super) struct PromptCache(Memo<f64>);

impl Default for PromptCache {
    fn default() -> Self {
        Self(Memo::with_megabytes(2))
    }
}

impl PromptCache {
    /// Sends a prompt, and returns the input usage. Without a time, nothing has expired.
    pub(super) fn send(&mut self, prompt: &Prompt, time: Option<f64>) -> Usage {
        let mut candidates = prompt.stored().rev().flat_map(|checkpoint| prompt.within_reach(checkpoint));
        let is_live = |expiry: f64| time.is_none_or(|now| now <= expiry);
        let hit = candidates.find(|&item| self.0.get(prompt.digests[item]).is_some_and(is_live));
        for item in hit.into_iter().chain(prompt.stored()) {
            let expiry = time.zip(prompt.lifetime_at(item)).map_or(f64::INFINITY, |(now, lifetime)| now + lifetime);
            self.0.insert(prompt.digests[item], expiry, 0);
        }
        let cache_read = hit.map_or(0, |item| prompt.lengths[item]);
        let written_up_to = |item: Option<usize>| {
            item.filter(|_| prompt.bills_writes).map_or(0, |item| prompt.lengths[item].saturating_sub(cache_read))
        };
        Usage {
            input: prompt.total,
            cache_read,
            cache_write: written_up_to(prompt.stored().next_back()),
            cache_write_hour: written_up_to(prompt.stored().rfind(|&item| prompt.marks[item].hour)),
            output: 0,
        }
    }
}
