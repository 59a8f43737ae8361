//! Why a call could not be done.

use std::fmt::Display;

use crate::project::Failure;

/// A fault in what was passed, in the settings, or in a file that they name.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// If the fault is in the JSON that was passed, its place as a JSON pointer.
    pub pointer: Option<String>,
}

impl Error {
    /// A fault that has no place in the JSON.
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), pointer: None }
    }

    /// A fault at this place in the JSON.
    pub fn at(pointer: impl Into<String>, message: impl Display) -> Self {
        Self { message: message.to_string(), pointer: Some(pointer.into()) }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::ClosedPipe => Self::new("a pipe was closed"),
            Failure::Message(message) => Self::new(message.trim_end()),
        }
    }
}
