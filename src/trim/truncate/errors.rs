//! Telling the lines and rows that report an error.

use rustc_hash::FxHashSet;

use crate::conversation::Digest;
use crate::trim::facts::FAILURE_OPENINGS;
use crate::trim::piece::uncoloured;

/// Words that tell of an error wherever they stand.
const SURE_WORDS: [&str; 6] = ["fatal", "panicked", "traceback", "segfault", "segmentation", "denied"];
/// Words that do so as a label or a value, and may in a sentence.
const WORDS: [&str; 15] = [
    "error",
    "errors",
    "err",
    "exception",
    "fail",
    "failed",
    "failing",
    "failure",
    "failures",
    "panic",
    "critical",
    "refused",
    "aborted",
    "killed",
    "cannot",
];
const PHRASES: [(&str, &str); 4] = [("no ", "such"), ("not ", "found"), ("timed ", "out"), ("unable ", "to")];
/// After `error:`, these say that there was none.
const NOTHING: [&str; 9] = ["null", "None", "nil", "false", "False", "\"\"", "''", "[]", "{}"];

/// The surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Report,
    /// The indented line under a report, which often names the place.
    Detail,
    Mention,
}

/// The positions of the texts that may report an error, the most telling first. One that differs from an earlier one
/// only in its numbers comes late, so that a flood of one error cannot crowd out another.
pub(super) fn ranked<'a>(texts: impl Iterator<Item = &'a str>) -> impl Iterator<Item = usize> {
    let (mut found, mut seen, mut report_above) = (Vec::new(), FxHashSet::default(), None);
    for (index, text) in texts.map(uncoloured).enumerate() {
        if let Some(is_repeat) = report_above.take().filter(|_| text.starts_with([' ', '\t'])) {
            found.push((is_repeat, Sign::Detail, index));
        }
        if let Some(sign) = sign(&text) {
            let is_repeat = !seen.insert(Digest::of(text.replace(|c: char| c.is_ascii_digit(), "")));
            report_above = (sign == Sign::Report).then_some(is_repeat);
            found.push((is_repeat, sign, index));
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(.., index)| index)
}

fn sign(text: &str) -> Option<Sign> {
    // pytest puts an `E` before what went wrong.
    if text.starts_with("E  ") || FAILURE_OPENINGS.iter().any(|opening| text.trim_start().starts_with(opening)) {
        return Some(Sign::Report);
    }
    let mut end = 0;
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    let signs = runs.filter_map(|run| {
        let start = end;
        end += run.len();
        run[0].is_ascii_alphabetic().then(|| sign_of_word(&text[..start], &text[start..end], &text[end..]))?
    });
    signs.min()
}

fn sign_of_word(before: &str, word: &str, after: &str) -> Option<Sign> {
    let is_in = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let follows = |lead: &str| {
        let start = before.len().saturating_sub(lead.len());
        before.as_bytes()[start..].eq_ignore_ascii_case(lead.as_bytes())
    };
    let is_sure = is_in(&SURE_WORDS);
    if !(is_sure || is_in(&WORDS) || word.ends_with("Error") || word.ends_with("Exception")) {
        return PHRASES.iter().any(|(lead, last)| is_in(&[last]) && follows(lead)).then_some(Sign::Mention);
    }
    let value = after.trim_start_matches(|c: char| c.is_alphabetic() || "_\"'".contains(c)).strip_prefix([':', '=']);
    let is_zero = |value: &str| value.strip_prefix('0').is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    let is_nothing = |value: &str| {
        let rest = NOTHING.iter().find_map(|nothing| value.strip_prefix(nothing));
        is_zero(value)
            || rest.is_some_and(|rest| rest.trim_start().chars().next().is_none_or(|next| ",;}".contains(next)))
    };
    if follows(" 0 ") || before == "0 " || follows("no ") || value.map(str::trim_start).is_some_and(is_nothing) {
        return None;
    }
    let is_label = after.starts_with([':', '[', ']', '!', '"', '\'']) || follows("=") || after.starts_with(" TS");
    let is_shouted = word.bytes().all(|byte| byte.is_ascii_uppercase());
    Some(if is_sure || is_label || is_shouted { Sign::Report } else { Sign::Mention })
}
