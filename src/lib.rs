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
mod schema;
pub mod select;
mod tokens;
mod tool;
mod trim;

pub use cli::run_command_line;
pub use tokens::count as count_tokens;
pub use tool::Provider;
