//! The calls that a log entry stands for.

use serde_json::Value;

use crate::conversation::{BilledPass, LogEntry, LogPlace, RecordFault, Request, Role, Usage};
use crate::tokens::Terms;

/// One call to a model.
pub(super) struct LoggedCall<'a> {
    pub place: LogPlace,
    pub request: Option<Request<'a>>,
    pub model: Option<&'a str>,
    pub logged: Option<Usage>,
    /// What `logged` is the sum of, if the response says.
    pub passes: Vec<BilledPass<'a>>,
    pub terms: Terms,
    /// The estimated size of the reply, where a later part of the history shows it.
    pub reply_tokens: usize,
    pub time: Option<f64>,
    pub conversation_id: Option<&'a Value>,
    pub response_id: Option<&'a Value>,
    pub expected_tools: Option<Vec<&'a str>>,
}

impl<'a> LoggedCall<'a> {
    pub(super) fn logged(place: LogPlace, entry: LogEntry<'a>) -> Result<Self, RecordFault> {
        Ok(Self {
            place,
            model: entry.model,
            logged: entry.usage,
            passes: entry.passes(),
            terms: entry.terms(),
            reply_tokens: 0,
            time: entry.time()?,
            conversation_id: entry.conversation_id(),
            response_id: entry.response_id(),
            expected_tools: entry.expected_tools()?,
            request: entry.request,
        })
    }

    /// One of the calls that led to this one.
    pub(super) fn earlier(&self, request: Request<'a>, reply_tokens: usize) -> Self {
        let request = Some(request);
        Self {
            request,
            reply_tokens,
            logged: None,
            passes: Vec::new(),
            time: None,
            response_id: None,
            expected_tools: None,
            ..*self
        }
    }

    /// Whether it is the record of a finished conversation, which was never sent as it stands.
    pub(super) fn is_transcript(&self) -> bool {
        let last_block = self.request.as_ref().and_then(|request| request.blocks.get(1..)?.last());
        self.logged.is_none() && last_block.is_some_and(|last| last.role == Role::Model)
    }
}
