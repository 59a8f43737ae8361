//! Indenting JSON without parsing its strings and numbers, so that each keeps its spelling.

use super::outcome::PullError;
use crate::text::{MAX_BYTES, MAX_DEPTH};

/// Well-formed JSON in the layout of `jq`, within the limits of a file that the linter reads.
pub(crate) fn indent(json: &str) -> Result<String, PullError> {
    let mut pretty = String::with_capacity(json.len() * 2);
    let (mut depth, mut previous) = (0, "");
    for token in tokens(json) {
        let (was_opened, closes) = (matches!(previous, "{" | "["), matches!(token, "}" | "]"));
        depth = depth + usize::from(was_opened) - usize::from(closes);
        if previous == "," || was_opened != closes {
            pretty.push('\n');
            pretty.extend(std::iter::repeat_n("  ", depth));
        }
        pretty.push_str(if token == ":" { ": " } else { token });
        if depth == MAX_DEPTH && matches!(token, "{" | "[") {
            return Err(PullError::TooDeep);
        }
        if pretty.len() >= MAX_BYTES {
            return Err(PullError::TooLarge);
        }
        previous = token;
    }
    Ok(pretty + "\n")
}

fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match rest.bytes().next()? {
            b'{' | b'}' | b'[' | b']' | b',' | b':' => 1,
            b'"' => string_length(rest)?,
            _ => rest.find([',', '}', ']']).unwrap_or(rest.len()),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token.trim_end())
    })
}

fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let closing = text.bytes().skip(1).position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })?;
    Some(closing + 2)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn agrees_with_serde_json_whatever_the_spacing() {
        let value = json!({"a": [], "b": {}, "c\\": [[1, null], {"\"]": "お茶, {x}: \\\""}], "d": true});
        let expected = format!("{value:#}\n");
        assert_eq!(indent(&value.to_string()).unwrap(), expected);
        assert_eq!(indent(&expected.replace('\n', " \r\n\t")).unwrap(), expected);
    }

    #[test]
    fn keeps_the_spelling_of_numbers_and_escapes() {
        assert_eq!(indent(r#"[1.50,1E999,"\ud83d"]"#).unwrap(), "[\n  1.50,\n  1E999,\n  \"\\ud83d\"\n]\n");
    }

    #[test]
    fn refuses_what_is_nested_past_the_limit() {
        let nested = |depth| indent(&("[".repeat(depth) + &"]".repeat(depth)));
        assert!(nested(MAX_DEPTH).is_ok());
        assert!(matches!(nested(MAX_DEPTH + 1), Err(PullError::TooDeep)));
    }
}
