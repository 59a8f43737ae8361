//! How each API spells a request and an answer.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::exchange::{Answer, Call, Ending, Function, Prompt, no_arguments};

/// Our answers are short, but a model's reasoning counts against the limit too.
const MOST_OUTPUT: usize = 8192;
/// Some servers refuse a request whose input and limit together overrun a small context.
const MOST_OUTPUT_ELSEWHERE: usize = 4096;
const NOT_IN_A_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wire {
    Anthropic,
    /// Chat Completions.
    OpenAi,
    Gemini,
}

impl Wire {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "anthropic" => Some(Self::Anthropic),
            "openai" => Some(Self::OpenAi),
            "gemini" => Some(Self::Gemini),
            _ => None,
        }
    }

    pub fn home(self) -> &'static str {
        match self {
            Self::Anthropic => "https://api.anthropic.com",
            Self::OpenAi => "https://api.openai.com",
            Self::Gemini => "https://generativelanguage.googleapis.com",
        }
    }

    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        }
    }

    /// The API's usual root, and the path below it.
    pub fn route(self, model: &str) -> (&'static str, String) {
        match self {
            Self::Anthropic => ("/v1", "/messages".to_owned()),
            Self::OpenAi => ("/v1", "/chat/completions".to_owned()),
            Self::Gemini => {
                let name = utf8_percent_encode(model.strip_prefix("models/").unwrap_or(model), NOT_IN_A_NAME);
                ("/v1beta", format!("/models/{name}:generateContent"))
            }
        }
    }

    pub fn headers(self, key: Option<&str>) -> impl Iterator<Item = (&'static str, String)> {
        let version = (self == Self::Anthropic).then(|| ("anthropic-version", "2023-06-01".to_owned()));
        let key = key.map(|key| match self {
            Self::Anthropic => ("x-api-key", key.to_owned()),
            Self::OpenAi => ("authorization", format!("Bearer {key}")),
            Self::Gemini => ("x-goog-api-key", key.to_owned()),
        });
        version.into_iter().chain(key)
    }

    /// No temperature is set, since reasoning models refuse one.
    pub fn request(self, model: &str, is_hosted: bool, prompt: &Prompt<'_>) -> Value {
        let Prompt { system, user, tools } = prompt;
        let mut body = match self {
            Self::Anthropic => json!({
                "model": model, "max_tokens": MOST_OUTPUT, "system": system,
                "messages": [{"role": "user", "content": user}],
            }),
            Self::OpenAi => {
                // OpenAI's reasoning models refuse the old name, and Ollama knows no other.
                let (key, most) = if is_hosted {
                    ("max_completion_tokens", MOST_OUTPUT)
                } else {
                    ("max_tokens", MOST_OUTPUT_ELSEWHERE)
                };
                let messages = json!([{"role": "system", "content": system}, {"role": "user", "content": user}]);
                json!({"model": model, key: most, "messages": messages})
            }
            Self::Gemini => json!({
                "systemInstruction": {"parts": [{"text": system}]},
                "contents": [{"role": "user", "parts": [{"text": user}]}],
                "generationConfig": {"maxOutputTokens": MOST_OUTPUT},
            }),
        };
        let mut declared: Vec<_> = tools.iter().map(|tool| self.declare(tool)).collect();
        if let Some(last) = declared.last_mut() {
            if self == Self::Anthropic {
                // The other two cache a repeated list of tools unasked.
                last["cache_control"] = json!({"type": "ephemeral"});
            }
            body["tools"] =
                if self == Self::Gemini { json!([{"functionDeclarations": declared}]) } else { declared.into() };
        }
        body
    }

    fn declare(self, tool: &Function<'_>) -> Value {
        let mut declared = json!({"name": tool.name});
        if let Some(description) = tool.description {
            declared["description"] = description.into();
        }
        let schema_key = match self {
            Self::Anthropic => "input_schema",
            Self::OpenAi => "parameters",
            Self::Gemini => "parametersJsonSchema",
        };
        declared[schema_key] = tool.parameters.clone();
        if tool.is_strict && self != Self::Gemini {
            declared["strict"] = true.into();
        }
        if self == Self::OpenAi { json!({"type": "function", "function": declared}) } else { declared }
    }

    /// `None` if the body is no answer of this API.
    pub fn answer(self, body: &Value) -> Option<Answer> {
        match self {
            Self::Anthropic => anthropic_answer(body),
            Self::OpenAi => openai_answer(body),
            Self::Gemini => gemini_answer(body),
        }
    }
}

fn anthropic_answer(body: &Value) -> Option<Answer> {
    let blocks = body["content"].as_array()?;
    let uses = blocks.iter().filter(|block| block["type"] == "tool_use");
    let ending = match body["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded" | "pause_turn") => Ending::CutOff,
        Some("refusal") => Ending::Refused,
        _ => Ending::Complete,
    };
    let calls = uses.filter_map(|block| call(block, "input")).collect();
    Some(Answer { text: text_of(blocks), calls, ending, input_tokens: None })
}

fn openai_answer(body: &Value) -> Option<Answer> {
    let choice = &body["choices"][0];
    let message = choice.get("message")?;
    let ending = match choice["finish_reason"].as_str() {
        _ if message["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty()) => Ending::Refused,
        Some("content_filter") => Ending::Refused,
        Some("length") => Ending::CutOff,
        Some("error") => return None,
        _ => Ending::Complete,
    };
    let text = message["content"].as_str().map_or_else(|| text_of(items(&message["content"])), str::to_owned);
    let calls = items(&message["tool_calls"]).iter().filter_map(|entry| call(&entry["function"], "arguments"));
    Some(Answer { text, calls: calls.collect(), ending, input_tokens: None })
}

fn gemini_answer(body: &Value) -> Option<Answer> {
    if body["promptFeedback"]["blockReason"].is_string() {
        return Some(Answer { ending: Ending::Refused, ..Answer::default() });
    }
    let candidate = body["candidates"].get(0)?;
    let parts = items(&candidate["content"]["parts"]);
    let ending = match candidate["finishReason"].as_str() {
        // A call that Gemini could not parse is the model's own mistake: an answer with no call in it.
        None | Some("STOP" | "MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL") => Ending::Complete,
        Some("MAX_TOKENS") => Ending::CutOff,
        Some(_) => Ending::Refused,
    };
    let calls = parts.iter().filter_map(|part| call(&part["functionCall"], "args")).collect();
    Some(Answer { text: text_of(parts), calls, ending, input_tokens: None })
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text_of(parts: &[Value]) -> String {
    parts.iter().filter(|part| part["thought"] != true).filter_map(|part| part["text"].as_str()).collect()
}

fn call(holder: &Value, arguments_key: &str) -> Option<Call> {
    let arguments = match &holder[arguments_key] {
        Value::Null => no_arguments(),
        Value::String(text) if text.trim().is_empty() => no_arguments(),
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
        value => value.clone(),
    };
    Some(Call { tool: holder["name"].as_str()?.to_owned(), arguments })
}
