//! The text being written, and the ways of adding to it.

use std::borrow::Cow;
use std::mem;
use std::ops::Range;

use super::seam::{Seam, seal};
use crate::formats::json_yaml::parsed::Document;
use crate::formats::json_yaml::style::Style;
use crate::formats::json_yaml::syntax::Syntax;
use crate::text::lines::{BLANKS, BREAKS, line_start, skip_blanks_back};

pub(super) struct Writer<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) source: &'a str,
    pub(super) style: &'a Style,
    pub(super) out: String,
    /// The ends of YAML block scalars in `out`.
    pub(super) seams: Vec<Seam>,
    /// The later lines of a YAML flow collection have to be indented further than the block entry that holds it.
    pub(super) least_flow_indent: usize,
    shift: Option<Shift>,
    /// Whether `out` ends in a comment that would swallow anything else on its line.
    in_line_comment: bool,
}

/// How copied lines are indented anew: up to `from` characters of indentation give way to `to`.
struct Shift {
    from: usize,
    to: String,
}

impl<'a> Writer<'a> {
    pub(super) fn new(document: &'a Document<'a>, capacity: usize) -> Self {
        Self {
            document,
            source: document.text,
            style: document.style(),
            out: String::with_capacity(capacity),
            seams: Vec::new(),
            least_flow_indent: 0,
            shift: None,
            in_line_comment: false,
        }
    }

    pub(super) fn finish(self) -> String {
        seal(self.out, &self.seams, self.style.newline)
    }

    pub(super) fn is_yaml(&self) -> bool {
        self.document.syntax == Syntax::Yaml
    }

    pub(super) fn push(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        if mem::take(&mut self.in_line_comment) && !text.starts_with(BREAKS) {
            self.new_line(&self.continuation_indent());
            self.out.push_str(text.trim_start_matches(BLANKS));
        } else {
            self.out.push_str(text);
        }
    }

    pub(super) fn new_line(&mut self, indent: &str) {
        self.in_line_comment = false;
        self.out.push_str(self.style.newline);
        self.out.push_str(indent);
    }

    pub(super) fn copy(&mut self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        let text = &self.source[range.clone()];
        let is_cut_short = !self.source[range.end..].starts_with(BREAKS);
        self.push(&self.shift.as_ref().map_or(Cow::Borrowed(text), |shift| shift.apply(text, is_cut_short).into()));
        let last_comment = self.document.comment_ending_at(range.end);
        self.in_line_comment = last_comment.is_some_and(|comment| !self.source[comment.clone()].starts_with("/*"));
    }

    /// Copies a comment to the end of the current line, with the space that it had before it.
    pub(super) fn append_comment(&mut self, comment: &Range<usize>) {
        // Two comments may share a line: the second becomes part of the first.
        let was_in_comment = mem::take(&mut self.in_line_comment);
        let spaced = skip_blanks_back(self.source, comment.start);
        let starts_line = spaced == 0 || self.source[..spaced].ends_with(BREAKS);
        let space = if starts_line || spaced == comment.start { " " } else { &self.source[spaced..comment.start] };
        if was_in_comment && !self.is_yaml() {
            self.new_line(&self.indent());
        } else if !self.out.ends_with(BLANKS) {
            self.push(space);
        }
        self.copy(comment.clone());
    }

    /// Runs `write` with copied lines moved from an indentation of `from` characters to the indentation `to`.
    pub(super) fn shifted(&mut self, from: usize, to: String, write: impl FnOnce(&mut Self)) {
        let outer = self.shift.replace(Shift { from, to });
        write(self);
        self.shift = outer;
    }

    /// The column at which a copied line's `column` ends up.
    pub(super) fn shifted_column(&self, column: usize) -> usize {
        self.shift.as_ref().map_or(column, |shift| column.saturating_sub(shift.from) + shift.to.len())
    }

    /// The indentation of the line being written.
    pub(super) fn indent(&self) -> String {
        self.indent_at(&self.out, self.out.len())
    }

    /// The indentation with which the line being written can go on between brackets.
    pub(super) fn continuation_indent(&self) -> String {
        format!("{:1$}", self.indent(), self.least_flow_indent)
    }

    /// The indentation of the line of `text` that holds `offset`. YAML's dashes count as indentation.
    pub(super) fn indent_at(&self, text: &str, offset: usize) -> String {
        let line = &text[line_start(text, offset)..offset];
        if self.is_yaml() {
            " ".repeat(line.len() - line.trim_start_matches([' ', '-']).len())
        } else {
            line[..line.len() - line.trim_start_matches(BLANKS).len()].to_owned()
        }
    }
}

impl Shift {
    /// Indents every line of `text` but the first anew. Blank lines get no indentation, except for a last line that
    /// `is_cut_short`, since more follows on it.
    fn apply(&self, text: &str, is_cut_short: bool) -> String {
        let mut lines = text.split_inclusive(BREAKS);
        let mut shifted = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            let blanks = line.bytes().take(self.from).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            let rest = &line[blanks..];
            if !rest.starts_with(BREAKS) && (!rest.is_empty() || is_cut_short) {
                shifted.push_str(&self.to);
            }
            shifted.push_str(rest);
        }
        if is_cut_short && text.ends_with(BREAKS) {
            shifted.push_str(&self.to);
        }
        shifted
    }
}
