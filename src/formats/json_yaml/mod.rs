//! JSON and YAML: text to a value with spans, and a changed value back to text with every other byte kept.

mod comments;
mod obstacle;
mod parsed;
mod part;
mod read;
mod style;
mod syntax;
#[cfg(test)]
mod tests;
mod tool_file;
mod tree;
mod write;

pub(crate) use parsed::Document;
pub use syntax::{ParseError, Syntax};
pub(crate) use write::minify;
