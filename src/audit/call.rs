//! The calls that a log entry stands for.

use serde_json::Value;

use crate::conversation::{Entry, Fault, Marks, Request, Role, Usage};

/// A line of one of the logs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// The log's position among those audited.
    pub log: usize,
    pub line: usize,
}

/// One call to a model.
pub(super) struct Call<'a> {
    pub place: Place,
    pub request: Option<Request<'a>>,
    pub model: Option<&'a str>,
    pub logged: Option<Usage>,
    /// The estimated size of the reply, where a later part of the history shows it.
    pub reply_tokens: usize,
    pub time: Option<f64>,
    pub conversation_id: Option<&'a Value>,
    pub response_id: Option<&'a Value>,
    pub expected_tools: Option<Vec<&'a str>>,
}

impl<'a> Call<'a> {
    pub(super) fn logged(place: Place, entry: Entry<'a>) -> Result<Self, Fault> {
        Ok(Self {
            place,
            model: entry.model,
            logged: entry.usage,
            reply_tokens: 0,
            time: entry.time()?,
            conversation_id: entry.conversation_id(),
            response_id: entry.response_id(),
            expected_tools: entry.expected_tools()?,
            request: entry.request,
        })
    }

    /// The calls that led to this one: one for each reply in its history. `block_tokens` are the sizes of its blocks.
    pub(super) fn earlier(&self, block_tokens: &[usize]) -> impl Iterator<Item = Self> {
        let blocks = self.request.as_ref().map_or(&[][..], |request| &request.blocks);
        let is_reply = move |index: &usize| blocks[*index].role == Role::Model;
        let reply_starts = (1..blocks.len()).filter(move |index| is_reply(index) && !is_reply(&(index - 1)));
        reply_starts.map(move |start| Self {
            request: self.request.as_ref().map(|request| beginning(request, start)),
            reply_tokens: (start..blocks.len()).take_while(is_reply).map(|index| block_tokens[index]).sum(),
            logged: None,
            time: None,
            response_id: None,
            expected_tools: None,
            ..*self
        })
    }

    /// Whether it is the record of a finished conversation, which was never sent as it stands.
    pub(super) fn is_transcript(&self) -> bool {
        let last_block = self.request.as_ref().and_then(|request| request.blocks.get(1..)?.last());
        self.logged.is_none() && last_block.is_some_and(|last| last.role == Role::Model)
    }
}

/// The request when it had only `blocks` blocks. A client that marks its last block did so then too.
fn beginning<'a>(request: &Request<'a>, blocks: usize) -> Request<'a> {
    let mut beginning = request.beginning(blocks);
    let end_marks = request.blocks.last().map_or_else(Marks::default, |last| last.marks);
    if let Some(last) = beginning.blocks.last_mut().filter(|last| !last.marks.any()) {
        last.marks = end_marks;
    }
    beginning
}
