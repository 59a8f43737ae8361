//! Finds what the YAML parser's events leave out: colons, dashes, commas, tags, anchors and comments.

use std::ops::Range;

use crate::text::lines::{bom_len, break_len, line_end};

/// Follows the parser through a text that the parser has already accepted.
pub(super) struct Cursor<'t> {
    text: &'t str,
    /// The end of the last token.
    token_end: usize,
    /// How far white space and comments were skipped after it.
    skipped_to: usize,
    pub(super) comments: Vec<Range<usize>>,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, token_end: bom_len(text), skipped_to: bom_len(text), comments: Vec::new() }
    }

    pub(super) fn token_end(&self) -> usize {
        self.token_end
    }

    pub(super) fn advance_to(&mut self, offset: usize) {
        self.token_end = self.token_end.max(offset);
        self.skipped_to = self.skipped_to.max(offset);
    }

    /// Where the next token starts.
    pub(super) fn next_token(&mut self) -> usize {
        loop {
            let rest = self.text[self.skipped_to..].trim_ascii_start();
            let start = self.text.len() - rest.len();
            if !rest.starts_with('#') {
                self.skipped_to = start;
                return start;
            }
            self.skipped_to = line_end(self.text, start);
            self.comments.push(start..self.skipped_to);
        }
    }

    /// Steps over `indicator` if it comes next.
    pub(super) fn eat(&mut self, indicator: char) -> bool {
        let start = self.next_token();
        let is_next = self.text[start..].starts_with(indicator);
        if is_next {
            self.advance_to(start + 1);
        }
        is_next
    }

    /// Steps over a tag or an anchor.
    pub(super) fn eat_property(&mut self) {
        let start = self.next_token();
        let rest = &self.text[start..];
        let len = if rest.starts_with("!<") {
            rest.find('>').map(|at| at + 1)
        } else {
            rest.find([' ', '\t', '\r', '\n', ',', '[', ']', '{', '}'])
        };
        self.advance_to(start + len.unwrap_or(rest.len()));
    }

    /// Steps over a block scalar with its text at column `indent`, which the parser read up to `limit`.
    pub(super) fn eat_block_scalar(&mut self, indent: Option<usize>, limit: usize) {
        let start = self.next_token();
        let header = block_header(self.text, start);
        let header_line_end = line_end(self.text, start);
        if let Some(at) = self.text[start..header_line_end].find('#') {
            self.comments.push(start + at..header_line_end);
        }
        self.advance_to(header_line_end);
        let mut end = header_line_end;
        while end < limit {
            let line_start = end + break_len(self.text, end);
            end = line_end(self.text, line_start);
            let has_text = indent.is_some_and(|indent| end - line_start > indent);
            let is_kept_blank = header.contains('+') && end < limit;
            if end <= limit && (has_text || is_kept_blank) {
                self.advance_to(end);
            }
        }
    }
}

/// The `|` or `>` at `start` with its indicators.
pub(crate) fn block_header(text: &str, start: usize) -> &str {
    let rest = &text[start..];
    &rest[..rest.find(|character| !matches!(character, '|' | '>' | '+' | '-' | '1'..='9')).unwrap_or(rest.len())]
}
