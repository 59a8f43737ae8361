//! Measuring and replacing the pieces of a tool result, which are strings or JSON.

use std::borrow::Cow;

use serde_json::{Value, json};

/// Stands where all of a text went. The block itself stays, with its other fields, and APIs refuse an empty one.
pub(super) const GONE: &str = "…";

/// The characters in a piece, not counting quotes, escapes and what is already gone.
pub(super) fn size(piece: &Value) -> usize {
    const SCALAR: usize = 4;
    match piece {
        Value::String(text) if text == GONE => 0,
        Value::String(text) => text.chars().count(),
        Value::Array(items) => items.iter().map(|item| size(item) + 1).sum(),
        Value::Object(members) => members.iter().map(|(key, member)| key.chars().count() + size(member) + 2).sum(),
        _ => SCALAR,
    }
}

/// The value that a wrapper such as `{"result": ...}` holds, with its key.
pub(super) fn unwrapped(piece: &Value) -> (&str, &Value) {
    let sole_member = piece.as_object().filter(|members| members.len() == 1).and_then(|members| members.iter().next());
    sole_member.map_or(("output", piece), |(key, value)| (key, value))
}

/// `text` in the shape of `piece`: bare for a string, and wrapped for JSON.
pub(super) fn in_shape_of(piece: &Value, text: &str) -> Value {
    if piece.is_string() { text.into() } else { json!({ unwrapped(piece).0: text }) }
}

/// A string as it is, and anything else as JSON.
pub(super) fn text_of(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::from)
}

/// A line without its colour codes, which may be escaped as in JSON.
pub(super) fn uncoloured(line: &str) -> Cow<'_, str> {
    if !line.contains('\u{1b}') && !line.contains("\\u001b") {
        return line.into();
    }
    anstream::adapter::strip_str(&line.replace("\\u001b", "\u{1b}")).to_string().into()
}

/// Whether printing the value again would give the digits that were read.
pub(super) fn is_exact(value: &Value) -> bool {
    const FIRST_INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match value {
        Value::Number(number) => !number.is_f64() || number.as_f64().is_some_and(|float| float.abs() < FIRST_INEXACT),
        Value::Array(items) => items.iter().all(is_exact),
        Value::Object(members) => members.values().all(is_exact),
        _ => true,
    }
}
