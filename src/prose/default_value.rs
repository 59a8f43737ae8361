//! How a description states a default value.

use serde_json::Value;

use super::default::states_default;

/// A default as a description states it: a plain word bare, anything else as JSON.
pub(crate) fn shown_default(value: &Value) -> String {
    let is_plain = |word: &str| {
        word.starts_with(char::is_alphabetic)
            && word.ends_with(char::is_alphanumeric)
            && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '/' | '.'))
            && !matches!(word.to_lowercase().as_str(), "true" | "false" | "null" | "none")
    };
    value.as_str().filter(|word| is_plain(word)).map_or_else(|| value.to_string(), str::to_owned)
}

/// Whether the text has the word "default" and the value, in any quotes.
pub(crate) fn is_default_stated(text: &str, value: &Value) -> bool {
    let shown = shown_default(value);
    let unquoted = value.as_str().filter(|string| !string.trim().is_empty() && !shown.contains('\\'));
    states_default(text, &shown) || unquoted.is_some_and(|string| states_default(text, string))
}
