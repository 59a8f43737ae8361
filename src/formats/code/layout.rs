//! Indenting and wrapping a text as it will stand in source code.

use super::passage::indentation;

/// PEP 8's width, the least that linters ask for.
pub(super) const LEAST_WIDTH: usize = 79;
/// Black and ruff close a docstring on its line if that fits in this width, unless they are told another.
pub(super) const FORMATTED_WIDTH: usize = 88;

/// The room for a text in the source.
pub(super) struct Frame<'a> {
    pub width: usize,
    /// The column at which the first line starts.
    pub start: usize,
    /// What goes before the rest of the first line, if that is wrapped.
    pub left: &'a str,
    /// The columns that closing quotes take after the last line.
    pub closing: usize,
}

/// How wide lines may be that replace these.
pub(super) fn width_of(lines: &str) -> usize {
    lines.lines().map(|line| line.chars().count()).fold(LEAST_WIDTH, usize::max)
}

impl Frame<'_> {
    /// Breaks the lines that are too wide. All but the first come with their indentation.
    pub fn fill(&self, text: &str) -> String {
        let last = text.matches('\n').count();
        let fill = |(index, line): (usize, &str)| {
            let (own, words) = line.split_at(indentation(line).len());
            let (start, left) = if index == 0 { (self.start + own.len(), self.left) } else { (own.len(), own) };
            let width = self.width.saturating_sub(if index == last { self.closing } else { 0 });
            if start + words.chars().count() <= width {
                return line.to_owned();
            }
            let is_entry = left.len() > self.left.len();
            let left = left.to_owned() + &" ".repeat(marker_length(words).unwrap_or(if is_entry { 4 } else { 0 }));
            let lines = wrapped(words, [start, left.len()].map(|column| width.saturating_sub(column)));
            own.to_owned() + &lines.into_iter().map(str::trim_end).collect::<Vec<_>>().join(&format!("\n{left}"))
        };
        text.split('\n').enumerate().map(fill).collect::<Vec<_>>().join("\n")
    }
}

/// The length of `- ` or `12. ` at the start of a list's item.
fn marker_length(line: &str) -> Option<usize> {
    let (marker, _) = line.split_once(' ')?;
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u8>().is_ok());
    (is_number || matches!(marker, "-" | "*")).then_some(marker.len() + 1)
}

/// The least indentation of the lines after the first.
pub(super) fn margin(text: &str) -> Option<&str> {
    text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indentation).min_by_key(|blanks| blanks.len())
}

/// The text with `new` in the place of `old` at the start of each line after the first.
pub(super) fn indented(text: &str, old: &str, new: &str) -> String {
    let line = |(index, line): (usize, &str)| match line.trim() {
        _ if index == 0 => line.to_owned(),
        "" => String::new(),
        _ => [new, line.strip_prefix(old).unwrap_or(line)].concat(),
    };
    text.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// Each with the line breaks after it.
pub(super) fn paragraphs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = text.find('\n').map_or("", |at| text[at..].trim_start_matches('\n'));
        let paragraph = &text[..text.len() - rest.len()];
        text = rest;
        (!paragraph.is_empty()).then_some(paragraph)
    })
}

/// Cuts after spaces, into lines that fit the room of the first line and of the others. There is at least one.
pub(super) fn wrapped(text: &str, rooms: [usize; 2]) -> Vec<&str> {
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
