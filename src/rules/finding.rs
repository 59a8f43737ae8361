//! What a rule reports.

use serde::Serialize;

use crate::tool::{Edit, Obstacle};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Never fails a run.
    Note,
    /// Waste, or a likely mistake.
    Warning,
    /// The tool is broken, or a provider refuses it.
    Error,
}

/// Pointers here are relative to the tool.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub severity: Severity,
    pub pointer: String,
    pub message: String,
    pub fix: Option<Fix>,
    pub obstacle: Option<Obstacle>,
}

impl Finding {
    /// Says why the fix is not made, and gives its text to a user who has to write it in by hand.
    pub fn withhold_fix(&mut self, obstacle: Obstacle) {
        self.message += &format!("; there is no fix because {obstacle}");
        self.obstacle = Some(obstacle);
        if obstacle.is_beyond_literals() {
            self.severity = Severity::Note;
        } else if let Some(text) = self.fix.take().and_then(|fix| fix.proposed) {
            self.message += &format!("; proposed text: {}", serde_json::Value::from(text));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Fix {
    pub title: &'static str,
    pub edits: Vec<Edit>,
    /// The text that the fix puts in place.
    pub proposed: Option<String>,
    /// The fix writes the value at the finding anew, which must not round a number.
    pub restates: bool,
    /// What the fix removes lives on in another form, so no comment in it may go.
    pub keeps_comments: bool,
    /// The fix is worth making even if it saves nothing, as long as the tool as a whole does not grow.
    pub may_cost: bool,
    /// The fix only turns a keyword into a sentence, so it is the first to give up when the tool would grow.
    pub adds_sentence: bool,
    /// An object to remove if this fix and its fellows leave it empty.
    pub may_empty: Option<String>,
    pub side_effect: Option<SideEffect>,
    pub lost_guards: Vec<String>,
}

/// A change that code which validates calls from the same file will notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SideEffect {
    DroppedDefault,
    OpenedObject,
}

/// A keyword that a rule left because it is needed. It is no finding.
#[derive(Clone, Debug)]
pub(crate) struct Kept {
    pub pointer: String,
    pub reason: String,
}

#[derive(Default)]
pub(crate) struct Report {
    pub findings: Vec<Finding>,
    pub kept: Vec<Kept>,
}

impl Fix {
    pub fn new(title: &'static str, edits: Vec<Edit>) -> Self {
        Self { title, edits, ..Self::default() }
    }

    pub fn remove(pointer: &str) -> Self {
        Self::new("Drop it", vec![Edit::Remove(pointer.to_owned())])
    }

    pub fn rewrite(title: &'static str, pointer: &str, text: String) -> Self {
        Self { proposed: Some(text.clone()), ..Self::new(title, vec![Edit::Set(pointer.to_owned(), text.into())]) }
    }

    /// Removes a keyword, and sets the description to `text`, which now says the same.
    pub fn as_sentence(keyword: &str, description: &str, text: String) -> Self {
        let mut fix = Self::rewrite("State it in the description", description, text);
        fix.edits.push(Edit::Remove(keyword.to_owned()));
        Self { may_cost: true, adds_sentence: true, ..fix }
    }
}

impl Report {
    /// Waste, with the fix for it.
    pub fn fix(&mut self, pointer: String, message: impl Into<String>, fix: Fix) {
        let (severity, message) = (Severity::Warning, message.into());
        self.findings.push(Finding { severity, pointer, message, fix: Some(fix), obstacle: None });
    }

    /// Waste whose fix is to remove it.
    pub fn remove(&mut self, pointer: String, message: impl Into<String>) {
        let fix = Fix::remove(&pointer);
        self.fix(pointer, message, fix);
    }

    pub fn flag(&mut self, severity: Severity, pointer: impl Into<String>, message: impl Into<String>) {
        self.findings.push(Finding {
            severity,
            pointer: pointer.into(),
            message: message.into(),
            fix: None,
            obstacle: None,
        });
    }

    pub fn keep(&mut self, pointer: String, reason: impl Into<String>) {
        self.kept.push(Kept { pointer, reason: reason.into() });
    }
}
