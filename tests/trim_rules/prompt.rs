//! Reads a request as its provider would, without the code under test.

use serde_json::{Value, json};

const MARKER_KEYS: [&str; 3] = ["cache_control", "prompt_cache_breakpoint", "cachePoint"];

/// The tools, the system prompt and the messages, in the order of the prompt.
pub fn sections(body: &Value) -> [Vec<Value>; 3] {
    let under = |pointers: &[&str]| match pointers.iter().find_map(|pointer| body.pointer(pointer)) {
        Some(Value::Array(items)) => items.clone(),
        Some(Value::String(text)) => vec![json!({"type": "text", "text": text})],
        other => other.into_iter().cloned().collect(),
    };
    [
        under(&["/tools", "/toolConfig/tools"]),
        under(&["/system", "/instructions", "/systemInstruction"]),
        under(&["/messages", "/input", "/contents"]),
    ]
}

/// Every object within `values`, parents first.
pub fn objects(values: &[Value]) -> Vec<&Value> {
    fn collect<'a>(value: &'a Value, found: &mut Vec<&'a Value>) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| collect(item, found)),
            Value::Object(members) => {
                found.push(value);
                members.values().for_each(|member| collect(member, found));
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    values.iter().for_each(|value| collect(value, &mut found));
    found
}

/// Each cache marker in order, with the object that carries it.
pub fn markers(body: &Value) -> Vec<(Value, Value)> {
    let prompt = sections(body).concat();
    let marker = |object: &Value| MARKER_KEYS.iter().find_map(|key| object.get(key)).cloned();
    objects(&prompt).into_iter().filter_map(|object| Some((marker(object)?, object.clone()))).collect()
}

/// The names that occur in `values`: those defined in a tool list, or those called in messages.
pub fn names(values: &[Value]) -> Vec<String> {
    objects(values).iter().filter_map(|object| object["name"].as_str()).map(str::to_owned).collect()
}

/// What the model is sent: no markers, and a list of one plain text spelled as that text.
pub fn unmarked(value: &Value) -> Value {
    match value {
        Value::Array(items) => {
            let items: Vec<_> = items.iter().filter(|item| item.get("cachePoint").is_none()).map(unmarked).collect();
            match &items[..] {
                [only]
                    if only["type"].is_string() && only["text"].is_string() && only.as_object().unwrap().len() == 2 =>
                {
                    only["text"].clone()
                }
                _ => items.into(),
            }
        }
        Value::Object(members) => {
            let members = members.iter().filter(|(key, _)| !MARKER_KEYS.contains(&key.as_str()));
            members.map(|(key, member)| (key.clone(), unmarked(member))).collect()
        }
        _ => value.clone(),
    }
}

/// The whole prompt as a cache compares it, one text for each tool, system block and message.
pub fn as_cached(body: &Value) -> Vec<String> {
    let items = sections(body).concat().into_iter().filter(|item| item.get("cachePoint").is_none());
    items.map(|item| unmarked(&item).to_string()).collect()
}

/// Moves the texts and the JSON of every tool result in `value` to `outputs`, and leaves their kind in their place.
pub fn take_outputs(value: &mut Value, outputs: &mut Vec<Vec<Value>>) {
    let is_result =
        ["tool_call_id", "tool_use_id", "toolUseId", "call_id", "response"].iter().any(|key| value.get(key).is_some());
    let key = ["content", "output", "response"].into_iter().find(|key| is_result && value.get(key).is_some());
    let take = |piece: &mut Value| {
        let kind = if piece.is_string() {
            "text"
        } else if piece.is_object() {
            "object"
        } else {
            "other"
        };
        std::mem::replace(piece, kind.into())
    };
    match (key, value) {
        (Some(key), result) => outputs.push(match &mut result[key] {
            Value::Array(parts) => {
                let members = parts.iter_mut().filter_map(Value::as_object_mut).flatten();
                members
                    .filter(|(key, _)| matches!(key.as_str(), "text" | "json"))
                    .map(|(_, piece)| take(piece))
                    .collect()
            }
            whole => vec![take(whole)],
        }),
        (None, Value::Array(items)) => items.iter_mut().for_each(|item| take_outputs(item, outputs)),
        (None, Value::Object(members)) => members.values_mut().for_each(|member| take_outputs(member, outputs)),
        _ => {}
    }
}
