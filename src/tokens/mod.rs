//! Token counts, provider renderings and model facts.

mod counter;
mod definition;
mod facts;
mod models;
mod o200k;
mod spaced;
#[cfg(test)]
mod tests;
mod typescript;

pub(crate) use counter::{CallShape, Counter, ToolChoice};
pub(crate) use definition::minified;
pub(crate) use facts::{ModelFacts, Prices, Terms, Tier};
pub(crate) use models::{Models, Overrides};
pub use o200k::count;
