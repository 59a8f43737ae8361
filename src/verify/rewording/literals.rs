//! The numbers and identifiers in a text, which a caller copies letter for letter.

use rustc_hash::FxHashSet;
use serde_json::Value;

const NUMBER_WORDS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// Capitals that only stress or abbreviate an everyday word.
const PLAIN_CAPITALS: [&str; 12] = ["ID", "OK", "DB", "AND", "OR", "NOT", "NO", "NEVER", "ONLY", "MUST", "ALL", "DO"];
const LONGEST_ACRONYM: usize = 4;

pub(super) struct Literal<'t> {
    pub text: &'t str,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    /// With its value, in one spelling.
    Number(String),
    /// `tray_id`, `trayId`, `utf8`: the letter case counts.
    Code,
    /// `GitHub`, a quoted word, or a part of `oven.toml` or `--dry-run`.
    Name,
    /// `USD`, but also `PR` for "pull request".
    Capitals,
}

impl Literal<'_> {
    /// Capitals are as often emphasis, and a number in words is as often a figure of speech.
    pub fn is_plainly_one(&self) -> bool {
        match self.kind {
            Kind::Number(_) => !self.text.starts_with(char::is_alphabetic),
            _ => self.kind != Kind::Capitals,
        }
    }
}

/// What some texts mention.
#[derive(Default)]
pub(super) struct Known {
    numbers: FxHashSet<String>,
    spelled: FxHashSet<String>,
    /// Also the parts of each identifier.
    lower_case: FxHashSet<String>,
    acronyms: FxHashSet<String>,
}

impl Known {
    pub fn of_text(text: &str) -> Self {
        let mut known = Self::default();
        known.add(text);
        known
    }

    pub fn of_value(value: &Value) -> Self {
        let (mut known, mut pending) = (Self::default(), vec![value]);
        while let Some(value) = pending.pop() {
            match value {
                Value::Object(members) => {
                    members.keys().for_each(|key| known.add(key));
                    pending.extend(members.values());
                }
                Value::Array(items) => pending.extend(items),
                Value::String(text) => known.add(text),
                plain => known.add(&plain.to_string()),
            }
        }
        known
    }

    fn add(&mut self, text: &str) {
        self.numbers.extend(numbers(text).map(|(_, value)| value));
        let mut initials = Vec::new();
        for (_, word) in words(text) {
            self.numbers.extend(number_in_words(word).map(|number| number.to_string()));
            self.spelled.insert(word.to_owned());
            self.lower_case.insert(word.to_lowercase());
            for part in crate::text::identifier::words(word) {
                initials.extend(part.chars().next());
                self.lower_case.insert(part);
            }
        }
        self.acronyms.extend((2..=LONGEST_ACRONYM).flat_map(|length| initials.windows(length)).map(String::from_iter));
    }

    pub fn has(&self, Literal { text, kind }: &Literal<'_>) -> bool {
        let in_any_case = |word: &str| self.lower_case.contains(&word.to_lowercase());
        match kind {
            Kind::Number(value) => self.numbers.contains(value),
            Kind::Code => {
                self.spelled.contains(*text)
                    || (text.starts_with(char::is_uppercase) && !is_shouted(text) && in_any_case(text))
            }
            Kind::Name => in_any_case(text),
            Kind::Capitals => {
                let single = text.trim_end_matches('s');
                in_any_case(single)
                    || in_any_case(&format!("{single}s"))
                    || PLAIN_CAPITALS.contains(&single)
                    || self.acronyms.contains(&single.to_lowercase())
            }
        }
    }
}

pub(super) fn literals(text: &str) -> Vec<Literal<'_>> {
    let mut found: Vec<_> = numbers(text).map(|(text, value)| Literal { text, kind: Kind::Number(value) }).collect();
    let (mut quote, mut end_of_last) = (None, 0);
    for (start, word) in words(text) {
        quote = quote_after(quote, &text[end_of_last..start], end_of_last > 0);
        end_of_last = start + word.len();
        let is_marked = quote.is_some() || is_part_of_name(&text[..start], word, &text[end_of_last..]);
        found.extend(kind_of(word, is_marked).map(|kind| Literal { text: word, kind }));
    }
    found
}

fn kind_of(word: &str, is_marked: bool) -> Option<Kind> {
    let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
    let is_code = word.contains(|c: char| c == '_' || c.is_ascii_digit())
        || (word.starts_with(char::is_lowercase) && has_inner_capital);
    match number_in_words(word) {
        // `5th` and `10MB` are judged by their numbers.
        _ if word.starts_with(|c: char| c.is_ascii_digit()) || !word.contains(char::is_alphabetic) => None,
        _ if is_code => Some(Kind::Code),
        _ if is_marked => Some(Kind::Name),
        // "One" and "both" count nothing in most sentences.
        Some(number) if number > 2 => Some(Kind::Number(number.to_string())),
        _ if has_inner_capital && is_shouted(word.trim_end_matches('s')) => Some(Kind::Capitals),
        _ => has_inner_capital.then_some(Kind::Name),
    }
}

fn is_shouted(word: &str) -> bool {
    !word.contains(char::is_lowercase)
}

/// The quote that is open after the `gap` between two words. An apostrophe that touches the word before it opens none.
fn quote_after(mut open: Option<char>, gap: &str, follows_word: bool) -> Option<char> {
    for (at, mark) in gap.char_indices() {
        open = match (open, mark) {
            (Some('\''), '\'') if gap == "'" && follows_word => open,
            (Some(quote), _) if mark == quote || mark == '\n' => None,
            (None, '`' | '"') => Some(mark),
            (None, '\'') if at > 0 || !follows_word => Some(mark),
            _ => open,
        };
    }
    open
}

/// Whether a dot joins the word to another, as in no abbreviation such as "e.g.", or it is in a `--flag`.
fn is_part_of_name(before: &str, word: &str, after: &str) -> bool {
    fn is_joined(mut outward: impl Iterator<Item = char>) -> bool {
        outward.next() == Some('.') && outward.next().is_some_and(|c| c.is_ascii_alphanumeric())
    }
    let run = before.chars().rev().take(64).take_while(|c| c.is_alphanumeric() || *c == '-').collect::<String>();
    word.len() > 1 && (is_joined(before.chars().rev()) || is_joined(after.chars()) || run.ends_with("--"))
}

/// Each with its offset. Scripts without spaces or capitals hold no identifiers, and only part those around them.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_inside = |c: char| c == '_' || (c.is_alphanumeric() && c < '\u{2e80}');
    let words = text.split(move |c| !is_inside(c)).filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn number_in_words(word: &str) -> Option<usize> {
    let plain = match &*word.to_ascii_lowercase() {
        "single" | "once" | "first" => return Some(1),
        "both" | "twice" | "pair" => return Some(2),
        _ => word,
    };
    NUMBER_WORDS.iter().position(|number| number.eq_ignore_ascii_case(plain))
}

/// Each as it is written, and its value: `1,000` and `1000.0` are one number, and `-1` and `1` are two.
fn numbers(text: &str) -> impl Iterator<Item = (&str, String)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    let digits = move |from: usize| bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    std::iter::from_fn(move || {
        let first = end + bytes[end..].iter().position(u8::is_ascii_digit)?;
        end = first + digits(first);
        while let Some(joint) = bytes.get(end)
            && matches!((joint, digits(end + 1)), (b'.', 1..) | (b',', 3))
        {
            end += 1 + digits(end + 1);
        }
        let is_negative =
            text[..first].strip_suffix('-').is_some_and(|before| !before.ends_with(char::is_alphanumeric));
        let written = &text[first - usize::from(is_negative)..end];
        Some((written, written.strip_suffix(".0").unwrap_or(written).replace(',', "")))
    })
}
