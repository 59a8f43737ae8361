//! Unified diffs.

use std::fmt::Write;
use std::ops::Range;

use anstyle::Style;
use gix_imara_diff::Hunk;

use super::escape;
use super::style::{ACCENT, BAD, BOLD, GOOD};
use crate::text::OldLines;

const CONTEXT_LINES: u32 = 3;
/// Beyond this a line is taken for minified text.
const LONGEST_READABLE_LINE: usize = 4000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    /// Byte for byte, for `git apply`.
    Program,
    /// Styled, with control characters spelled out.
    Person,
}

pub(crate) fn unified(name: &str, old: &str, new: &str, audience: Audience) -> String {
    of_changes(name, old, new, &OldLines::new(old).changes(new), audience)
}

/// As [`unified`], where it is already known which lines differ.
pub(crate) fn of_changes(name: &str, old: &str, new: &str, changes: &[Hunk], audience: Audience) -> String {
    let (old, new) = (Lines::new(old), Lines::new(new));
    let mut diff = Diff { text: String::new(), audience, old: &old, new: &new };
    diff.line(BOLD, "--- ", &header_path("a", name));
    diff.line(BOLD, "+++ ", &header_path("b", name));
    let share_context = |first: &Hunk, second: &Hunk| second.before.start - first.before.end <= 2 * CONTEXT_LINES;
    changes.chunk_by(share_context).for_each(|changes| diff.hunk(changes));
    diff.text
}

/// A diff to read rather than apply. Minified JSON is laid out first, since its one line would show nothing.
pub(crate) fn readable(name: &str, old: &str, new: &str) -> String {
    if old.lines().all(|line| line.len() <= LONGEST_READABLE_LINE) {
        return unified(name, old, new, Audience::Person);
    }
    let laid_out = |text: &str| -> Option<String> {
        let records = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
        records.map(|record| Some(format!("{:#}\n", record.ok()?))).collect()
    };
    match laid_out(old).zip(laid_out(new)) {
        Some((old, new)) => unified(&format!("{name} (laid out for reading)"), &old, &new, Audience::Person),
        None => unified(name, old, new, Audience::Person),
    }
}

struct Lines<'a> {
    text: &'a str,
    /// Where each line starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        let mut bounds = vec![0];
        bounds.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));
        bounds.extend((bounds.last() != Some(&text.len())).then_some(text.len()));
        Self { text, bounds }
    }

    fn count(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    fn within(&self, range: Range<u32>) -> impl Iterator<Item = &'a str> {
        self.bounds[range.start as usize..=range.end as usize].windows(2).map(|line| &self.text[line[0]..line[1]])
    }
}

struct Diff<'a> {
    text: String,
    audience: Audience,
    old: &'a Lines<'a>,
    new: &'a Lines<'a>,
}

impl Diff<'_> {
    fn hunk(&mut self, changes: &[Hunk]) {
        let (old, new) = (self.old, self.new);
        let (first, last) = (&changes[0], &changes[changes.len() - 1]);
        let lead = first.before.start.min(CONTEXT_LINES);
        let trail = (old.count() - last.before.end).min(CONTEXT_LINES);
        let before = first.before.start - lead..last.before.end + trail;
        let after = first.after.start - lead..last.after.end + trail;
        self.line(ACCENT, "", &format!("@@ -{} +{} @@\n", header_range(&before), header_range(&after)));

        let mut shown = before.start;
        for change in changes {
            self.lines(Style::new(), " ", old, shown..change.before.start);
            self.lines(BAD, "-", old, change.before.clone());
            self.lines(GOOD, "+", new, change.after.clone());
            shown = change.before.end;
        }
        self.lines(Style::new(), " ", old, shown..before.end);
    }

    fn lines(&mut self, style: Style, sign: &str, lines: &Lines<'_>, range: Range<u32>) {
        lines.within(range).for_each(|line| self.line(style, sign, line));
    }

    fn line(&mut self, style: Style, sign: &str, line: &str) {
        if self.audience == Audience::Program {
            self.text.extend([sign, line]);
        } else {
            let pieces: Vec<_> = line
                .trim_end_matches(['\n', '\r'])
                .split('\t')
                .map(|piece| escape::clipped(piece, LONGEST_READABLE_LINE))
                .collect();
            let _ = write!(self.text, "{style}{sign}{}{style:#}", pieces.join("\t"));
            self.text.extend(line.ends_with('\n').then_some('\n'));
        }
        if !line.ends_with('\n') {
            self.text.push_str("\n\\ No newline at end of file\n");
        }
    }
}

/// An empty range is named by the line before it.
fn header_range(lines: &Range<u32>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        length => format!("{},{length}", lines.start + 1),
    }
}

/// The path as git writes it: quoted if it has special characters, and closed by a tab if it has spaces.
fn header_path(side: &str, name: &str) -> String {
    let path = format!("{side}/{}", name.trim_start_matches('/'));
    if !path.contains(|c: char| c.is_ascii_control() || c == '"' || c == '\\') {
        return format!("{path}{}\n", if path.contains(' ') { "\t" } else { "" });
    }
    let quoted = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"\n", path.chars().map(quoted).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_line_ends_and_marks_a_missing_last_one() {
        let diff = unified("my tools.json", "a\r\nb\r\nc", "a\r\nc", Audience::Program);
        let expected = "--- a/my tools.json\t\n+++ b/my tools.json\t\n@@ -1,3 +1,2 @@\n a\r\n-b\r\n c\n\\ No newline at end of file\n";
        assert_eq!(diff, expected);
    }

    #[test]
    fn changes_share_a_hunk_only_where_their_context_meets() {
        let headers = |removed: [u32; 2]| {
            let text = |gone: &[u32]| -> String {
                (1..=20).filter(|line| !gone.contains(line)).map(|line| format!("{line}\n")).collect()
            };
            let diff = unified("x", &text(&[]), &text(&removed), Audience::Program);
            diff.lines().filter(|line| line.starts_with("@@")).collect::<String>()
        };
        assert_eq!(headers([6, 13]), "@@ -3,14 +3,12 @@");
        assert_eq!(headers([6, 14]), "@@ -3,7 +3,6 @@@@ -11,7 +10,6 @@");
        assert_eq!(headers([1, 20]), "@@ -1,4 +1,3 @@@@ -17,4 +16,3 @@");
        assert!(unified("x", "a\rb\n", "", Audience::Program).ends_with("@@ -1 +0,0 @@\n-a\rb\n"));
    }

    #[test]
    fn quotes_a_name_as_git_does() {
        assert_eq!(header_path("a", "x\n\"y\".json"), "\"a/x\\012\\\"y\\\".json\"\n");
    }
}
