//! What trimming a request returns.

use crate::formats::ParseError;

/// One thing that is done to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Compress the tool definitions.
    Compress,
    /// Send only the tools that the user's messages call for.
    Select,
    /// Cut long tool results down to whole lines or rows.
    Truncate,
    /// Reduce old tool results to one line.
    Prune,
    /// Put the tools in order of name.
    Sort,
    /// Add cache markers.
    Mark,
    /// Leave tools out of the prompt until the provider's tool search loads them.
    Defer,
}

impl Step {
    /// In the order in which they are taken.
    pub(crate) const ALL: [Self; 7] =
        [Self::Compress, Self::Defer, Self::Select, Self::Truncate, Self::Prune, Self::Sort, Self::Mark];
}

/// Why a step that is switched on was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
pub enum Skipped {
    /// The provider would refuse the request.
    #[error("the model binds signed thinking to everything sent before it, or is not known not to")]
    BoundThinking,
    /// Which tools the conversation needs cannot be seen from one request.
    #[error("the provider keeps the history, so one request does not show which tools are needed")]
    ServerHistory,
    /// There is nothing to select by.
    #[error("the conversation does not open with a text from the user")]
    NoQuery,
    /// Bedrock refuses a marker on a model that has no cache.
    #[error("the request names no model that is known to take cache points")]
    MarkersOnUnknownModel,
    /// Gateways differ in what they take.
    #[error("no marker is known for Claude in the Responses format")]
    MarkersInUnknownFormat,
    /// The step drops something, and the level of compression is lossless.
    #[error("the lossless level drops nothing")]
    Lossless,
    /// The provider would refuse the request.
    #[error("this model is not known to have a tool search on this API")]
    NoToolSearch,
    /// That search would not know the tools that are newly deferred.
    #[error("the request loads its deferred tools by a search of its own")]
    OwnToolSearch,
}

/// A trimmed request. Its token figures estimate what the provider bills.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trimmed {
    /// The request to send.
    pub text: String,
    /// The input tokens of the request as it came.
    pub tokens_before: usize,
    /// The input tokens of the request to send.
    pub tokens_after: usize,
    /// The tokens saved by each step that was taken, after those before it.
    pub saved: Vec<(Step, isize)>,
    /// The steps that were not taken.
    pub skipped: Vec<(Step, Skipped)>,
    /// The cache markers that are new.
    pub markers_added: usize,
}

impl Trimmed {
    pub(super) fn starting_at(tokens: usize) -> Self {
        let (text, saved, skipped) = Default::default();
        Self { text, tokens_before: tokens, tokens_after: tokens, saved, skipped, markers_added: 0 }
    }

    pub(super) fn record(&mut self, step: Step, outcome: Result<(), Skipped>, tokens: usize) {
        match outcome {
            Ok(()) => self.saved.push((step, self.tokens_after as isize - tokens as isize)),
            Err(reason) => self.skipped.push((step, reason)),
        }
        self.tokens_after = tokens;
    }
}

/// Why a text could not be trimmed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is not JSON.
    #[error("not valid JSON: {0}")]
    Syntax(#[from] ParseError),
    /// It is JSON of another kind.
    #[error("not a request: expected an object with `messages`, `input` or `contents`")]
    NotARequest,
    /// It is an array, or several JSON values.
    #[error("not one request, but a list; put each on a line of its own")]
    Several,
    /// It has a shape that no API takes, at a place that a step would change.
    #[error("not a well-formed request: {0}")]
    Unwritable(String),
}
