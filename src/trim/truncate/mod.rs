//! Cutting a long tool result down to whole lines or rows: the first, the last and those that report errors.
//!
//! A cut result is never longer than the limit, so it is never cut again.

mod cut;
mod errors;
mod limits;
mod plan;
#[cfg(test)]
mod tests;

use serde_json::{Value, json};

use super::piece::{self, GONE};
use crate::conversation::ToolResult;
use cut::{cut_json, cut_text};
pub(crate) use limits::Limits;
use plan::{Chunk, ChunkKind, Fate};

impl Limits {
    /// Cuts the pieces of one result, which share the limit; `None` if they fit. There are as many afterwards, each
    /// text or JSON as before, and none is newly blank.
    pub(crate) fn truncate(self, pieces: &[&Value]) -> Option<Vec<Value>> {
        let is_gone = |piece: &Value| piece == GONE || piece.as_object().is_some_and(|members| members.is_empty());
        let texts: Vec<_> =
            pieces.iter().map(|&piece| if is_gone(piece) { "".into() } else { piece::text_of(piece) }).collect();
        let items: Vec<_> = texts.iter().map(|text| Chunk::new(text, 0)).collect();
        if items.iter().map(|item| item.size).sum::<usize>() <= self.total() {
            return None;
        }
        let new = |(piece, fate): (&&Value, Fate)| match (fate, piece) {
            (Fate::Whole, _) => (*piece).clone(),
            (Fate::Cut(limits), Value::String(text)) => cut_text(text, limits, 0).into(),
            (Fate::Cut(limits), json) => {
                serde_json::from_str(&cut_json(&json.to_string(), limits, 0)).unwrap_or_else(|_| (*json).clone())
            }
            (Fate::Gone(note), Value::String(_)) => note.as_deref().unwrap_or(GONE).into(),
            (Fate::Gone(note), _) => note.map_or_else(|| json!({}), |note| json!({GONE: note})),
        };
        Some(pieces.iter().zip(plan::plan(&items, ChunkKind::Parts, self)).map(new).collect())
    }

    /// A new value for each piece of a result, or `None` if it is short enough.
    pub(super) fn truncate_result(self, result: &ToolResult) -> Option<Vec<Value>> {
        // Attachments are referred to from within the structure, and a huge number cannot be printed again.
        let is_rigid = |piece: &Value| !piece.is_string() && (result.has_attachments || !piece::is_exact(piece));
        let free: Vec<_> = result.sent().filter(|piece| !is_rigid(piece)).collect();
        let mut cut = self.truncate(&free).into_iter().flatten();
        let new = |piece: &Value| match is_rigid(piece) {
            true => self.with_strings_cut(piece),
            false => cut.next().unwrap_or_else(|| piece.clone()),
        };
        let pieces: Vec<_> = result.sent().map(new).collect();
        result.sent().ne(&pieces).then_some(pieces)
    }

    fn with_strings_cut(self, value: &Value) -> Value {
        match value {
            Value::String(text) if text.chars().count() > self.total() => cut_text(text, self, 0).into(),
            Value::Array(items) => items.iter().map(|item| self.with_strings_cut(item)).collect(),
            Value::Object(members) => {
                members.iter().map(|(key, member)| (key.clone(), self.with_strings_cut(member))).collect()
            }
            _ => value.clone(),
        }
    }
}
