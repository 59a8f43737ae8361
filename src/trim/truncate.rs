//! Cutting the middle out of a long tool result.

use serde_json::Value;

use super::piece::{self, GONE};
use crate::conversation::ToolResult;

/// No marker is longer. A text is cut only if that shortens it, so a cut text is never cut again.
const MARKER_ROOM: usize = 64;

/// JSON keeps its structure up to this many times the limit, which leaves room for, say, both stdout and stderr.
const STRUCTURE_ALLOWANCE: usize = 3;

/// The characters kept at each end of a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub head: usize,
    pub tail: usize,
}

impl Limits {
    /// The two ends of `text` around a marker that says how much went; `None` if it is short enough.
    pub(crate) fn truncate(self, text: &str) -> Option<String> {
        self.truncate_parts(&[text])?.pop()
    }

    /// Truncates texts as if they were one. There are as many afterwards, and none is blank.
    pub(crate) fn truncate_parts(self, parts: &[&str]) -> Option<Vec<String>> {
        let lengths: Vec<_> = parts.iter().map(|&part| if part == GONE { 0 } else { part.chars().count() }).collect();
        let total: usize = lengths.iter().sum();
        if total <= self.longest_kept() {
            return None;
        }
        let gap = self.head..total - self.tail;
        let (mut start, mut lines, mut marked_part) = (0, 0, 0);
        let mut ends = Vec::with_capacity(parts.len());
        for (index, (part, length)) in parts.iter().zip(lengths).enumerate() {
            let (head, rest) = split_at_char(part, gap.start.saturating_sub(start));
            let (middle, tail) = split_at_char(rest, gap.end.saturating_sub(start.max(gap.start)));
            if (start..start + length).contains(&gap.start) {
                marked_part = index;
            }
            lines += middle.matches('\n').count();
            start += length;
            ends.push((head, tail));
        }
        let marker = marker(gap.len(), lines);
        let joined = ends.into_iter().enumerate().map(|(index, (head, tail))| {
            let text = [head, if index == marked_part { marker.as_str() } else { "" }, tail].concat();
            if text.trim().is_empty() { GONE.to_owned() } else { text }
        });
        Some(joined.collect())
    }

    /// A new value for each piece of a result, or `None` if it is short enough.
    pub(super) fn truncate_result(self, result: &ToolResult) -> Option<Vec<Value>> {
        let texts: Vec<_> = result.sent().filter_map(Value::as_str).collect();
        let mut cut_texts = self.truncate_parts(&texts).into_iter().flatten();
        let cut = |piece: &Value| match piece {
            Value::String(_) => cut_texts.next().map_or_else(|| piece.clone(), Value::from),
            // Attachments are referred to from within the structure.
            json => self.truncate_json(json, !result.has_attachments),
        };
        let pieces: Vec<_> = result.sent().map(cut).collect();
        result.sent().ne(&pieces).then_some(pieces)
    }

    /// Shortens the strings inside. If the bulk is in the structure, its text is truncated and wrapped in an object.
    fn truncate_json(self, json: &Value, may_flatten: bool) -> Value {
        let mut shortened = json.clone();
        self.truncate_strings(&mut shortened);
        let is_bulky = piece::size(&shortened) > self.longest_kept().saturating_mul(STRUCTURE_ALLOWANCE);
        let flat = (is_bulky && may_flatten && piece::is_exact(json)).then(|| piece::text_of(piece::unwrapped(json).1));
        flat.and_then(|text| self.truncate(&text)).map_or(shortened, |text| piece::in_shape_of(json, &text))
    }

    fn truncate_strings(self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.truncate(text).unwrap_or_else(|| std::mem::take(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.truncate_strings(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.truncate_strings(member)),
            _ => {}
        }
    }

    fn longest_kept(self) -> usize {
        self.head.saturating_add(self.tail).saturating_add(MARKER_ROOM)
    }
}

fn marker(characters: usize, lines: usize) -> String {
    match lines {
        0 | 1 => format!("\n[... {characters} characters omitted ...]\n"),
        _ => format!("\n[... {lines} lines, {characters} characters omitted ...]\n"),
    }
}

fn split_at_char(text: &str, characters: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(characters).map_or(text.len(), |(offset, _)| offset))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const LIMITS: Limits = Limits { head: 4, tail: 2 };

    #[test]
    fn counts_characters_and_lines() {
        let cut = LIMITS.truncate(&format!("お茶です{}ね。", "あ\n".repeat(50))).unwrap();
        assert_eq!(cut, "お茶です\n[... 50 lines, 100 characters omitted ...]\nね。");
        assert_eq!(LIMITS.truncate(&cut), None);
    }

    #[test]
    fn a_text_that_the_marker_might_lengthen_stays() {
        assert_eq!(LIMITS.truncate(&"x".repeat(70)), None);
        assert_eq!(Limits { head: usize::MAX, tail: 1 }.truncate(&"x".repeat(500)), None);
    }

    #[test]
    fn parts_share_one_head_and_one_tail() {
        let long = "x".repeat(100);
        let cut = LIMITS.truncate_parts(&["ab", &long, &long, "y ", "z"]).unwrap();
        assert_eq!(cut, ["ab", "xx\n[... 199 characters omitted ...]\n", GONE, GONE, "z"]);
    }

    #[test]
    fn json_keeps_its_structure_unless_that_is_the_bulk() {
        let output = json!({"stdout": "x".repeat(106), "exit": 1});
        let cut = json!({"stdout": "xxxx\n[... 100 characters omitted ...]\nxx", "exit": 1});
        assert_eq!(LIMITS.truncate_json(&output, true), cut);
        let rows = json!({"rows": vec![7; 100]});
        assert_eq!(LIMITS.truncate_json(&rows, true), json!({"rows": "[7,7\n[... 195 characters omitted ...]\n7]"}));
    }

    #[test]
    fn a_number_that_would_lose_digits_is_not_printed_again() {
        let rows = json!({"rows": vec![1.5e30; 100]});
        assert_eq!(LIMITS.truncate_json(&rows, true), rows);
    }
}
