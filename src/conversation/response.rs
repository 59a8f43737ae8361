//! The forms in which a response is logged: whole, as an error, as events or as their raw text.

use serde_json::{Deserializer, Value};

use super::api::{either, number};
use super::usage::Usage;

/// Parses a response that was logged as the text on the wire, or as the pieces of that text.
pub(super) fn parse_in_place(response: &mut Value) {
    let parsed = match &*response {
        Value::String(text) => parse(text),
        Value::Array(pieces) => joined(pieces).as_deref().and_then(parse),
        _ => None,
    };
    if let Some(parsed) = parsed {
        *response = parsed;
    }
}

/// Pieces are cut anywhere and keep their line ends, or else each is a line or an event's data.
fn joined(pieces: &[Value]) -> Option<String> {
    let text_of = |piece: &Value| match piece.get("data") {
        Some(Value::String(data)) => Some(data.clone()),
        Some(data) => Some(data.to_string()),
        None => piece.as_str().map(str::to_owned),
    };
    let texts: Vec<String> = pieces.iter().map(text_of).collect::<Option<_>>()?;
    Some(texts.join(if texts.iter().any(|text| text.contains('\n')) { "" } else { "\n\n" }))
}

/// Reads server-sent events or plain JSON. `None` for other text, such as the model's reply alone.
fn parse(text: &str) -> Option<Value> {
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
    let has_data = lines.iter().any(|line| line.starts_with("data:"));
    let mut events = Vec::new();
    for event in lines.split(|line| line.trim().is_empty()) {
        let data = event.iter().filter_map(|&line| if has_data { line.strip_prefix("data:") } else { Some(line) });
        let data = data.collect::<Vec<_>>().join("\n");
        // `[DONE]` is no JSON, nor is the last event of a stream that broke off.
        events.extend(Deserializer::from_str(&data).into_iter::<Value>().map_while(Result::ok));
    }
    let response = if events.len() == 1 && !has_data { events.pop()? } else { Value::Array(events) };
    let is_streamed = response.as_array().is_some_and(|events| events.iter().any(is_event) || is_error(&response));
    (is_streamed || Usage::of(&response).is_some() || response["error"].is_object()).then_some(response)
}

/// Whether a response, or an event of a streamed one, reports a failure.
pub(super) fn is_error(response: &Value) -> bool {
    const FIRST_ERROR_STATUS: f64 = 400.0;
    let Value::Object(members) = response else {
        return response.as_array().is_some_and(|events| events.iter().any(is_error));
    };
    let error = either(response, &["error", "Error", "__type"]);
    // Bedrock names the error in a header, and sends only its message.
    let is_bare_message = members.len() == 1 && either(response, &["message", "Message"]).is_string();
    let is_exception_event = members.iter().any(|(key, value)| key.ends_with("Exception") && value.is_object());
    error.is_object()
        || is_exception_event
        || error.as_str().is_some_and(|text| !text.is_empty())
        || is_bare_message
        || matches!(response["type"].as_str(), Some("error" | "response.failed" | "errored" | "canceled" | "expired"))
        || number(either(response, &["status_code", "status"])).is_some_and(|status| status >= FIRST_ERROR_STATUS)
}

/// Whether the elements of an array are the events of one response, and not entries of a log.
pub(super) fn is_stream(elements: &[Value]) -> bool {
    elements.iter().any(is_event) || is_gemini_stream(elements)
}

fn is_event(element: &Value) -> bool {
    let kind = element["type"].as_str().unwrap_or_default();
    matches!(kind, "message_start" | "message_delta")
        || kind.starts_with("response.")
        || element["choices"][0].get("delta").is_some()
        || element["object"] == "chat.completion.chunk"
        || either(element, &["messageStart", "contentBlockDelta", "messageStop"]).is_object()
}

/// Gemini's chunks look like whole responses. They share an id or, without one, the input and a single end.
fn is_gemini_stream(elements: &[Value]) -> bool {
    let usage = |chunk| either(chunk, &["usageMetadata", "usage_metadata"]);
    if !elements.iter().all(|chunk| usage(chunk).is_object() || chunk["candidates"].is_array()) {
        return false;
    }
    let ids = elements.iter().map(|chunk| either(chunk, &["responseId", "response_id"]));
    let inputs = elements.iter().map(|chunk| either(usage(chunk), &["promptTokenCount", "prompt_token_count"]));
    let ends =
        elements.iter().filter(|chunk| either(&chunk["candidates"][0], &["finishReason", "finish_reason"]).is_string());
    agree(ids).unwrap_or_else(|| agree(inputs) == Some(true) && ends.count() <= 1)
}

/// Whether the values that are not null are all the same; `None` if there are none.
fn agree<'a>(values: impl Iterator<Item = &'a Value>) -> Option<bool> {
    let mut stated = values.filter(|value| !value.is_null());
    let first = stated.next()?;
    Some(stated.all(|value| value == first))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parsed(mut response: Value) -> Value {
        parse_in_place(&mut response);
        response
    }

    #[test]
    fn a_stream_reads_the_same_however_its_text_was_logged() {
        let events = json!([{"choices": [{"delta": {"content": "data: é"}}]}, {"usage": {"prompt_tokens": 7}}]);
        let (first, last) = (&events[0], &events[1]);
        let wire = format!(": ping\n\nevent: a\ndata: {first}\n\ndata: ping\n\ndata:{last}\n\ndata: [DONE]\n\n");
        for logged in [
            json!(wire),
            json!(wire.replace('\n', "\r\n")),
            json!(wire.replace("\n\n", "\n").replace("data: ping\n", "")),
            json!(wire.replace("\"usage\":", "\"usage\":\ndata: ")),
            json!(wire.replace("[DONE]\n\n", "{\"cut")),
            json!([wire[..30], wire[30..]]),
            json!(wire.lines().collect::<Vec<_>>()),
            json!([{"event": "a", "data": first}, {"data": last.to_string()}]),
            json!(format!("{first}\n{last}\n")),
            json!(format!("{events:#}")),
        ] {
            assert_eq!(parsed(logged.clone()), events, "{logged}");
        }
    }

    #[test]
    fn a_reply_logged_as_text_stays_text() {
        for reply in ["Done.", "data: 12", r#"{"message": "Hello"}"#, r#"{"status": 404}"#, ""] {
            assert_eq!(parsed(json!(reply)), reply);
        }
    }
}
