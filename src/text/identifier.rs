//! The words of a tool's or a parameter's name.

/// The lower-case words of a snake, kebab, dotted or camel case name.
///
/// An acronym is one word (`parseHTTPReply` is `parse`, `http`, `reply`), with its plural (`userIDs`),
/// and digits stay with the letters before them (`base64`).
pub(crate) fn words(identifier: &str) -> Vec<String> {
    spelled_words(identifier).map(str::to_lowercase).collect()
}

/// The same in the name's own letter case.
pub(crate) fn spelled_words(mut identifier: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if identifier.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return Some(std::mem::take(&mut identifier)).filter(|word| !word.is_empty());
        }
        let rest = &identifier[identifier.find(char::is_alphanumeric)?..];
        let ends_word = |&(at, letter): &(usize, char)| {
            !letter.is_ascii_lowercase() && (!letter.is_alphanumeric() || starts_word(&rest[..at], &rest[at..]))
        };
        let end = rest.char_indices().find(ends_word).map_or(rest.len(), |(at, _)| at);
        let word;
        (word, identifier) = rest.split_at(end);
        Some(word)
    })
}

fn starts_word(before: &str, from_letter: &str) -> bool {
    let Some(rest) = from_letter.strip_prefix(char::is_uppercase).filter(|_| !before.is_empty()) else { return false };
    let is_plural = rest.strip_prefix('s').is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    !before.ends_with(char::is_uppercase) || (rest.starts_with(char::is_lowercase) && !is_plural)
}

/// Whether a word is plainly a name from code: `tray_id`, `trayId` or `tray.id`.
pub(crate) fn is_identifier(word: &str) -> bool {
    // Most words are told by their bytes.
    !word.bytes().all(|byte| byte.is_ascii_lowercase())
        && word.starts_with(char::is_lowercase)
        && word.contains(|c: char| matches!(c, '_' | '.') || c.is_uppercase())
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn splits_every_naming_style() {
        for (name, expected) in [
            ("list_open_orders", "list open orders"),
            ("list-open.orders", "list open orders"),
            ("listOpenOrders", "list open orders"),
            ("parseHTTPReply", "parse http reply"),
            ("userIDs", "user ids"),
            ("listURLsByHost", "list urls by host"),
            ("toBase64Text", "to base64 text"),
            ("MAX_SIZE", "max size"),
            ("größeÄndern", "größe ändern"),
            ("__", ""),
        ] {
            assert_eq!(words(name).join(" "), expected);
        }
    }
}
