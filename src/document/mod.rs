//! Text to a value with spans, and a changed value back to text with every other byte kept.
//!
//! [`Document::parse`] reads JSON or YAML. A [`Draft`] is a copy of one part of the value that takes [`Edit`]s and
//! remembers where everything came from. [`Document::rewrite`] splices drafts into the text.

mod changes;
mod comments;
mod draft;
mod encoding;
mod lines;
mod obstacle;
pub(crate) mod pointer;
mod read;
mod syntax;
#[cfg(test)]
mod tests;
mod tree;
mod write;

use std::ops::Range;
use std::sync::OnceLock;

use serde_json::{Map, Value};

pub(crate) use self::changes::{Hunk, OldLines};
pub(crate) use self::draft::{Draft, Edit, EditError};
pub(crate) use self::encoding::{DecodeError, Encoding, decode};
pub(crate) use self::lines::{LineIndex, Position};
pub(crate) use self::obstacle::{Change, Obstacle};
pub(crate) use self::read::DuplicateKey;
pub use self::syntax::{ParseError, Syntax};
use self::tree::{Landmarks, Node};
pub(crate) use self::write::minify;

/// The largest file or log line that we read.
pub(crate) const MAX_BYTES: usize = 64 << 20;
/// How many objects and arrays may lie inside each other.
pub(crate) const MAX_DEPTH: usize = 128;

/// A parsed text.
#[derive(Debug)]
pub(crate) struct Document<'t> {
    text: &'t str,
    syntax: Syntax,
    value: Value,
    root: Node<'t>,
    landmarks: Landmarks,
    duplicate_keys: Vec<DuplicateKey>,
    style: OnceLock<write::Style>,
}

impl<'t> Document<'t> {
    /// Reads `text`. A leading byte order mark is kept, and a text without a value is a stream of no records.
    pub(crate) fn parse(text: &'t str, syntax: Syntax) -> Result<Self, ParseError> {
        let (value, root, landmarks) = read::read(text, syntax)?;
        let duplicate_keys = read::duplicate_keys(&root, &landmarks);
        Ok(Self { text, syntax, value, root, landmarks, duplicate_keys, style: OnceLock::new() })
    }

    pub(crate) fn into_value(self) -> Value {
        self.value
    }

    pub(crate) fn text(&self) -> &'t str {
        self.text
    }

    pub(crate) fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// The value, with YAML aliases and `<<` resolved. For a stream, the array of its records.
    pub(crate) fn value(&self) -> &Value {
        &self.value
    }

    /// Whether the text holds several records or none, rather than one value.
    pub(crate) fn is_stream(&self) -> bool {
        self.root.form == tree::Form::Stream
    }

    /// The bytes from the key at `pointer` to the end of its value, or those of its nearest ancestor in the text.
    pub(crate) fn span(&self, pointer: &str) -> Range<usize> {
        let (mut parent, mut node) = (&self.root, &self.root);
        for next in self.root.path(pointer) {
            (parent, node) = (node, next);
        }
        let start = if parent.form.is_object() { node.start } else { node.value_start };
        start..node.end
    }

    /// Every repetition of a key within one object, in the order of the text.
    pub(crate) fn duplicate_keys(&self) -> &[DuplicateKey] {
        &self.duplicate_keys
    }
}

/// Whether two values are equal and have their keys in the same order, which `==` ignores.
pub(crate) fn same_in_order(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| l.0 == r.0 && same_in_order(l.1, r.1))
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| same_in_order(l, r))
        }
        _ => left == right,
    }
}

/// The member or element that one pointer token names.
fn child<'v>(value: &'v Value, token: &str) -> Option<&'v Value> {
    match value {
        Value::Array(elements) => elements.get(pointer::index(token)?),
        _ => member(value.as_object()?, token),
    }
}

/// As [`Map::get`]. Most objects have a handful of keys, and comparing those is quicker than hashing one.
pub(crate) fn member<'v>(members: &'v Map<String, Value>, key: &str) -> Option<&'v Value> {
    if members.len() > 12 {
        return members.get(key);
    }
    members.iter().find(|(own, _)| *own == key).map(|(_, value)| value)
}
