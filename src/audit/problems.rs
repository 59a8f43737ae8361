//! What keeps calls from being served by the cache.

use std::collections::BTreeMap;

use super::cache::Prompt;
use super::cause::Cause;
use super::difference::{Difference, Texts};
use super::threads::Sent;
use crate::conversation::{Digest, LogPlace, Memo, Request, Usage};

/// Every call that has one cause, with the first as the example.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub cause: Cause,
    pub calls: usize,
    /// The input that it kept from being read from the cache, or had written in vain.
    pub tokens: usize,
    pub place: LogPlace,
    pub detail: Detail,
}

#[derive(Clone, Debug)]
pub(crate) enum Detail {
    None,
    Difference { earlier: LogPlace, location: String, quotes: Option<(String, String)> },
    Short { tokens: usize, minimum: usize },
    Gap { seconds: f64, lifetime: f64 },
}

struct Write {
    call: usize,
    place: LogPlace,
    tokens: usize,
    is_read: bool,
    /// The end of a conversation that has been reading the cache: nobody could know that no call would follow.
    is_excused: bool,
}

pub(super) struct Problems {
    found: BTreeMap<Cause, Problem>,
    texts: Texts,
    writes: Vec<Write>,
    /// The write that stored each prefix.
    writers: Memo<usize>,
}

impl Default for Problems {
    fn default() -> Self {
        Self { found: BTreeMap::new(), texts: Texts::default(), writes: Vec::new(), writers: Memo::with_megabytes(4) }
    }
}

/// A call with a request, and what came before it.
pub(super) struct Observed<'a> {
    pub request: &'a Request<'a>,
    pub prompt: &'a Prompt,
    pub usage: Usage,
    pub is_logged: bool,
    pub sent: &'a Sent,
    /// The call that it continues.
    pub previous: Option<&'a Sent>,
    /// The call before it in the log.
    pub latest: Option<&'a Sent>,
}

impl Problems {
    pub(super) fn observe(&mut self, call: &Observed) {
        self.texts.remember(call.request);
        self.check_repetition(call);
        // Its prefix is then with the provider, and only logged usage tells what the cache did.
        let is_continued = call.request.server_history().is_some();
        if !is_continued {
            self.check_length(call);
        }
        let may_have_read = is_continued && (call.usage.cache_read > 0 || !call.is_logged);
        if let Some(write) = self.write_of(call.previous.or(call.latest)).filter(|_| may_have_read) {
            write.is_read = true;
        }
        if let Some(previous) = call.previous {
            self.check_gap(call, previous);
        }
        if let Some(write) = self.write_of(call.previous) {
            write.is_excused = false;
        }
        if is_continued && !call.is_logged {
            return;
        }
        let written: Vec<_> = call.prompt.checkpoints().map(|item| call.prompt.digests[item]).collect();
        self.observe_usage(call.sent.number, call.sent.place, call.usage, &call.prompt.digests, &written);
    }

    /// Matches cache reads with writes. A call can read any of `prefixes`, and writes at `checkpoints`.
    pub(super) fn observe_usage(
        &mut self,
        call: usize,
        place: LogPlace,
        usage: Usage,
        prefixes: &[Digest],
        checkpoints: &[Digest],
    ) {
        let has_read = usage.cache_read > 0;
        for &prefix in prefixes.iter().filter(|_| has_read) {
            if let Some(write) = self.writers.get(prefix) {
                self.writes[write].is_read = true;
            }
        }
        if usage.cache_write == 0 {
            return;
        }
        for &prefix in checkpoints {
            if !has_read || self.writers.get(prefix).is_none() {
                self.writers.insert(prefix, self.writes.len(), 0);
            }
        }
        self.writes.push(Write { call, place, tokens: usage.cache_write, is_read: false, is_excused: has_read });
    }

    /// The costliest first.
    pub(super) fn finish(mut self) -> Vec<Problem> {
        for write in std::mem::take(&mut self.writes).iter().filter(|write| !write.is_read && !write.is_excused) {
            self.add(Cause::WriteNeverRead, write.place, write.tokens, Detail::None);
        }
        let mut problems: Vec<_> = self.found.into_values().collect();
        problems.sort_by_key(|problem| std::cmp::Reverse(problem.tokens));
        problems
    }

    fn write_of(&mut self, call: Option<&Sent>) -> Option<&mut Write> {
        let index = self.writes.binary_search_by_key(&call?.number, |write| write.call).ok()?;
        Some(&mut self.writes[index])
    }

    fn check_repetition(&mut self, call: &Observed) {
        let Some(earlier) = call.previous.or(call.latest) else { return };
        if earlier.is_partial || call.sent.is_partial {
            return;
        }
        let resends_history = call.previous.is_some() && call.request.server_history().is_none();
        // A replay folds old blocks, so a call can repeat another whose blocks do not line up with its own.
        if resends_history && earlier.ends[0].is_some_and(|end| call.prompt.digests.contains(&end)) {
            return;
        }
        let blocks = if resends_history { earlier.blocks.len() } else { earlier.system_len };
        let Some(difference) = self.texts.first_difference(earlier, call.sent, blocks, call.request) else { return };
        if call.previous.is_none() && !is_by_same_agent(&difference, earlier, call.sent) {
            return;
        }
        let length = |items: usize| items.checked_sub(1).map_or(0, |last| call.prompt.lengths[last]);
        let shared = earlier.blocks.iter().zip(&call.sent.blocks).take_while(|(old, new)| old == new).count();
        let opening = call.request.offers.len() + call.sent.system_len.max(shared);
        let repeated = if resends_history { earlier.tokens } else { length(opening) };
        let tokens = repeated.min(call.prompt.total).saturating_sub(length(difference.item));
        let Difference { cause, location, quotes, .. } = difference;
        self.add(cause, call.sent.place, tokens, Detail::Difference { earlier: earlier.place, location, quotes });
    }

    fn check_length(&mut self, call: &Observed) {
        let prompt = call.prompt;
        if call.usage.cache_read + call.usage.cache_write > 0 || prompt.minimum == usize::MAX {
            return;
        }
        let marked = prompt.checkpoints().next_back().filter(|_| prompt.needs_markers).map(|item| prompt.lengths[item]);
        match marked.or(call.previous.map(|previous| previous.tokens)) {
            Some(tokens) if tokens < prompt.minimum => {
                self.add(
                    Cause::UnderMinimum,
                    call.sent.place,
                    tokens,
                    Detail::Short { tokens, minimum: prompt.minimum },
                );
            }
            Some(tokens) if marked.is_none() && prompt.needs_markers => {
                self.add(Cause::NoMarker, call.sent.place, tokens, Detail::None);
            }
            _ => {}
        }
    }

    fn check_gap(&mut self, call: &Observed, previous: &Sent) {
        let (Some(now), Some(then), Some(lifetime)) = (call.sent.time, previous.time, previous.lifetime) else {
            return;
        };
        // Other conversations may have kept the tools and the system prompt alive, and providers may be generous.
        let lost = previous.tokens.saturating_sub(call.usage.cache_read);
        if now - then > lifetime && lost > 0 {
            self.add(Cause::Expired, call.sent.place, lost, Detail::Gap { seconds: now - then, lifetime });
        }
    }

    fn add(&mut self, cause: Cause, place: LogPlace, tokens: usize, detail: Detail) {
        let problem = self.found.entry(cause).or_insert(Problem { cause, calls: 0, tokens: 0, place, detail });
        problem.calls += 1;
        problem.tokens += tokens;
    }
}

/// Between two conversations, any other difference may just mean that two agents share the log.
fn is_by_same_agent(difference: &Difference, old: &Sent, new: &Sent) -> bool {
    match difference.cause {
        Cause::Timestamp | Cause::RequestId | Cause::ReorderedTools | Cause::ReorderedKeys | Cause::ChangedSetting => {
            true
        }
        Cause::ChangedToolSet => old.system_len > 0 && old.blocks[..old.system_len] == new.blocks[..new.system_len],
        _ => false,
    }
}
