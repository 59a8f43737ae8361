//! A provider's prompt cache, as its documentation describes it.

use crate::conversation::{Digest, Estimate, Marks, Memo, Request, Usage};
use crate::tokens::Model;

/// A marker finds what was written at most this many blocks before it.
const LOOKBACK: usize = 20;
const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;

/// A request as a cache sees it. Each list has one element for each offer and then each block.
pub(super) struct Prompt {
    pub digests: Vec<Digest>,
    pub lengths: Vec<usize>,
    marks: Vec<Marks>,
    pub total: usize,
    pub needs_markers: bool,
    pub minimum: usize,
    /// Seconds; `None` if the provider does not say.
    lifetime: Option<f64>,
    bills_writes: bool,
}

impl Prompt {
    pub(super) fn new(request: &Request, estimate: &Estimate, model: &Model) -> Self {
        let needs_markers = request.caches_only_at_markers();
        let mut marks: Vec<_> = request.marks().collect();
        if let Some(last) = marks.last_mut() {
            *last += request.automatic_marks();
        }
        let is_kept_a_day = request.body["prompt_cache_retention"] == "24h";
        Self {
            digests: request.prefix_digests(),
            lengths: estimate.prefix_lengths(),
            marks,
            total: estimate.parts.total(),
            needs_markers,
            // With no markers and no known minimum, nothing says that the model caches at all.
            minimum: model.cache_minimum.unwrap_or(if needs_markers { 0 } else { usize::MAX }),
            lifetime: if is_kept_a_day { Some(DAY) } else { model.cache_lifetime_seconds.map(|time| time as f64) },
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

    fn lifetime_at(&self, item: usize) -> Option<f64> {
        if self.marks[item].hour { Some(HOUR) } else { self.lifetime }
    }
}

/// The prefixes that are cached, with the time at which each expires.
pub(super) struct Cache(Memo<f64>);

impl Default for Cache {
    fn default() -> Self {
        Self(Memo::with_megabytes(2))
    }
}

impl Cache {
    /// Sends a prompt, and returns the input usage. Without a time, nothing has expired.
    pub(super) fn send(&mut self, prompt: &Prompt, time: Option<f64>) -> Usage {
        let lookback = if prompt.needs_markers { LOOKBACK } else { 1 };
        let mut candidates = prompt.stored().rev().flat_map(|checkpoint| (0..=checkpoint).rev().take(lookback));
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
