//! The readers. Each gives a value and a tree of spans in one pass.

mod json;
mod number;
mod yaml;
mod yaml_cursor;
mod yaml_scalar;

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

pub(super) use self::json::scanner;
pub(super) use self::yaml_cursor::block_header;
use super::tree::{Form, Landmarks, Node, Role};
use super::{DecodeError, LineIndex, MAX_BYTES, ParseError, Syntax, pointer};

/// A value and where it stands.
type Parsed<'t> = (Value, Node<'t>);

/// A key that its object already has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DuplicateKey {
    pub(crate) pointer: String,
    /// The later member.
    pub(crate) span: Range<usize>,
}

pub(super) fn read(text: &str, syntax: Syntax) -> Result<(Value, Node<'_>, Landmarks), ParseError> {
    if text.len() > MAX_BYTES {
        return Err(ParseError::new("", 0, DecodeError::TooLarge.to_string()));
    }
    if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        let message = "a NUL character (binary data, or UTF-16 without a byte order mark)";
        return Err(ParseError::new(text, offset, message));
    }
    let outcome = match syntax {
        Syntax::Json => json::read(text),
        Syntax::Yaml => yaml::read(text),
    };
    let (records, mut landmarks) = outcome.map_err(|error| with_likely_cause(error, text))?;
    landmarks.repeated_keys.0.sort_unstable();
    let (value, root) = match <[Parsed; 1]>::try_from(records) {
        Ok([record]) => record,
        Err(records) => {
            let (values, nodes): (Vec<_>, Vec<_>) = records.into_iter().unzip();
            (Value::Array(values), Node::new(Form::Stream, 0..text.len()).with_children(nodes.into()))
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

/// Marks the members that share a key, and notes all but the first of each.
fn mark_repeated(members: &mut [Node], landmarks: &mut Landmarks) {
    let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
    for member in members.iter().filter(|member| member.role != Role::Merge) {
        if !seen.insert(member.key.clone()) {
            repeated.insert(member.key.clone());
            landmarks.repeated_keys.0.push(member.start);
        }
    }
    for member in members.iter_mut().filter(|member| member.role != Role::Merge && repeated.contains(&member.key)) {
        member.role = Role::Repeated;
    }
}

pub(super) fn duplicate_keys(root: &Node, landmarks: &Landmarks) -> Vec<DuplicateKey> {
    fn collect(node: &Node, at: &mut String, landmarks: &Landmarks, found: &mut Vec<DuplicateKey>) {
        let repeated = &landmarks.repeated_keys;
        for (index, child) in node.children.iter().enumerate().filter(|(_, c)| repeated.any_in(c.start..c.end)) {
            let parent_len = at.len();
            if node.form.is_object() {
                pointer::push(at, &child.key);
            } else {
                pointer::push(at, &index.to_string());
            }
            if child.role == Role::Repeated && repeated.contains(child.start) {
                found.push(DuplicateKey { pointer: at.clone(), span: child.start..child.end });
            }
            collect(child, at, landmarks, found);
            at.truncate(parent_len);
        }
    }
    let mut found = Vec::new();
    collect(root, &mut String::new(), landmarks, &mut found);
    found
}

/// A library's message in the style of ours.
fn uncapitalised(message: &str) -> String {
    let mut characters = message.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}
