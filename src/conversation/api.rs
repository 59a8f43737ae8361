//! Which API a request body is written for.

use serde_json::Value;

use crate::tool::Provider;

/// The request formats that are understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Api {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Bedrock,
}

impl Api {
    /// Tells the API from the shape of a body; `None` if it is no request.
    pub(crate) fn of(body: &Value) -> Option<Self> {
        if body["contents"].is_array() {
            Some(Self::Gemini)
        } else if body["input"].is_array() || body["input"].is_string() {
            Some(Self::Responses)
        } else {
            body["messages"].as_array().map(|messages| Self::of_messages(body, messages))
        }
    }

    /// Three APIs share `messages`. Tools and the opening are asked first: they stay the same as a conversation grows.
    fn of_messages(body: &Value, messages: &[Value]) -> Self {
        let has = |keys: &[&str]| keys.iter().any(|key| !body[key].is_null());
        let tool_has = |key: &str| items(&body["tools"]).iter().any(|tool| tool.get(key).is_some());
        let opens_with_system = messages.first().is_some_and(|first| first["role"] == "system");
        if has(&["toolConfig", "inferenceConfig", "modelId"]) || body["system"][0].as_object().is_some_and(is_untyped) {
            Self::Bedrock
        } else if has(&["functions", "max_completion_tokens"]) || tool_has("function") {
            Self::Chat
        } else if has(&["system", "anthropic_version", "thread"]) || tool_has("input_schema") {
            Self::Anthropic
        } else if opens_with_system {
            Self::Chat
        } else if let Some(api) = messages.iter().find_map(Self::of_message) {
            api
        } else if body["model"].as_str().is_some_and(|model| model.starts_with("claude")) {
            Self::Anthropic
        } else {
            Self::Chat
        }
    }

    fn of_message(message: &Value) -> Option<Self> {
        if message.get("tool_calls").is_some() || matches!(message["role"].as_str(), Some("tool" | "developer")) {
            return Some(Self::Chat);
        }
        items(&message["content"]).iter().find_map(|block| match block["type"].as_str() {
            Some("tool_use" | "tool_result" | "thinking" | "redacted_thinking" | "image") => Some(Self::Anthropic),
            Some(_) => None,
            None => block.is_object().then_some(Self::Bedrock),
        })
    }

    pub(crate) fn provider(self) -> Provider {
        match self {
            Self::Chat | Self::Responses => Provider::OpenAi,
            Self::Anthropic => Provider::Anthropic,
            Self::Gemini => Provider::Gemini,
            Self::Bedrock => Provider::Bedrock,
        }
    }

    /// The member that holds the conversation.
    pub(crate) fn messages_key(self) -> &'static str {
        match self {
            Self::Chat | Self::Anthropic | Self::Bedrock => "messages",
            Self::Responses => "input",
            Self::Gemini => "contents",
        }
    }

    /// The name that reports use.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Chat => "openai-chat",
            Self::Responses => "openai-responses",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
            Self::Bedrock => "bedrock",
        }
    }
}

fn is_untyped(block: &serde_json::Map<String, Value>) -> bool {
    !block.contains_key("type")
}

/// The elements of an array; none for any other value.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A number, also if it is written as a string.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number| number.is_finite())
}

/// The first of `keys` that is present and not null, with its value. Gemini takes two spellings of every key.
pub(super) fn member<'a>(object: &'a Value, keys: &[&'static str]) -> Option<(&'static str, &'a Value)> {
    keys.iter().map(|&key| (key, &object[key])).find(|(_, value)| !value.is_null())
}

/// The value of the first of `keys` that is present, or null.
pub(super) fn either<'a>(object: &'a Value, keys: &[&'static str]) -> &'a Value {
    member(object, keys).map_or(&Value::Null, |(_, value)| value)
}
