//! Putting a new text in the place of a passage, in the literal's own quoting and indentation.

use std::ops::Range;

use super::layout::{FORMATTED_WIDTH, Frame, LEAST_WIDTH, indented, margin, paragraphs, width_of, wrapped};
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
        Kind::Docstring if doctests(served).ne(doctests(new)) => return Err(Obstacle::Doctest),
        Kind::Docstring => writer.in_docstring(passage, served.trim(), new.trim()),
        Kind::Plain if served == literal.value => (0..served.len(), writer.verbatim(new)),
        Kind::Plain => {
            // What `dedent` and its like take from each line.
            let written = margin(&literal.value[passage.range.clone()]).unwrap_or_default();
            let taken = written.get(margin(served.trim()).map_or(0, str::len)..).unwrap_or_default();
            (passage.range.clone(), writer.filled(&passage.range, written, indented(new.trim(), "", taken)))
        }
    };
    if value == literal.value[range.clone()] {
        return Err(Obstacle::ServedLayout);
    }
    match &literal.pieces[..] {
        [piece] if range.len() == literal.value.len() => writer.in_whole(piece, &value),
        [piece] => {
            let is_followed = range.end < literal.value.len();
            let code = piece.quoting.encode(&value, Spelling { is_followed, ..writer.spelling(piece) });
            Ok(Splice { span: piece.spelling_of(text, &range), code: code.ok_or(Obstacle::Unsupported)? })
        }
        _ => writer.in_pieces(&[&literal.value[..range.start], &value, &literal.value[range.end..]].concat()),
    }
}

/// The lines of a docstring's tests: each `>>>`, and what follows it up to a blank line.
fn doctests(docstring: &str) -> impl Iterator<Item = &str> {
    let mut is_inside = false;
    docstring.lines().map(str::trim).filter(move |line| {
        is_inside = line.starts_with(">>>") || (is_inside && !line.is_empty());
        is_inside
    })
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

        let closed_at = column(self.text, piece.body.start) + new.chars().count() + piece.quoting.delimiter.len();
        let fits = !value.contains('\n') || closed_at <= width_of(self.lines_of(&piece.span)).max(FORMATTED_WIDTH);
        if old == value.trim() && !new.contains('\n') && fits {
            return (0..value.len(), new.to_owned());
        }
        // A raw docstring comes with its indentation, which must not be doubled.
        let present = margin(new).filter(|_| follows_name || margin(served) == margin(old)).unwrap_or_default();
        let present = if follows_name { present } else { &present[..present.len().min(own.len())] };
        (passage.range.clone(), self.filled(&passage.range, left, indented(new, present, left)))
    }

    /// Wraps what replaces a part of the value, if the author had wrapped that part.
    fn filled(&self, part: &Range<usize>, left: &str, new: String) -> String {
        let [piece] = &self.literal.pieces[..] else { return new };
        let spelled = piece.spelling_of(self.text, part);
        if self.is_wrapped(piece, &spelled) { self.frame(piece, &spelled, left).fill(&new) } else { new }
    }

    /// The value of a string that is served just as it is.
    fn verbatim(&self, new: &str) -> String {
        match &self.literal.pieces[..] {
            [piece] if self.is_wrapped(piece, &piece.body) => {
                let frame = self.frame(piece, &piece.body, "");
                Frame { start: if self.starts_below(piece) { 0 } else { frame.start }, ..frame }.fill(new)
            }
            _ => new.to_owned(),
        }
    }

    fn is_wrapped(&self, piece: &Piece, spelled: &Range<usize>) -> bool {
        piece.quoting.can_span_lines() && has_break(self.text[spelled.clone()].trim())
    }

    /// Whether the text starts on the line below its quotes, and a backslash can keep it there.
    fn starts_below(&self, piece: &Piece) -> bool {
        let body = &self.text[piece.body.clone()];
        let is_below = body.strip_prefix('\\').unwrap_or(body).starts_with(['\r', '\n']);
        is_below && self.literal.kind == Kind::Plain && piece.quoting.can_continue_lines()
    }

    fn frame<'l>(&self, piece: &Piece, spelled: &Range<usize>, left: &'l str) -> Frame<'l> {
        let closing = if spelled.end == piece.body.end { piece.quoting.delimiter.len() } else { 0 };
        Frame { width: width_of(self.lines_of(spelled)), start: column(self.text, spelled.start), left, closing }
    }

    fn lines_of(&self, span: &Range<usize>) -> &str {
        &self.text[line_start(self.text, span.start)..line_end(self.text, span.end)]
    }

    /// Like a formatter, it takes the other quotes rather than escape the usual ones.
    fn in_whole(&self, piece: &Piece, value: &str) -> Result<Splice, Obstacle> {
        let (spelling, own) = (self.spelling(piece), piece.quoting.delimiter);
        let is_new_to_quotes = value.contains(own) && !self.literal.value.contains(own);
        let other =
            piece.quoting.with_other_quotes().filter(|other| is_new_to_quotes && !value.contains(other.delimiter));
        let body = other.unwrap_or(piece.quoting).encode(value, spelling).ok_or(Obstacle::Unsupported)?;
        let body = self.continued(piece, body);
        if let Some(other) = other {
            let code = [other.delimiter, &body, other.delimiter].concat();
            return Ok(Splice { span: piece.body.start - own.len()..piece.span.end, code });
        }
        let line_break = spelling.line_break.filter(|_| self.starts_below(piece) && !value.starts_with('\n'));
        let opening = line_break.map(|line_break| format!("\\{line_break}")).unwrap_or_default();
        Ok(Splice { span: piece.body.clone(), code: opening + &body })
    }

    /// A string in ordinary quotes that went on after backslashes does so again.
    fn continued(&self, piece: &Piece, body: String) -> String {
        let is_continued = !piece.quoting.can_span_lines() && has_break(&self.text[piece.body.clone()]);
        let Some(line_break) = self.spelling(piece).line_break.filter(|_| is_continued) else {
            return body;
        };
        let width = width_of(self.lines_of(&piece.span)) - 1;
        wrapped(&body, [width.saturating_sub(column(self.text, piece.body.start)), width])
            .join(&format!("\\{line_break}"))
    }

    /// Spreads the value over strings that are separated as the first two were, and end no further right than any did.
    fn in_pieces(&self, value: &str) -> Result<Splice, Obstacle> {
        let Literal { pieces, glue, span, .. } = self.literal;
        let gaps: Vec<_> = pieces.windows(2).map(|pair| &self.text[pair[0].span.end..pair[1].span.start]).collect();
        if gaps.iter().any(|gap| gap.contains(['#', '/'])) {
            return Err(Obstacle::Comment);
        }
        let is_stacked = |piece: &Piece| !has_break(&self.text[piece.span.clone()]);
        let stacked: Vec<_> = pieces.iter().filter(|piece| is_stacked(piece)).collect();
        let edge = match stacked.len() == pieces.len() {
            true => pieces.iter().map(|piece| column(self.text, piece.body.end)).max().unwrap_or_default(),
            false => LEAST_WIDTH - 1,
        };
        let is_column = glue.is_empty() && has_break(gaps[0]) && !stacked.is_empty();
        let is_aligned = column(self.text, pieces[0].span.start) <= column(self.text, pieces[1].span.start);
        let (head, value, tail) =
            if is_column && is_aligned { self.unchanged_ends(value) } else { (&[][..], value, &[][..]) };
        let rooms =
            [head.len().min(1), 1].map(|index| edge.saturating_sub(column(self.text, pieces[index].body.start)));
        let parts: Vec<&str> = match glue.as_str() {
            "" if is_column => paragraphs(value).flat_map(|paragraph| wrapped(paragraph, rooms)).collect(),
            "" => vec![value],
            " " => {
                let lines = wrapped(value, rooms);
                let last = lines.len() - 1;
                lines.iter().enumerate().map(|(index, line)| &line[..line.len() - usize::from(index < last)]).collect()
            }
            glue => value.split(glue).collect(),
        };
        let models = if stacked.is_empty() { pieces.iter().collect() } else { stacked };
        let kept = |piece: &Piece| Some(self.text[piece.span.clone()].to_owned());
        let written = parts.into_iter().map(|part| self.string(&models, part));
        let strings: Option<Vec<_>> = head.iter().map(kept).chain(written).chain(tail.iter().map(kept)).collect();
        Ok(Splice { span: span.clone(), code: strings.ok_or(Obstacle::Unsupported)?.join(gaps[0]) })
    }

    /// The pieces with which the new value starts and ends, and its words between them. They keep a diff small.
    fn unchanged_ends<'v>(&self, mut value: &'v str) -> (&[Piece], &'v str, &[Piece]) {
        let pieces = &self.literal.pieces[..];
        let is_cut = |before: &str, after: &str| {
            before.is_empty() || after.is_empty() || before.ends_with(char::is_whitespace) || after.starts_with(' ')
        };
        let (mut start, mut end) = (0, pieces.len());
        while let Some(own) = pieces.get(start).map(|piece| piece.value(self.text))
            && let Some(rest) = value.strip_prefix(&own).filter(|rest| is_cut(&own, rest))
        {
            (value, start) = (rest, start + 1);
        }
        while let Some(own) = pieces[start..end].last().map(|piece| piece.value(self.text))
            && let Some(rest) = value.strip_suffix(&own).filter(|rest| is_cut(rest, &own))
        {
            (value, end) = (rest, end - 1);
        }
        (&pieces[..start], value, &pieces[end..])
    }

    /// In whichever of the quotings of `models` is shortest.
    fn string(&self, models: &[&Piece], value: &str) -> Option<String> {
        let quoted = |piece: &Piece| {
            let body = piece.quoting.encode(value, self.spelling(piece))?;
            Some([&self.text[piece.span.start..piece.body.start], &body, piece.quoting.delimiter].concat())
        };
        models.iter().copied().filter_map(quoted).min_by_key(String::len)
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
