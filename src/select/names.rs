//! From the names in `requires`, `always` and runs to tools.

use rustc_hash::FxHashMap;

use super::error::Error;
use crate::registry::SearchText;

pub(super) struct Names<'a> {
    indices: FxHashMap<&'a str, usize>,
    is_lenient: bool,
}

impl<'a> Names<'a> {
    /// Where tools share a name, it stands for the first. With `is_lenient`, unknown names are passed over.
    pub fn new(tools: impl DoubleEndedIterator<Item = (&'a str, usize)>, is_lenient: bool) -> Self {
        Self { indices: tools.rev().collect(), is_lenient }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// Each of the tools that is in the registry, once.
    pub fn known(&self, names: &[String]) -> Vec<usize> {
        let mut indices: Vec<usize> = names.iter().filter_map(|name| self.index(name)).collect();
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    pub fn required_by(&self, entry: &SearchText) -> Result<Vec<usize>, Error> {
        if entry.has_malformed_requires && !self.is_lenient {
            return Err(Error::MalformedRequires(entry.name.to_owned()));
        }
        self.resolve(entry.requires.iter().copied(), &format!("`requires` of `{}`", entry.name))
    }

    pub fn pins(&self, always: &[String]) -> Result<Vec<usize>, Error> {
        self.resolve(always.iter().map(String::as_str), "`always`")
    }

    fn resolve<'n>(&self, names: impl Iterator<Item = &'n str>, place: &str) -> Result<Vec<usize>, Error> {
        let unknown = |name: &str| Error::UnknownTool {
            place: place.to_owned(),
            name: name.to_owned(),
            nearest: self.nearest(name),
        };
        let wanted = names.filter(|name| !self.is_lenient || self.indices.contains_key(name));
        wanted.map(|name| self.index(name).ok_or_else(|| unknown(name))).collect()
    }

    fn nearest(&self, name: &str) -> Option<String> {
        // No provider takes a longer name, and the distance costs the product of the lengths.
        let name = &name[..name.floor_char_boundary(128)];
        let (distance, nearest) = self.indices.keys().map(|known| (strsim::osa_distance(name, known), known)).min()?;
        (distance <= name.len() / 3).then(|| (*nearest).to_owned())
    }
}
