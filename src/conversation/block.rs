//! The units of a prompt, whatever the API calls them.

use std::sync::Arc;

use serde_json::Value;

use super::digest::{Digest, InOrder, Unmarked};
use super::marker::Marks;
use super::offer::Offer;
use super::sum::Fold;

/// Who wrote a block. A tool's result is `Tool` even where the API sends it in a user message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    System,
    User,
    Model,
    Tool,
}

/// One text, call, result or other item of the system prompt or the conversation.
#[derive(Clone, Debug)]
pub(crate) struct Block<'a> {
    pub role: Role,
    /// The number of model replies up to and including this block, so a result shares the turn of its call.
    pub turn: usize,
    /// Its message; `None` in a system prompt that stands apart from the messages.
    pub message: Option<usize>,
    /// Its place in the message's content; `None` if that is a bare string, or the block is the whole message.
    pub index: Option<usize>,
    pub value: &'a Value,
    pub content: Content<'a>,
    pub marks: Marks,
    /// Of what the model is sent: the same for a string and a list of one text, and with or without a marker.
    pub digest: Digest,
}

#[derive(Clone, Debug)]
pub(crate) enum Content<'a> {
    Text(&'a str),
    Call(ToolCall<'a>),
    Result(ToolResult<'a>),
    Thinking {
        text: &'a str,
        signed: bool,
    },
    /// Tools that are offered from this place on.
    Tools(Vec<Offer<'a>>),
    /// Many old blocks of a replayed call.
    Folded(Fold<'a>),
    /// An image, sound or file, whose tokens cannot be counted from the request.
    Media,
    /// Anything else, such as the work of a provider's own tools.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ToolCall<'a> {
    pub id: Option<&'a str>,
    pub name: &'a str,
    /// An object, or its JSON as a string.
    pub arguments: &'a Value,
    /// Whether code that the model wrote made the call. The model then sees neither it nor its result.
    pub is_from_code: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ToolResult<'a> {
    pub id: Option<&'a str>,
    /// The tool, if the result or its call names it.
    pub name: Option<&'a str>,
    /// Those of its call; null if the call is not in the request.
    pub arguments: &'a Value,
    pub is_error: bool,
    /// Whether it goes to code and not to the model. It then has no `pieces`.
    pub is_for_code: bool,
    /// Whether its tool declares the JSON that it returns, which a shortened result would no longer match.
    pub has_schema: bool,
    /// Whether it also holds images or other things that are not among `pieces`.
    pub has_attachments: bool,
    pub pieces: Vec<Piece<'a>>,
    /// What is sent in place of `pieces`, one value for each.
    pub replacement: Option<Arc<[Value]>>,
    /// The digest of its block before any replacement.
    pub original: Digest,
}

/// A part of a result that can be shortened: a string, or JSON that has to stay an object.
#[derive(Clone, Debug)]
pub(crate) struct Piece<'a> {
    /// From the block.
    pub pointer: String,
    pub value: &'a Value,
}

impl<'a> Block<'a> {
    pub(crate) fn text(&self) -> Option<&'a str> {
        if let Content::Text(text) = self.content { Some(text) } else { None }
    }

    pub(crate) fn call(&self) -> Option<&ToolCall<'a>> {
        if let Content::Call(call) = &self.content { Some(call) } else { None }
    }

    pub(crate) fn result(&self) -> Option<&ToolResult<'a>> {
        if let Content::Result(result) = &self.content { Some(result) } else { None }
    }

    pub(crate) fn offers(&self) -> &[Offer<'a>] {
        if let Content::Tools(offers) = &self.content { offers } else { &[] }
    }

    /// The tools that it loads, adds or removes. The provider refuses a request that does not define them.
    pub(crate) fn named_tools(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        if matches!(self.content, Content::Other) || self.result().is_some_and(|result| result.has_attachments) {
            tool_references(self.value, &mut names);
        }
        names
    }
}

fn tool_references<'a>(value: &'a Value, names: &mut Vec<&'a str>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| tool_references(item, names)),
        Value::Object(members) => {
            names.extend([&value["tool_name"], &value["tool"]["name"]].into_iter().filter_map(Value::as_str));
            members.values().for_each(|member| tool_references(member, names));
        }
        _ => {}
    }
}

impl Content<'_> {
    pub(crate) fn digest(&self, role: Role, value: &Value) -> Digest {
        match self {
            Self::Text(text) => Digest::of((role, text)),
            Self::Result(result) => result.original,
            Self::Tools(offers) => offers.iter().map(|offer| offer.digest).collect(),
            _ => Digest::of((role, Unmarked(value))),
        }
    }
}

impl ToolResult<'_> {
    /// The strings and objects that the model is sent.
    pub(crate) fn sent(&self) -> impl Iterator<Item = &Value> {
        let replacement = self.replacement.as_deref();
        self.pieces.iter().enumerate().map(move |(index, piece)| replacement.map_or(piece.value, |new| &new[index]))
    }

    /// The digest that its block has when it holds `pieces`.
    pub(crate) fn digest<'v>(&self, pieces: impl Iterator<Item = &'v Value>) -> Digest {
        let call = Digest::of((self.id, self.name, self.is_error, self.has_attachments, InOrder(self.arguments)));
        pieces.map(|piece| Digest::of(InOrder(piece))).fold(call, Digest::then)
    }
}
