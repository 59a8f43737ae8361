//! Why a file, or a whole job, could not be done.

use std::fmt::{self, Display};
use std::io;

use crate::term::escape;

#[derive(Clone, Debug)]
pub(crate) struct FileError {
    pub file: String,
    /// Line and column.
    pub position: Option<(usize, usize)>,
    pub message: String,
}

impl FileError {
    pub fn new(file: String, cause: impl Display) -> Self {
        Self { file, position: None, message: cause.to_string() }
    }
}

impl Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = escape::terminal(&self.file);
        match self.position {
            Some((line, column)) => write!(f, "{file}:{line}:{column}: {}", self.message),
            None => write!(f, "{file}: {}", self.message),
        }
    }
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

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ClosedPipe => "the pipe is closed",
            Self::Message(message) => message,
        })
    }
}

impl std::error::Error for Failure {}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::new(error) }
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::new(error)
    }
}
