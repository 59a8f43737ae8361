//! Splits a stream into JSON texts: one a line, or one over many lines as an editor or `jq` prints it.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::fault::RecordFault;
use super::log::LogEntry;
use crate::formats::{Document, ParseError, Syntax};
use crate::text::MAX_BYTES;

/// One JSON text, not yet parsed.
#[derive(Debug)]
pub(crate) struct Record {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// With its line end. Empty if it was too long.
    pub bytes: Vec<u8>,
}

impl Record {
    pub(crate) fn text(&self) -> Result<&str, RecordFault> {
        match std::str::from_utf8(&self.bytes) {
            Ok("") => Err(RecordFault::TooLong),
            Ok(text) if !text.contains('\0') => Ok(text),
            _ => Err(RecordFault::Encoding),
        }
    }

    pub(crate) fn parse(&self) -> Result<Value, RecordFault> {
        let text = self.text()?.trim_end();
        // The second parser is slower, and takes the comments and trailing commas of a file that was edited by hand.
        serde_json::from_str(text).or_else(|_| match Document::parse(text, Syntax::Json) {
            Ok(document) => Ok(document.value().clone()),
            Err(error) => Err(self.syntax_fault(&error)),
        })
    }

    /// The record's value, or the elements of an array.
    pub(crate) fn values(&self) -> Vec<Result<Value, String>> {
        match self.parse() {
            Ok(Value::Array(values)) => values.into_iter().map(Ok).collect(),
            parsed => vec![parsed.map_err(|fault| fault.to_string())],
        }
    }

    /// A fault at a line of the record, told by its line in the stream.
    pub(crate) fn syntax_fault(&self, error: &ParseError) -> RecordFault {
        let ParseError { line, column, message } = error;
        RecordFault::Syntax(format!("{message} at line {} column {column}", self.line + line - 1))
    }
}

/// Yields each record as soon as its last line has arrived, and holds one at a time.
pub(crate) struct Records<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    lines_read: usize,
    /// A line that turned out to begin the next record.
    held: Option<Record>,
    inside_long_line: bool,
}

impl<R: Read> Records<R> {
    pub(crate) fn new(input: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self { input: BufReader::with_capacity(1 << 16, decoded), lines_read: 0, held: None, inside_long_line: false }
    }

    fn line(&mut self) -> io::Result<Option<Record>> {
        if let Some(held) = self.held.take() {
            return Ok(Some(held));
        }
        if std::mem::take(&mut self.inside_long_line) {
            self.input.skip_until(b'\n')?;
        }
        let mut bytes = Vec::new();
        if self.input.by_ref().take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        self.lines_read += 1;
        if bytes.len() > MAX_BYTES && !bytes.ends_with(b"\n") {
            self.inside_long_line = true;
            bytes = Vec::new();
        }
        Ok(Some(Record { line: self.lines_read, bytes }))
    }

    fn record(&mut self) -> io::Result<Option<Record>> {
        while let Some(mut record) = self.line()? {
            if !is_unfinished(&record.bytes) {
                return Ok(Some(record));
            }
            let nesting = self.read_until_closed(&mut record)?;
            let is_blank = nesting.last.is_none() && !nesting.in_comment && !record.bytes.is_empty();
            if !is_blank {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    fn read_until_closed(&mut self, record: &mut Record) -> io::Result<Nesting> {
        let is_array = record.bytes.trim_ascii_start().starts_with(b"[");
        let mut nesting = Nesting::default();
        nesting.read(&record.bytes);
        let mut too_long = false;
        while nesting.depth > 0 || nesting.in_comment {
            let Some(line) = self.line()? else { break };
            // A line of a log that was cut short must not swallow the lines after it.
            if !nesting.in_comment && (nesting.refuses(&line.bytes) || !is_array && is_whole_entry(&line)) {
                self.held = Some(line);
                break;
            }
            nesting.read(&line.bytes);
            too_long |= line.bytes.is_empty() || record.bytes.len() + line.bytes.len() > MAX_BYTES;
            if too_long {
                record.bytes = Vec::new();
            } else {
                record.bytes.extend(line.bytes);
            }
        }
        Ok(nesting)
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.record().transpose()
    }
}

fn is_whole_entry(line: &Record) -> bool {
    line.bytes.starts_with(b"{") && line.parse().is_ok_and(|value| LogEntry::of(&value).is_ok())
}

/// Whether a line may be the start of a longer text: it is JSON up to its end or to a comment, or asks for more.
fn is_unfinished(line: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(line).is_err_and(|error| {
        let stops_at_comment = line.get(error.column().saturating_sub(1)) == Some(&b'/');
        error.is_eof() || stops_at_comment || matches!(line.trim_ascii_end(), [.., b'{' | b'[' | b','])
    })
}

/// Where a text stands after some of its lines.
#[derive(Default)]
struct Nesting {
    /// Brackets opened less brackets closed.
    depth: isize,
    in_comment: bool,
    /// The last byte that is neither space nor comment.
    last: Option<u8>,
}

impl Nesting {
    fn read(&mut self, line: &[u8]) {
        // No JSON string spans lines.
        let mut in_string = false;
        let mut bytes = line.iter().copied().peekable();
        while let Some(byte) = bytes.next() {
            match byte {
                _ if self.in_comment => self.in_comment = byte != b'*' || bytes.next_if_eq(&b'/').is_none(),
                b'\\' if in_string => _ = bytes.next(),
                _ if in_string => in_string = byte != b'"',
                b'/' if bytes.peek() == Some(&b'/') => return,
                b'/' if bytes.next_if_eq(&b'*').is_some() => self.in_comment = true,
                _ if byte.is_ascii_whitespace() => {}
                _ => {
                    in_string = byte == b'"';
                    self.depth += isize::from(matches!(byte, b'{' | b'[')) - isize::from(matches!(byte, b'}' | b']'));
                    self.last = Some(byte);
                }
            }
        }
    }

    /// Whether the line opens a value at the margin where none can follow.
    fn refuses(&self, line: &[u8]) -> bool {
        matches!(line, [b'{' | b'[', ..]) && !matches!(self.last, Some(b'[' | b',' | b':'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REQUEST: &str = r#"{"messages": [{"role": "user", "content": "é {"}]}"#;

    fn read(input: impl Read) -> Vec<(usize, Result<Value, String>)> {
        let records = Records::new(input).map(Result::unwrap);
        records.map(|record| (record.line, record.parse().map_err(|fault| fault.to_string()))).collect()
    }

    #[test]
    fn a_log_reads_the_same_however_it_was_saved() {
        let log = format!("{REQUEST}\n\n{REQUEST}\n");
        let clean = read(log.as_bytes());
        assert_eq!(
            clean.iter().map(|(line, value)| (*line, value.is_ok())).collect::<Vec<_>>(),
            [(1, true), (3, true)]
        );
        let windows = format!("\u{feff}{}", log.trim_end().replace('\n', "\r\n"));
        assert_eq!(read(windows.as_bytes()), clean);
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(&utf16[..]), clean);
    }

    #[test]
    fn indented_texts_are_one_record_each() {
        let value: Value = serde_json::from_str(REQUEST).unwrap();
        assert_eq!(read(format!("{value:#}\n{value:#}").as_bytes()), [(1, Ok(value.clone())), (9, Ok(value))]);
    }

    #[test]
    fn a_text_may_break_between_any_two_tokens() {
        let tokens = r#"{ "input" : [ { "a" : 1 } , true ] , "url" : "http://a/*" }"#;
        let value: Value = serde_json::from_str(tokens).unwrap();
        for (space, _) in tokens.match_indices(' ') {
            for gap in ["\n", " // }\"\n", " /* ]\n{ */ "] {
                let text = format!("/* a\nlog */\n{}{gap}{}\n1", &tokens[..space], &tokens[space..]);
                assert_eq!(read(text.as_bytes()), [(3, Ok(value.clone())), (5, Ok(1.into()))], "{text}");
            }
        }
    }

    #[test]
    fn a_line_cut_after_a_value_does_not_swallow_the_next() {
        let records = read(&b"{\"query\": \"a\"\n{\"query\": \"b\"}"[..]);
        assert!(matches!(records[..], [(1, Err(_)), (2, Ok(_))]), "{records:?}");
    }

    #[test]
    fn a_bad_line_costs_only_itself() {
        let log = [b"{\"messages\": [\n", REQUEST.as_bytes(), b"\n\"\xff\"\n{oops}\n", REQUEST.as_bytes()].concat();
        let faults: Vec<_> = read(&log[..]).into_iter().map(|(line, value)| (line, value.err())).collect();
        let fault = |text: &str| Some(text.to_owned());
        assert_eq!(
            faults,
            [
                (1, fault("not valid JSON: expected a value, but found the end of the text at line 1 column 15")),
                (2, None),
                (3, fault("not UTF-8, nor UTF-16 with a byte order mark")),
                (4, fault("not valid JSON: `oops` is not JSON at line 4 column 2")),
                (5, None),
            ]
        );
    }

    #[test]
    fn a_line_past_the_limit_is_skipped() {
        let rest = format!("\n{REQUEST}");
        let records = read(io::repeat(b'x').take(MAX_BYTES as u64 + 9).chain(rest.as_bytes()));
        assert_eq!(records[0], (1, Err("longer than the limit of 64 MiB".to_owned())));
        assert!(matches!(records[1..], [(2, Ok(_))]));
    }
}
