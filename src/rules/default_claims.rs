//! The values that an English description gives as a parameter's default.
//!
//! Only a plain value of the default's own kind counts. "Defaults to the current branch" may well describe `"HEAD"`.

use serde_json::Value;

use crate::schema::Node;

/// What may stand between "default" and its value.
const LINKS: &[&str] = &[":", "=", ",", "to", "is", "of", "value", "set", "it", "be", "will", "this"];
/// What may stand between a value and "default", as in "`asc` (the default)" and "10 by default".
const BACK_LINKS: &[&[&str]] = &[&["("], &["(", "the"], &["by"], &["is", "the"], &["is"]];
/// After a value, these make it one default of several.
const CONDITIONS: &[&str] = &["for", "if", "when", "unless", "on", "in", "with", "or", "and", "but", "otherwise"];
/// After a value, these say what it stands for.
const STANDS_FOR: &[&str] = &["for", "to", "=", "means", "use", "uses", "selects", "gives"];
/// Words that describe a value more often than they spell one.
const VAGUE: &[&str] = &[
    "none",
    "null",
    "nil",
    "undefined",
    "unset",
    "empty",
    "blank",
    "all",
    "any",
    "everything",
    "auto",
    "automatic",
    "current",
    "now",
    "today",
    "latest",
    "root",
    "cwd",
    "unlimited",
    "disabled",
    "enabled",
    "off",
    "on",
    "used",
];
/// How the names of units start. A number before one may be the default in another unit.
const UNITS: &[&str] = &[
    "%", "percent", "ms", "milli", "sec", "min", "hour", "hr", "day", "week", "month", "year", "kb", "mb", "gb", "kib",
    "mib", "gib", "km", "kilo", "mega", "giga", "thousand", "dollar",
];
/// The least factor between two units, as between days and weeks.
const LEAST_UNIT_FACTOR: f64 = 7.0;

#[derive(Clone, Copy)]
struct Word<'t> {
    text: &'t str,
    is_quoted: bool,
}

/// The value that the node's description gives as the default, if that is plainly not `default`.
pub(super) fn contradiction<'a>(node: &Node<'a>, default: &Value) -> Option<&'a str> {
    let text = node.text("description").filter(|text| text.to_ascii_lowercase().contains("default"))?;
    let actual = match default {
        Value::String(text) => text.clone(),
        Value::Bool(_) | Value::Number(_) => default.to_string(),
        _ => return None,
    };
    let words = words(text);
    let claims: Vec<usize> = (0..words.len()).filter_map(|at| claim(&words, at, node.name)).collect();
    if claims.iter().any(|&at| words[at].spells(&actual)) {
        return None;
    }
    // As in "0 for the default of 100".
    let stands_for_default = |run: &[Word<'_>]| {
        let mut clause = run[2..].iter().take(4).take_while(|word| !word.ends_clause());
        run[0].spells(&actual) && run[1].is_among(STANDS_FOR) && clause.any(|word| word.is_among(&["default"]))
    };
    if (0..words.len().saturating_sub(2)).any(|at| stands_for_default(&words[at..])) {
        return None;
    }
    let is_mentioned = words.iter().any(|word| word.spells(&actual));
    let listed = node.get("enum").and_then(Value::as_array);
    let contradicts = |&at: &usize| {
        let next = words.get(at + 1).copied();
        let is_one_of_several = is_mentioned && next.is_some_and(|next| next.is_among(CONDITIONS));
        !is_one_of_several && differs(words[at], next, &actual, listed)
    };
    claims.into_iter().find(contradicts).map(|at| words[at].text)
}

/// If the word at `at` is "default", where the value stands that it speaks of.
fn claim(words: &[Word<'_>], at: usize, parameter: &str) -> Option<usize> {
    if !words[at].is_among(&["default", "defaults", "defaulted", "defaulting"]) {
        return None;
    }
    let before = &words[..at];
    let names_another = |word: &Word<'_>| (word.is_quoted || word.text.contains('_')) && word.text != parameter;
    if before.last().is_some_and(names_another) {
        return None;
    }
    let ends_phrase = words.get(at + 1).is_none_or(|next| next.ends_clause());
    let link_before = BACK_LINKS.iter().find(|link| {
        before.len() > link.len()
            && before[at - link.len()..].iter().zip(**link).all(|(word, own)| word.is_among(&[own]))
    });
    match link_before {
        Some(link) if ends_phrase => Some(at - link.len() - 1),
        _ => {
            // As in "The default page size is 10".
            let phrase = words[at + 1..].iter().take(4).take_while(|word| word.text.starts_with(char::is_alphabetic));
            let mut phrase =
                phrase.take_while(|word| !word.is_quoted && !word.is_among(CONDITIONS) && !word.is_among(&["to"]));
            let nouns = phrase.position(|word| word.is_among(&["is"])).unwrap_or(0);
            let value = (at + 1 + nouns..words.len()).take(4).find(|&next| !words[next].is_among(LINKS))?;
            // "The default branch." names no value.
            let is_linked = value > at + 1 || words[value].is_quoted || is_literal(words[value].text);
            is_linked.then_some(value)
        }
    }
}

fn differs(claim: Word<'_>, next: Option<Word<'_>>, actual: &str, listed: Option<&Vec<Value>>) -> bool {
    if let Some(actual) = number(actual) {
        let digits = claim.text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
        let Some(claimed) = number(digits) else { return false };
        let is_unit = |word: Word<'_>| UNITS.iter().any(|unit| word.text.to_ascii_lowercase().starts_with(unit));
        let has_unit = digits != claim.text || next.is_some_and(is_unit);
        let is_converted = has_unit && (claimed / actual).max(actual / claimed) >= LEAST_UNIT_FACTOR;
        let is_formula = next.is_some_and(|next| next.is_among(&["*", "x", "×", "/", "+", "-", "times"]));
        return claimed != actual && !is_converted && !is_formula;
    }
    if is_boolean(actual) {
        return is_boolean(claim.text);
    }
    let (claimed, actual_lower) = (claim.text.to_lowercase(), actual.to_lowercase());
    if let Some(listed) = listed {
        return listed.iter().filter_map(Value::as_str).any(|value| claim.spells(value))
            && (claim.is_quoted
                || next.is_none_or(|next| {
                    next.ends_clause() || next.is_among(CONDITIONS) || next.is_among(&["by", "is"])
                }));
    }
    // An empty string stands for "left out", and the description then says what the tool does.
    if actual.is_empty() || claim.is_among(VAGUE) && !claim.is_quoted {
        return false;
    }
    // Unquoted, "English" may describe `"en"`, and "descending" `"desc"`.
    let is_alike =
        shape(claim.text) == shape(actual) && !claimed.contains(&actual_lower) && !actual_lower.contains(&claimed);
    claim.is_quoted || (is_alike && next.is_none_or(Word::ends_clause))
}

/// Whether a text has capitals, small letters, digits and spaces.
fn shape(text: &str) -> [bool; 4] {
    [char::is_uppercase, char::is_lowercase, char::is_numeric, char::is_whitespace].map(|kind| text.contains(kind))
}

fn is_literal(text: &str) -> bool {
    is_boolean(text) || number(text).is_some()
}

fn is_boolean(text: &str) -> bool {
    text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}

/// A comma counts only between thousands.
fn number(text: &str) -> Option<f64> {
    let is_grouped =
        text.split(',').skip(1).all(|group| group.split('.').next().is_some_and(|digits| digits.len() == 3));
    text.replace([',', '_'], "").parse().ok().filter(|number: &f64| is_grouped && number.is_finite())
}

impl Word<'_> {
    fn is_among(self, words: &[&str]) -> bool {
        !self.is_quoted && words.iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }

    fn ends_clause(self) -> bool {
        self.is_among(&[".", ",", ";", ")", "]", "(", "\n"])
    }

    fn spells(self, value: &str) -> bool {
        self.text.eq_ignore_ascii_case(value) || number(self.text).is_some_and(|own| number(value) == Some(own))
    }
}

/// Words, quoted stretches and single marks. A mark between two characters of a word, as in `1.5`, is part of it.
fn words(text: &str) -> Vec<Word<'_>> {
    const LONGEST_QUOTE: usize = 80;
    let mut words = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        rest = rest.strip_prefix("**").map_or(rest, str::trim_start);
        let Some(first) = rest.chars().next() else { return words };
        let after = &rest[first.len_utf8()..];
        let closing = after.char_indices().take(LONGEST_QUOTE).find(|&(_, c)| c == first && "\"'`".contains(c));
        let (word, length) = match closing {
            Some((end, _)) => (Word { text: after[..end].trim_matches(['"', '\'']), is_quoted: true }, end + 2),
            None => {
                let length = word_length(rest).max(first.len_utf8());
                (Word { text: &rest[..length], is_quoted: false }, length)
            }
        };
        words.push(word);
        rest = &rest[length..];
    }
}

fn word_length(text: &str) -> usize {
    let ends_word = |&(at, c): &(usize, char)| {
        let next = text[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        match c {
            '.' | '-' | '/' => !next.is_alphanumeric() && next != '/',
            '\'' => at == 0 || !next.is_alphabetic(),
            ',' | ':' => !(text[..at].ends_with(|last: char| last.is_ascii_digit()) && next.is_ascii_digit()),
            _ => !c.is_alphanumeric() && !matches!(c, '_' | '%'),
        }
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at)
}
