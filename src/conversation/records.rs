//! Splits a stream into JSON texts: one a line, or one over many lines as an editor or `jq` prints it.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde_json::Value;

use super::Entry;
use crate::document::{Document, MAX_BYTES, ParseError, Syntax};

/// Why a record is of no use. The records after it still are.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("longer than the limit of 64 MiB")]
    TooLong,
    #[error("not UTF-8, nor UTF-16 with a byte order mark")]
    Encoding,
    #[error("not valid JSON: {0}")]
    Syntax(String),
    #[error("neither a request (with `messages`, `input` or `contents`) nor a response with usage")]
    Shape,
}

/// One JSON text, not yet parsed.
#[derive(Debug)]
pub(crate) struct Record {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// With its line end. Empty if it was too long.
    pub bytes: Vec<u8>,
}

impl Record {
    pub(crate) fn text(&self) -> Result<&str, Fault> {
        match std::str::from_utf8(&self.bytes) {
            Ok("") => Err(Fault::TooLong),
            Ok(text) if !text.contains('\0') => Ok(text),
            _ => Err(Fault::Encoding),
        }
    }

    pub(crate) fn parse(&self) -> Result<Value, Fault> {
        let text = self.text()?.trim_end();
        // The second parser is slower, and takes the comments and trailing commas of a file that was edited by hand.
        serde_json::from_str(text).or_else(|_| match Document::parse(text, Syntax::Json) {
            Ok(document) => Ok(document.value().clone()),
            Err(error) => Err(self.syntax_fault(&error)),
        })
    }

    /// A fault at a line of the record, told by its line in the stream.
    pub(crate) fn syntax_fault(&self, error: &ParseError) -> Fault {
        let ParseError { line, column, message } = error;
        Fault::Syntax(format!("{message} at line {} column {column}", self.line + line - 1))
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
            match record.bytes.trim_ascii() {
                [] | [b'/', b'/', ..] if !record.bytes.is_empty() => continue,
                [.., b'{' | b'[' | b','] => self.read_until_closed(&mut record)?,
                _ => {}
            }
            return Ok(Some(record));
        }
        Ok(None)
    }

    fn read_until_closed(&mut self, record: &mut Record) -> io::Result<()> {
        let is_array = record.bytes.trim_ascii_start().starts_with(b"[");
        let mut depth = depth_change(&record.bytes);
        let mut too_long = false;
        while depth > 0 {
            let Some(line) = self.line()? else { break };
            // A line of a log that was cut short must not swallow the lines after it.
            if !is_array && is_whole_entry(&line) {
                self.held = Some(line);
                break;
            }
            depth += depth_change(&line.bytes);
            too_long |= line.bytes.is_empty() || record.bytes.len() + line.bytes.len() > MAX_BYTES;
            if too_long {
                record.bytes = Vec::new();
            } else {
                record.bytes.extend(line.bytes);
            }
        }
        Ok(())
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.record().transpose()
    }
}

fn is_whole_entry(line: &Record) -> bool {
    line.bytes.starts_with(b"{") && line.parse().is_ok_and(|value| Entry::of(&value).is_ok())
}

/// Brackets opened less brackets closed. No JSON string spans lines, so each line stands alone.
fn depth_change(line: &[u8]) -> isize {
    let (mut depth, mut in_string) = (0, false);
    let mut bytes = line.iter();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'\\', true) => _ = bytes.next(),
            (b'"', _) => in_string = !in_string,
            (b'{' | b'[', false) => depth += 1,
            (b'}' | b']', false) => depth -= 1,
            _ => {}
        }
    }
    depth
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
