//! Cutting a text at whole lines.

use super::plan::{Fate, Item, Kind, plan};
use super::{Limits, json, note};

/// A text that is over the limits, within them. `depth` is how deep it lies in the result.
pub(super) fn cut(text: &str, limits: Limits, depth: usize) -> String {
    if let Some(json) = json::cut_if_json(text.trim_start_matches('\u{feff}'), limits, depth) {
        return json;
    }
    let lines: Vec<_> = text.split_inclusive('\n').map(|line| Item::new(line, 1)).collect();
    if lines.len() == 1 {
        return cut_characters(text, limits);
    }
    let fates = plan(&lines, Kind::Lines, limits);
    if fates.iter().all(|fate| matches!(fate, Fate::Gone(_))) {
        return cut_characters(text, limits);
    }
    let mut kept = String::new();
    for (line, fate) in lines.iter().zip(fates) {
        match fate {
            Fate::Whole => kept.push_str(line.text),
            Fate::Cut(limits) => {
                let content = line.text.trim_end_matches('\n');
                kept.extend([&cut(content, limits, depth), &line.text[content.len()..]]);
            }
            Fate::Gone(Some(note)) => kept.extend([&note, "\n"]),
            Fate::Gone(None) => {}
        }
    }
    kept
}

/// For a text in which no whole line fits.
fn cut_characters(text: &str, limits: Limits) -> String {
    let (head, rest) = text.split_at(text.char_indices().nth(limits.head).map_or(text.len(), |(offset, _)| offset));
    let tail_start = rest.char_indices().rev().take(limits.tail).last().map_or(rest.len(), |(offset, _)| offset);
    let (middle, tail) = rest.split_at(tail_start);
    format!("{head}\n{}\n{tail}", note(middle.matches('\n').count(), "lines", middle.chars().count()))
}
