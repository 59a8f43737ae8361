//! Lints and compresses LLM tool definitions.
//!
//! - [`compress_text`] and [`compress_tool`] do what `schemacomp --fix` does, and return its findings.
//! - [`count_tokens`] counts `o200k_base` tokens, offline.
//! - [`select`] ranks tools for a query.
//! - [`trim`] cuts an API request down.
//! - [`runtime`] does all of these under the settings of `schemacomp.toml`.

mod audit;
mod budget;
mod check;
mod cli;
mod config;
mod conversation;
mod enrich;
mod eval;
mod formats;
mod lint;
mod mcp;
mod model;
mod project;
mod prose;
mod registry;
mod rewrite;
mod rules;
pub mod runtime;
mod schema;
pub mod select;
mod servers;
mod statements;
mod term;
mod text;
mod tokens;
mod tool;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod train;
pub mod trim;
mod verify;

pub use cli::run_command_line;
pub use formats::{ParseError, Syntax};
pub use lint::{AppliedFix, Compression, Diagnostic, Options, compress_text, compress_tool};
pub use rules::{Rule, Severity, UnknownRule};
pub use tokens::count as count_tokens;
pub use tool::{Level, Provider};

/// Reads a log as `audit` does, for the fuzz target. It is not part of the library's interface.
#[doc(hidden)]
pub fn read_log_for_fuzzing(bytes: &[u8]) {
    let _ = conversation::read_log(bytes, |_, _| {});
}
