//! Putting a new text in the place of a passage, in the literal's own quoting and indentation.

use std::ops::Range;

use super::literal::{Kind, Literal, Piece};
use super::outline::Outline;
use super::passage::{Passage, indentation};
use super::quoting::Spelling;
use crate::text::lines::{column, has_break, line_end, line_start};
use crate::tool::Obstacle;

/// New source code for some bytes of a literal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Splice {
    pub span: Range<usize>,
    pub code: String,
}

/// What makes the SDK serve `new`, where it serves the passage as `served`.
pub(crate) fn rewrite(
    text: &str,
    outline: &Outline,
    passage: &Passage,
    served: &str,
    new: &str,
) -> Result<Splice, Obstacle> {
    let literal = &outline.literals[passage.literal];
    let writer = Writer { text, literal };
    let (range, value) = match literal.kind {
        Kind::Fragment => return Err(Obstacle::Computed),
        _ if new.trim().is_empty() => return Err(Obstacle::OutsideLiteral),
        Kind::Docstring => writer.in_docstring(passage, served.trim(), new.trim()),
        Kind::Plain if served == literal.value => (0..served.len(), new.to_owned()),
        Kind::Plain => {
            // What `dedent` and its like take from each line.
            let written = margin(&literal.value[passage.range.clone()]).unwrap_or_default();
            let taken = written.get(margin(served.trim()).map_or(0, str::len)..).unwrap_or_default();
            (passage.range.clone(), indented(new.trim(), "", taken))
        }
    };
    match &literal.pieces[..] {
        [piece] => {
            let is_followed = range.end < literal.value.len();
            let code = piece.quoting.encode(&value, Spelling { is_followed, ..writer.spelling(piece) });
            let span =
                if range.len() == literal.value.len() { piece.body.clone() } else { piece.spelling_of(text, &range) };
            Ok(Splice { span, code: code.ok_or(Obstacle::Unsupported)? })
        }
        _ => writer.in_pieces(&[&literal.value[..range.start], &value, &literal.value[range.end..]].concat()),
    }
}

struct Writer<'a> {
    text: &'a str,
    literal: &'a Literal,
}

impl Writer<'_> {
    /// The part of the value to replace, and with what.
    fn in_docstring(&self, passage: &Passage, served: &str, new: &str) -> (Range<usize>, String) {
        let (value, piece) = (&self.literal.value, &self.literal.pieces[0]);
        let (old, spelled) = (&value[passage.range.clone()], piece.spelling_of(self.text, &passage.range));
        let first_line = &self.text[line_start(self.text, spelled.start)..line_end(self.text, spelled.start)];
        let own = indentation(first_line);
        let follows_name = passage.is_entry(self.literal) && column(self.text, spelled.start) > own.len();
        let step = if own.starts_with('\t') { "\t" } else { "    " };
        let hanging = margin(old).map_or_else(|| format!("{own}{step}"), str::to_owned);
        let left = if follows_name { &hanging } else { own };

        // A line break is added only where the SDK takes it out again.
        let new = if old.contains('\n') && !served.contains('\n') && !new.contains('\n') {
            let lines = self.text[line_start(self.text, spelled.start)..line_end(self.text, spelled.end)].lines();
            let width = lines.map(|line| line.chars().count()).max().unwrap_or_default().max(LEAST_WIDTH);
            let rooms = [column(self.text, spelled.start), left.len()].map(|column| width.saturating_sub(column));
            wrapped(new, rooms).into_iter().map(str::trim_end).collect::<Vec<_>>().join("\n")
        } else {
            new.to_owned()
        };
        if old == value.trim() && !new.contains('\n') {
            return (0..value.len(), new);
        }
        // A raw docstring comes with its indentation, which must not be doubled.
        let present = margin(&new).filter(|_| follows_name || margin(served) == margin(old)).unwrap_or_default();
        let present = if follows_name { present } else { &present[..present.len().min(own.len())] };
        (passage.range.clone(), indented(&new, present, left))
    }

    /// Spreads the value over strings that are separated as the first two were, and end no further right than any did.
    fn in_pieces(&self, value: &str) -> Result<Splice, Obstacle> {
        let Literal { pieces, glue, span, .. } = self.literal;
        let gaps: Vec<_> = pieces.windows(2).map(|pair| &self.text[pair[0].span.end..pair[1].span.start]).collect();
        if gaps.iter().any(|gap| gap.contains(['#', '/'])) {
            return Err(Obstacle::Comment);
        }
        let is_stacked = |piece: &Piece| !has_break(&self.text[piece.span.clone()]);
        let edge = pieces.iter().map(|piece| column(self.text, piece.body.end)).max().unwrap_or_default();
        let rooms = [0, 1].map(|index| edge.saturating_sub(column(self.text, pieces[index].body.start)));
        let parts: Vec<&str> = match glue.as_str() {
            "" if !has_break(gaps[0]) || !pieces.iter().all(is_stacked) => vec![value],
            "" => paragraphs(value).flat_map(|paragraph| wrapped(paragraph, rooms)).collect(),
            " " => {
                let lines = wrapped(value, rooms);
                let last = lines.len() - 1;
                lines.iter().enumerate().map(|(index, line)| &line[..line.len() - usize::from(index < last)]).collect()
            }
            glue => value.split(glue).collect(),
        };
        let strings: Option<Vec<_>> = parts.into_iter().map(|part| self.string(part)).collect();
        Ok(Splice { span: span.clone(), code: strings.ok_or(Obstacle::Unsupported)?.join(gaps[0]) })
    }

    /// In whichever of the literal's quotings is shortest.
    fn string(&self, value: &str) -> Option<String> {
        let quoted = |piece: &Piece| {
            let body = piece.quoting.encode(value, self.spelling(piece))?;
            Some([&self.text[piece.span.start..piece.body.start], &body, piece.quoting.delimiter].concat())
        };
        self.literal.pieces.iter().filter_map(quoted).min_by_key(String::len)
    }

    fn spelling(&self, piece: &Piece) -> Spelling {
        let spans_lines = self.literal.kind == Kind::Docstring || has_break(&self.text[piece.span.clone()]);
        let is_crlf = self.text[line_end(self.text, piece.span.start)..].starts_with("\r\n");
        Spelling {
            line_break: spans_lines.then_some(if is_crlf { "\r\n" } else { "\n" }),
            is_ascii: self.text[self.literal.span.clone()].is_ascii() && !self.literal.value.is_ascii(),
            is_followed: false,
        }
    }
}

/// PEP 8's width for docstrings, which every formatter's limit is above.
const LEAST_WIDTH: usize = 72;

/// The least indentation of the lines after the first.
fn margin(text: &str) -> Option<&str> {
    text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indentation).min_by_key(|blanks| blanks.len())
}

/// The text with `new` in the place of `old` at the start of each line after the first.
fn indented(text: &str, old: &str, new: &str) -> String {
    let line = |(index, line): (usize, &str)| match line.trim() {
        _ if index == 0 => line.to_owned(),
        "" => String::new(),
        _ => [new, line.strip_prefix(old).unwrap_or(line)].concat(),
    };
    text.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// Each with the line breaks after it.
fn paragraphs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = text.find('\n').map_or("", |at| text[at..].trim_start_matches('\n'));
        let paragraph = &text[..text.len() - rest.len()];
        text = rest;
        (!paragraph.is_empty()).then_some(paragraph)
    })
}

/// Cuts after spaces, into lines that fit the room of the first line and of the others. There is at least one.
fn wrapped(text: &str, rooms: [usize; 2]) -> Vec<&str> {
    let (mut lines, mut line, mut width) = (Vec::new(), 0..0, 0);
    for word in text.split_inclusive(' ') {
        // Each of these is spelled with a backslash.
        let length = word.chars().count() + word.matches(['\n', '"', '\\']).count();
        if !line.is_empty() && width + length > rooms[lines.len().min(1)] {
            lines.push(&text[line.clone()]);
            (line.start, width) = (line.end, 0);
        }
        (line.end, width) = (line.end + word.len(), width + length);
    }
    lines.push(&text[line]);
    lines
}
