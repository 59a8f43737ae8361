//! Cutting an API request down: its tool definitions, its long and its old tool results, and what it pays to cache.
//!
//! A request to OpenAI Chat, OpenAI Responses, Anthropic, Gemini or Bedrock goes in as JSON text, and comes out with
//! every byte that no step changed. What is sent depends on that request alone, so pass each call's whole, untrimmed
//! history, from the first call of a conversation on.
//!
//! ```
//! use schemacomp::trim::{Options, Trimmer};
//! use serde_json::{Value, json};
//!
//! let request = json!({"model": "gpt-4o", "messages": [
//!     {"role": "user", "content": "Why does the build fail?"},
//!     {"role": "assistant", "tool_calls": [
//!         {"id": "1", "type": "function", "function": {"name": "build", "arguments": "{}"}}]},
//!     {"role": "tool", "tool_call_id": "1", "content": "Compiling...\n".repeat(500) + "error: no linker"},
//! ]});
//! let mut options = Options::default();
//! (options.head, options.tail) = (13, 16);
//!
//! let trimmed = Trimmer::new(options).trim(&request.to_string())?;
//!
//! let sent: Value = serde_json::from_str(&trimmed.text)?;
//! assert_eq!(
//!     sent["messages"][2]["content"],
//!     "Compiling...\n[... 499 lines, 6487 characters omitted ...]\nerror: no linker"
//! );
//! assert!(trimmed.tokens_after < trimmed.tokens_before / 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod defer;
mod definitions;
mod facts;
mod markers;
mod options;
mod outcome;
mod output_tool;
mod piece;
mod prune;
pub(crate) mod report;
mod selection;
mod spent;
mod tools;
mod trimmer;
mod truncate;
mod write;

pub use options::{Options, ToolOptions};
pub use outcome::{Error, Skipped, Step, Trimmed};
pub use trimmer::Trimmer;
pub(crate) use truncate::Limits;
