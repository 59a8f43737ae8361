//! The kinds of file that hold tools. Each implements [`ToolFile`](crate::tool::ToolFile).

mod json_yaml;

pub(crate) use json_yaml::{Document, minify};
pub use json_yaml::{ParseError, Syntax};
