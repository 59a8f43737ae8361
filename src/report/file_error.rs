//! A file that could not be done.

use std::fmt::{self, Display};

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
        let file = super::escape::terminal(&self.file);
        match self.position {
            Some((line, column)) => write!(f, "{file}:{line}:{column}: {}", self.message),
            None => write!(f, "{file}: {}", self.message),
        }
    }
}
