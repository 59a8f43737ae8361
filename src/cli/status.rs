//! How a command ends.

use std::fmt::Display;
use std::io;

/// The exit status. The worse of two is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Clean = 0,
    /// Findings are left, the diff is not empty or a gate was missed.
    Findings = 1,
    /// Part or all of the job could not be done.
    Failed = 2,
}

/// Why a command stopped early.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Whoever read the output has all they want.
    ClosedPipe,
    Message(String),
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }

    /// `subject: cause`, as in `tools.json: permission denied`.
    pub fn about(subject: impl Display, cause: impl Display) -> Self {
        Self::Message(format!("{subject}: {cause}"))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::new(error) }
    }
}
