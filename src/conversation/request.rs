//! One view of a request to any of the five APIs.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::api::{Api, either, member};
use super::block::{Block, Content, Role};
use super::digest::{Digest, Unmarked};
use super::marker::Marks;
use super::messages;
use super::offer::{self, Offer};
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
        let mut lists = offer::Lists::of(api, body);
        let (offers, marks_before_tools) = lists.main();
        let (blocks, marks_before_blocks) = messages::of_request(api, body, &mut lists);
        let model = either(body, &["model", "modelId"]).as_str();
        let mut request =
            Self { api, body, model, offers, blocks, stray_marks: marks_before_tools + marks_before_blocks };
        request.note_output_schemas();
        Some(request)
    }

    fn note_output_schemas(&mut self) {
        let functions = self.all_offers().flat_map(|offer| offer.functions.iter());
        let typed = functions.filter(|function| function.value()["output_schema"].is_object());
        let names: FxHashSet<_> = typed.map(|function| function.name().to_owned()).collect();
        for block in &mut self.blocks {
            if let Content::Result(result) = &mut block.content {
                result.has_schema = result.name.map_or(!names.is_empty(), |name| names.contains(name));
            }
        }
    }

    /// The offers of the tool list, and then those that the conversation adds.
    pub(crate) fn all_offers(&self) -> impl Iterator<Item = &Offer<'a>> {
        self.offers.iter().chain(self.blocks.iter().flat_map(Block::offers))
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
        self.chosen_tools().into_iter().chain(self.blocks.iter().flat_map(Block::named_tools)).collect()
    }

    /// The tools that the tool choice names.
    pub(crate) fn chosen_tools(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        strings_under(self.choice(), &["name", "allowedFunctionNames", "allowed_function_names"], false, &mut names);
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
        match self.api {
            Api::Responses => member(self.body, &["previous_response_id", "conversation"]).map(|(_, id)| id),
            Api::Anthropic => member(&self.body["thread"], &["previous_message_id"]).map(|(_, id)| id),
            Api::Chat | Api::Gemini | Api::Bedrock => None,
        }
    }

    /// Whether the provider also keeps the tools and the system prompt, as Anthropic does for a thread.
    pub(crate) fn leaves_tools_to_server(&self) -> bool {
        self.body["thread"]["type"] == "continue"
    }

    /// Whether the provider keeps the conversation, or will from this call on.
    pub(crate) fn is_kept_by_server(&self) -> bool {
        self.server_history().is_some() || self.body["thread"].is_object()
    }

    pub(crate) fn is_for_claude(&self) -> bool {
        self.model.is_some_and(|model| model.contains("claude"))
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
                self.body["prompt_cache_options"]["mode"] == "explicit" || self.is_for_claude()
            }
        }
    }

    /// Whether the block is in a message that the provider hides again after a turn.
    pub(crate) fn is_temporary(&self, block: &Block) -> bool {
        let message = block.message.map_or(&Value::Null, |index| &self.body[self.api.messages_key()][index]);
        message["clear_at"].as_str().is_some_and(|time| time != "never")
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
            Api::Anthropic => &["speed", "tool_choice", "thinking", "output_config.effort"],
            Api::Gemini | Api::Bedrock => &[],
        };
        let body = self.body;
        names.iter().map(move |&name| {
            let value = name.split('.').fold(body, |value, key| &value[key]);
            let is_default =
                matches!(value["type"].as_str(), Some("text" | "auto" | "disabled")) || value == "standard";
            (name, if is_default { &Value::Null } else { value })
        })
    }

    /// How many blocks stay cached when one of those settings changes.
    pub(crate) fn blocks_before_setting(&self, name: &str) -> usize {
        if self.api == Api::Anthropic && name != "speed" { self.system_len() } else { 0 }
    }

    /// The digest of the prompt up to and including each offer and then each block.
    pub(crate) fn prefix_digests(&self) -> Vec<Digest> {
        let mut tools = Digest::of(self.model);
        let mut prefixes = Vec::with_capacity(self.offers.len() + self.blocks.len());
        for offer in &self.offers {
            if !offer.is_deferred() {
                tools = tools.then(offer.digest);
            }
            prefixes.push(tools);
        }
        prefixes.extend(self.history_digests().into_iter().map(|history| tools.then(history)));
        prefixes
    }

    /// The digest of the blocks up to and including each, whatever the tools before them.
    pub(crate) fn history_digests(&self) -> Vec<Digest> {
        let settings = self.cached_settings();
        let settings: Vec<_> =
            settings.map(|(name, value)| (self.blocks_before_setting(name), Digest::of(Unmarked(value)))).collect();
        let histories = self.blocks.iter().enumerate().scan(Digest::default(), |history, (index, block)| {
            let taking_effect = settings.iter().filter(|(first_affected, _)| *first_affected == index);
            let own = taking_effect.fold(block.digest, |digest, (_, setting)| digest.then(*setting));
            *history = block.folded().map_or_else(|| history.then(own), |sum| sum.history);
            Some(*history)
        });
        histories.collect()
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
