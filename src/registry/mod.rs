//! The tools to choose from, with what helps to find each.

mod enrichment;
#[cfg(feature = "postgres")]
pub(crate) mod postgres;
mod search_text;
mod sent;
mod tools;

pub use enrichment::Enrichment;
pub(crate) use search_text::{SearchText, without_enrichment};
pub(crate) use sent::SentTool;
pub(crate) use tools::Registry;
