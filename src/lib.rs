//! Lints and compresses LLM tool definitions.
//!
//! - [`compress_text`] and [`compress_tool`] do what `schemacomp --fix` does.
//! - [`count_tokens`] counts `o200k_base` tokens, offline.
//! - [`select`] ranks tools for a query.
//! - [`trim`] cuts an API request down.

mod audit;
mod budget;
mod cli;
mod compress;
mod conversation;
mod document;
mod lint;
mod mcp;
mod prose;
mod report;
mod rules;
mod schema;
pub mod select;
mod statements;
mod tokens;
mod tool;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod train;
pub mod trim;
mod verify;

pub use cli::run_command_line;
pub use compress::Options;
pub use document::{ParseError, Syntax};
pub use lint::{Compression, compress_text, compress_tool};
pub use rules::{Level, UnknownRule};
pub use tokens::count as count_tokens;
pub use tool::Provider;

/// Reads a log as `audit` does, for the fuzz target. It is not part of the library's interface.
#[doc(hidden)]
pub fn read_log_for_fuzzing(bytes: &[u8]) {
    let _ = conversation::read_log(bytes, |_, _| {});
}
