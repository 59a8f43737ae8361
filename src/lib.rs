//! Lints and compresses LLM tool definitions.

mod audit;
mod budget;
mod conversation;
mod document;
mod mcp;
mod prose;
mod select;
mod tokens;
mod tool;
mod trim;

pub use tool::Provider;
