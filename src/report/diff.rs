//! Unified diffs.

use std::fmt::Write;

use anstyle::Style;
use similar::{Algorithm, ChangeTag, DiffOp};

use super::escape;
use super::style::{ACCENT, BAD, BOLD, GOOD};

const CONTEXT_LINES: usize = 3;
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
    // Only `\n` ends a line for git.
    let (old, new): (Vec<&str>, Vec<&str>) = (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
    let mut diff = Diff { text: String::new(), audience };
    diff.line(BOLD, "--- ", &header_path("a", name));
    diff.line(BOLD, "+++ ", &header_path("b", name));
    for hunk in similar::group_diff_ops(similar::capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES) {
        diff.line(ACCENT, "", &hunk_header(&hunk));
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            match change.tag() {
                ChangeTag::Equal => diff.line(Style::new(), " ", change.value()),
                ChangeTag::Delete => diff.line(BAD, "-", change.value()),
                ChangeTag::Insert => diff.line(GOOD, "+", change.value()),
            }
        }
    }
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

struct Diff {
    text: String,
    audience: Audience,
}

impl Diff {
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

fn hunk_header(hunk: &[DiffOp]) -> String {
    format!("{}\n", similar::udiff::UnifiedHunkHeader::new(hunk))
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
    fn quotes_a_name_as_git_does() {
        assert_eq!(header_path("a", "x\n\"y\".json"), "\"a/x\\012\\\"y\\\".json\"\n");
    }
}
