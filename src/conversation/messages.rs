//! Reads the five APIs' system prompts and messages into blocks.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::api::{Api, either, items, member};
use super::block::{Block, Content, Piece, Role, ToolCall, ToolResult};
use super::digest::Digest;
use super::marker::Marks;
use super::offer::Lists;

const FUNCTION_CALL: [&str; 3] = ["functionCall", "function_call", "toolUse"];
const FUNCTION_RESPONSE: [&str; 2] = ["functionResponse", "function_response"];
const MEDIA_TYPES: [&str; 8] =
    ["image", "document", "image_url", "input_image", "input_audio", "file", "input_file", "computer_call_output"];
const MEDIA_KEYS: [&str; 8] =
    ["image", "document", "video", "audio", "inlineData", "inline_data", "fileData", "file_data"];

/// The blocks of a request in the order of the prompt, and the markers that belong to none of them.
pub(super) fn of_request<'a>(api: Api, body: &'a Value, lists: &mut Lists<'a>) -> (Vec<Block<'a>>, Marks) {
    let mut reader = Reader::default();
    let system = either(body, &["system", "instructions", "systemInstruction", "system_instruction"]);
    reader.content(Role::System, system.get("parts").unwrap_or(system));
    match &body[api.messages_key()] {
        Value::Array(messages) => {
            for (index, message) in messages.iter().enumerate() {
                reader.message = Some(index);
                match lists.added_by(index, message) {
                    Some(offers) if offers.is_empty() => {}
                    Some(offers) => reader.push(Role::System, None, message, Content::Tools(offers)),
                    None => reader.read_message(message),
                }
            }
        }
        text => {
            reader.message = Some(0);
            reader.content(Role::User, text);
        }
    }
    (reader.blocks, reader.stray_marks)
}

/// The blocks of the reply in a response, or in the events of a stream.
pub(super) fn of_response(response: &Value) -> Vec<Block<'_>> {
    let mut reader = Reader::default();
    for event in response.as_array().map_or(std::slice::from_ref(response), Vec::as_slice) {
        let replies = [
            either(&event["choices"][0], &["message", "delta"]),
            &event["candidates"][0]["content"],
            &event["output"]["message"],
            &event["content_block"],
            &event["contentBlockStart"]["start"],
        ];
        let replies = replies.into_iter().chain(items(&event["output"])).chain(items(&event["response"]["output"]));
        replies.chain(items(&event["content"])).for_each(|reply| reader.read_message(reply));
    }
    reader.blocks
}

#[derive(Default)]
struct Reader<'a> {
    blocks: Vec<Block<'a>>,
    stray_marks: Marks,
    message: Option<usize>,
    turn: usize,
    /// Calls that await a result, by id or else by name.
    unanswered: FxHashMap<&'a str, VecDeque<ToolCall<'a>>>,
    /// Calls by id that have had a result. One that is still running gets more.
    answered: FxHashMap<&'a str, ToolCall<'a>>,
}

impl<'a> Reader<'a> {
    fn read_message(&mut self, message: &'a Value) {
        let content = either(message, &["content", "parts"]);
        let role = match message["role"].as_str() {
            Some("tool" | "function") if message.get("parts").is_none() => {
                let result = result(message, &message["tool_call_id"], "", "content");
                return self.push(Role::Tool, None, message, result);
            }
            Some("system" | "developer") => Role::System,
            Some("assistant" | "model") => Role::Model,
            _ => Role::User,
        };
        let blocks_before = self.blocks.len();
        self.content(role, content);
        for entry in items(&message["tool_calls"]) {
            self.push(Role::Model, None, entry, call(&entry["id"], either(entry, &["function", "custom"])));
        }
        if self.blocks.len() > blocks_before {
            let legacy_call = &message["function_call"];
            if legacy_call.is_object() {
                self.push(Role::Model, None, legacy_call, call(&Value::Null, legacy_call));
            }
        } else if message.is_object() {
            // An item of the Responses API, which is a block without a message around it.
            self.push(role_of_item(message).unwrap_or(role), None, message, classify(message));
        }
    }

    fn content(&mut self, role: Role, content: &'a Value) {
        if let Some(text) = content.as_str() {
            return self.push(role, None, content, Content::Text(text));
        }
        for (index, block) in items(content).iter().enumerate() {
            if block.get("cachePoint").is_none() {
                self.push(role, Some(index), block, classify(block));
            } else {
                *self.blocks.last_mut().map_or(&mut self.stray_marks, |covered| &mut covered.marks) += Marks::on(block);
            }
        }
    }

    fn push(&mut self, mut role: Role, index: Option<usize>, value: &'a Value, mut content: Content<'a>) {
        let marks = Marks::within(value);
        match &mut content {
            Content::Call(call) => self.unanswered.entry(call.id.unwrap_or(call.name)).or_default().push_back(*call),
            Content::Result(result) => {
                role = Role::Tool;
                self.pair(result);
                result.original = result.digest(result.sent());
            }
            _ => {}
        }
        if role == Role::Model && self.blocks.last().is_none_or(|previous| previous.role != Role::Model) {
            self.turn += 1;
        }
        let digest = content.digest(role, value);
        self.blocks.push(Block { role, turn: self.turn, message: self.message, index, value, content, marks, digest });
    }

    fn pair(&mut self, result: &mut ToolResult<'a>) {
        let mut keys = [result.id, result.name].into_iter().flatten();
        let awaited = keys.find_map(|key| self.unanswered.get_mut(key)?.pop_front());
        if let Some(call) = awaited.or_else(|| self.answered.get(result.id?).copied()) {
            self.answered.extend(call.id.map(|id| (id, call)));
            result.name = Some(call.name);
            result.arguments = call.arguments;
            result.is_for_code |= call.is_from_code;
        }
        if result.is_for_code {
            result.pieces.clear();
        }
    }
}

fn role_of_item(item: &Value) -> Option<Role> {
    let kind = item["type"].as_str().filter(|_| item.get("role").is_none())?;
    let is_from_client = kind.ends_with("_output") || kind.ends_with("_response");
    Some(if is_from_client && item["execution"] != "server" { Role::Tool } else { Role::Model })
}

fn classify(block: &Value) -> Content<'_> {
    let text = |key: &str| block[key].as_str().unwrap_or_default();
    match block["type"].as_str() {
        Some("text" | "input_text" | "output_text") => Content::Text(text("text")),
        Some("tool_use") => call(&block["id"], block),
        Some("function_call" | "custom_tool_call") => call(&block["call_id"], block),
        Some("tool_result") => result(block, &block["tool_use_id"], "", "content"),
        Some("function_call_output" | "custom_tool_call_output" | "shell_call_output") => {
            result(block, &block["call_id"], "", "output")
        }
        Some("thinking" | "redacted_thinking") => Content::Thinking { text: text("thinking"), signed: true },
        Some("reasoning") => Content::Thinking { text: "", signed: false },
        Some(kind) if MEDIA_TYPES.contains(&kind) => Content::Media,
        Some(_) => Content::Other,
        None => classify_by_key(block),
    }
}

/// Gemini and Bedrock name a block's kind by its key.
fn classify_by_key(block: &Value) -> Content<'_> {
    if let Some((_, function)) = member(block, &FUNCTION_CALL) {
        call(either(function, &["id", "toolUseId"]), function)
    } else if let Some((key, response)) = member(block, &FUNCTION_RESPONSE) {
        result(response, &response["id"], key, "response")
    } else if let Some((key, outcome)) = member(block, &["toolResult"]) {
        result(outcome, &outcome["toolUseId"], key, "content")
    } else if let Some((_, reasoning)) = member(block, &["reasoningContent"]) {
        Content::Thinking { text: reasoning["reasoningText"]["text"].as_str().unwrap_or_default(), signed: true }
    } else if let Some(text) = block["text"].as_str() {
        if block["thought"] == true { Content::Thinking { text, signed: false } } else { Content::Text(text) }
    } else if member(block, &MEDIA_KEYS).is_some() {
        Content::Media
    } else {
        Content::Other
    }
}

fn call<'a>(id: &'a Value, function: &'a Value) -> Content<'a> {
    let arguments = either(function, &["arguments", "input", "args"]);
    let call =
        |name| Content::Call(ToolCall { id: id.as_str(), name, arguments, is_from_code: has_code_as_caller(function) });
    function["name"].as_str().map_or(Content::Other, call)
}

fn has_code_as_caller(block: &Value) -> bool {
    block["caller"]["type"].as_str().is_some_and(|caller| caller != "direct")
}

/// `holder` is the block, or its member `holder_key`; the output is in the holder's member `output_key`.
fn result<'a>(holder: &'a Value, id: &'a Value, holder_key: &str, output_key: &str) -> Content<'a> {
    let pointer = if holder_key.is_empty() { format!("/{output_key}") } else { format!("/{holder_key}/{output_key}") };
    let output = &holder[output_key];
    let mut has_attachments = !items(&holder["parts"]).is_empty();
    let mut pieces = Vec::new();
    for (index, part) in items(output).iter().enumerate() {
        let pieces_before = pieces.len();
        pieces.extend(pieces_of(part).map(|(key, value)| Piece { pointer: format!("{pointer}/{index}/{key}"), value }));
        has_attachments |= pieces.len() == pieces_before;
    }
    if output.is_string() || output.is_object() {
        pieces.push(Piece { pointer, value: output });
    }
    Content::Result(ToolResult {
        id: id.as_str(),
        name: holder["name"].as_str(),
        arguments: &Value::Null,
        is_error: holder["is_error"] == true || matches!(holder["status"].as_str(), Some("error" | "failed")),
        is_for_code: has_code_as_caller(holder),
        has_schema: false,
        has_attachments,
        pieces,
        replacement: None,
        original: Digest::default(),
    })
}

fn pieces_of(part: &Value) -> impl Iterator<Item = (&'static str, &Value)> {
    let members = ["text", "stdout", "stderr", "json"].into_iter().map(|key| (key, &part[key]));
    members.filter(|(key, value)| value.is_string() || (*key == "json" && (value.is_object() || value.is_array())))
}
