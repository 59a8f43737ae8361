//! What a pull comes to.

use std::io;
use std::time::Duration;

use crate::mcp::pages::ListFault;
use crate::mcp::process::StartError;
use crate::text::{MAX_BYTES, MAX_DEPTH};

/// The most characters of one line of the server's that an error quotes.
const QUOTE_LENGTH: usize = 300;

pub(crate) struct PulledTools {
    /// `{"tools": [...]}`, indented, with the server's `instructions` if it has any.
    pub json: String,
    pub tools: usize,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PullError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
    #[error(
        "the server did not list its tools within {0:?}; --timeout, or `timeout` in its [servers] table, gives it longer"
    )]
    TimedOut(Duration),
    #[error("the server closed the connection before it listed its tools")]
    Closed,
    #[error("the server ended before it listed its tools ({0})")]
    Ended(std::process::ExitStatus),
    #[error("the server wrote something other than MCP to stdout (logs belong on stderr): {0}")]
    Junk(String),
    #[error("the server refused {what}: {message} (code {code})")]
    Refused { what: &'static str, code: i32, message: String },
    #[error("the server's answer to tools/list holds no list of tools")]
    NoList,
    #[error(transparent)]
    List(ListFault),
    #[error("the server sent more than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("a tool is nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("{0}")]
    Other(String),
}

/// The start of a line that the server wrote.
pub(in crate::mcp) fn quote(line: &str) -> String {
    match line.char_indices().nth(QUOTE_LENGTH) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
