//! Cutting text at whole lines and JSON at whole rows; each can hold the other. What stays keeps its spelling.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;
use serde_json::value::RawValue;

use super::limits::{Limits, NOTE_ROOM, note};
use super::plan::{Chunk, ChunkKind, Fate, plan};
use crate::trim::piece::GONE;

/// Each level reads its text again, so what lies deeper is cut as a string.
const DEEPEST: usize = 32;
/// A string may be cut several times over, so JSON inside it counts as this many levels.
const LEVELS_IN_A_STRING: usize = 8;

/// A JSON value that is over the limits, within them.
pub(super) fn cut_json(json: &str, limits: Limits, depth: usize) -> String {
    cut_if_json(json, limits, depth).unwrap_or_else(|| {
        let content = serde_json::from_str::<String>(json);
        cut_string(content.as_deref().unwrap_or(json), limits, DEEPEST)
    })
}

/// `None` unless the text is a JSON array, object or string.
fn cut_if_json(text: &str, limits: Limits, depth: usize) -> Option<String> {
    if depth >= DEEPEST {
        return None;
    }
    match serde_json::from_str::<String>(text) {
        Ok(content) => Some(cut_string(&content, limits, depth + LEVELS_IN_A_STRING)),
        Err(_) => cut_container(text.trim(), limits, depth),
    }
}

/// Escapes take room too, and only cutting shows how many stay.
fn cut_string(content: &str, limits: Limits, depth: usize) -> String {
    let (length, mut room) = (content.chars().count(), limits.total());
    loop {
        let kept = if length <= room { content.into() } else { cut_text(content, limits.scaled_to(room), depth) };
        let literal = Value::from(kept).to_string();
        let size = literal.chars().count();
        if size <= limits.total() {
            return literal;
        }
        if room <= NOTE_ROOM {
            return Value::from(note(0, "", length)).to_string();
        }
        room = room.min(length) * limits.total() / size * 49 / 50;
    }
}

fn cut_container(json: &str, limits: Limits, depth: usize) -> Option<String> {
    let (kind, values) = children(json)?;
    // An item runs from the bracket or comma before it, over its indentation and key, to the end of its value.
    let (mut items, mut leads, mut start) = (Vec::new(), Vec::new(), 0);
    for value in &values {
        let lead = json[start..value.start].trim_start();
        start = value.end;
        items.push(Chunk::new(&json[value.start - lead.len()..start], lead.chars().count()));
        leads.push(&lead[1..]);
    }
    let (mut kept, mut gaps) = (Vec::new(), 0);
    for ((lead, value), fate) in leads.iter().zip(values).zip(plan(&items, kind, limits)) {
        match fate {
            Fate::Whole => kept.push(format!("{lead}{}", &json[value])),
            Fate::Cut(limits) => kept.push(format!("{lead}{}", cut_json(&json[value], limits, depth + 1))),
            Fate::Gone(Some(note)) if kind == ChunkKind::Rows => kept.push(format!("\"{note}\"")),
            Fate::Gone(Some(note)) => {
                gaps += 1;
                let number = if gaps > 1 { gaps.to_string() } else { String::new() };
                kept.push(format!("\"{GONE}{number}\":\"{note}\""));
            }
            Fate::Gone(None) => {}
        }
    }
    Some(format!("{}{}{}", &json[..1], kept.join(","), &json[json.len() - 1..]))
}

/// The bytes of the elements or the members' values, in the order of the text.
fn children(json: &str) -> Option<(ChunkKind, Vec<Range<usize>>)> {
    // Python writes these into JSON. Numbers of the same length keep every offset.
    let strict = json.starts_with(['[', '{']).then(|| json.replace("NaN", "0.0").replace("Infinity", "0.000000"))?;
    let (kind, values): (_, Vec<&RawValue>) = match json.starts_with('[') {
        true => (ChunkKind::Rows, serde_json::from_str(&strict).ok()?),
        false => {
            (ChunkKind::Members, serde_json::from_str::<BTreeMap<String, _>>(&strict).ok()?.into_values().collect())
        }
    };
    let bytes = |value: &RawValue| {
        let start = value.get().as_ptr().addr() - strict.as_ptr().addr();
        start..start + value.get().len()
    };
    let mut values: Vec<_> = values.into_iter().map(bytes).collect();
    values.sort_by_key(|value| value.start);
    Some((kind, values))
}

/// A text that is over the limits, within them. `depth` is how deep it lies in the result.
pub(super) fn cut_text(text: &str, limits: Limits, depth: usize) -> String {
    if let Some(json) = cut_if_json(text.trim_start_matches('\u{feff}'), limits, depth) {
        return json;
    }
    // A progress bar ends its lines with carriage returns alone.
    let line_end = if text.trim_end().contains('\n') { '\n' } else { '\r' };
    let lines = csv_records(text).unwrap_or_else(|| text.split_inclusive(line_end).collect());
    let lines: Vec<_> = lines.into_iter().map(|line| Chunk::new(line, 1)).collect();
    if lines.len() == 1 {
        return cut_characters(text, limits);
    }
    let fates = plan(&lines, ChunkKind::Lines, limits);
    if fates.iter().all(|fate| matches!(fate, Fate::Gone(_))) {
        return cut_characters(text, limits);
    }
    let mut kept = String::new();
    for (line, fate) in lines.iter().zip(fates) {
        match fate {
            Fate::Whole => kept.push_str(line.text),
            Fate::Cut(limits) => {
                let content = line.text.trim_end_matches('\n');
                kept.extend([&cut_text(content, limits, depth), &line.text[content.len()..]]);
            }
            Fate::Gone(Some(note)) => kept.extend([&note, "\n"]),
            Fate::Gone(None) => {}
        }
    }
    kept
}

/// The records of a table whose quoted fields may hold line breaks; `None` unless all have as many fields as the first.
fn csv_records(text: &str) -> Option<Vec<&str>> {
    let separator = text.lines().next()?.chars().find(|c| matches!(c, ',' | ';' | '\t'))?;
    let mut is_quoted = false;
    let ends_record = |c| {
        is_quoted ^= c == '"';
        c == '\n' && !is_quoted
    };
    let records: Vec<_> = text.split_inclusive(ends_record).collect();
    let fields = |record: &str| record.split('"').step_by(2).flat_map(|part| part.matches(separator)).count();
    let width = fields(records[0]);
    let is_table =
        records.len() > 2 && records.iter().all(|record| record.trim().is_empty() || fields(record) == width);
    is_table.then_some(records)
}

/// For a text in which no whole line fits.
fn cut_characters(text: &str, limits: Limits) -> String {
    let (head, rest) = text.split_at(text.char_indices().nth(limits.head).map_or(text.len(), |(offset, _)| offset));
    let tail_start = rest.char_indices().rev().take(limits.tail).last().map_or(rest.len(), |(offset, _)| offset);
    let (middle, tail) = rest.split_at(tail_start);
    format!("{head}\n{}\n{tail}", note(middle.matches('\n').count(), "lines", middle.chars().count()))
}
