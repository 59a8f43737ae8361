//! Random conversations, written out for each API.

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

const SUBJECTS: [&str; 12] =
    ["weather", "orders", "mail", "files", "tests", "invoices", "flights", "alarms", "photos", "music", "maps", "news"];
/// Stands for a number that no float or integer type holds, which `body` puts in its place.
const BIG_NUMBER_MARK: &str = "<big>";
pub const BIG_NUMBER: &str = "123456789012345678901234567890.10";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Bedrock,
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub api: Api,
    pub model: Option<&'static str>,
    system: String,
    /// The tools, as indices into `SUBJECTS`.
    pub tools: Vec<usize>,
    pub deferred: Option<usize>,
    /// The client's own markers: a place in the tool list, whether on the system prompt, and whether for an hour.
    pub markers: (Option<usize>, bool, bool),
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub thinks: bool,
    /// The tools called, with the parts of their results. With none, the model answers and the user writes again.
    calls: Vec<(usize, Vec<Part>)>,
    next_subject: usize,
}

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    Rows(usize),
    Image,
}

const MODELS: [(Api, Option<&str>); 11] = [
    (Api::Chat, Some("gpt-4o")),
    (Api::Chat, Some("gpt-5.6")),
    (Api::Responses, Some("gpt-5")),
    (Api::Responses, Some("gpt-5.6")),
    (Api::Anthropic, Some("claude-sonnet-4-6")),
    (Api::Anthropic, Some("claude-opus-5-5")),
    (Api::Anthropic, Some("claude-not-yet-released")),
    (Api::Gemini, None),
    (Api::Bedrock, None),
    (Api::Bedrock, Some("us.anthropic.claude-sonnet-4-5-20250929-v1:0")),
    (Api::Bedrock, Some("us.amazon.nova-pro-v1:0")),
];

pub fn any_conversation() -> impl Strategy<Value = Conversation> {
    let line = prop_oneof!["[a-c \n\"\\\\é界🦀…]{0,24}", "(FAILED t|error: e|id_|\\[pruned: )[0-9]{3}\n"];
    let text = (line, prop_oneof![0..4_usize, 0..120_usize]).prop_map(|(line, times)| line.repeat(times));
    let part =
        prop_oneof![6 => text.prop_map(Part::Text), 1 => (0..150_usize).prop_map(Part::Rows), 1 => Just(Part::Image)];
    let turn = (prop::bool::weighted(0.2), vec((0..12_usize, vec(part, 1..4)), 0..3), 0..12_usize);
    let turns = vec(turn.prop_map(|(thinks, calls, next_subject)| Turn { thinks, calls, next_subject }), 0..10);
    let tools = prop::sample::subsequence((0..12).collect::<Vec<_>>(), 2..12).prop_shuffle();
    let markers = (prop::option::weighted(0.4, 0..12_usize), any::<bool>(), any::<bool>());
    let system = prop_oneof![Just(1), Just(600)].prop_map(|times| "Be brief. ".repeat(times));
    (prop::sample::select(&MODELS[..]), system, tools, prop::option::weighted(0.3, 0..12_usize), markers, turns)
        .prop_map(|((api, model), system, tools, deferred, markers, turns)| Conversation {
            api,
            model,
            system,
            tools,
            deferred,
            markers,
            turns,
        })
}

impl Conversation {
    /// The text of the request that follows `turns` replies.
    pub fn body(&self, turns: usize) -> String {
        let mut messages =
            vec![self.said("user", &format!("Check the {}.", SUBJECTS[*self.tools.iter().min().unwrap()]))];
        for (number, turn) in self.turns[..turns].iter().enumerate() {
            messages.extend(self.exchange(number, turn));
        }
        let (tools, marker) = (self.tool_list(), self.marker().filter(|_| self.markers.1));
        let mut body = match self.api {
            Api::Chat => {
                messages.insert(0, self.said("system", &self.system));
                json!({"messages": messages, "tools": tools})
            }
            Api::Responses => json!({"instructions": self.system, "input": messages, "tools": tools}),
            Api::Anthropic => {
                let marked =
                    marker.map(|marker| json!([{"type": "text", "text": self.system, "cache_control": marker}]));
                json!({"system": marked.unwrap_or(json!(self.system)), "messages": messages, "tools": tools})
            }
            Api::Gemini => {
                json!({"systemInstruction": {"parts": [{"text": self.system}]}, "contents": messages, "tools": tools})
            }
            Api::Bedrock => {
                let point = marker.map(|marker| json!({"cachePoint": marker}));
                let system: Value = [json!({"text": self.system})].into_iter().chain(point).collect();
                json!({"system": system, "messages": messages, "toolConfig": {"tools": tools}})
            }
        };
        if let Some(model) = self.model {
            body[if self.api == Api::Bedrock { "modelId" } else { "model" }] = model.into();
        }
        body["x-unknown"] = BIG_NUMBER_MARK.into();
        body.to_string().replace(&format!("{BIG_NUMBER_MARK:?}"), BIG_NUMBER)
    }

    pub fn takes_signed_thinking(&self) -> bool {
        matches!(self.api, Api::Anthropic | Api::Bedrock)
    }

    fn marker(&self) -> Option<Value> {
        let kind = if self.api == Api::Bedrock { "default" } else { "ephemeral" };
        self.takes_signed_thinking().then(|| json!({"type": kind, "ttl": if self.markers.2 { "1h" } else { "5m" }}))
    }

    fn tool_list(&self) -> Vec<Value> {
        let mut list = Vec::new();
        for (place, &tool) in self.tools.iter().enumerate() {
            let name = tool_name(tool);
            let description =
                format!("Get the {}. {}", SUBJECTS[tool], "It is a handy tool for many jobs. ".repeat(tool));
            let schema =
                json!({"type": "object", "title": "Input", "properties": {"q": {"type": "string", "title": "Q"}}});
            let function = json!({"name": name, "description": description, "parameters": schema});
            let mut entry = match self.api {
                Api::Chat => json!({"type": "function", "function": function}),
                Api::Responses => {
                    json!({"type": "function", "name": name, "description": description, "parameters": schema})
                }
                Api::Anthropic => json!({"name": name, "description": description, "input_schema": schema}),
                Api::Gemini => function,
                Api::Bedrock => {
                    json!({"toolSpec": {"name": name, "description": description, "inputSchema": {"json": schema}}})
                }
            };
            match self.marker().filter(|_| self.markers.0 == Some(place)) {
                Some(marker) if self.api == Api::Bedrock => {
                    list.push(std::mem::replace(&mut entry, json!({"cachePoint": marker})))
                }
                Some(marker) => entry["cache_control"] = marker,
                None if self.deferred == Some(tool) && self.api == Api::Anthropic => {
                    entry["defer_loading"] = true.into()
                }
                None => {}
            }
            list.push(entry);
        }
        if self.api != Api::Gemini {
            return list;
        }
        let (first, rest) = list.split_at(self.markers.0.unwrap_or(list.len()).clamp(1, list.len()));
        let shared = (!rest.is_empty()).then(|| json!({"function_declarations": rest, "googleSearch": {}}));
        [json!({"functionDeclarations": first})].into_iter().chain(shared).collect()
    }

    fn said(&self, role: &str, text: &str) -> Value {
        match self.api {
            Api::Gemini => json!({"role": role.replace("assistant", "model"), "parts": [{"text": text}]}),
            Api::Bedrock => json!({"role": role, "content": [{"text": text}]}),
            _ => json!({"role": role, "content": text}),
        }
    }

    fn exchange(&self, number: usize, turn: &Turn) -> Vec<Value> {
        if turn.calls.is_empty() {
            let request = format!("Now the {}. {}", SUBJECTS[turn.next_subject], "Please. ".repeat(number * 20));
            return vec![self.said("assistant", &"Done. ".repeat(200)), self.said("user", &request)];
        }
        let pairs = turn.calls.iter().enumerate().map(|(index, (tool, parts))| {
            // Mostly the tool that the user asked for, as a model that was sent few tools would.
            let tool = if *tool < 9 { self.tools.iter().min() } else { self.tools.iter().max() }.unwrap();
            self.call_and_result(&format!("call_{number}_{index}"), &tool_name(*tool), parts)
        });
        let (mut calls, results): (Vec<_>, Vec<_>) = pairs.unzip();
        let thinking = match self.api {
            Api::Anthropic => Some(json!({"type": "thinking", "thinking": "Hm. ".repeat(300), "signature": "c2ln"})),
            Api::Bedrock => Some(json!({"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": "c2ln"}}})),
            Api::Responses => {
                Some(json!({"type": "reasoning", "summary": [], "encrypted_content": "ZW5j".repeat(300)}))
            }
            Api::Chat | Api::Gemini => None,
        };
        calls.splice(0..0, thinking.filter(|_| turn.thinks));
        match self.api {
            Api::Chat => [vec![json!({"role": "assistant", "content": null, "tool_calls": calls})], results].concat(),
            Api::Responses => [calls, results].concat(),
            Api::Gemini => vec![json!({"role": "model", "parts": calls}), json!({"role": "user", "parts": results})],
            _ => vec![json!({"role": "assistant", "content": calls}), json!({"role": "user", "content": results})],
        }
    }

    fn call_and_result(&self, id: &str, name: &str, parts: &[Part]) -> (Value, Value) {
        let (args, output) = (json!({"q": id, "n": BIG_NUMBER_MARK}), self.output(parts));
        match self.api {
            Api::Chat => (
                json!({"id": id, "type": "function", "function": {"name": name, "arguments": "{}"}}),
                json!({"role": "tool", "tool_call_id": id, "content": output}),
            ),
            Api::Responses => (
                json!({"type": "function_call", "call_id": id, "name": name, "arguments": "{}"}),
                json!({"type": "function_call_output", "call_id": id, "output": output}),
            ),
            Api::Anthropic => (
                json!({"type": "tool_use", "id": id, "name": name, "input": args}),
                json!({"type": "tool_result", "tool_use_id": id, "content": output, "x-unknown": 1}),
            ),
            Api::Gemini => (
                json!({"functionCall": {"name": name, "args": args}, "thoughtSignature": "c2ln".repeat(300)}),
                json!({"functionResponse": {"name": name, "response": {"output": output}}}),
            ),
            Api::Bedrock => (
                json!({"toolUse": {"toolUseId": id, "name": name, "input": args}}),
                json!({"toolResult": {"toolUseId": id, "content": output}}),
            ),
        }
    }

    fn output(&self, parts: &[Part]) -> Value {
        let rows = |count: usize| json!({"rows": vec![json!({"id": count, "state": "open"}); count], "total": count});
        let image = "aW1n".repeat(400);
        let text = |text: &str| match self.api {
            Api::Responses => json!({"type": "input_text", "text": format!("> {text}")}),
            Api::Gemini | Api::Bedrock => json!({"text": format!("> {text}")}),
            _ => json!({"type": "text", "text": format!("> {text}")}),
        };
        let block = |part: &Part| match (part, self.api) {
            (Part::Text(content), _) => text(content),
            (Part::Rows(count), Api::Gemini | Api::Bedrock) => json!({"json": rows(*count)}),
            (Part::Rows(count), _) => text(&rows(*count).to_string()),
            (Part::Image, Api::Anthropic) => json!({"type": "image", "source": {"type": "base64", "data": image}}),
            (Part::Image, Api::Responses) => json!({"type": "input_image", "image_url": image}),
            (Part::Image, Api::Bedrock) => json!({"image": {"format": "png", "source": {"bytes": image}}}),
            (Part::Image, _) => text("An image."),
        };
        match parts {
            [Part::Text(text)] if self.api != Api::Bedrock => json!(text),
            _ => parts.iter().map(block).collect(),
        }
    }
}

fn tool_name(tool: usize) -> String {
    format!("get_{}", SUBJECTS[tool])
}
