//! Telling the lines and rows that report an error.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::conversation::Digest;
use crate::trim::facts::FAILURE_OPENINGS;
use crate::trim::piece::uncoloured;

/// Words that tell of an error wherever they stand.
const SURE_WORDS: [&str; 7] = ["fatal", "goroutine", "panicked", "traceback", "segfault", "segmentation", "denied"];
/// Words that do so as a label or a value, and may in a sentence.
const WORDS: [&str; 16] = [
    "conflict",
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
const PHRASES: [(&str, &str); 5] =
    [("undefined ", "reference"), ("no ", "such"), ("not ", "found"), ("timed ", "out"), ("unable ", "to")];
/// After `error:`, these say that there was none.
const NOTHING: [&str; 9] = ["null", "None", "nil", "false", "False", "\"\"", "''", "[]", "{}"];

/// For each first letter, a bit for each length that a word above has. It spares most words any comparison.
static LENGTHS: LazyLock<[u32; 32]> = LazyLock::new(|| {
    let mut lengths = [0; 32];
    for word in SURE_WORDS.into_iter().chain(WORDS).chain(PHRASES.map(|(_, last)| last)) {
        lengths[initial(word.as_bytes())] |= 1 << word.len();
    }
    lengths
});

/// Of a longer trace, only both ends stay: languages differ on which is the innermost.
const TRACE_ENDS: usize = 8;

/// The surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Report,
    /// The line under a report, which often has its message or its place.
    Detail,
    /// The indented lines after that, as of a stack trace.
    Trace,
    Mention,
}

/// The positions of the texts that may report an error, the most telling first. One that differs from an earlier one
/// only in its numbers comes late, so that a flood of one error cannot crowd out another.
pub(super) fn ranked<'a>(texts: impl Iterator<Item = &'a str>) -> impl Iterator<Item = usize> {
    let texts: Vec<_> = texts.map(uncoloured).collect();
    let signs: Vec<_> = texts.iter().map(|text| sign(text)).collect();
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for (index, text) in texts.iter().enumerate() {
        let Some(sign) = signs[index] else { continue };
        let is_repeat = !seen.insert(Digest::of(text.replace(|c: char| c.is_ascii_digit(), "")));
        found.push((is_repeat, sign, index));
        if sign != Sign::Report {
            continue;
        }
        let belongs = |&at: &usize| {
            let is_announced = at == index + 1 && text.trim_end().ends_with(':');
            (is_announced || texts[at].starts_with([' ', '\t'])) && signs[at] != Some(Sign::Report)
        };
        let count = (index + 1..texts.len()).take_while(belongs).count();
        let ends = (0..count).filter(|&line| line < TRACE_ENDS || count - line <= TRACE_ENDS);
        found
            .extend(ends.map(|line| (is_repeat, if line == 0 { Sign::Detail } else { Sign::Trace }, index + 1 + line)));
    }
    found.sort_unstable();
    found.into_iter().map(|(.., index)| index)
}

fn sign(text: &str) -> Option<Sign> {
    // pytest puts an `E` before what went wrong, glog an `E` or `F` before the day, and Jest a dot before the test.
    let is_glog = matches!(text.as_bytes(), [b'E' | b'F', b'0' | b'1', _, _, _, b' ', b'0'..=b'2', ..]);
    let is_marked = is_glog || text.starts_with("E  ") || text.starts_with("  ● ");
    if is_marked || FAILURE_OPENINGS.iter().any(|opening| text.trim_start().starts_with(opening)) {
        return Some(Sign::Report);
    }
    let (lengths, mut end) = (&*LENGTHS, 0);
    let signs = text.as_bytes().split(|byte| !byte.is_ascii_alphabetic()).filter_map(|word| {
        let range = end..end + word.len();
        end = range.end + 1;
        let may_tell = !word.is_empty() && ((lengths[initial(word)] >> word.len().min(31)) & 1 == 1 || is_class(word));
        may_tell.then(|| sign_of_word(&text[..range.start], &text[range.clone()], &text[range.end..]))?
    });
    signs.min()
}

/// The place of a word's first letter in the alphabet, in either case.
fn initial(word: &[u8]) -> usize {
    usize::from(word[0] % 32)
}

fn is_class(word: &[u8]) -> bool {
    word.ends_with(b"Error") || word.ends_with(b"Exception")
}

fn sign_of_word(before: &str, word: &str, after: &str) -> Option<Sign> {
    let is_in = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let follows = |lead: &str| {
        let start = before.len().saturating_sub(lead.len());
        before.as_bytes()[start..].eq_ignore_ascii_case(lead.as_bytes())
    };
    let is_sure = is_in(&SURE_WORDS);
    if !(is_sure || is_in(&WORDS) || is_class(word.as_bytes())) {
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
