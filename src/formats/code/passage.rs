//! The parts of a literal that an SDK may serve as a description.
//!
//! SDKs strip, indent and join lines each in their own way, so texts are compared by their words alone.

use std::ops::Range;

use super::literal::{Kind, Literal};
use super::outline::Outline;

/// A part of a literal's value that neither starts nor ends with white space.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Passage {
    pub literal: usize,
    pub range: Range<usize>,
}

/// A place at which a passage can start.
pub(crate) struct Opening<'a> {
    pub literal: usize,
    /// For an entry of a docstring, the parameter that it is about.
    pub parameter: Option<&'a str>,
    /// Up to where the longest passage ends, squashed.
    pub words: String,
    start: usize,
    /// Where a passage can end, in `words` and in the value. Never empty.
    ends: Vec<(usize, usize)>,
}

/// The words of a text with one space between them.
pub(crate) fn squashed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl<'a> Opening<'a> {
    /// A docstring is served whole, up to the end of some line, or entry by entry. Any other literal is served whole.
    pub fn all(outline: &'a Outline) -> Vec<Self> {
        let mut openings = Vec::new();
        for (index, literal) in outline.literals.iter().enumerate() {
            openings.extend(Self::new(index, literal, 0..literal.value.len(), None));
            for (name, range) in if literal.kind == Kind::Docstring { entries(&literal.value) } else { Vec::new() } {
                openings.extend(Self::new(index, literal, range, Some(name)));
            }
        }
        openings
    }

    fn new(index: usize, literal: &Literal, range: Range<usize>, parameter: Option<&'a str>) -> Option<Self> {
        let text = literal.value[range.clone()].trim_start();
        let (start, mut words, mut ends) = (range.end - text.len(), String::new(), Vec::new());
        let mut at = start;
        for line in text.split_inclusive(|character| character == '\n' && literal.kind == Kind::Docstring) {
            if !line.trim().is_empty() {
                words += if words.is_empty() { "" } else { " " };
                words += &squashed(line);
                ends.push((words.len(), at + line.trim_end().len()));
            }
            at += line.len();
        }
        (!ends.is_empty()).then_some(Self { literal: index, parameter, words, start, ends })
    }

    /// The words of the shortest passage.
    pub fn least(&self) -> &str {
        &self.words[..self.ends[0].0]
    }

    /// The longest passage with which squashed `words` start, and how much of them it covers.
    pub fn passage_at(&self, words: &str) -> Option<(Passage, usize)> {
        let common = self.words.bytes().zip(words.bytes()).take_while(|(own, other)| own == other).count();
        let &(covered, end) = self.ends.iter().take_while(|(length, _)| *length <= common).last()?;
        Some((Passage { literal: self.literal, range: self.start..end }, covered))
    }
}

impl Passage {
    /// The bytes of the file at which a finding points: an entry of a docstring, or else the whole literal.
    pub fn span(&self, text: &str, outline: &Outline) -> Range<usize> {
        let literal = &outline.literals[self.literal];
        if self.is_entry(literal) { literal.pieces[0].spelling_of(text, &self.range) } else { literal.span.clone() }
    }

    pub(super) fn is_entry(&self, literal: &Literal) -> bool {
        !literal.value[..self.range.start].trim().is_empty()
    }
}

pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The name and the text of each line that may describe a parameter, in Google's, NumPy's or Sphinx's style.
fn entries(docstring: &str) -> Vec<(&str, Range<usize>)> {
    let lines: Vec<_> = docstring.split_inclusive('\n').collect();
    let (mut entries, mut start) = (Vec::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        let (line_start, next) = (start, start + line.len());
        start = next;
        let Some((name, after_colon)) = head(line) else { continue };
        let continues = |other: &&&str| other.trim().is_empty() || indentation(other).len() > indentation(line).len();
        let end = next + lines[index + 1..].iter().take_while(continues).map(|other| other.len()).sum::<usize>();
        if !line[after_colon..].trim().is_empty() {
            entries.push((name, line_start + after_colon..end));
        }
        entries.push((name, next..end));
    }
    entries
}

/// The name in `name (type): text`, `:param type name: text` or `name`, and where the text starts.
fn head(line: &str) -> Option<(&str, usize)> {
    let rest = line.trim_start_matches([' ', '\t', '-', '*']);
    let field = rest.strip_prefix(':');
    let rest = field.unwrap_or(rest);
    let mut depth = 0;
    let colon = rest.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ':' && depth == 0
    });
    let mut words = rest[..colon.unwrap_or(rest.len())].split([' ', '(', '\n']).filter(|word| !word.is_empty());
    let name = if field.is_some() { words.next_back() } else { words.next() }?;
    let after_colon = colon.map(|colon| line.len() - rest.len() + colon + 1);
    Some((name, after_colon.or_else(|| words.next().is_none().then_some(line.len()))?))
}
