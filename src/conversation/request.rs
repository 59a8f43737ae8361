//! One view of a request to any of the five APIs.

use serde_json::Value;

use super::api::{either, member};
use super::{Api, Block, Content, Digest, Marks, Offer, Role, Unmarked, messages, offer};
use crate::tokens::ToolChoice;

/// What a request sends to the model.
#[derive(Clone, Debug)]
pub(crate) struct Request<'a> {
    pub api: Api,
    pub body: &'a Value,
    pub model: Option<&'a str>,
    pub offers: Vec<Offer<'a>>,
    /// The system prompt, then the conversation.
    pub blocks: Vec<Block<'a>>,
    /// Markers that cover nothing, but take one of the places.
    pub stray_marks: Marks,
}

impl<'a> Request<'a> {
    /// `None` if the value is not a request body.
    pub(crate) fn of(body: &'a Value) -> Option<Self> {
        let api = Api::of(body)?;
        let (offers, marks_before_tools) = offer::of_request(api, body);
        let (blocks, marks_before_blocks) = messages::of_request(api, body);
        let model = either(body, &["model", "modelId"]).as_str();
        Some(Self { api, body, model, offers, blocks, stray_marks: marks_before_tools + marks_before_blocks })
    }

    /// The request when its conversation had only the first `blocks` blocks.
    pub(crate) fn beginning(&self, blocks: usize) -> Self {
        Self { offers: self.offers.clone(), blocks: self.blocks[..blocks].to_vec(), ..*self }
    }

    /// The number of model replies in the history.
    pub(crate) fn turns(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.turn)
    }

    /// How many of the blocks are the system prompt.
    pub(crate) fn system_len(&self) -> usize {
        self.blocks.iter().take_while(|block| block.role == Role::System).count()
    }

    /// What the user wrote, one text for each message.
    pub(crate) fn user_texts(&self) -> Vec<String> {
        let messages = self.blocks.chunk_by(|a, b| a.message == b.message);
        let texts = messages.map(|blocks| {
            let texts: Vec<_> =
                blocks.iter().filter(|block| block.role == Role::User).filter_map(Block::text).collect();
            texts.join("\n")
        });
        texts.filter(|text| !text.trim().is_empty()).collect()
    }

    /// The tools called in the history, in order and with repeats.
    pub(crate) fn called(&self) -> impl Iterator<Item = &'a str> {
        self.blocks.iter().filter_map(|block| Some(block.call()?.name))
    }

    /// The tools that must be defined because the tool choice or a reference in the history names them.
    pub(crate) fn named_tools(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        strings_under(self.choice(), &["name", "allowedFunctionNames", "allowed_function_names"], false, &mut names);
        for block in &self.blocks {
            if matches!(block.content, Content::Other) || block.result().is_some_and(|result| result.has_attachments) {
                strings_under(block.value, &["tool_name"], false, &mut names);
            }
        }
        names
    }

    fn choice(&self) -> &'a Value {
        let config = either(self.body, &["toolConfig", "tool_config"]);
        let nested = member(config, &["toolChoice", "functionCallingConfig", "function_calling_config"]);
        nested.map_or_else(|| either(self.body, &["tool_choice", "function_call"]), |(_, choice)| choice)
    }

    pub(crate) fn tool_choice(&self) -> ToolChoice<'a> {
        let choice = self.choice();
        let forced = [choice, &choice["function"], &choice["tool"]].into_iter().find_map(|tool| tool["name"].as_str());
        let mode = choice.as_str().or_else(|| either(choice, &["mode", "type"]).as_str());
        match forced {
            Some(name) => ToolChoice::Named(name),
            None if matches!(mode, Some("required" | "any" | "ANY")) || choice.get("any").is_some() => ToolChoice::Any,
            None => ToolChoice::Auto,
        }
    }

    /// The response or conversation under which the provider keeps the earlier turns, which are then not sent.
    pub(crate) fn server_history(&self) -> Option<&'a Value> {
        let reference = member(self.body, &["previous_response_id", "conversation"]);
        reference.filter(|_| self.api == Api::Responses).map(|(_, id)| id)
    }

    /// Whether the request asks Claude to think.
    pub(crate) fn enables_thinking(&self) -> bool {
        let extra = &self.body["additionalModelRequestFields"];
        let settings = [&self.body["thinking"], either(extra, &["thinking", "reasoning_config"])];
        settings.iter().any(|thinking| thinking.is_object() && thinking["type"] != "disabled")
    }

    /// Whether only what a marker covers is cached, rather than any prefix that was sent before.
    pub(crate) fn caches_only_at_markers(&self) -> bool {
        match self.api {
            Api::Anthropic | Api::Bedrock => true,
            Api::Gemini => false,
            // Gateways pass Claude's markers through OpenAI's format.
            Api::Chat | Api::Responses => {
                self.body["prompt_cache_options"]["mode"] == "explicit"
                    || self.model.is_some_and(|model| model.contains("claude"))
            }
        }
    }

    /// The marker that the provider puts on the last block: unasked, or for a `cache_control` at the top of the body.
    pub(crate) fn automatic_marks(&self) -> Marks {
        if self.caches_only_at_markers() { Marks::on(self.body) } else { Marks { count: 1, ..Marks::default() } }
    }

    /// The marks of each offer and then each block.
    pub(crate) fn marks(&self) -> impl Iterator<Item = Marks> {
        self.offers.iter().map(|offer| offer.marks).chain(self.blocks.iter().map(|block| block.marks))
    }

    /// The members beside the prompt on which its cache depends, by name. One that is at its default is null.
    pub(crate) fn cached_settings(&self) -> impl Iterator<Item = (&'static str, &'a Value)> {
        let names: &[&'static str] = match self.api {
            Api::Chat => &["response_format"],
            Api::Responses => &["text.format"],
            Api::Anthropic => &["tool_choice", "thinking", "output_config.effort"],
            Api::Gemini | Api::Bedrock => &[],
        };
        let body = self.body;
        names.iter().map(move |&name| {
            let value = name.split('.').fold(body, |value, key| &value[key]);
            let is_default = matches!(value["type"].as_str(), Some("text" | "auto" | "disabled"));
            (name, if is_default { &Value::Null } else { value })
        })
    }

    /// How many blocks stay cached when one of those settings changes.
    pub(crate) fn blocks_before_settings(&self) -> usize {
        if self.api == Api::Anthropic { self.system_len() } else { 0 }
    }

    /// The digest of the prompt up to and including each offer and then each block.
    pub(crate) fn prefix_digests(&self) -> Vec<Digest> {
        let settings: Digest = self.cached_settings().map(|(_, value)| Digest::of(Unmarked(value))).collect();
        let first_affected = self.blocks_before_settings();
        let blocks = self.blocks.iter().enumerate();
        let blocks = blocks
            .map(|(index, block)| if index == first_affected { settings.then(block.digest) } else { block.digest });
        let offers = self.offers.iter().map(|offer| (!offer.is_deferred()).then_some(offer.digest));
        let items = offers.chain(blocks.map(Some));
        let prefixes = items.scan(Digest::of(self.model), |prefix, item| {
            *prefix = item.map_or(*prefix, |item| prefix.then(item));
            Some(*prefix)
        });
        prefixes.collect()
    }

    /// Where the tool list sits in the body.
    pub(crate) fn tools_pointer(&self) -> &'static str {
        offer::list_pointer(self.api, self.body)
    }

    /// Where the string or list that holds a block sits in the body. Not for Gemini, which takes no markers.
    pub(crate) fn content_pointer(&self, block: &Block) -> String {
        block
            .message
            .map_or_else(|| "/system".to_owned(), |index| format!("/{}/{index}/content", self.api.messages_key()))
    }

    /// Where a block of a message or a system list sits in the body.
    pub(crate) fn block_pointer(&self, block: &Block) -> String {
        let key = self.api.messages_key();
        match (block.message, block.index) {
            (Some(message), None) => format!("/{key}/{message}"),
            (Some(message), Some(index)) if self.api == Api::Gemini => format!("/{key}/{message}/parts/{index}"),
            (_, Some(index)) => format!("{}/{index}", self.content_pointer(block)),
            (None, None) => self.content_pointer(block),
        }
    }
}

/// Collects the strings that are, or are listed in, a member with one of `keys` at any depth.
fn strings_under<'a>(value: &'a Value, keys: &[&str], is_wanted: bool, found: &mut Vec<&'a str>) {
    match value {
        Value::String(text) if is_wanted => found.push(text),
        Value::Array(items) => items.iter().for_each(|item| strings_under(item, keys, is_wanted, found)),
        Value::Object(members) => {
            members.iter().for_each(|(key, member)| strings_under(member, keys, keys.contains(&key.as_str()), found));
        }
        _ => {}
    }
}
