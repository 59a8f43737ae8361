//! What a run of the linter is asked to do.

use std::path::PathBuf;

use crate::config::{ConfigChoice, LintOverrides};
use crate::lint::Mode;
use crate::project::FileQuery;
use crate::term::diff::Audience;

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
    pub needs: ReportNeeds,
}

/// What the report shows of each file. The rest is counted and let go.
#[derive(Clone, Copy)]
pub(crate) struct ReportNeeds {
    /// Each finding that is left and each keyword that is kept, rather than examples.
    pub lists_all: bool,
    /// Each finding that a fix mended.
    pub lists_fixed: bool,
    pub has_frames: bool,
    pub diff: ShownDiff,
}

#[derive(Clone, Copy)]
pub(crate) enum ShownDiff {
    Nothing,
    Patch(Audience),
    /// What a fix did, for reading.
    Readable {
        most_lines: usize,
    },
}
