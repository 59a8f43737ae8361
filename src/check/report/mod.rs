//! What `schemacomp check` prints, in each format.

mod frame;
pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod markdown;
mod over_cap;
pub(crate) mod sarif;
mod summary;
pub(crate) mod text;
mod words;
