//! Defaults that are stated in prose.

use super::cue::Cue;
use super::outline::{Outline, Shape};
use super::render::full_stop_after;
use super::whitespace::margin;

/// Whether one sentence has the word "default" and the value.
///
/// `shown` is the value as compact JSON, simple strings unquoted.
pub(crate) fn states_default(text: &str, shown: &str) -> bool {
    let has_value =
        |text: &str| mentions(text, shown) || (matches!(shown, "\"\"" | "[]" | "{}") && mentions(text, "empty"));
    if !has_value(text) {
        return false;
    }
    let outline = Outline::new(text);
    let says_default = |index| outline.body(index).iter().any(|word| word.has(Cue::Default) && word.text.is_ascii());
    let mut sentences = outline.sentences.iter().enumerate();
    sentences.any(|(index, sentence)| says_default(index) && has_value(outline.source(sentence.body.clone())))
}

/// Whether `text` has the value as a whole token: `10` is not in `100`, `1.10` or `-10`.
fn mentions(text: &str, shown: &str) -> bool {
    let unquoted =
        shown.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|rest| !rest.trim().is_empty());
    let (text, value) = (text.to_lowercase(), unquoted.unwrap_or(shown).to_lowercase());

    let stands_alone = |(at, _): (usize, &str)| {
        let is_negated = text[..at].ends_with('-') && value.starts_with(|c: char| c.is_ascii_digit());
        !is_negated && !runs_on(text[..at].chars().rev()) && !runs_on(text[at + value.len()..].chars())
    };
    !value.is_empty() && text.match_indices(&value).any(stands_alone)
}

/// Whether the characters next to a value, nearest first, make it part of a longer token.
fn runs_on(mut outward: impl Iterator<Item = char>) -> bool {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    match outward.next() {
        Some('.' | '-' | ',') => outward.next().is_some_and(is_letter),
        next => next.is_some_and(is_letter),
    }
}

/// The description with `Default: 30.` as its last sentence.
pub(crate) fn with_default(text: Option<&str>, shown: &str) -> String {
    with_sentence(text, &format!("Default: {shown}."))
}

/// The description with `statement` as its last sentence.
pub(crate) fn with_sentence(text: Option<&str>, statement: &str) -> String {
    let text = text.unwrap_or("").trim_end();
    let outline = Outline::new(text);
    let (Some(sentence), Some(last)) = (outline.sentences.last(), outline.tokens.last()) else {
        return format!("{text}\n{statement}").trim_start().to_owned();
    };
    let stop = if sentence.stop.is_empty() { full_stop_after(last) } else { "" };
    let is_running_text = sentence.shape == Shape::Prose && sentence.parent.is_none();
    let indent = " ".repeat(margin(text));
    let joints = [format!("{stop} "), format!("\n{indent}"), format!("\n\n{indent}")]
        .into_iter()
        .skip(usize::from(!is_running_text));
    let stands_apart = |joined: &String| {
        let joined = Outline::new(joined);
        let added = joined.sentences.get(outline.sentences.len());
        added.is_some_and(|added| {
            added.bullet.is_empty() && joined.tokens[added.body.start].start == joined.text.len() - statement.len()
        })
    };
    let mut joined = joints.map(|joint| format!("{text}{joint}{statement}"));
    // After a code fence that never closes, it would be read as code.
    joined.find(stands_apart).unwrap_or_else(|| format!("{statement}\n\n{text}"))
}
