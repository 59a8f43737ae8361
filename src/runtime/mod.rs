//! What the commands do, for a running program: JSON text goes in and comes out, under the settings of `schemacomp.toml`.
//!
//! This is all that the Python module calls.
//!
//! ```
//! use schemacomp::runtime::Settings;
//!
//! let settings = Settings::load(None, r#"{"level": "lossless"}"#)?;
//! let tools = r#"[{"name": "ping", "inputSchema": {"title": "PingArguments", "type": "object"}}]"#;
//! assert_eq!(settings.compress(tools)?.output, r#"[{"name": "ping", "inputSchema": {"type": "object"}}]"#);
//!
//! let refusal = settings.compress(r#"[{"type": "web_search"}, 7]"#).unwrap_err();
//! assert_eq!(refusal.pointer.as_deref(), Some("/1"));
//! # Ok::<(), schemacomp::runtime::Error>(())
//! ```

mod error;
mod selector;
mod settings;
mod tools;

pub use crate::text::{MAX_BYTES, MAX_DEPTH};
pub use error::Error;
pub use selector::ToolSelector;
pub use settings::Settings;
