//! Lints and compresses LLM tool definitions.

mod audit;
mod budget;
mod cli;
mod compress;
mod conversation;
mod document;
mod mcp;
mod prose;
mod report;
mod select;
mod tokens;
mod tool;
mod trim;

pub use cli::run_command_line;
pub use tool::Provider;
