//! From text to the terms that BM25 counts.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use crate::text::identifier;

/// English function words, sorted. Descriptions seldom have "I" or "can", so BM25 alone would take them for rare
/// and telling.
#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "a", "about", "after", "all", "also", "am", "an", "and", "any", "are", "as", "at", "be", "been", "being", "but",
    "by", "can", "could", "d", "did", "do", "does", "for", "from", "had", "has", "have", "he", "her", "here", "him",
    "his", "how", "i", "if", "in", "into", "is", "it", "its", "just", "ll", "m", "may", "me", "might", "must", "my",
    "of", "on", "or", "our", "please", "re", "s", "shall", "she", "should", "so", "some", "such", "t", "than", "that",
    "the", "their", "them", "then", "there", "these", "they", "this", "those", "to", "us", "ve", "very", "was", "we",
    "were", "what", "when", "where", "which", "while", "who", "whom", "why", "will", "with", "would", "you", "your",
];

const PREFIX_LETTERS: usize = 4;
/// Anything longer is data, on which the stemmer's time can grow with the square.
const LONGEST_WORD_BYTES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Term {
    Stem(String),
    /// The first letters of a word, which join what the stemmer leaves apart: "analyse" and "analysis", or "repo"
    /// and "repository".
    Prefix(String),
}

impl Term {
    pub fn of(word: &str) -> impl Iterator<Item = Self> + use<> {
        let is_word = word.len() <= LONGEST_WORD_BYTES;
        let stem = if is_word { Stemmer::create(Algorithm::English).stem(word) } else { word.into() };
        let prefix = word.char_indices().nth(PREFIX_LETTERS - 1).map(|(at, last)| &word[..at + last.len_utf8()]);
        std::iter::once(Self::Stem(stem.into_owned())).chain(prefix.map(|prefix| Self::Prefix(prefix.to_owned())))
    }
}

pub(super) fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.binary_search(&word).is_ok()
}

/// The lower-case words of a text. An identifier gives its parts and its whole, so that "YouTube" meets "youtube"
/// and a query that names a tool finds that one.
pub(super) fn words(text: &str) -> Vec<String> {
    let text = folded(text);
    let mut words = Vec::new();
    for identifier in text.split(|c: char| is_unspaced(c) || !(c.is_alphanumeric() || c == '_' || c == '-')) {
        let parts = identifier::words(identifier);
        let whole = (parts.len() > 1).then(|| parts.concat());
        words.extend(parts.into_iter().chain(whole));
    }
    for run in text.split(|c| !is_unspaced(c)).filter(|run| !run.is_empty()) {
        let letters: Vec<char> = run.chars().collect();
        words.extend(letters.windows(letters.len().min(2)).map(String::from_iter));
    }
    words
}

/// One spelling for letters that have several, such as full-width ones, and no accents.
fn folded(text: &str) -> Cow<'_, str> {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    if text.is_ascii() { text.into() } else { text.nfkd().filter(|c| !is_accent(c)).nfc().collect() }
}

/// Thai, kana, Han and Hangul, where spaces do not mark off stems. Pairs of letters stand in for words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e01}'..='\u{e4e}' | '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stop_words_can_be_searched() {
        assert!(STOP_WORDS.is_sorted());
    }

    #[test]
    fn an_identifier_gives_its_parts_and_its_whole() {
        assert_eq!(
            words("Call get_user on YouTube."),
            ["call", "get", "user", "getuser", "on", "you", "tube", "youtube"]
        );
    }

    #[test]
    fn every_spelling_of_a_letter_gives_one_word() {
        assert_eq!(words("café cafe\u{301} ＣＡＦＥ ﾃﾞｰ テ\u{3099}ー"), ["cafe", "cafe", "cafe", "デー", "デー"]);
    }

    #[test]
    fn text_without_spaces_gives_pairs() {
        assert_eq!(words("查询PDF天气预报。好"), ["pdf", "查询", "天气", "气预", "预报", "好"]);
    }
}
