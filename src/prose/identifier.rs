//! The words of a tool's or a parameter's name.

/// The lower-case words of a snake, kebab, dotted or camel case name.
///
/// An acronym is one word (`parseHTTPReply` is `parse`, `http`, `reply`), with its plural (`userIDs`),
/// and digits stay with the letters before them (`base64`).
pub(crate) fn words(identifier: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in identifier.split(|c: char| !c.is_alphanumeric()) {
        let mut start = 0;
        let mut previous = None;
        for (at, letter) in part.char_indices() {
            let rest = &part[at + letter.len_utf8()..];
            if previous.is_some_and(|previous| starts_word(previous, letter, rest)) {
                words.push(part[start..at].to_lowercase());
                start = at;
            }
            previous = Some(letter);
        }
        if start < part.len() {
            words.push(part[start..].to_lowercase());
        }
    }
    words
}

fn starts_word(previous: char, letter: char, rest: &str) -> bool {
    if !letter.is_uppercase() {
        return false;
    }
    let is_plural = rest.strip_prefix('s').is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    !previous.is_uppercase() || (rest.starts_with(char::is_lowercase) && !is_plural)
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
