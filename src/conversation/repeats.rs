//! Knowing a response that a log has shown before.
//!
//! Some clients write a line for each block of a reply, and copy old lines into the log of a resumed session.

use super::digest::{Digest, Memo};
use super::log::LogEntry;

/// What was noted of recent responses, by their id, with the digest of the request if that was logged.
pub(crate) struct Repeats<V>(Memo<(Option<Digest>, V)>);

impl<V: Clone> Default for Repeats<V> {
    fn default() -> Self {
        Self(Memo::with_megabytes(8))
    }
}

/// Which response an entry holds.
#[derive(Clone, Copy)]
pub(crate) struct Answer {
    id: Digest,
    request: Option<Digest>,
}

impl Answer {
    /// `None` unless the entry has usage and an id.
    pub(crate) fn of(entry: &LogEntry) -> Option<Self> {
        let id = Digest::of(entry.usage.and(entry.response_id())?);
        Some(Self { id, request: entry.request.as_ref().and_then(|request| request.prefix_digests().pop()) })
    }
}

impl<V: Clone> Repeats<V> {
    /// Two different requests are two calls, even where a mock or a scrubbed recording gives them one id.
    pub(crate) fn earlier(&mut self, answer: Answer) -> Option<V> {
        let (request, noted) = self.0.get(answer.id)?;
        request.zip(answer.request).is_none_or(|(earlier, now)| earlier == now).then_some(noted)
    }

    pub(crate) fn note(&mut self, answer: Answer, noted: V) {
        self.0.insert(answer.id, (answer.request, noted), 0);
    }
}

impl Repeats<()> {
    /// Whether the answer came before. It is noted for the next time.
    pub(crate) fn has_seen(&mut self, answer: Answer) -> bool {
        let is_repeat = self.earlier(answer).is_some();
        self.note(answer, ());
        is_repeat
    }
}
