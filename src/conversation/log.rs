//! The entries of a log: a request with its response, or either alone.

use jiff::Timestamp;
use jiff::fmt::rfc2822;
use serde_json::Value;

use super::api::{Api, either, member, number};
use super::fault::RecordFault;
use super::request::Request;
use super::usage::{self, BilledPass, Usage, holders};
use super::{messages, response, terms};
use crate::tokens::Terms;

/// One logged call.
#[derive(Debug)]
pub(crate) struct LogEntry<'a> {
    pub request: Option<Request<'a>>,
    /// The member of the line that holds the request; `None` if the line is the request.
    pub request_key: Option<&'static str>,
    pub usage: Option<Usage>,
    /// Whether the response is an error without usage, so that nothing was billed.
    pub has_failed: bool,
    pub model: Option<&'a str>,
    is_in_batch: bool,
    line: &'a Value,
    /// Null if none was logged.
    response: &'a Value,
}

/// The request on a line, with the member that holds it. Each provider's batch files have their own name for that.
pub(super) fn request_on(line: &Value) -> Option<(Option<&'static str>, &Value)> {
    let wrapped =
        member(line, &["request", "body", "params", "modelInput"]).filter(|(_, body)| Api::of(body).is_some());
    wrapped.map(|(key, body)| (Some(key), body)).or_else(|| Api::of(line).map(|_| (None, line)))
}

/// Batch files, transcripts and Bedrock's SDK each put a wrapper around the response.
fn response_on(line: &Value) -> &Value {
    if let Some(response) = line.get("response") {
        return response.get("body").or(response.get("stream")).unwrap_or(response);
    }
    let wrapped = [&line["result"]["message"], &line["modelOutput"], &line["message"]];
    wrapped.into_iter().find(|response| Usage::of(response).is_some()).unwrap_or(line)
}

/// What ties a request in a batch file to its result. Gemini's `key` is too common a name to count on other lines.
pub(super) fn batch_id(line: &Value) -> Option<&Value> {
    let is_gemini = line["request"]["contents"].is_array() || line["response"]["candidates"].is_array();
    let has_two_members = line.as_object().is_some_and(|members| members.len() == 2);
    let key = line.get("key").filter(|_| is_gemini && has_two_members);
    member(line, &["custom_id", "recordId"]).map(|(_, id)| id).or(key)
}

fn usage_on(line: &Value) -> Option<Usage> {
    Usage::of(response_on(line)).or_else(|| Usage::of(line))
}

fn has_error(line: &Value) -> bool {
    [line, &line["response"], &line["result"], response_on(line)].into_iter().any(response::is_error)
}

fn conversation_on(line: &Value) -> Option<&Value> {
    member(line, &["conversation_id", "conversationId", "conversation", "session_id", "thread_id"]).map(|(_, id)| id)
}

pub(super) fn is_unanswered(line: &Value) -> bool {
    request_on(line).is_some() && line["response"].is_null() && usage_on(line).is_none() && !has_error(line)
}

/// Whether `answer` is a bare response that can belong to the request on `line`.
pub(super) fn answers(answer: &Value, line: &Value) -> bool {
    let agree_on = |id: fn(&Value) -> Option<&Value>| id(answer).zip(id(line)).is_none_or(|(a, b)| a == b);
    request_on(answer).is_none()
        && agree_on(conversation_on)
        && agree_on(batch_id)
        && (usage_on(answer).is_some() || has_error(answer))
}

impl<'a> LogEntry<'a> {
    pub(crate) fn of(line: &'a Value) -> Result<Self, RecordFault> {
        Self::joining(line, line)
    }

    /// The request on `line` with the response on `answer`.
    pub(super) fn joining(line: &'a Value, answer: &'a Value) -> Result<Self, RecordFault> {
        let (request_key, body) = request_on(line).unzip();
        let (request, response, usage) = (body.and_then(Request::of), response_on(answer), usage_on(answer));
        let has_failed = usage.is_none() && has_error(answer);
        if request.is_none() && usage.is_none() && !has_failed {
            return Err(RecordFault::Shape);
        }
        let model = request.as_ref().and_then(|request| request.model).or_else(|| model_named_beside(line, response));
        let request = request.map(|request| Request { model, ..request });
        let is_in_batch = batch_id(line).or(batch_id(answer)).is_some();
        Ok(Self { request, request_key: request_key.flatten(), usage, has_failed, model, is_in_batch, line, response })
    }

    pub(crate) fn conversation_id(&self) -> Option<&'a Value> {
        conversation_on(self.line)
    }

    pub(crate) fn response_id(&self) -> Option<&'a Value> {
        let mut ids = holders(self.response).map(|holder| either(holder, &["responseId", "response_id", "id"]));
        ids.find(|id| id.as_str().is_some_and(|id| !id.is_empty()))
    }

    /// The passes that make up the usage, if the response lists any.
    pub(crate) fn passes(&self) -> Vec<BilledPass<'a>> {
        usage::passes(self.response)
    }

    pub(crate) fn terms(&self) -> Terms {
        let body = self.request.as_ref().map_or(self.line, |request| request.body);
        terms::of_call(body, self.response, self.is_in_batch)
    }

    /// Seconds since 1970, if the line or the response gives a time.
    pub(crate) fn time(&self) -> Result<Option<f64>, RecordFault> {
        let keys = ["timestamp", "time", "ts", "created_at", "created"];
        let time = member(self.line, &keys).or_else(|| member(self.response, &keys));
        time.map(|(key, time)| seconds(time).ok_or(RecordFault::Time(key))).transpose()
    }

    /// The tools that the call needed, if the line is labelled.
    pub(crate) fn expected_tools(&self) -> Result<Option<Vec<&'a str>>, RecordFault> {
        let names = match &self.line["expected_tools"] {
            Value::Null => return Ok(None),
            Value::Array(names) => names.as_slice(),
            name => std::slice::from_ref(name),
        };
        names.iter().map(|name| name.as_str().ok_or(RecordFault::ExpectedTools)).collect::<Result<_, _>>().map(Some)
    }

    /// The tools that the response calls, in order.
    pub(crate) fn called_in_response(&self) -> Vec<&'a str> {
        messages::of_response(self.response).iter().filter_map(|block| Some(block.call()?.name)).collect()
    }
}

/// From RFC 3339 text (UTC if it has no offset), RFC 2822 text, or a count of seconds or of their thousandths, millionths
/// or billionths.
fn seconds(time: &Value) -> Option<f64> {
    /// In seconds this is past the year 5000, and in milliseconds it is 1973.
    const TOO_MANY_SECONDS: f64 = 1e11;
    if let Some(count) = number(time) {
        return [1.0, 1e3, 1e6, 1e9].into_iter().map(|unit| count / unit).find(|&seconds| seconds < TOO_MANY_SECONDS);
    }
    let text = time.as_str()?;
    let rfc3339 = text.parse::<Timestamp>().or_else(|_| format!("{text}Z").parse());
    let time = rfc3339.or_else(|_| rfc2822::DateTimeParser::new().parse_timestamp(text)).ok()?;
    Some(time.as_duration().as_secs_f64())
}

/// Gemini and Bedrock name the model in the URL, so it may be on the line or in the response only.
fn model_named_beside<'a>(line: &'a Value, response: &'a Value) -> Option<&'a str> {
    let mut holders = std::iter::once(line).chain(holders(response));
    holders.find_map(|holder| either(holder, &["model", "modelId", "modelVersion", "model_version"]).as_str())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn times_are_read_in_every_usual_form() {
        let texts = ["2026-01-01T01:00:00+01:00", "2026-01-01T00:00:00Z", "2026-01-01 00:00:00.000"].map(Value::from);
        let counts = [1, 1000, 1_000_000, 1_000_000_000].map(|unit: u64| json!(1_767_225_600 * unit));
        for time in texts.into_iter().chain(counts).chain([json!("Thu, 01 Jan 2026 00:00:00 GMT")]) {
            let line = json!({"timestamp": time, "request": {"input": "Hi"}});
            assert_eq!(LogEntry::of(&line).unwrap().time().unwrap(), Some(1_767_225_600.0), "{time}");
        }
    }

    #[test]
    fn a_response_names_the_model_and_the_calls() {
        let line = json!({"request": {"contents": []}, "response": {
            "modelVersion": "gemini-2.5-flash",
            "candidates": [{"content": {"role": "model", "parts": [{"functionCall": {"name": "search"}}]}}]}});
        let entry = LogEntry::of(&line).unwrap();
        assert_eq!((entry.model, entry.called_in_response()), (Some("gemini-2.5-flash"), vec!["search"]));
    }

    #[test]
    fn other_json_is_no_entry() {
        assert!(matches!(LogEntry::of(&json!({"level": "info", "request": "GET /"})), Err(RecordFault::Shape)));
    }
}
