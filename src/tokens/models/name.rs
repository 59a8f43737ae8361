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

    /// Whether it names one of these profiles on Bedrock, as `us.anthropic.claude-opus-5` does `us`.
    pub fn has_profile(&self, profiles: &[String]) -> bool {
        self.0.windows(2).any(|pair| pair[1] == "anthropic" && profiles.contains(&pair[0]))
    }

    /// The version in a key such as `gpt-5.6`, if this name is of the same line and has that version or a higher one.
    pub fn version_reached(&self, key: &Self) -> Option<Version> {
        let (line, least) = key.0.split_at(key.0.iter().position(|word| is_version(word))?);
        let start = self.0.windows(line.len().max(1)).rposition(|window| window == line)?;
        let least = version(least)?;
        (version(&self.0[start + line.len()..])? >= least).then_some(least)
    }
}

/// Major and minor.
type Version = (u8, u8);

/// Azure drops the dot, as in `gpt-35-turbo`, so a major version has one digit. A minor like `08` is part of a date.
fn version(words: &[String]) -> Option<Version> {
    let major = words.first().filter(|word| word.len() == 1)?.parse().ok()?;
    let minor = words.get(1).filter(|word| is_version(word) && !word.starts_with('0'));
    Some((major, minor.and_then(|word| word.parse().ok()).unwrap_or(0)))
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
