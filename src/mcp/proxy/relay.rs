//! Copying lines from one side to the other.

use std::io::{self, BufRead, Read, Write};

use crate::text::MAX_BYTES;

/// Copies every line as soon as it is whole: the text that `rewrite` gives for it, or else its own bytes.
pub(super) fn lines(from: impl BufRead, to: impl Write, rewrite: impl FnMut(&str) -> Option<String>) -> io::Result<()> {
    lines_up_to(MAX_BYTES, from, to, rewrite)
}

/// A line that is longer than `limit` goes through in pieces, unread.
fn lines_up_to(
    limit: usize,
    mut from: impl BufRead,
    mut to: impl Write,
    mut rewrite: impl FnMut(&str) -> Option<String>,
) -> io::Result<()> {
    let mut starts_line = true;
    loop {
        let mut piece = Vec::new();
        if from.by_ref().take(limit as u64).read_until(b'\n', &mut piece)? == 0 {
            return Ok(());
        }
        let ends_line = piece.len() < limit || piece.ends_with(b"\n");
        let rewritten = str::from_utf8(&piece).ok().filter(|_| starts_line && ends_line).and_then(&mut rewrite);
        to.write_all(rewritten.as_ref().map_or(&piece, |line| line.as_bytes()))?;
        to.flush()?;
        starts_line = ends_line;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_lines_of_text_are_rewritten() {
        let mut copied = Vec::new();
        lines_up_to(4, &b"ab\r\ntoo long\n\xffa\n\nend"[..], &mut copied, |line| Some(line.to_uppercase())).unwrap();
        assert_eq!(copied, b"AB\r\ntoo long\n\xffa\n\nEND");
    }
}
