//! What the linter is asked to work on.

use std::path::Path;

use super::options::Options;
use crate::rules::Rival;
use crate::tokens::Counter;
use crate::tool::{Tool, ToolFile};

/// The circumstances of one tool's compression.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub options: &'a Options,
    /// The text that the edits must be written back to, which can forbid some of them.
    pub document: Option<&'a dyn ToolFile>,
    /// The file's absolute path, for ignores.
    pub file: Option<&'a Path>,
    /// Without one, no count is reported and only the fixing rules run.
    pub counter: Option<&'a Counter>,
    pub rival: Rival<'a>,
}

impl<'a> Job<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, document: None, file: None, counter: None, rival: Rival::None }
    }
}

/// A parsed file and the tools in it.
pub(crate) struct LintFile<'a> {
    pub document: &'a dyn ToolFile,
    pub tools: &'a [Tool<'a>],
    /// The absolute path, for ignores.
    pub path: Option<&'a Path>,
}

impl<'a> LintFile<'a> {
    pub(super) fn job(&self, options: &'a Options, counter: Option<&'a Counter>) -> Job<'a> {
        Job { document: Some(self.document), file: self.path, counter, ..Job::new(options) }
    }
}
