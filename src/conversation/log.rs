//! The entries of a log: a request with its response, or either alone.

use std::io::{self, Read};

use jiff::Timestamp;
use jiff::fmt::rfc2822;
use serde_json::Value;

use super::api::{either, items, member, number};
use super::{Api, Fault, Records, Request, Usage, messages, response};

/// One logged call.
#[derive(Debug)]
pub(crate) struct Entry<'a> {
    pub request: Option<Request<'a>>,
    /// The member of the line that holds the request; `None` if the line is the request.
    pub request_key: Option<&'static str>,
    pub usage: Option<Usage>,
    /// Whether the response is an error without usage, so that nothing was billed.
    pub has_failed: bool,
    pub model: Option<&'a str>,
    line: &'a Value,
    /// Null if none was logged.
    response: &'a Value,
}

/// Calls `visit` with each entry of a log and its line number. A JSON array of entries counts as a log too.
pub(crate) fn read_log(input: impl Read, mut visit: impl FnMut(usize, Result<Entry<'_>, Fault>)) -> io::Result<()> {
    // A request with no response, which the next line may bring.
    let mut waiting: Option<(usize, Value)> = None;
    let mut take = |next: Option<(usize, Result<Value, Fault>)>| {
        match (waiting.take(), &next) {
            (Some((number, line)), Some((_, Ok(answer)))) if answers(answer, &line) => {
                return visit(number, Entry::joining(&line, answer));
            }
            (Some((number, line)), _) => visit(number, Entry::of(&line)),
            (None, _) => {}
        }
        match next {
            Some((number, Ok(line))) if is_unanswered(&line) => waiting = Some((number, line)),
            Some((number, Ok(line))) => visit(number, Entry::of(&line)),
            Some((number, Err(fault))) => visit(number, Err(fault)),
            None => {}
        }
    };
    let read = Records::new(input).try_for_each(|record| {
        let record = record?;
        match record.parse() {
            Ok(Value::Array(lines)) if !response::is_stream(&lines) => {
                lines.into_iter().for_each(|line| take(Some((record.line, Ok(line)))));
            }
            line => take(Some((record.line, line))),
        }
        Ok(())
    });
    take(None);
    read
}

/// The request on a line, with the member that holds it. Batch files call that `body`.
fn request_on(line: &Value) -> Option<(Option<&'static str>, &Value)> {
    let wrapped = member(line, &["request", "body"]).filter(|(_, body)| Api::of(body).is_some());
    wrapped.map(|(key, body)| (Some(key), body)).or_else(|| Api::of(line).map(|_| (None, line)))
}

/// Batch files wrap the response in a `body` too.
fn response_on(line: &Value) -> &Value {
    line.get("response").map_or(line, |response| response.get("body").unwrap_or(response))
}

fn usage_on(line: &Value) -> Option<Usage> {
    Usage::of(response_on(line)).or_else(|| Usage::of(line))
}

fn has_error(line: &Value) -> bool {
    [line, &line["response"], response_on(line)].into_iter().any(response::is_error)
}

fn conversation_on(line: &Value) -> Option<&Value> {
    member(line, &["conversation_id", "conversationId", "conversation", "session_id", "thread_id"]).map(|(_, id)| id)
}

fn is_unanswered(line: &Value) -> bool {
    request_on(line).is_some() && line["response"].is_null() && usage_on(line).is_none() && !has_error(line)
}

/// Whether `answer` is a bare response that can belong to the request on `line`.
fn answers(answer: &Value, line: &Value) -> bool {
    let is_same_conversation = conversation_on(answer).zip(conversation_on(line)).is_none_or(|(a, b)| a == b);
    request_on(answer).is_none() && is_same_conversation && (usage_on(answer).is_some() || has_error(answer))
}

impl<'a> Entry<'a> {
    pub(crate) fn of(line: &'a Value) -> Result<Self, Fault> {
        Self::joining(line, line)
    }

    /// The request on `line` with the response on `answer`.
    fn joining(line: &'a Value, answer: &'a Value) -> Result<Self, Fault> {
        let (request_key, body) = request_on(line).unzip();
        let (request, response, usage) = (body.and_then(Request::of), response_on(answer), usage_on(answer));
        let has_failed = usage.is_none() && has_error(answer);
        if request.is_none() && usage.is_none() && !has_failed {
            return Err(Fault::Shape);
        }
        let model = request.as_ref().and_then(|request| request.model).or_else(|| model_named_beside(line, response));
        let request = request.map(|request| Request { model, ..request });
        Ok(Self { request, request_key: request_key.flatten(), usage, has_failed, model, line, response })
    }

    pub(crate) fn conversation_id(&self) -> Option<&'a Value> {
        conversation_on(self.line)
    }

    pub(crate) fn response_id(&self) -> Option<&'a Value> {
        self.response.get("id")
    }

    /// Seconds since 1970, if the line or the response gives a time.
    pub(crate) fn time(&self) -> Result<Option<f64>, Fault> {
        let keys = ["timestamp", "time", "ts", "created_at", "created"];
        let time = member(self.line, &keys).or_else(|| member(self.response, &keys));
        time.map(|(key, time)| seconds(time).ok_or(Fault::Time(key))).transpose()
    }

    /// The tools that the call needed, if the line is labelled.
    pub(crate) fn expected_tools(&self) -> Result<Option<Vec<&'a str>>, Fault> {
        let names = match &self.line["expected_tools"] {
            Value::Null => return Ok(None),
            Value::Array(names) => names.as_slice(),
            name => std::slice::from_ref(name),
        };
        names.iter().map(|name| name.as_str().ok_or(Fault::ExpectedTools)).collect::<Result<_, _>>().map(Some)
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
        let counts = [1, 1000, 1_000_000, 1_000_000_000].map(|unit: u64| json!(1_767_225_600 * unit));
        for time in texts.into_iter().chain(counts).chain([json!("Thu, 01 Jan 2026 00:00:00 GMT")]) {
            let line = json!({"timestamp": time, "request": {"input": "Hi"}});
            assert_eq!(Entry::of(&line).unwrap().time().unwrap(), Some(1_767_225_600.0), "{time}");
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

    /// The line, whether there is a request, the logged output and whether the call failed, for each entry.
    fn read(lines: &[&Value]) -> Vec<(usize, bool, Option<usize>, bool)> {
        let log: String = lines.iter().map(|line| format!("{line}\n")).collect();
        let mut entries = Vec::new();
        read_log(log.as_bytes(), |line, entry| {
            let entry = entry.unwrap();
            entries.push((line, entry.request.is_some(), entry.usage.map(|usage| usage.output), entry.has_failed));
        })
        .unwrap();
        entries
    }

    #[test]
    fn a_bare_response_belongs_to_the_request_just_before_it() {
        let (request, error) = (json!({"input": "Hi"}), json!({"error": {"type": "rate_limit_error"}}));
        let response = json!({"usage": {"prompt_tokens": 9, "completion_tokens": 5}});
        assert_eq!(
            read(&[&request, &request, &response, &response, &request, &error, &request]),
            [
                (1, true, None, false),
                (2, true, Some(5), false),
                (4, false, Some(5), false),
                (5, true, None, true),
                (7, true, None, false)
            ]
        );
    }

    #[test]
    fn an_array_is_one_stream_or_several_responses() {
        let gemini =
            |input, output| json!({"usageMetadata": {"promptTokenCount": input, "candidatesTokenCount": output}});
        let usage = |output| json!({"input_tokens": 9, "output_tokens": output});
        let start = json!({"type": "message_start", "message": {"usage": usage(1)}});
        for (array, outputs) in [
            (json!([gemini(9, 1), gemini(9, 2)]), vec![2]),
            (json!([gemini(9, 1), gemini(20, 2)]), vec![1, 2]),
            (json!([start, {"type": "ping"}, {"type": "message_delta", "usage": usage(2)}]), vec![2]),
            (json!([{"usage": usage(1)}, {"usage": usage(2)}]), vec![1, 2]),
        ] {
            assert_eq!(read(&[&array]).iter().filter_map(|entry| entry.2).collect::<Vec<_>>(), outputs, "{array}");
        }
    }

    #[test]
    fn other_json_is_no_entry() {
        assert!(matches!(Entry::of(&json!({"level": "info", "request": "GET /"})), Err(Fault::Shape)));
    }
}
