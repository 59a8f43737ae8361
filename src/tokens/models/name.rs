//! Matches the many spellings of a model's name to a key of the table.

/// A name as lower-case words, so that `anthropic/claude-4.6-sonnet` holds `claude-sonnet-4-6`.
#[derive(Clone, Debug)]
pub(super) struct Name(Vec<String>);

/// How well a key fits a name; the greater the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// Only a date or another mark of a snapshot follows the key.
    pub is_exact: bool,
    words: usize,
    /// Hosts and routers come first in a name, so of two keys the later is the model.
    position: usize,
    /// A further version number follows the key, as in `gpt-5.7` after `gpt-5`.
    pub is_other_version: bool,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let mut words: Vec<String> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
        // Claude's version is written both before and after its size.
        if let Some(claude) = words.iter().position(|word| word == "claude") {
            let rest = &mut words[claude + 1..];
            let version = rest.iter().take_while(|word| is_version(word)).count();
            if rest.get(version).is_some_and(|size| !is_snapshot(size)) {
                rest[..=version].rotate_right(1);
            }
        }
        Self(words)
    }

    pub fn fit(&self, key: &Self) -> Option<Fit> {
        let words = key.0.len();
        let position = self.0.windows(words.max(1)).rposition(|window| window == key.0)?;
        let rest = &self.0[position + words..];
        let is_other_version = rest.first().is_some_and(|word| is_version(word) && word != "0");
        let is_exact = !is_other_version && rest.iter().all(|word| is_snapshot(word));
        Some(Fit { is_exact, words, position, is_other_version })
    }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_version(word: &str) -> bool {
    word.len() <= 2 && is_number(word)
}

fn is_snapshot(word: &str) -> bool {
    is_number(word.strip_prefix('v').unwrap_or(word)) || matches!(word, "latest" | "preview" | "exp")
}
