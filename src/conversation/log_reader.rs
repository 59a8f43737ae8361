//! Reading logs into entries, and joining each request with a response that is on another line.

use std::io::{self, Read};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::digest::Digest;
use super::fault::RecordFault;
use super::log::{LogEntry, answers, batch_id, is_unanswered, request_on};
use super::records::Records;
use super::response;

/// A line of one of the logs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LogPlace {
    /// The log's position among those read.
    pub log: usize,
    pub line: usize,
}

/// Calls `visit` with each entry of one log and its line number.
pub(crate) fn read_log(
    input: impl Read,
    mut visit: impl FnMut(usize, Result<LogEntry<'_>, RecordFault>),
) -> io::Result<()> {
    let mut reader = LogReader::new(|place, entry| visit(place.line, entry));
    let read = reader.read(0, input);
    reader.finish();
    read.map(drop)
}

/// Reads several logs as one, since a batch has its requests in one file and its results, in any order, in another.
pub(crate) struct LogReader<F> {
    visit: F,
    /// A request with no response, which the next line may bring.
    waiting: Option<(LogPlace, Value)>,
    /// The requests and results of a batch whose other half has not come yet, by their id.
    halves: FxHashMap<Digest, (LogPlace, Value)>,
}

impl<F: FnMut(LogPlace, Result<LogEntry<'_>, RecordFault>)> LogReader<F> {
    pub(crate) fn new(visit: F) -> Self {
        Self { visit, waiting: None, halves: FxHashMap::default() }
    }

    /// Returns how many JSON texts the log holds. An array of entries counts as a log too.
    pub(crate) fn read(&mut self, log: usize, input: impl Read) -> io::Result<usize> {
        let texts = Records::new(input).try_fold(0, |texts, record| {
            let record = record?;
            let place = LogPlace { log, line: record.line };
            match record.parse() {
                Ok(Value::Array(lines)) if !response::is_stream(&lines) => {
                    lines.into_iter().for_each(|line| self.take(place, line));
                }
                Ok(line) => self.take(place, line),
                Err(fault) => {
                    self.stop_waiting();
                    (self.visit)(place, Err(fault));
                }
            }
            Ok(texts + 1)
        });
        self.stop_waiting();
        texts
    }

    /// Visits the halves that never met their other half.
    pub(crate) fn finish(mut self) {
        let mut halves: Vec<_> = self.halves.into_values().collect();
        halves.sort_by_key(|(place, _)| *place);
        halves.iter().for_each(|(place, line)| (self.visit)(*place, LogEntry::of(line)));
    }

    fn take(&mut self, place: LogPlace, mut line: Value) {
        for pointer in ["", "/response", "/response/body"] {
            if let Some(logged) = line.pointer_mut(pointer) {
                response::parse_in_place(logged);
            }
        }
        if let Some((place, request)) = self.waiting.take_if(|(_, request)| answers(&line, request)) {
            return (self.visit)(place, LogEntry::joining(&request, &line));
        }
        self.stop_waiting();
        if is_unanswered(&line) {
            self.waiting = Some((place, line));
        } else if request_on(&line).is_some() {
            (self.visit)(place, LogEntry::of(&line));
        } else {
            self.take_half(place, line);
        }
    }

    fn stop_waiting(&mut self) {
        if let Some((place, request)) = self.waiting.take() {
            self.take_half(place, request);
        }
    }

    /// Takes a request or a response that stands alone.
    fn take_half(&mut self, place: LogPlace, line: Value) {
        let Some(id) = batch_id(&line).map(Digest::of) else {
            return (self.visit)(place, LogEntry::of(&line));
        };
        match self.halves.remove(&id) {
            Some((at, request)) if is_unanswered(&request) && !is_unanswered(&line) => {
                (self.visit)(at, LogEntry::joining(&request, &line));
            }
            Some((_, result)) if is_unanswered(&line) && !is_unanswered(&result) => {
                (self.visit)(place, LogEntry::joining(&line, &result));
            }
            // Another batch may use the same ids.
            earlier => {
                if let Some((at, half)) = earlier {
                    (self.visit)(at, LogEntry::of(&half));
                }
                self.halves.insert(id, (place, line));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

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
    fn a_batch_result_finds_its_request_in_any_order() {
        let request = |id| json!({"custom_id": id, "params": {"messages": []}});
        let result = |id, output| {
            let usage = json!({"input_tokens": 9, "output_tokens": output});
            json!({"custom_id": id, "result": {"type": "succeeded", "message": {"usage": usage}}})
        };
        let expired = json!({"custom_id": "c", "result": {"type": "expired"}});
        let [a, b, c, d] = ["a", "b", "c", "d"].map(request);
        let mut entries = read(&[&result("d", 4), &a, &b, &c, &result("a", 1), &expired, &result("e", 5), &d, &b]);
        entries.sort_unstable();
        let unanswered = |line| (line, true, None, false);
        assert_eq!(
            entries,
            [
                (2, true, Some(1), false),
                unanswered(3),
                (4, true, None, true),
                (7, false, Some(5), false),
                (8, true, Some(4), false),
                unanswered(9)
            ]
        );
    }
}
