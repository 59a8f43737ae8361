//! Outcomes as text, JSON, annotations, SARIF, Markdown and diffs.

pub(crate) mod audit;
pub(crate) mod budget;
pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod escape;
mod file_error;
mod inventory;
pub(crate) mod page;
pub(crate) mod select;
pub(crate) mod style;
pub(crate) mod tokens;
pub(crate) mod trim;

pub(crate) use file_error::FileError;
