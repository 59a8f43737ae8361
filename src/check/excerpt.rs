//! The piece of a text that a finding's frame shows. It is clipped, so that a minified file stays readable.

use std::ops::Range;

use crate::term::escape;

/// In characters: of the line before the finding, and of the finding itself.
const LEAD: usize = 16;
pub(super) const MARKED: usize = 72;

/// The start of a finding's first line.
pub(super) struct Excerpt {
    pub text: String,
    /// Where in that the finding is.
    pub marked: Range<usize>,
}

impl Excerpt {
    pub fn of(text: &str, span: &Range<usize>) -> Self {
        let lead = clipped(text[..span.start].chars().rev(), LEAD);
        let is_indentation = lead.chars().take(LEAD).all(|c| c == ' ');
        let lead: String = lead.chars().rev().filter(|_| !is_indentation).collect();
        let marked = clipped(text[span.clone()].chars(), MARKED);
        Self { marked: lead.len()..lead.len() + marked.len(), text: lead + &marked }
    }
}

fn clipped(characters: impl Iterator<Item = char>, most: usize) -> String {
    let printable = |(index, c)| match c {
        _ if index == most => '…',
        '\t' => ' ',
        _ if escape::is_unprintable(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    characters.take_while(|c| !matches!(c, '\n' | '\r')).take(most + 1).enumerate().map(printable).collect()
}
