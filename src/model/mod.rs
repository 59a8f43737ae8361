//! Language models: the embedding model, its download and its cache.

mod cache;
mod download;
mod embedder;
mod error;
mod http;
mod progress;
#[cfg(test)]
mod tests;

pub use embedder::Embedder;
pub(crate) use embedder::unit;
pub(crate) use error::{ModelError, model_error};
