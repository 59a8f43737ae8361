//! What linting a file comes to, with every finding at its line and column.

use std::cell::LazyCell;
use std::ops::Range;

use super::compressed::Tokens;
use super::diagnostic::Diagnostic;
use super::tally::ByRule;
use crate::text::lines::LineIndex;

/// What a run is for, which decides the text that the user will be looking at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Check,
    /// The original text, with the lines that a fix would change.
    Diff,
    Fix,
}

#[derive(Default)]
pub(crate) struct Linted {
    /// The new text, if it differs.
    pub fixed: Option<String>,
    /// The bytes of each changed tool in the original text and in the new one.
    pub changes: Vec<[Range<usize>; 2]>,
    pub tools: usize,
    pub tokens: Tokens,
    /// The tokens of the tools that are in the prompt from the start.
    pub undeferred: Tokens,
    /// In the original text.
    pub found: Vec<Diagnostic>,
    /// All that was found, even what the options leave out of `found`.
    pub by_rule: ByRule,
    /// What the fix leaves, in the new text. Only for [`Mode::Fix`].
    pub left: Vec<Diagnostic>,
    /// Keywords that are needed, each with the reason, in the original text.
    pub kept: Vec<Diagnostic>,
    pub ignored: usize,
}

impl Linted {
    /// The outcome for `text` from those of its parts, which do not overlap.
    pub(super) fn joined(text: &str, mut parts: Vec<(Range<usize>, Self)>) -> Self {
        // Where a key is written twice, the order of the tools need not be that of the text.
        parts.sort_by_key(|(range, _)| range.start);
        let room = |list: fn(&Self) -> usize| Vec::with_capacity(parts.iter().map(|(_, part)| list(part)).sum());
        let (found, left) = (room(|part| part.found.len()), room(|part| part.left.len()));
        let (mut whole, mut copied) = (Self { found, left, ..Self::default() }, 0);
        for (range, part) in parts {
            let new_start = whole.fixed.as_ref().map_or(0, String::len) + range.start - copied;
            if let Some(own) = &part.fixed {
                let fixed = whole.fixed.get_or_insert_with(|| String::with_capacity(text.len()));
                fixed.extend([&text[copied..range.start], own]);
                copied = range.end;
            }
            let shifted = |span: Range<usize>, by| span.start + by..span.end + by;
            let moved = |by| move |finding: Diagnostic| Diagnostic { span: shifted(finding.span, by), ..finding };
            let change = |[old, new]: [_; 2]| [shifted(old, range.start), shifted(new, new_start)];
            whole.changes.extend(part.changes.into_iter().map(change));
            whole.found.extend(part.found.into_iter().map(moved(range.start)));
            whole.kept.extend(part.kept.into_iter().map(moved(range.start)));
            whole.left.extend(part.left.into_iter().map(moved(new_start)));
            whole.by_rule += &part.by_rule;
            whole.tools += part.tools;
            whole.tokens += part.tokens;
            whole.undeferred += part.undeferred;
            whole.ignored += part.ignored;
        }
        if let Some(fixed) = &mut whole.fixed {
            *fixed += &text[copied..];
        }
        whole
    }

    /// Puts the findings in the order of their text, and gives each its line and column.
    pub fn locate(&mut self, text: &str) {
        let new = self.fixed.as_deref().unwrap_or(text);
        let [old, new] = [text, new].map(|text| LazyCell::new(move || LineIndex::new(text)));
        for (findings, lines) in [(&mut self.found, &old), (&mut self.kept, &old), (&mut self.left, &new)] {
            findings.sort_by_cached_key(|finding| (finding.span.start, finding.rule));
            for finding in findings {
                (finding.start, finding.end) = (lines.position(finding.span.start), lines.position(finding.span.end));
            }
        }
    }

    /// The findings that remain in the text that the user is looking at.
    pub fn remaining(&self, mode: Mode) -> &[Diagnostic] {
        match mode {
            Mode::Check | Mode::Diff => &self.found,
            Mode::Fix => &self.left,
        }
    }
}
