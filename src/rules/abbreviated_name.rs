//! `abbreviated-name`

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::finding::{Report, Severity};
use super::settings::RuleSettings;
use crate::text::identifier;
use crate::tool::Inspected;

/// Each word with what it stands for, or with nothing if everyone knows it as it is.
static WORDS: LazyLock<FxHashMap<&str, Option<&str>>> = LazyLock::new(|| {
    let entries =
        include_str!("abbreviations.txt").lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    entries.map(|entry| entry.split_once('=').map_or((entry, None), |(short, long)| (short, Some(long)))).collect()
});

enum Reading {
    Clear,
    StandsFor(String),
    /// It has no vowels, which also goes for many product names.
    Suspect,
}

pub(super) fn check(inspected: &Inspected<'_>, settings: &RuleSettings, report: &mut Report) {
    let (tool, outline) = (&inspected.tool, &inspected.outline);
    if let Some(message) = complaint(tool.name(), tool.description(), settings) {
        report.flag(Severity::Warning, "/name", message);
    }
    for node in outline.nodes.iter().filter(|node| node.keyword == "properties") {
        if let Some(message) = complaint(node.name, node.text("description"), settings) {
            report.flag(Severity::Warning, outline.pointer(node), message);
        }
    }
}

fn complaint(name: &str, description: Option<&str>, settings: &RuleSettings) -> Option<String> {
    let is_allowed = |word: &str| settings.allowed_names.iter().any(|allowed| allowed.eq_ignore_ascii_case(word));
    let mut words = identifier::words(name);
    let (mut known, mut suspects) = (0, 0);
    for word in words.iter_mut().filter(|word| !is_allowed(word)) {
        match read(word, description.unwrap_or_default()) {
            Reading::StandsFor(long) => (*word, known) = (long, known + 1),
            Reading::Suspect => suspects += 1,
            Reading::Clear => {}
        }
    }
    match (known, suspects) {
        _ if is_allowed(name) => None,
        (0, 0 | 1) => None,
        (0, _) => Some(format!("`{name}` is abbreviated; a model chooses better by whole words")),
        _ => Some(format!("`{name}` is abbreviated; spelled out, it may be `{}`", joined_like(name, &words))),
    }
}

fn read(word: &str, description: &str) -> Reading {
    match WORDS.get(word) {
        Some(Some(long)) => return Reading::StandsFor((*long).to_owned()),
        None if (3..=8).contains(&word.len()) && word.bytes().all(is_consonant) => {}
        _ => return Reading::Clear,
    }
    let prose_words = || description.split(|c: char| !c.is_ascii_alphabetic());
    // A description that uses the word itself shows that it is a name or a term of the trade.
    if prose_words().any(|used| {
        used.eq_ignore_ascii_case(word) || word.strip_suffix('s').is_some_and(|one| used.eq_ignore_ascii_case(one))
    }) {
        return Reading::Clear;
    }
    let spelled_out = prose_words().map(str::to_ascii_lowercase).find(|long| is_skeleton(word, long));
    spelled_out.map_or(Reading::Suspect, Reading::StandsFor)
}

fn is_consonant(letter: u8) -> bool {
    letter.is_ascii_lowercase() && !b"aeiouy".contains(&letter)
}

/// Whether `short` is `long` without its vowels and doubled letters.
fn is_skeleton(short: &str, long: &str) -> bool {
    let skeleton = |word: &str| {
        let mut letters: Vec<u8> = word.bytes().collect();
        letters.dedup();
        letters.retain(|letter| is_consonant(*letter));
        letters
    };
    long.bytes().next() == short.bytes().next() && skeleton(short) == skeleton(long)
}

fn joined_like(name: &str, words: &[String]) -> String {
    if let Some(separator) = name.trim_matches('_').matches(['_', '-', '.']).next() {
        let joined = words.join(separator);
        return if name.contains(char::is_lowercase) { joined } else { joined.to_uppercase() };
    }
    let is_capitalised = |index: usize| index > 0 || name.starts_with(char::is_uppercase);
    let cased = |(index, word): (usize, &String)| match word.split_at_checked(1) {
        Some((first, rest)) if is_capitalised(index) => first.to_uppercase() + rest,
        _ => word.clone(),
    };
    words.iter().enumerate().map(cased).collect()
}
