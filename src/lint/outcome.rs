//! What linting a file comes to, with every finding at its line and column.

use std::ops::Range;

use gix_imara_diff::Hunk;

use super::compressed::{Compressed, Reported, Tokens};
use super::job::LintFile;
use crate::rules::{Kept, Rule};
use crate::text::lines::{LineIndex, Position};
use crate::text::pointer;
use crate::tool::{Tool, ToolFile};

/// Which text the user will be looking at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    Original,
    /// The original, with the lines that a fix would change.
    Diff,
    Fixed,
}

pub(crate) struct Linted {
    /// The new text, if it differs.
    pub fixed: Option<String>,
    /// The lines in which it does. Only for [`View::Diff`].
    pub changes: Vec<Hunk>,
    pub tools: usize,
    pub tokens: Tokens,
    /// The tokens of the tools that are in the prompt from the start.
    pub undeferred: Tokens,
    /// In the original text.
    pub found: Vec<Located>,
    /// What the fix leaves, in the new text. Only for [`View::Fixed`].
    pub left: Vec<Located>,
    /// Keywords that are needed, in the original text.
    pub kept: Vec<(Rule, Position, String)>,
    pub ignored: usize,
}

pub(crate) struct Located {
    pub finding: Reported,
    pub tool: String,
    /// How much of the finding's pointer leads to the tool.
    tool_pointer_length: usize,
    pub span: Range<usize>,
    pub start: Position,
    pub end: Position,
    /// The characters of the string that it points at, if it is one.
    pub length: Option<usize>,
}

impl Located {
    pub fn pointer_in_tool(&self) -> &str {
        self.finding.pointer.get(self.tool_pointer_length..).unwrap_or_default()
    }
}

impl Linted {
    /// All that concerns the original text.
    pub(super) fn new(file: &LintFile<'_>, results: &[Compressed]) -> Self {
        let locator = Locator::new(file.document);
        let (mut tokens, mut undeferred, mut ignored, mut kept) = (Tokens::default(), Tokens::default(), 0, Vec::new());
        for (tool, result) in file.tools.iter().zip(results) {
            tokens += result.tokens;
            undeferred += if tool.is_deferred() { Tokens::default() } else { result.tokens };
            ignored += result.ignored;
            for (rule, Kept { pointer, reason }) in &result.kept {
                kept.push((*rule, locator.start_of(pointer), reason.clone()));
            }
        }
        kept.sort_by_key(|(_, position, _)| (position.line, position.column));
        let found = locator.locate_all(file.tools, results.iter().map(|result| &result.found));
        let (fixed, changes, left) = Default::default();
        Self { fixed, changes, tools: file.tools.len(), tokens, undeferred, found, left, kept, ignored }
    }

    /// The findings that remain in the text that the user is looking at.
    pub fn remaining(&self, view: View) -> &[Located] {
        match view {
            View::Original | View::Diff => &self.found,
            View::Fixed => &self.left,
        }
    }
}

/// What the fix leaves, in the document that it makes.
pub(super) fn left(file: &LintFile<'_>, fixed: &dyn ToolFile, results: &[Compressed], view: View) -> Vec<Located> {
    match view {
        View::Original | View::Diff => Vec::new(),
        View::Fixed => Locator::new(fixed).locate_all(file.tools, results.iter().map(|result| &result.left)),
    }
}

pub(super) struct Locator<'a> {
    document: &'a dyn ToolFile,
    lines: LineIndex<'a>,
}

impl<'a> Locator<'a> {
    pub fn new(document: &'a dyn ToolFile) -> Self {
        Self { document, lines: LineIndex::new(document.text()) }
    }

    fn start_of(&self, pointer: &str) -> Position {
        self.lines.position(self.document.span(pointer).start)
    }

    /// Takes one list of findings for each tool, and gives them in the order of the text.
    pub fn locate_all<'r>(&self, tools: &[Tool<'_>], lists: impl Iterator<Item = &'r Vec<Reported>>) -> Vec<Located> {
        let findings = tools.iter().zip(lists).flat_map(|(tool, list)| list.iter().map(move |finding| (tool, finding)));
        let mut located: Vec<_> = findings.map(|(tool, finding)| self.locate(tool, finding.clone())).collect();
        located.sort_by_key(|located| (located.span.start, located.finding.rule));
        located
    }

    fn locate(&self, tool: &Tool<'_>, finding: Reported) -> Located {
        let span = self.document.span(&finding.pointer);
        let text = finding
            .rule
            .is_about_length()
            .then(|| pointer::get(self.document.value(), &finding.pointer)?.as_str())
            .flatten();
        Located {
            tool: tool.name().to_owned(),
            tool_pointer_length: tool.pointer().len(),
            start: self.lines.position(span.start),
            end: self.lines.position(span.end),
            span,
            length: text.map(|text| text.chars().count()),
            finding,
        }
    }
}
