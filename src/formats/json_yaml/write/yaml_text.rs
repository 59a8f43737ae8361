//! The spelling of one-line YAML scalars, such that readers of YAML 1.1 and 1.2 agree on them.

use serde_json::Number;

use crate::formats::json_yaml::tree::Notation;

/// Words that some version of YAML reads as other than a string, in lower case.
const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
const FLOW_INDICATORS: [char; 7] = [',', '[', ']', '{', '}', ':', '?'];

/// `text` in the `preferred` form if that can hold it, else in double quotes.
pub(super) fn string(text: &str, preferred: Notation, in_block: bool, escapes_non_ascii: bool) -> String {
    let is_literal = |character: char| is_printable(character) && (character.is_ascii() || !escapes_non_ascii);
    match preferred {
        Notation::DoubleQuoted => double_quoted(text, is_literal),
        _ if !text.chars().all(is_literal) => double_quoted(text, is_literal),
        Notation::SingleQuoted => format!("'{}'", text.replace('\'', "''")),
        _ if can_be_plain(text, in_block) => text.to_owned(),
        _ => double_quoted(text, is_literal),
    }
}

/// YAML 1.1 takes an exponent only after a decimal point and with a sign.
pub(super) fn number(number: &Number) -> String {
    let text = number.to_string();
    let Some((mantissa, exponent)) = text.split_once('e') else { return text };
    let point = if mantissa.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with(['-', '+']) { "" } else { "+" };
    format!("{mantissa}{point}e{sign}{exponent}")
}

/// Whether a one-line scalar, as written, means the same in block and in flow style.
pub(super) fn is_portable(written: &str) -> bool {
    written.starts_with(['"', '\'']) || !written.starts_with('-') && !written.contains(FLOW_INDICATORS)
}

/// Whether `character` may stand for itself within a line. YAML 1.1 also breaks lines at U+0085, U+2028 and U+2029.
pub(super) fn is_printable(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// A first letter rules out every indicator, number and date.
fn can_be_plain(text: &str, in_block: bool) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || matches!(first, '$' | '_' | '/' | '('))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && (in_block || !text.contains(FLOW_INDICATORS))
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text))
}

fn double_quoted(text: &str, is_literal: impl Fn(char) -> bool) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match (character, u32::from(character)) {
            ('"' | '\\', _) => quoted.extend(['\\', character]),
            ('\n', _) => quoted.push_str("\\n"),
            ('\r', _) => quoted.push_str("\\r"),
            ('\t', _) => quoted.push_str("\\t"),
            _ if is_literal(character) => quoted.push(character),
            (_, code @ ..=0xFFFF) => quoted.push_str(&format!("\\u{code:04X}")),
            (_, code) => quoted.push_str(&format!("\\U{code:08X}")),
        }
    }
    quoted + "\""
}
