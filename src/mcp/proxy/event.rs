//! What the proxy tells its log.

use crate::lint::Linted;

/// What the proxy did, for the log.
pub(crate) enum Event<'a> {
    Compressed {
        outcome: &'a Linted,
        unreadable: usize,
    },
    /// The sizes are characters. The structured content stayed whole.
    Truncated {
        tool: &'a str,
        text_before: usize,
        text_after: usize,
        structured: usize,
    },
    /// `listed` tools of `tokens` stand for all `tools`.
    Lazy {
        tools: usize,
        listed: usize,
        tokens: usize,
    },
    Warning(&'a str),
}
