//! Unified diffs. As in a patch, a line ends only at LF.

use std::fmt::Write;
use std::ops::Range;

use anstyle::Style;
use serde_json::Value;
use similar::algorithms::{Capture, DiffHook, Replace};
use similar::{Algorithm, ChangeTag, DiffOp, DiffTag, capture_diff, group_diff_ops};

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

/// A text and its rewrite.
#[derive(Clone, Copy)]
pub(crate) struct Rewrite<'a> {
    pub old: &'a str,
    pub new: &'a str,
    /// The bytes of each changed tool in both, if known. The texts are compared from one tool to the next.
    pub tools: &'a [[Range<usize>; 2]],
}

pub(crate) fn unified(name: &str, rewrite: Rewrite<'_>, audience: Audience) -> String {
    let mut diff = Diff::new(name, audience, usize::MAX);
    diff.compare(rewrite);
    diff.text
}

/// A diff to read rather than apply, which may stop once it has over `most_lines`.
/// The tools of minified JSON are laid out first, since its one line would show nothing.
pub(crate) fn readable(name: &str, rewrite: Rewrite<'_>, most_lines: usize) -> String {
    let is_on_one_line = |[old, _]: &[Range<usize>; 2]| !rewrite.old[old.clone()].contains('\n');
    let is_minified =
        rewrite.tools.iter().any(is_on_one_line) && rewrite.old.lines().any(|line| line.len() > LONGEST_READABLE_LINE);
    let lay_out = |text: &str| {
        let value = serde_json::from_str::<Value>(text).or_else(|_| serde_json::from_str(&format!("{{{text}}}")));
        value.ok().map(|value| format!("{value:#}\n"))
    };
    let both =
        |[old, new]: &[Range<usize>; 2]| lay_out(&rewrite.old[old.clone()]).zip(lay_out(&rewrite.new[new.clone()]));
    let mut diff = Diff::new(&format!("{name} (laid out for reading)"), Audience::Person, most_lines);
    let is_laid_out = is_minified
        && rewrite.tools.iter().all(|tool| {
            diff.lines > most_lines
                || both(tool).map(|(old, new)| diff.compare(Rewrite { old: &old, new: &new, tools: &[] })).is_some()
        });
    if !is_laid_out {
        diff = Diff::new(name, Audience::Person, most_lines);
        diff.compare(rewrite);
    }
    diff.text
}

impl<'a> Rewrite<'a> {
    /// Both texts, cut at the start of each line on which a tool starts.
    fn stretches(self) -> impl Iterator<Item = [&'a str; 2]> {
        let (texts, mut searched, mut cut) = ([self.old, self.new], [0, 0], [0, 0]);
        let seams = self.tools.iter().filter_map(move |tool| {
            let line_start = |side: usize| {
                let from = std::mem::replace(&mut searched[side], tool[side].start);
                searched[side] = searched[side].max(from);
                Some(from + memchr::memrchr(b'\n', &texts[side].as_bytes()[from..searched[side]])? + 1)
            };
            let [old, new] = [0, 1].map(line_start);
            Some([old?, new?])
        });
        seams.chain([texts.map(str::len)]).map(move |seam| {
            let from = std::mem::replace(&mut cut, seam);
            [0, 1].map(|side| &texts[side][from[side]..seam[side]])
        })
    }
}

struct Diff {
    text: String,
    audience: Audience,
    lines: usize,
    most_lines: usize,
}

impl Diff {
    fn new(name: &str, audience: Audience, most_lines: usize) -> Self {
        let mut diff = Self { text: String::new(), audience, lines: 0, most_lines };
        diff.line(BOLD, "--- ", &header_path("a", name));
        diff.line(BOLD, "+++ ", &header_path("b", name));
        diff
    }

    fn compare(&mut self, rewrite: Rewrite<'_>) {
        let (mut old, mut new, mut joined) = (Vec::new(), Vec::new(), Replace::new(Capture::new()));
        let mut least_lines = self.lines;
        for [before, after] in rewrite.stretches() {
            let start = (old.len(), new.len());
            old.extend(before.split_inclusive('\n'));
            new.extend(after.split_inclusive('\n'));
            // One stretch more gives the last change its context.
            let is_last = least_lines > self.most_lines;
            for step in capture_diff(Algorithm::Myers, &old, start.0..old.len(), &new, start.1..new.len()) {
                least_lines += match step.as_tag_tuple() {
                    (DiffTag::Equal, lines, _) if lines.start > start.0 => lines.len().min(CONTEXT_LINES),
                    (DiffTag::Equal, ..) => 0,
                    (_, removed, added) => removed.len() + added.len(),
                };
                let Ok(()) = step.apply_to_hook(&mut joined);
            }
            if is_last {
                break;
            }
        }
        let Ok(()) = joined.finish();
        for hunk in group_diff_ops(joined.into_inner().into_ops(), CONTEXT_LINES) {
            let [before, after] = [DiffOp::old_range, DiffOp::new_range]
                .map(|lines| hunk_range(lines(&hunk[0]).start..lines(&hunk[hunk.len() - 1]).end));
            self.line(ACCENT, "", &format!("@@ -{before} +{after} @@\n"));
            for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
                match change.tag() {
                    _ if self.lines > self.most_lines => return,
                    ChangeTag::Equal => self.line(Style::new(), " ", change.value()),
                    ChangeTag::Delete => self.line(BAD, "-", change.value()),
                    ChangeTag::Insert => self.line(GOOD, "+", change.value()),
                }
            }
        }
    }

    fn line(&mut self, style: Style, sign: &str, line: &str) {
        self.lines += 1;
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

/// Lines count from 1, but an empty range names the line before it.
fn hunk_range(lines: Range<usize>) -> String {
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

    fn unified(name: &str, old: &str, new: &str, audience: Audience) -> String {
        super::unified(name, Rewrite { old, new, tools: &[] }, audience)
    }

    #[test]
    fn the_places_of_the_tools_do_not_change_the_diff() {
        let (old, new) = ("[\n {a\n x},\n {b\n y}, {c\n z}\n]\n", "[\n {a},\n {b\n y}, {c}\n]\n");
        let place = |tool: &str| [old, new].map(|text| text.find(tool).map(|start| start..start + 2).unwrap());
        for tools in [["{a", "{b", "{c"], ["{c", "{a", "{b"]] {
            let diff = super::unified("x", Rewrite { old, new, tools: &tools.map(place) }, Audience::Program);
            assert_eq!(diff, unified("x", old, new, Audience::Program));
        }
    }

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
