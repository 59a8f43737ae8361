//! Outcomes as text, JSON, annotations, SARIF, Markdown and diffs.

pub(crate) mod audit;
pub(crate) mod budget;
pub(crate) mod escape;
pub(crate) mod select;
pub(crate) mod style;
pub(crate) mod tokens;
pub(crate) mod trim;
