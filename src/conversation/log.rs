//! The entries of a log: a request with its response, or either alone.

use std::io::{self, Read};

use jiff::Timestamp;
use serde_json::Value;

use super::api::{either, items, member, number};
use super::{Api, Fault, Records, Request, Usage, messages};

/// One logged call.
#[derive(Debug)]
pub(crate) struct Entry<'a> {
    pub request: Option<Request<'a>>,
    /// The member of the line that holds the request; `None` if the line is the request.
    pub request_key: Option<&'static str>,
    pub usage: Option<Usage>,
    pub model: Option<&'a str>,
    line: &'a Value,
    /// Null if none was logged.
    response: &'a Value,
}

/// Calls `visit` with each entry of a log and its line number. A JSON array of entries counts as a log too.
pub(crate) fn read_log(input: impl Read, mut visit: impl FnMut(usize, Result<Entry<'_>, Fault>)) -> io::Result<()> {
    for record in Records::new(input) {
        let record = record?;
        match record.parse() {
            Ok(Value::Array(lines)) => lines.iter().for_each(|line| visit(record.line, Entry::of(line))),
            Ok(line) => visit(record.line, Entry::of(&line)),
            Err(fault) => visit(record.line, Err(fault)),
        }
    }
    Ok(())
}

impl<'a> Entry<'a> {
    pub(crate) fn of(line: &'a Value) -> Result<Self, Fault> {
        // Batch files call the request `body`, and wrap the response in another.
        let wrapped = member(line, &["request", "body"]).filter(|(_, body)| Api::of(body).is_some());
        let request = Request::of(wrapped.map_or(line, |(_, body)| body));
        let response = line.get("response").map_or(line, |response| response.get("body").unwrap_or(response));
        let usage = Usage::of(response).or_else(|| Usage::of(line));
        if request.is_none() && usage.is_none() {
            return Err(Fault::Shape);
        }
        let model = request.as_ref().and_then(|request| request.model).or_else(|| model_named_beside(line, response));
        let request = request.map(|request| Request { model, ..request });
        Ok(Self { request, request_key: wrapped.map(|(key, _)| key), usage, model, line, response })
    }

    pub(crate) fn conversation_id(&self) -> Option<&'a Value> {
        let keys = ["conversation_id", "conversationId", "conversation", "session_id", "thread_id"];
        member(self.line, &keys).map(|(_, id)| id)
    }

    pub(crate) fn response_id(&self) -> Option<&'a Value> {
        self.response.get("id")
    }

    /// Seconds since 1970, from RFC 3339 text (UTC if it has no offset) or a number of seconds or milliseconds.
    pub(crate) fn time(&self) -> Option<f64> {
        const FIRST_MILLISECOND_COUNT: f64 = 1e11;
        let keys = ["timestamp", "time", "ts", "created_at", "created"];
        let (_, time) = member(self.line, &keys).or_else(|| member(self.response, &keys))?;
        if let Some(count) = number(time) {
            return Some(if count >= FIRST_MILLISECOND_COUNT { count / 1e3 } else { count });
        }
        let text = time.as_str()?;
        let time: Timestamp = text.parse().or_else(|_| format!("{text}Z").parse()).ok()?;
        Some(time.as_duration().as_secs_f64())
    }

    /// The tools that the call needed, if the line is labelled.
    pub(crate) fn expected_tools(&self) -> Option<Vec<&'a str>> {
        match &self.line["expected_tools"] {
            Value::String(name) => Some(vec![name]),
            names => Some(names.as_array()?.iter().filter_map(Value::as_str).collect()),
        }
    }

    /// The tools that the response calls, in order.
    pub(crate) fn called_in_response(&self) -> Vec<&'a str> {
        messages::of_response(self.response).iter().filter_map(|block| Some(block.call()?.name)).collect()
    }
}

/// Gemini and Bedrock name the model in the URL, so it may be on the line or in the response only.
fn model_named_beside<'a>(line: &'a Value, response: &'a Value) -> Option<&'a str> {
    let events = items(response).iter().flat_map(|event| [event, &event["message"], &event["response"]]);
    let mut holders = [line, response].into_iter().chain(events);
    holders.find_map(|holder| either(holder, &["model", "modelId", "modelVersion", "model_version"]).as_str())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn times_are_read_in_every_usual_form() {
        let texts = ["2026-01-01T01:00:00+01:00", "2026-01-01T00:00:00Z", "2026-01-01 00:00:00.000"].map(Value::from);
        for time in texts.into_iter().chain([json!(1_767_225_600), json!(1_767_225_600_000_u64)]) {
            let line = json!({"timestamp": time, "request": {"input": "Hi"}});
            assert_eq!(Entry::of(&line).unwrap().time(), Some(1_767_225_600.0), "{time}");
        }
    }

    #[test]
    fn a_response_names_the_model_and_the_calls() {
        let line = json!({"request": {"contents": []}, "response": {
            "modelVersion": "gemini-2.5-flash",
            "candidates": [{"content": {"role": "model", "parts": [{"functionCall": {"name": "search"}}]}}]}});
        let entry = Entry::of(&line).unwrap();
        assert_eq!((entry.model, entry.called_in_response()), (Some("gemini-2.5-flash"), vec!["search"]));
    }

    #[test]
    fn other_json_is_no_entry() {
        assert!(matches!(Entry::of(&json!({"level": "info", "request": "GET /"})), Err(Fault::Shape)));
    }
}
