//! Looking a text up among the literals of some files.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::code::{Code, Site, plain_name};
use crate::formats::code::{Kind, Opening};

/// An opening is filed under at most this many of its first bytes.
const KEY_LENGTH: usize = 24;
/// A shorter piece of a computed description says little about where that is made.
const LEAST_PART: usize = 12;

pub(super) struct Index<'a> {
    code: &'a Code,
    by_start: FxHashMap<Vec<u8>, Vec<(usize, Opening<'a>)>>,
}

impl<'a> Index<'a> {
    pub fn new(code: &'a Code, files: &[usize]) -> Self {
        let mut by_start: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &file in files {
            for opening in Opening::all(&code.files[file].outline) {
                let key = opening.least().bytes().take(KEY_LENGTH).collect();
                by_start.entry(key).or_default().push((file, opening));
            }
        }
        Self { code, by_start }
    }

    /// The passages that have exactly these squashed words. An entry of a docstring must be about `parameter`.
    pub fn whole(&self, words: &str, parameter: Option<&str>) -> Vec<Site> {
        let is_whole = |(site, covered): &(Site, usize)| {
            // A lone word is more likely to be a name or a value.
            let literal = self.code.literal(site);
            *covered == words.len()
                && (words.contains(' ') || literal.kind == Kind::Docstring || self.is_labelled(site))
        };
        self.starts_of(words, parameter).filter(is_whole).map(|(site, _)| site).collect()
    }

    /// The passages that are a fair part of these squashed words, each with that part.
    pub fn parts(&self, words: &str, parameter: Option<&str>) -> Vec<(Site, Range<usize>)> {
        let boundaries = words
            .char_indices()
            .filter(|(at, character)| !character.is_alphanumeric() || !words[..*at].ends_with(char::is_alphanumeric));
        let from =
            |at: usize| self.starts_of(&words[at..], parameter).map(move |(site, length)| (site, at..at + length));
        boundaries.flat_map(|(at, _)| from(at)).filter(|(_, part)| part.len() >= LEAST_PART).collect()
    }

    /// Whether the code calls it a description, as in `description=` or `.describe()`.
    pub fn is_labelled(&self, site: &Site) -> bool {
        self.code.files[site.file].name_of(self.code.literal(site).block).to_lowercase().contains("desc")
    }

    fn starts_of(&self, words: &str, parameter: Option<&str>) -> impl Iterator<Item = (Site, usize)> {
        let keys = (1..=KEY_LENGTH.min(words.len())).map(|length| &words.as_bytes()[..length]);
        let parameter = parameter.map(plain_name);
        keys.filter_map(|key| self.by_start.get(key))
            .flatten()
            .filter(move |(_, opening)| opening.parameter.is_none_or(|own| Some(plain_name(own)) == parameter))
            .filter_map(|(file, opening)| {
                opening.passage_at(words).map(|(passage, covered)| (Site { file: *file, passage }, covered))
            })
    }
}
