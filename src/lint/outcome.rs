//! What linting a file comes to, with every finding at its line and column.

use gix_imara_diff::Hunk;

use super::compressed::{Compressed, Tokens};
use super::diagnostic::Diagnostic;
use super::job::LintFile;
use crate::rules::{Kept, Rule};
use crate::text::lines::{LineIndex, Position};
use crate::text::pointer;
use crate::tool::{Tool, ToolFile};

/// What a run is for, which decides the text that the user will be looking at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Check,
    /// The original text, with the lines that a fix would change.
    Diff,
    Fix,
}

pub(crate) struct Linted {
    /// The new text, if it differs.
    pub fixed: Option<String>,
    /// The lines in which it does. Only for [`Mode::Diff`].
    pub changes: Vec<Hunk>,
    pub tools: usize,
    pub tokens: Tokens,
    /// The tokens of the tools that are in the prompt from the start.
    pub undeferred: Tokens,
    /// In the original text.
    pub found: Vec<Diagnostic>,
    /// What the fix leaves, in the new text. Only for [`Mode::Fix`].
    pub left: Vec<Diagnostic>,
    /// Keywords that are needed, in the original text.
    pub kept: Vec<(Rule, Position, String)>,
    pub ignored: usize,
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
    pub fn remaining(&self, mode: Mode) -> &[Diagnostic] {
        match mode {
            Mode::Check | Mode::Diff => &self.found,
            Mode::Fix => &self.left,
        }
    }
}

/// What the fix leaves, in the document that it makes.
pub(super) fn left(file: &LintFile<'_>, fixed: &dyn ToolFile, results: &[Compressed], mode: Mode) -> Vec<Diagnostic> {
    match mode {
        Mode::Check | Mode::Diff => Vec::new(),
        Mode::Fix => Locator::new(fixed).locate_all(file.tools, results.iter().map(|result| &result.left)),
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
    pub fn locate_all<'r>(
        &self,
        tools: &[Tool<'_>],
        lists: impl Iterator<Item = &'r Vec<Diagnostic>>,
    ) -> Vec<Diagnostic> {
        let findings = tools.iter().zip(lists).flat_map(|(tool, list)| list.iter().map(move |finding| (tool, finding)));
        let mut located: Vec<_> = findings.map(|(tool, finding)| self.locate(tool, finding.clone())).collect();
        located.sort_by_key(|finding| (finding.span.start, finding.rule));
        located
    }

    fn locate(&self, tool: &Tool<'_>, finding: Diagnostic) -> Diagnostic {
        let span = self.document.span(&finding.pointer);
        let text = finding
            .rule
            .is_about_length()
            .then(|| pointer::get(self.document.value(), &finding.pointer)?.as_str())
            .flatten();
        let (start, end) = (self.lines.position(span.start), self.lines.position(span.end));
        Diagnostic { span, start, end, length: text.map(|text| text.chars().count()), ..finding.in_tool(tool) }
    }
}
