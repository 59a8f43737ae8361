//! The readers. Each gives a value and a tree of spans in one pass.

mod json;
mod number;
mod shared;
mod yaml;
mod yaml_cursor;
mod yaml_scalar;

use serde_json::Value;

use super::syntax::{ParseError, Syntax};
use super::tree::{Landmarks, Notation, TextNode};
use crate::text::lines::LineIndex;
use crate::text::{DecodeError, MAX_BYTES};
pub(crate) use json::{json_value, scanner};
use shared::Parsed;
pub(crate) use shared::duplicate_keys;
pub(crate) use yaml_cursor::block_header;

/// JSON tools that start after `fold_after` values are folded.
pub(super) fn read(
    text: &str,
    syntax: Syntax,
    fold_after: usize,
) -> Result<(Value, TextNode<'_>, Landmarks), ParseError> {
    if text.len() > MAX_BYTES {
        return Err(ParseError::new("", 0, DecodeError::TooLarge.to_string()));
    }
    if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        let message = "a NUL character (binary data, or UTF-16 without a byte order mark)";
        return Err(ParseError::new(text, offset, message));
    }
    let outcome = match syntax {
        Syntax::Json => json::read(text, fold_after),
        Syntax::Yaml => yaml::read(text),
    };
    let (records, mut landmarks) = outcome.map_err(|error| with_likely_cause(error, text))?;
    landmarks.repeated_keys.0.sort_unstable();
    let (value, root) = match <[Parsed; 1]>::try_from(records) {
        Ok([record]) => record,
        Err(records) => {
            let (values, nodes): (Vec<_>, Vec<_>) = records.into_iter().unzip();
            (Value::Array(values), TextNode::new(Notation::Stream, 0..text.len()).with_children(nodes.into()))
        }
    };
    Ok((value, root, landmarks))
}

/// Names the traces of copying from a web page or a chat, which a parser's own message does not.
fn with_likely_cause(mut error: ParseError, text: &str) -> ParseError {
    let line = &text[LineIndex::new(text).line_range(error.line)];
    if line.trim_start().starts_with("```") {
        error.message = "a Markdown code fence".into();
    } else if line.contains(":\u{A0}") {
        error.message.push_str(" (a colon on this line is followed by a no-break space)");
    }
    error
}
