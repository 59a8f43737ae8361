//! What a request will be billed, by part, worked out from its text.

use serde_json::Value;

use super::api::Api;
use super::block::{Block, Content, Role};
use super::digest::{Digest, Memo};
use super::marker::MARKER_KEYS;
use super::offer::Offer;
use super::request::Request;
use super::sum::Parts;
use crate::tokens::{CallShape, Counter};

impl Parts {
    pub(crate) fn total(&self) -> usize {
        self.tools + self.overhead + self.system + self.history + self.results
    }

    /// Adds a block of this many tokens.
    pub(super) fn add(&mut self, block: &Block, tokens: usize) {
        match (block.folded(), block.role) {
            (Some(sum), _) => {
                self.system += sum.parts.system;
                self.history += sum.parts.history;
                self.results += sum.parts.results;
            }
            _ if matches!(block.content, Content::Tools(_)) => self.tools += tokens,
            (_, Role::System) => self.system += tokens,
            (_, Role::User | Role::Model) => self.history += tokens,
            (_, Role::Tool) => self.results += tokens,
        }
    }
}

/// The billed input of one request. Images, files and the definitions of a provider's own tools are not in it.
#[derive(Clone, Debug)]
pub(crate) struct Estimate {
    pub parts: Parts,
    /// The tokens of each offer and then each block.
    pub items: Vec<usize>,
}

impl Estimate {
    /// The length of the prompt up to and including each item.
    pub(crate) fn prefix_lengths(&self) -> Vec<usize> {
        let lengths = self.items.iter().scan(self.parts.overhead, |length, item| {
            *length += item;
            Some(*length)
        });
        lengths.collect()
    }
}

/// Estimates requests, and counts what they share only once.
#[derive(Debug)]
pub(crate) struct Estimator {
    counts: Memo<usize>,
}

impl Default for Estimator {
    fn default() -> Self {
        Self { counts: Memo::with_megabytes(4) }
    }
}

impl Estimator {
    pub(crate) fn estimate(&mut self, request: &Request, counter: &Counter) -> Estimate {
        let model = Digest::of((counter.label(), request.api));
        let mut parts = Parts { overhead: overhead(request, counter), ..Parts::default() };
        let mut items = Vec::with_capacity(request.offers.len() + request.blocks.len());
        for offer in &request.offers {
            let tokens = self.counts.get_or_make(model.then(offer.digest), || (offer_tokens(offer, counter), 0));
            parts.tools += tokens;
            items.push(tokens);
        }
        let mut previous = None;
        for block in &request.blocks {
            let count = || (content_tokens(block, counter), 0);
            let tokens = block.folded().map_or_else(
                || self.counts.get_or_make(model.then(block.digest), count) + framing_tokens(block, previous, counter),
                |sum| sum.parts.total(),
            );
            parts.add(block, tokens);
            items.push(tokens);
            previous = Some(block);
        }
        Estimate { parts, items }
    }
}

pub(super) fn overhead(request: &Request, counter: &Counter) -> usize {
    counter.overhead(&CallShape {
        responses_api: request.api == Api::Responses,
        has_tools: request.all_offers().next().is_some(),
        has_system: request.system_len() > 0,
        choice: request.tool_choice(),
    })
}

fn offer_tokens(offer: &Offer, counter: &Counter) -> usize {
    let is_free_text_tool = offer.functions.is_empty() && offer.value["type"] == "custom";
    match offer.is_deferred() {
        true => 0,
        false if is_free_text_tool => counter.json(offer.value),
        false => counter.tools(&offer.sent().into_iter().filter(|tool| !offer.defers(tool)).collect::<Vec<_>>()),
    }
}

fn framing_tokens(block: &Block, previous: Option<&Block>, counter: &Counter) -> usize {
    let framing = counter.framing();
    let opening = match block.role {
        _ if previous.is_some_and(|previous| previous.message == block.message) => 0,
        Role::System => framing.system,
        _ => framing.message,
    };
    match block.content {
        Content::Call(_) => opening + framing.tool_call,
        Content::Result(_) => opening + framing.tool_result,
        Content::Tools(_) => 0,
        _ => opening,
    }
}

fn content_tokens(block: &Block, counter: &Counter) -> usize {
    let text_or_json = |value: &Value| value.as_str().map_or_else(|| counter.json(value), |text| counter.text(text));
    match &block.content {
        Content::Text(text) | Content::Thinking { text, .. } => counter.text(text),
        Content::Call(call) => counter.text(call.name) + text_or_json(call.arguments),
        Content::Result(result) => result.sent().map(text_or_json).sum(),
        Content::Tools(offers) => offers.iter().map(|offer| offer_tokens(offer, counter)).sum(),
        Content::Media | Content::Folded(_) => 0,
        Content::Other => readable_tokens(block.value, counter),
    }
}

/// The strings of a block that is not understood, less its ids and the encoded data that is not billed as text.
fn readable_tokens(value: &Value, counter: &Counter) -> usize {
    let is_opaque = |key: &str| {
        key.ends_with("id") || key.starts_with("encrypted") || matches!(key, "data" | "signature" | "result" | "type")
    };
    match value {
        Value::String(text) => counter.text(text),
        Value::Array(items) => items.iter().map(|item| readable_tokens(item, counter)).sum(),
        Value::Object(members) => {
            let readable = members.iter().filter(|(key, _)| !is_opaque(key) && !MARKER_KEYS.contains(&key.as_str()));
            readable.map(|(_, member)| readable_tokens(member, counter)).sum()
        }
        _ => 0,
    }
}
