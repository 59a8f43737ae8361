//! The findings that a user has accepted.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use globset::{GlobBuilder, GlobMatcher};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::rules::Rule;
use crate::text::pointer;

/// One `[[ignores]]` entry. What it leaves out matches anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ignore {
    pub file: Option<String>,
    pub tool: Option<String>,
    pub rule: Option<Rule>,
    /// From the tool, or from the root of its document.
    pub pointer: Option<String>,
    /// The description is ignored only while it has at most this many characters.
    pub length: Option<usize>,
    /// It is a line of `[accepted-lengths]`, which covers only the rules about length and has no globs.
    #[serde(skip)]
    pub is_accepted_length: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Ignores {
    /// Where `file` patterns start.
    root: PathBuf,
    entries: Vec<IgnoreMatcher>,
    /// Adoption can write thousands of entries, each for one tool.
    by_tool: FxHashMap<String, Vec<usize>>,
    for_many_tools: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct IgnoreMatcher {
    written: Ignore,
    file: Option<GlobMatcher>,
    tool: Option<GlobMatcher>,
    pointer: Option<GlobMatcher>,
    is_used: AtomicBool,
}

impl fmt::Display for Ignore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [self.rule.map(Rule::name), self.file.as_deref(), self.tool.as_deref(), self.pointer.as_deref()];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl Ignore {
    /// `place` is the tool's name, escaped as a step of a pointer, and then the pointer from the tool.
    pub fn accepted_length(file: &str, place: &str, length: usize) -> Self {
        let (tool, inside) = place.split_at(place.find('/').unwrap_or(place.len()));
        Self {
            file: Some(file.to_owned()),
            tool: pointer::last(&format!("/{tool}")).map(String::from),
            rule: None,
            pointer: Some(inside.to_owned()),
            length: Some(length),
            is_accepted_length: true,
        }
    }

    /// The file, the place and the length, if `[accepted-lengths]` can say the same as this entry.
    pub fn as_accepted_length(&self) -> Option<(&str, String, usize)> {
        let (file, tool, inside) = (self.file.as_deref()?, self.tool.as_deref()?, self.pointer.as_deref()?);
        let place = format!("{}{inside}", &pointer::child("", tool)[1..]);
        (self.is_accepted_length || self.rule.is_some_and(Rule::is_about_length)).then_some((file, place, self.length?))
    }
}

impl Ignores {
    pub fn new(root: &Path, written: &[Ignore]) -> Self {
        let mut ignores = Self { root: root.to_owned(), ..Self::default() };
        for (index, ignore) in written.iter().enumerate() {
            let glob = |pattern: &Option<String>| glob(pattern.as_deref().filter(|_| !ignore.is_accepted_length));
            let entry = IgnoreMatcher {
                file: glob(&ignore.file),
                tool: glob(&ignore.tool),
                pointer: glob(&ignore.pointer),
                written: ignore.clone(),
                is_used: AtomicBool::new(false),
            };
            match &ignore.tool {
                Some(name) if entry.tool.is_none() => ignores.by_tool.entry(name.clone()).or_default().push(index),
                _ => ignores.for_many_tools.push(index),
            }
            ignores.entries.push(entry);
        }
        ignores
    }

    /// The entries that matched no finding so far.
    pub fn unused(&self) -> impl Iterator<Item = &Ignore> {
        self.entries.iter().filter(|entry| !entry.is_used.load(Ordering::Relaxed)).map(|entry| &entry.written)
    }

    pub(super) fn for_tool(&self, file: Option<&Path>, tool: &str) -> Vec<&IgnoreMatcher> {
        let file = file.map(|file| file.strip_prefix(&self.root).unwrap_or(file));
        let candidates = self.by_tool.get(tool).into_iter().flatten().chain(&self.for_many_tools);
        let entries = candidates.map(|index| &self.entries[*index]);
        entries
            .filter(|entry| {
                matches(entry.written.tool.as_deref(), entry.tool.as_ref(), tool) && entry.covers_file(file)
            })
            .collect()
    }
}

impl IgnoreMatcher {
    /// `pointers` are the same place from the tool and from the document.
    pub fn names(&self, rule: Rule, pointers: [&str; 2]) -> bool {
        self.written.rule.is_none_or(|own| own == rule)
            && (!self.written.is_accepted_length || rule.is_about_length())
            && pointers.iter().any(|pointer| matches(self.written.pointer.as_deref(), self.pointer.as_ref(), pointer))
    }

    pub fn allows_length(&self, length: impl FnOnce() -> usize) -> bool {
        self.written.length.is_none_or(|most| length() <= most)
    }

    pub fn length(&self) -> Option<usize> {
        self.written.length
    }

    pub fn pointer(&self) -> Option<&str> {
        self.written.pointer.as_deref()
    }

    pub fn mark_used(&self) {
        self.is_used.store(true, Ordering::Relaxed);
    }

    fn covers_file(&self, file: Option<&Path>) -> bool {
        let Some(pattern) = &self.written.file else { return true };
        // As in `.gitignore`, a glob without a slash matches at any depth.
        let is_match = |glob: &GlobMatcher, file: &Path| {
            glob.is_match(file) || (!pattern.contains('/') && file.file_name().is_some_and(|name| glob.is_match(name)))
        };
        file.filter(|_| !pattern.is_empty()).is_some_and(|file| {
            file.starts_with(pattern.trim_start_matches("./"))
                || self.file.as_ref().is_some_and(|glob| is_match(glob, file))
        })
    }
}

/// Only `*` makes a glob, so that a name with brackets or braces can be written as it is.
fn glob(pattern: Option<&str>) -> Option<GlobMatcher> {
    let pattern = pattern.filter(|pattern| pattern.contains('*'))?.trim_start_matches("./");
    Some(GlobBuilder::new(pattern).literal_separator(true).build().ok()?.compile_matcher())
}

fn matches(pattern: Option<&str>, glob: Option<&GlobMatcher>, text: &str) -> bool {
    pattern.is_none_or(|pattern| pattern == text) || glob.is_some_and(|glob| glob.is_match(text))
}
