//! The numbers in a text, in figures or in words, and which of them only number a list.

use rustc_hash::FxHashSet;

const NUMBER_WORDS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Fact,
    /// It opens a line of a numbered list.
    Item,
    /// It may number a list within a line, as in "1) mix 2) bake".
    InlineItem,
}

/// Each number in figures: as it is written, its value and its role.
pub(super) fn numbers(text: &str) -> Vec<(&str, String, Role)> {
    let role = |written: &str| {
        let start = written.as_ptr().addr() - text.as_ptr().addr();
        let before = text[..start].trim_end_matches([' ', '\t']);
        match text.as_bytes()[start + written.len()..] {
            [b'.' | b')', b' ', ..] if before.is_empty() || before.ends_with('\n') => Role::Item,
            [b'.' | b')', b' ', ..] => Role::InlineItem,
            _ => Role::Fact,
        }
    };
    let mut found: Vec<_> = numerals(text).map(|(written, value)| (written, value, role(written))).collect();
    // A list counts up from 1, and has at least two items.
    let items = found.iter().filter(|(.., role)| *role != Role::Fact);
    let items: FxHashSet<usize> = items.filter_map(|(_, value, _)| value.parse().ok()).collect();
    let last = (1..).take_while(|number| items.contains(number)).count();
    for (_, value, role) in &mut found {
        if last < 2 || !value.parse().is_ok_and(|value: usize| (1..=last).contains(&value)) {
            *role = Role::Fact;
        }
    }
    found
}

pub(super) fn number_in_words(word: &str) -> Option<usize> {
    let plain = match &*word.to_ascii_lowercase() {
        "single" | "once" | "first" => return Some(1),
        "both" | "twice" | "pair" => return Some(2),
        _ => word,
    };
    NUMBER_WORDS.iter().position(|number| number.eq_ignore_ascii_case(plain))
}

/// Each as it is written, and its value: `1,000` and `1000.0` are one number, and `-1` and `1` are two. A date is one.
pub(super) fn numerals(text: &str) -> impl Iterator<Item = (&str, String)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    let digits = move |from: usize| bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    std::iter::from_fn(move || {
        let first = end + bytes[end..].iter().position(u8::is_ascii_digit)?;
        end = first + digits(first);
        let goes_on = |at: usize| bytes.get(at) == Some(&b'-') && digits(at + 1) == 2;
        if end == first + 4 && goes_on(end) && goes_on(end + 3) {
            end += "-01-01".len();
        }
        while let Some(joint) = bytes.get(end)
            && matches!((joint, digits(end + 1)), (b'.', 1..) | (b',', 3))
        {
            end += 1 + digits(end + 1);
        }
        let is_negative =
            text[..first].strip_suffix('-').is_some_and(|before| !before.ends_with(char::is_alphanumeric));
        let is_fraction =
            text[..first].strip_suffix('.').is_some_and(|before| before.is_empty() || before.ends_with([' ', '(']));
        let written = &text[first - usize::from(is_negative || is_fraction)..end];
        let value = written.strip_suffix(".0").unwrap_or(written).replace(',', "");
        Some((written, if is_fraction { format!("0{value}") } else { value }))
    })
}
