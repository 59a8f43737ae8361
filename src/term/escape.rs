//! Keeping users' text as text in a terminal, in Markdown and in a CI log.

use std::borrow::Cow;

/// Whether a character could move the cursor, recolour or reorder what is shown.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line, with control characters spelled out.
pub(crate) fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// As [`terminal`], cut to `width` characters with an ellipsis.
pub(crate) fn clipped(text: &str, width: usize) -> String {
    match text.char_indices().nth(width.saturating_sub(1)) {
        Some((end, _)) if text[end..].chars().nth(1).is_some() => format!("{}…", terminal(&text[..end])),
        _ => terminal(text).into_owned(),
    }
}

/// Inline text that also fits a table cell. It cannot become markup, a link or a mention.
pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in terminal(text).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // GitHub finds mentions after it has resolved escapes, so only a character in between stops one.
            '@' => escaped.push_str("@&#8203;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' | ':' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Lines for a log, none of which a CI runner takes for a command. JSON keeps its value.
pub(crate) fn log(text: &str) -> Cow<'_, str> {
    let opens_command = |line: &str| line.trim_start().starts_with("::");
    let text = within_log_line(text);
    if !text.contains("::") || !text.split(['\n', '\r']).any(opens_command) {
        return text;
    }
    let escape = |line: &str| if opens_command(line) { line.replacen("::", r"\::", 1) } else { line.to_owned() };
    text.split_inclusive(['\n', '\r']).map(escape).collect()
}

/// GitHub's older commands and those of Azure Pipelines count anywhere in a line. The bracket is spelled as in JSON.
pub(crate) fn within_log_line(text: &str) -> Cow<'_, str> {
    if text.contains("##[") || text.contains("##vso[") {
        text.replace("##[", r"##\u005b").replace("##vso[", r"##vso\u005b").into()
    } else {
        text.into()
    }
}

/// The message of a workflow command.
pub(crate) fn github_message(text: &str) -> String {
    within_log_line(&terminal(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))).into_owned()
}

/// A property of a workflow command, such as its file or title.
pub(crate) fn github_property(text: &str) -> String {
    github_message(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(terminal("a\u{1b}[2J\nb\u{202e}é"), "a\\u{1b}[2J\\nb\\u{202e}é");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!([clipped("お茶です", 4), clipped("お茶ですよ", 4)], ["お茶です", "お茶で…"]);
    }

    #[test]
    fn markup_stays_text() {
        assert_eq!(markdown("<b>a|b</b> [x](y) @team"), "&lt;b&gt;a\\|b&lt;/b&gt; \\[x\\](y) @&#8203;team");
        assert_eq!(github_property("a,b:100%\n::error"), "a%2Cb%3A100%25%0A%3A%3Aerror");
    }
}
