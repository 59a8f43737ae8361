//! The formats that we read, and what it looks like when a text is in none of them.

use std::path::Path;

use crate::text::MAX_DEPTH;
use crate::text::lines::{LineIndex, Position, bom_len};

/// The format of a text that holds tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// JSON, also with comments and trailing commas, and JSON Lines.
    Json,
    /// YAML, also with several documents.
    Yaml,
}

impl Syntax {
    /// The format that the extension of `path` stands for: `.json`, `.jsonc`, `.jsonl`, `.yaml` or `.yml` in any case.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" | "jsonc" | "jsonl" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
            _ => None,
        }
    }

    /// The format of a text without a telling name: JSON if it opens with a bracket or a JSON comment, else YAML.
    pub fn of_text(text: &str) -> Self {
        match text[bom_len(text)..].trim_start().chars().next() {
            None | Some('{' | '[' | '/') => Self::Json,
            Some(_) => Self::Yaml,
        }
    }
}

/// A text is malformed, or past a limit on size, nesting or alias expansion.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message} at line {line}, column {column}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line of the fault, counted from 1.
    pub line: usize,
    /// The column of the fault in characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub message: String,
}

impl ParseError {
    pub(super) fn new(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let Position { line, column } = LineIndex::new(text).position(offset);
        Self { line, column, message: message.into() }
    }

    pub(super) fn too_deep(text: &str, offset: usize) -> Self {
        Self::new(text, offset, format!("nested deeper than the limit of {MAX_DEPTH} levels"))
    }
}
