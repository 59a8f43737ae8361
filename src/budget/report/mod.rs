//! The reports of `schemacomp budget` and `schemacomp tokens`.

mod github;
mod inventory;
mod json;
mod page;
mod sentences;
pub(crate) mod tokens;

pub(crate) use github::annotations;
pub(crate) use json::json;
pub(crate) use page::page;
pub(crate) use sentences::SetReport;
