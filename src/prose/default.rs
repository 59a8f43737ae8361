//! Defaults that are stated in prose.

use super::Subject;
use super::cut::Loss;
use super::extract::{Extract, full_stop_after};
use super::guard::{Guard, Reading};
use super::outline::{Outline, Section, Shape};

/// Whether one sentence has the word "default" and the value, in a part that shortening keeps.
///
/// `shown` is the value as compact JSON, simple strings unquoted.
pub(crate) fn states_default(text: &str, shown: &str) -> bool {
    if !mentions(text, shown) {
        return false;
    }
    let subject = Subject::default();
    let reading = Reading::new(text, &subject, None);
    (0..reading.outline.sentences.len()).filter(|&index| reading.guard(index) == Some(Guard::Default)).any(|index| {
        let mut kept = String::new();
        Extract::new(&reading, index, Loss::Phrase).write(&mut kept);
        kept.to_lowercase().contains("default") && mentions(&kept, shown)
    })
}

/// Whether `text` has the value as a whole token: `10` is not in `100`, `1.10` or `-10`.
pub(super) fn mentions(text: &str, shown: &str) -> bool {
    let unquoted =
        shown.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|rest| !rest.trim().is_empty());
    let (text, value) = (text.to_lowercase(), unquoted.unwrap_or(shown).to_lowercase());
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let joins =
        |mut outward: std::array::IntoIter<Option<char>, 2>| match (outward.next().flatten(), outward.next().flatten())
        {
            (Some('.' | '-' | ','), Some(beyond)) => is_letter(beyond),
            (next, _) => next.is_some_and(is_letter),
        };
    !value.is_empty()
        && text.match_indices(&value).any(|(at, _)| {
            let (mut before, mut after) = (text[..at].chars().rev(), text[at + value.len()..].chars());
            let is_negated = text[..at].ends_with('-') && value.starts_with(|c: char| c.is_ascii_digit());
            !is_negated
                && !joins([before.next(), before.next()].into_iter())
                && !joins([after.next(), after.next()].into_iter())
        })
}

/// The description with `Default: 30.` as its last sentence.
pub(crate) fn with_default(text: Option<&str>, shown: &str) -> String {
    let text = text.unwrap_or("").trim_end();
    let outline = Outline::new(text);
    let (Some(sentence), Some(last)) = (outline.sentences.last(), outline.tokens.last()) else {
        return format!("{text}{}Default: {shown}.", if text.is_empty() { "" } else { "\n" });
    };
    let is_running_text =
        sentence.shape == Shape::Prose && sentence.parent.is_none() && sentence.stop.end == outline.tokens.len();
    let stop = if sentence.stop.is_empty() { full_stop_after(last) } else { "" };
    let is_ended = !stop.is_empty() || (!sentence.stop.is_empty() && !last.is_colon());
    match sentence.section {
        _ if is_running_text && is_ended => format!("{text}{stop} Default: {shown}."),
        Section::Body if !last.is_colon() => format!("{text}\nDefault: {shown}."),
        _ => format!("{text}\n\nDefault: {shown}."),
    }
}
