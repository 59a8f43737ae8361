//! Which lines differ between a text and its rewrite. As in a patch, a line ends only at LF.

use gix_imara_diff::{Algorithm, Diff, Hunk, IndentHeuristic, IndentLevel, InternedInput, Token, sources};
use rayon::prelude::*;

/// Myers' algorithm grows faster than its input, so longer texts are compared in stretches of about this many lines.
const STRETCH_LINES: usize = 10_000;
/// Each stretch sets up tables as long as the whole text's.
const MOST_STRETCHES: usize = 128;

/// A place in the old lines, and the same in the new.
type Seam = (usize, usize);

/// The lines of a text, ready to be compared with another.
pub(crate) struct OldLines<'t>(InternedInput<&'t str>);

impl<'t> OldLines<'t> {
    pub(crate) fn new(old: &'t str) -> Self {
        Self(InternedInput::new(old, ""))
    }

    pub(crate) fn changes(mut self, new: &'t str) -> Vec<Hunk> {
        self.0.update_after(sources::lines(new));
        let stretch = STRETCH_LINES.max(self.0.before.len() / MOST_STRETCHES);
        self.seams(stretch).par_windows(2).flat_map_iter(|ends| self.changes_between(ends[0], ends[1])).collect()
    }

    /// The start, the end, and between them unchanged lines at least `stretch` lines apart.
    fn seams(&self, stretch: usize) -> Vec<Seam> {
        let InternedInput { before, after, interner } = &self.0;
        let mut seams = vec![(0, 0)];
        if before.len() > stretch {
            // A line that is as common in both texts was all but certainly left alone, so its uses pair off in order.
            let mut surplus = vec![0_isize; interner.num_tokens() as usize];
            before.iter().for_each(|line| surplus[line.0 as usize] += 1);
            after.iter().for_each(|line| surplus[line.0 as usize] -= 1);
            let is_steady = |(_, line): &(usize, &Token)| surplus[line.0 as usize] == 0;
            let [old, new] = [before, after].map(|lines| lines.iter().enumerate().filter(is_steady));
            for ((old, old_line), (new, new_line)) in old.zip(new) {
                if old_line == new_line && old >= seams[seams.len() - 1].0 + stretch {
                    seams.push((old, new));
                }
            }
        }
        seams.push((before.len(), after.len()));
        seams
    }

    fn changes_between(&self, start: Seam, end: Seam) -> Vec<Hunk> {
        let InternedInput { before, after, interner } = &self.0;
        let (before, after) = (&before[start.0..end.0], &after[start.1..end.1]);
        let mut diff = Diff::default();
        diff.compute_with(Algorithm::Myers, before, after, interner.num_tokens());
        let indent = |line| IndentLevel::for_ascii_line(interner[line].bytes(), 8);
        diff.postprocess_with(before, after, IndentHeuristic::new(indent));
        let (old, new) = (start.0 as u32, start.1 as u32);
        let in_whole = |Hunk { before, after }| Hunk {
            before: old + before.start..old + before.end,
            after: new + after.start..new + after.end,
        };
        diff.hunks().map(in_whole).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_compared_in_stretches_that_lose_no_change() {
        let entries = 2 * STRETCH_LINES as u32;
        let text = |title: &str| (0..entries).map(|at| format!("name {}\n{title}end\n", at % 7)).collect::<String>();
        let (old, new) = (text("title\n"), text(""));
        let titles: Vec<_> =
            (0..entries).map(|at| Hunk { before: 3 * at + 1..3 * at + 2, after: 2 * at + 1..2 * at + 1 }).collect();
        assert!(OldLines::new(&old).changes(&new) == titles);

        let mut lines = OldLines::new(&old);
        lines.0.update_after(sources::lines(&new));
        assert_eq!(lines.seams(25_000), [(0, 0), (25_001, 16_667), (50_001, 33_334), (60_000, 40_000)]);
    }

    #[test]
    fn a_moved_line_makes_no_seam() {
        let mut lines = OldLines::new("a\nb\nc\nd\n");
        lines.0.update_after(sources::lines("c\na\nb\nd\n"));
        assert_eq!(lines.seams(1), [(0, 0), (3, 3), (4, 4)]);
    }
}
