//! Keeping what follows a YAML block scalar out of it.

use crate::text::lines::{BLANKS, break_len, line_end};

/// The end of a block scalar in the new text. A block scalar has no closing mark, so blank lines and comments that an
/// edit brings next to it could become part of it.
pub(super) struct Seam {
    pub(super) offset: usize,
    /// The column of its key or dash.
    pub(super) owner: usize,
    /// The column of its text.
    pub(super) indent: usize,
    pub(super) keeps_blank_lines: bool,
    /// Whether the line break after it is part of its value.
    pub(super) needs_break: bool,
}

impl Seam {
    /// Copies the blank lines after the scalar and the indentation of the next line, and gives the offset after them.
    fn copy_following_lines(&self, text: &str, sealed: &mut String) -> usize {
        let mut at = self.offset;
        while let len @ 1.. = break_len(text, at) {
            let end = line_end(text, at + len);
            let line = &text[at + len..end];
            let rest = line.trim_start_matches(BLANKS);
            if rest.is_empty() && end < text.len() && self.keeps_blank_lines {
                at = end;
                continue;
            }
            let blanks = &line[..line.len() - rest.len()];
            sealed.push_str(&text[at..at + len]);
            match rest {
                "" if blanks.len() > self.indent => {}
                _ if blanks.len() >= self.indent && !rest.is_empty() => sealed.push_str(&" ".repeat(self.owner)),
                _ => sealed.push_str(blanks),
            }
            at = end - rest.len();
            if !rest.is_empty() {
                break;
            }
        }
        at
    }
}

/// Keeps what follows each block scalar in `text` from becoming part of it. What followed it before never does.
pub(super) fn seal(text: String, seams: &[Seam], newline: &str) -> String {
    if seams.is_empty() {
        return text;
    }
    let mut sealed = String::with_capacity(text.len());
    let mut copied = 0;
    for seam in seams {
        sealed.push_str(&text[copied..seam.offset]);
        copied = seam.copy_following_lines(&text, &mut sealed);
        if seam.offset == text.len() && seam.needs_break {
            sealed.push_str(newline);
        }
    }
    sealed + &text[copied..]
}
