//! What a run of the linter is asked to do.

use std::path::PathBuf;

use crate::config::{ConfigChoice, LintOverrides};
use crate::lint::Mode;
use crate::project::FileQuery;

pub(crate) struct CheckRequest {
    pub mode: Mode,
    pub config: ConfigChoice,
    pub files: FileQuery,
    pub lint: LintOverrides,
    pub model: Option<String>,
    /// The folder for fixed copies, which leaves the sources alone.
    pub out: Option<PathBuf>,
    /// Whether the findings that remain are about to be accepted.
    pub add_ignores: bool,
    /// Whether to run the rules that have no fix.
    pub wants_findings: bool,
}
