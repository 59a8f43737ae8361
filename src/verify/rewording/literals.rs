//! The numbers and identifiers in a text, which a caller copies letter for letter.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::numbers::{Role, number_in_words, numbers};

/// Capitals that only stress or abbreviate an everyday word.
const PLAIN_CAPITALS: [&str; 12] = ["ID", "OK", "DB", "AND", "OR", "NOT", "NO", "NEVER", "ONLY", "MUST", "ALL", "DO"];
const LONGEST_ACRONYM: usize = 4;
/// Between hyphens these make a phrase, such as "up-to-date", and no name.
const JOINERS: [&str; 11] = ["a", "and", "as", "by", "for", "in", "of", "on", "or", "the", "to"];

pub(super) struct Literal<'t> {
    pub text: &'t str,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    /// With its value, in one spelling.
    Number(String),
    /// A number that may only count the items of a list.
    Item(String),
    /// `tray_id`, `trayId`, `utf8`: the letter case counts.
    Code,
    /// A quoted word. Its letter case counts where that is unusual, as in `'OPEN'`.
    Quoted,
    /// `GitHub`, or a part of `oven.toml` or `--dry-run`.
    Name,
    /// A word of a quoted phrase.
    Phrase,
    /// `oven-list-trays`.
    Hyphenated,
    /// `USD`, but also `PR` for "pull request", and `ORed`.
    Capitals,
}

impl Literal<'_> {
    /// Capitals are as often emphasis, a quoted phrase an example, and a number in words a figure of speech.
    pub fn is_plainly_one(&self) -> bool {
        match self.kind {
            Kind::Number(_) => !self.text.starts_with(char::is_alphabetic),
            _ => !matches!(self.kind, Kind::Capitals | Kind::Phrase),
        }
    }
}

/// What some texts mention.
#[derive(Default)]
pub(super) struct Known {
    numbers: FxHashSet<String>,
    /// The numbers of a list's lines, which vouch for no limit or default.
    items: FxHashSet<String>,
    /// In lower case, whole and in parts.
    hyphenated: FxHashSet<String>,
    spelled: FxHashSet<String>,
    /// Also the parts of each identifier.
    lower_case: FxHashSet<String>,
    /// In lower case, the words with a capital after their first letter.
    oddly_cased: FxHashSet<String>,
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
        for (_, value, role) in numbers(text) {
            if role == Role::Item { &mut self.items } else { &mut self.numbers }.insert(value);
        }
        for name in hyphenated(text) {
            self.hyphenated.extend(name.split('-').chain([name]).map(str::to_lowercase));
        }
        let mut initials = Vec::new();
        for (_, word) in words(text) {
            self.numbers.extend(number_in_words(word).map(|number| number.to_string()));
            self.spelled.insert(word.to_owned());
            self.lower_case.insert(word.to_lowercase());
            self.oddly_cased.extend(has_inner_capital(word).then(|| word.to_lowercase()));
            for part in crate::text::identifier::words(word) {
                initials.extend(part.chars().next());
                self.lower_case.insert(part);
            }
        }
        self.acronyms.extend((2..=LONGEST_ACRONYM).flat_map(|length| initials.windows(length)).map(String::from_iter));
    }

    /// Any words may be hyphenated. They are taken for a name only if they share one with a known name.
    pub fn resembles(&self, Literal { text, kind }: &Literal<'_>) -> bool {
        *kind != Kind::Hyphenated || text.split('-').any(|part| self.hyphenated.contains(&part.to_lowercase()))
    }

    pub fn has(&self, Literal { text, kind }: &Literal<'_>) -> bool {
        let in_any_case = |word: &str| self.lower_case.contains(&word.to_lowercase());
        match kind {
            Kind::Number(value) => self.numbers.contains(value),
            Kind::Item(value) => self.numbers.contains(value) || self.items.contains(value),
            Kind::Code => {
                self.spelled.contains(*text)
                    || (text.starts_with(char::is_uppercase) && !is_shouted(text) && in_any_case(text))
            }
            Kind::Quoted => {
                let is_odd = has_inner_capital(text) || self.oddly_cased.contains(&text.to_lowercase());
                self.spelled.contains(*text) || (in_any_case(text) && !is_odd)
            }
            Kind::Name | Kind::Phrase => in_any_case(text),
            Kind::Hyphenated => self.hyphenated.contains(&text.to_lowercase()),
            Kind::Capitals => {
                let single = without_ending(text);
                in_any_case(single)
                    || in_any_case(&format!("{single}s"))
                    || PLAIN_CAPITALS.contains(&single)
                    || self.acronyms.contains(&single.to_lowercase())
            }
        }
    }
}

pub(super) fn literals(text: &str) -> Vec<Literal<'_>> {
    let number = |(text, value, role)| match role {
        Role::Fact => Some(Literal { text, kind: Kind::Number(value) }),
        Role::InlineItem => Some(Literal { text, kind: Kind::Item(value) }),
        Role::Item => None,
    };
    let mut found: Vec<_> = numbers(text).into_iter().filter_map(number).collect();
    found.extend(hyphenated(text).map(|text| Literal { text, kind: Kind::Hyphenated }));
    let (mut quote, mut end_of_last) = (None, 0);
    for (start, word) in words(text) {
        quote = quote_after(quote, &text[end_of_last..start], end_of_last > 0);
        end_of_last = start + word.len();
        let (before, after) = (&text[..start], &text[end_of_last..]);
        let marked = match quote {
            _ if is_part_of_name(before, word, after) => Some(Kind::Name),
            Some(_) if before.ends_with(' ') || after.starts_with(' ') => Some(Kind::Phrase),
            _ => quote.map(|_| Kind::Quoted),
        };
        found.extend(kind_of(word, marked).map(|kind| Literal { text: word, kind }));
    }
    found
}

/// `marked` is what the quotes, dots or dashes around it make of a plain word.
fn kind_of(word: &str, marked: Option<Kind>) -> Option<Kind> {
    let has_inner_capital = has_inner_capital(word);
    let is_code = word.contains(|c: char| c == '_' || c.is_ascii_digit())
        || (word.starts_with(char::is_lowercase) && has_inner_capital);
    match number_in_words(word) {
        // `5th` and `10MB` are judged by their numbers.
        _ if word.starts_with(|c: char| c.is_ascii_digit()) || !word.contains(char::is_alphabetic) => None,
        _ if is_code => Some(Kind::Code),
        _ if marked.is_some() => marked,
        // "One" and "both" count nothing in most sentences.
        Some(number) if number > 2 => Some(Kind::Number(number.to_string())),
        _ if has_inner_capital && is_shouted(without_ending(word)) => Some(Kind::Capitals),
        _ => has_inner_capital.then_some(Kind::Name),
    }
}

fn without_ending(word: &str) -> &str {
    ["es", "s", "ed", "d", "ing"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word)
}

/// Three or more words with hyphens between them. Two are as often plain English, such as "read-only".
fn hyphenated(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    runs.map(|run| run.trim_matches('-')).filter(|run| {
        let is_word = |part: &str| part.starts_with(char::is_alphabetic) && !JOINERS.contains(&part);
        run.split('-').count() > 2 && run.split('-').all(is_word)
    })
}

fn has_inner_capital(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase)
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
