//! The kinds of file that hold tools: data, which implements [`ToolFile`](crate::tool::ToolFile), and source code.

pub(crate) mod code;
mod json_yaml;

pub(crate) use json_yaml::{Document, minify};
pub use json_yaml::{ParseError, Syntax};
