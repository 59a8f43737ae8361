//! Lines and columns. A line ends at LF, CRLF or a lone CR.

use std::ops::Range;

/// The distance in bytes between the points at which [`LineIndex`] knows how many characters came before.
const STRIDE: usize = 256;

/// A place in a text, counted from 1, with the column in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub(crate) line: usize,
    pub(crate) column: usize,
}

/// Turns byte offsets into positions, in time that does not depend on the length of the line.
#[derive(Debug)]
pub(crate) struct LineIndex<'t> {
    text: &'t str,
    line_starts: Vec<usize>,
    characters_before_stride: Vec<usize>,
}

impl<'t> LineIndex<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| !bytes[at..].starts_with(b"\r\n");
        let mut line_starts = vec![bom_len(text)];
        line_starts.extend(memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line).map(|at| at + 1));

        let mut characters_before_stride = vec![0];
        characters_before_stride.extend(bytes.chunks(STRIDE).scan(0, |total, chunk| {
            *total += count_characters(chunk);
            Some(*total)
        }));
        Self { text, line_starts, characters_before_stride }
    }

    /// The position of the byte at `offset`, or of the end of the text if that comes first.
    pub(crate) fn position(&self, offset: usize) -> Position {
        let offset = offset.clamp(self.line_starts[0], self.text.len());
        let line = self.line_starts.partition_point(|&start| start <= offset);
        Position {
            line,
            column: self.characters_before(offset) - self.characters_before(self.line_starts[line - 1]) + 1,
        }
    }

    /// The bytes of `line`, counted from 1, without its line break. Empty past the last line.
    pub(crate) fn line_range(&self, line: usize) -> Range<usize> {
        let start_of = |index: usize| self.line_starts.get(index).copied().unwrap_or(self.text.len());
        let start = start_of(line.saturating_sub(1));
        start..start + self.text[start..start_of(line.max(1))].trim_end_matches(BREAKS).len()
    }

    fn characters_before(&self, offset: usize) -> usize {
        let stride = offset / STRIDE;
        self.characters_before_stride[stride] + count_characters(&self.text.as_bytes()[stride * STRIDE..offset])
    }
}

fn count_characters(bytes: &[u8]) -> usize {
    if bytes.is_ascii() { bytes.len() } else { bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() }
}

pub(crate) const BREAKS: [char; 2] = ['\n', '\r'];
pub(crate) const BLANKS: [char; 2] = [' ', '\t'];

/// The length of the byte order mark that `text` starts with, or 0.
pub(crate) fn bom_len(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{FEFF}').unwrap_or(text).len()
}

pub(crate) fn has_break(text: &str) -> bool {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some()
}

/// Where the line that holds `offset` starts, after the byte order mark that any YAML document may have.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    let start = memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1);
    start + bom_len(&text[start..offset])
}

/// Where the line that holds `offset` ends, before its line break.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// The length of the line break at `offset`, or 0.
pub(crate) fn break_len(text: &str, offset: usize) -> usize {
    match text.as_bytes()[offset..] {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// Where the last line break in `range` starts.
pub(crate) fn last_break(text: &str, range: Range<usize>) -> Option<usize> {
    let slice = &text[range.clone()];
    let at = slice.rfind(BREAKS)?;
    Some(range.start + at - usize::from(slice[..=at].ends_with("\r\n")))
}

/// The first offset from `offset` on that holds no space or tab.
pub(crate) fn skip_blanks(text: &str, offset: usize) -> usize {
    text.len() - text[offset..].trim_start_matches(BLANKS).len()
}

/// Where the spaces and tabs that end at `offset` start.
pub(crate) fn skip_blanks_back(text: &str, offset: usize) -> usize {
    text[..offset].trim_end_matches(BLANKS).len()
}

/// How many bytes of its line come before `offset`.
pub(crate) fn column(text: &str, offset: usize) -> usize {
    offset - line_start(text, offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_after_any_line_break() {
        let text = "\u{FEFF}aé\r\n語x\ry\n";
        let index = LineIndex::new(text);
        let at = |needle| index.position(text.find(needle).unwrap());
        assert_eq!(at("é"), Position { line: 1, column: 2 });
        assert_eq!(at("x"), Position { line: 2, column: 2 });
        assert_eq!(at("y"), Position { line: 3, column: 1 });
        assert_eq!(index.position(usize::MAX), Position { line: 4, column: 1 });
        assert_eq!([1, 2, 3, 4, 9].map(|line| &text[index.line_range(line)]), ["aé", "語x", "y", "", ""]);
    }

    #[test]
    fn columns_are_right_across_strides() {
        let text = format!("\n{}", "語".repeat(STRIDE));
        let index = LineIndex::new(&text);
        for characters in 0..=STRIDE {
            assert_eq!(index.position(1 + 3 * characters), Position { line: 2, column: characters + 1 });
        }
    }
}
