//! The tools to choose from, with what helps to find each.

mod enrichment;
mod search_text;
mod tools;

pub use enrichment::Enrichment;
pub(crate) use search_text::{SearchText, without_enrichment};
pub(crate) use tools::{Element, Registry, grouped};
