//! Matching the server's answers to the client's requests, and rewriting those of two methods.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::earlier::EarlierPages;
use super::treatment::Treatment;
use super::{compress, truncate};
use crate::mcp::message::{self, Message};
use crate::mcp::object::Object;
use crate::trim;

pub(super) struct Rewriter {
    treatment: Treatment,
    earlier_pages: Mutex<EarlierPages>,
    /// The client's open requests whose results we rewrite, by id.
    awaited: Mutex<HashMap<Value, Awaited>>,
}

enum Awaited {
    List { is_first_page: bool },
    Call { tool: String, limits: trim::Limits },
}

#[derive(Deserialize)]
struct CallParams {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CancelParams {
    request_id: Value,
}

impl Rewriter {
    pub fn new(treatment: Treatment) -> Self {
        Self { treatment, earlier_pages: Mutex::default(), awaited: Mutex::default() }
    }

    /// Reads a line from the client, before the server gets it.
    pub(super) fn note_requests(&self, line: &str) {
        for Message { id, method, params, .. } in message::on_line(line) {
            let params = params.map_or("", RawValue::get);
            let (id, request) = match (method.as_deref(), id) {
                (Some("tools/list"), Some(id)) => {
                    let is_first_page = !Object::parse(params).is_some_and(|params| params.has("cursor"));
                    (id, Some(Awaited::List { is_first_page }))
                }
                (Some("tools/call"), Some(id)) => (id, self.call(params)),
                (Some("notifications/cancelled"), None) => {
                    (message::object(params).map_or(Value::Null, |params: CancelParams| params.request_id), None)
                }
                _ => continue,
            };
            match request {
                Some(request) => self.awaited().insert(id, request),
                None => self.awaited().remove(&id),
            };
        }
    }

    /// The new text of a line from the server, if it changes.
    pub(super) fn rewrite_results(&self, line: &str) -> Option<String> {
        if self.awaited().is_empty() {
            return None;
        }
        // The server numbers its own requests, so their ids say nothing about the client's.
        let answers = message::on_line(line).into_iter().filter(|message| message.method.is_none());
        let replacements: Vec<_> = answers.filter_map(|answer| self.replacements(answer)).flatten().collect();
        (!replacements.is_empty()).then(|| message::splice(line, &replacements))
    }

    fn replacements<'a>(&self, answer: Message<'a>) -> Option<Vec<(&'a RawValue, String)>> {
        let request = self.awaited().remove(&answer.id?)?;
        let (result, Treatment { compression, log, .. }) = (answer.result?, &self.treatment);
        match request {
            Awaited::List { is_first_page } => {
                let mut earlier = self.earlier_pages.lock().unwrap_or_else(PoisonError::into_inner);
                if is_first_page {
                    *earlier = EarlierPages::default();
                }
                let alone = compress::page(result, compression, log).unwrap_or_default();
                Some(earlier.keep_apart(result, alone, compression))
            }
            Awaited::Call { tool, limits } => truncate::result(result, &tool, limits, log),
        }
    }

    fn call(&self, params: &str) -> Option<Awaited> {
        let truncation = self.treatment.truncation.as_ref()?;
        let CallParams { name } = message::object(params)?;
        Some(Awaited::Call { limits: truncation.limits(Some(&name))?, tool: name })
    }

    fn awaited(&self) -> MutexGuard<'_, HashMap<Value, Awaited>> {
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
