//! The words, numbers, literals and marks of a description.

use super::cue::{Cue, Cues};
use super::index::Key;
use crate::text::identifier::is_identifier;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// A quote, a code span, a URL, a `<placeholder>` or a pair of braces with all that it holds.
    Literal,
    Fence,
    /// An XML tag that marks a section.
    Tag,
    Open,
    Close,
    /// Any other character, an unpaired bracket included.
    Mark,
}

/// What parts a token from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Hyphen,
    Space,
    Line,
    Paragraph,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Where `text` starts in the description, in bytes.
    pub start: usize,
    /// The characters in `text`.
    pub width: usize,
    pub kind: Kind,
    pub gap: Gap,
    /// Whether the token is a bracket or stands between a pair of them.
    pub is_nested: bool,
    /// For an opening bracket, how many tokens further on it closes.
    pub reach: usize,
    /// What the lexicon knows it by.
    pub key: Key,
    /// The phrases of the lexicon that start here.
    pub cues: Cues,
}

impl<'a> Token<'a> {
    /// The text without the quotes or backticks around it.
    pub fn unquoted(&self) -> &'a str {
        self.text.trim_matches(['\'', '"', '`'])
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.cues.has(cue)
    }

    pub fn is_content(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Number | Kind::Literal)
    }

    /// Whether it means something by itself, as "of" and "the" do not.
    pub fn is_telling(&self) -> bool {
        self.is_content() && !self.has(Cue::Function)
    }

    /// Whether this is a literal or plainly a name from code.
    pub fn is_from_code(&self) -> bool {
        self.kind == Kind::Literal || is_identifier(self.text)
    }

    pub fn is_comma(&self) -> bool {
        matches!(self.text, "," | "，" | "、")
    }

    pub fn is_colon(&self) -> bool {
        matches!(self.text, ":" | "：")
    }

    pub fn is_dash(&self) -> bool {
        matches!(self.text, "—" | "–") || (self.text == "-" && self.gap >= Gap::Space)
    }

    /// Whether a clause ends before this token and another starts after it.
    pub fn parts_clauses(&self) -> bool {
        match self.kind {
            Kind::Open | Kind::Close | Kind::Fence | Kind::Tag => true,
            Kind::Mark => !matches!(self.text, "/" | "&" | "+" | "=" | "$" | "%" | "'" | "@" | "~" | "<" | ">"),
            _ => false,
        }
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}
