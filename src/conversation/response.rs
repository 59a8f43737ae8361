//! Telling errors and streams from ordinary responses.

use serde_json::Value;

use super::api::{either, number};

/// Whether a response, or an event of a streamed one, reports a failure.
pub(super) fn is_error(response: &Value) -> bool {
    const FIRST_ERROR_STATUS: f64 = 400.0;
    let Value::Object(members) = response else {
        return response.as_array().is_some_and(|events| events.iter().any(is_error));
    };
    let error = either(response, &["error", "Error", "__type"]);
    // Bedrock names the error in a header, and sends only its message.
    let is_bare_message = members.len() == 1 && either(response, &["message", "Message"]).is_string();
    error.is_object()
        || error.as_str().is_some_and(|text| !text.is_empty())
        || is_bare_message
        || matches!(response["type"].as_str(), Some("error" | "response.failed"))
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
