//! Texts as bare words, for comparing one with another.

/// A word's identity whatever its letter case: the FNV-1a hash of its letters.
pub(super) type Key = u64;

pub(super) fn key(word: &str) -> Key {
    let mix = |hash: Key, letter: char| (hash ^ Key::from(letter)).wrapping_mul(0x0100_0000_01b3);
    let seed = 0xcbf2_9ce4_8422_2325;
    if word.is_ascii() {
        word.bytes().map(|byte| char::from(byte.to_ascii_lowercase())).fold(seed, mix)
    } else {
        word.chars().flat_map(char::to_lowercase).map(|c| if c == '’' { '\'' } else { c }).fold(seed, mix)
    }
}

/// The runs of letters and digits of a text. In a script without spaces each letter is one.
pub(super) fn plain_words(mut text: &str) -> impl Iterator<Item = &str> {
    let is_ascii = text.is_ascii();
    std::iter::from_fn(move || {
        if is_ascii {
            let rest = &text[text.bytes().position(|byte| byte.is_ascii_alphanumeric())?..];
            let word;
            (word, text) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
            return Some(word);
        }
        let rest = &text[text.find(char::is_alphanumeric)?..];
        let end = rest.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(rest.len());
        let word;
        (word, text) = rest.split_at(rest.ceil_char_boundary(end.max(1)));
        Some(word)
    })
}

pub(super) fn keys(text: &str) -> impl Iterator<Item = Key> {
    plain_words(text).map(key)
}

/// The words of some texts.
#[derive(Default)]
pub(super) struct WordIndex(Vec<Key>);

impl WordIndex {
    pub fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut words: Vec<_> = texts.into_iter().flat_map(keys).collect();
        words.sort_unstable();
        Self(words)
    }

    pub fn contains(&self, word: Key) -> bool {
        self.0.binary_search(&word).is_ok()
    }

    /// Whether `text` has words, and only words that are here.
    pub fn covers(&self, text: &str) -> bool {
        !self.0.is_empty() && keys(text).next().is_some() && keys(text).all(|word| self.contains(word))
    }

    /// Whether every word that is here is also in `other`.
    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|&word| other.contains(word))
    }
}

/// Whether a letter belongs to a script written without spaces, where each letter is a token.
pub(super) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}
