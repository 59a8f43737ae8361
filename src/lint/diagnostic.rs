//! A finding, from the engine to every report and to the library's caller.

use std::ops::Range;

use crate::rules::{Finding, Rule, Severity, SideEffect};
use crate::text::lines::Position;
use crate::text::pointer;
use crate::tool::{Level, Obstacle, Tool, ToolFile};

/// Something that a rule found in a tool.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule that found it.
    pub rule: Rule,
    /// How much it matters.
    pub severity: Severity,
    /// The tool's name, or nothing if it has none.
    pub tool: String,
    /// Its place, as a JSON pointer from the root of the text or value.
    pub pointer: String,
    /// What is wrong.
    pub message: String,
    /// What a fix does about it, if anything.
    pub fix: Option<AppliedFix>,
    pub(crate) over_cap: Option<OverCap>,
    /// What keeps a fix from being made.
    pub(crate) obstacle: Option<Obstacle>,
    /// How much of `pointer` leads to the tool.
    pub(super) tool_pointer_length: usize,
    /// The rest is zero until the finding is located in a text.
    pub(crate) span: Range<usize>,
    pub(crate) start: Position,
    pub(crate) end: Position,
    /// The characters of the description, for a rule about length.
    pub(crate) length: Option<usize>,
}

/// What a fix does about one finding. It is serialised with the keys of `--format json`.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct AppliedFix {
    /// The fix in a few words.
    pub title: &'static str,
    /// The level at which it was made.
    pub level: Level,
    /// The text that it puts in place.
    #[serde(rename = "text")]
    pub proposed: Option<String>,
    /// An estimate, from the edited part alone.
    pub tokens_saved: isize,
    /// Whether the finding remains, as for a description that is shorter but still too long.
    #[serde(rename = "partial")]
    pub is_partial: bool,
    /// The sentences that only an unsafe fix would cut.
    pub lost_guards: Vec<String>,
    #[serde(skip)]
    pub(crate) side_effect: Option<SideEffect>,
}

/// A description as the fix leaves it, still too long.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OverCap {
    pub cap: usize,
    pub characters: usize,
    pub tokens: usize,
    /// The length that it has outgrown.
    pub accepted: Option<usize>,
}

impl Diagnostic {
    pub(super) fn new(rule: Rule, severity: Severity, pointer: String, message: String) -> Self {
        let (tool, fix, over_cap, tool_pointer_length, span, start, end, length) = Default::default();
        Self {
            rule,
            severity,
            tool,
            pointer,
            message,
            fix,
            over_cap,
            tool_pointer_length,
            span,
            start,
            end,
            length,
            obstacle: None,
        }
    }

    /// What a rule found in the tool at `base`, without a fix.
    pub(super) fn of(rule: Rule, base: &str, finding: Finding) -> Self {
        Self::new(rule, finding.severity, [base, &finding.pointer].concat(), finding.message)
    }

    pub(super) fn in_text(self, tool: &Tool<'_>, document: &dyn ToolFile) -> Self {
        let text = self.rule.is_about_length().then(|| pointer::get(document.value(), &self.pointer)?.as_str());
        let length = text.flatten().map(|text| text.chars().count());
        Self { span: document.span(&self.pointer), length, ..self.in_tool(tool) }
    }

    pub(crate) fn loses_guards(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| !fix.lost_guards.is_empty())
    }

    pub(super) fn in_tool(self, tool: &Tool<'_>) -> Self {
        Self { tool: tool.name().to_owned(), tool_pointer_length: tool.pointer().len(), ..self }
    }

    /// Its place, as a JSON pointer from the tool.
    pub fn pointer_in_tool(&self) -> &str {
        self.pointer.get(self.tool_pointer_length..).unwrap_or_default()
    }

    /// The line and the column at which it starts, counted from 1. `None` if the tool did not come as text.
    pub fn position(&self) -> Option<(usize, usize)> {
        (self.start.line > 0).then_some((self.start.line, self.start.column))
    }
}
