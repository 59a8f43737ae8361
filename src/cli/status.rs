//! How a command ends.

use super::terminal;
use crate::project::FileError;

/// The exit status. The worse of two is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Clean = 0,
    /// Findings are left, the diff is not empty or a gate was missed.
    Findings = 1,
    /// Part or all of the job could not be done.
    Failed = 2,
}

/// Prints each error. Any of them fails the run, once the other files are done.
pub(crate) fn report_errors<'a>(errors: impl IntoIterator<Item = &'a FileError>) -> Status {
    let count = errors.into_iter().inspect(|error| terminal::error(error)).count();
    Status::failed_if(count > 0)
}

impl Status {
    pub fn failed_if(has_failed: bool) -> Self {
        if has_failed { Self::Failed } else { Self::Clean }
    }
}
