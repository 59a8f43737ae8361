//! A text as source code spells it.

use std::ops::Range;

use super::quoting::Quoting;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// One string, or several that are adjacent, added or joined.
    Plain,
    Docstring,
    /// The text before, between or after the substitutions of a template.
    Fragment,
}

/// One quoted string.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub span: Range<usize>,
    /// Without the quotes.
    pub body: Range<usize>,
    pub quoting: Quoting,
}

#[derive(Debug)]
pub(crate) struct Literal {
    pub kind: Kind,
    pub span: Range<usize>,
    pub value: String,
    /// The innermost block around it.
    pub block: usize,
    /// Never empty.
    pub(super) pieces: Vec<Piece>,
    /// What `join` puts between the pieces.
    pub(super) glue: String,
}

impl Piece {
    pub fn value(&self, text: &str) -> String {
        self.quoting.decode(&text[self.body.clone()]).map(|(character, _)| character).collect()
    }

    /// The bytes of `text` that spell a part of the value.
    pub fn spelling_of(&self, text: &str, part: &Range<usize>) -> Range<usize> {
        let (mut offset, mut bytes) = (0, 0..0);
        for (character, spelled) in self.quoting.decode(&text[self.body.clone()]) {
            if offset == part.start {
                bytes = spelled;
            } else if part.contains(&offset) {
                bytes.end = spelled.end;
            }
            offset += character.len_utf8();
        }
        self.body.start + bytes.start..self.body.start + bytes.end
    }
}

impl Literal {
    /// `None` without pieces.
    pub(super) fn new(text: &str, kind: Kind, block: usize, pieces: Vec<Piece>, glue: String) -> Option<Self> {
        let span = pieces.first()?.span.start..pieces.last()?.span.end;
        let value = pieces.iter().map(|piece| piece.value(text)).collect::<Vec<_>>().join(&glue);
        Some(Self { kind, span, value, block, pieces, glue })
    }
}
