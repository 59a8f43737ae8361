//! Language models: chat models, and the embedding model with its download and its cache.

#[cfg(feature = "embeddings")]
mod cache;
pub(crate) mod chat;
mod disk;
#[cfg(feature = "embeddings")]
mod download;
#[cfg(feature = "embeddings")]
mod embedder;
#[cfg(feature = "embeddings")]
mod error;
mod http;
mod progress;
#[cfg(all(test, feature = "embeddings"))]
mod tests;
#[cfg(any(feature = "embeddings", feature = "postgres"))]
mod vector;

pub(crate) use disk::{checksum, default_cache};
#[cfg(feature = "embeddings")]
pub use embedder::Embedder;
#[cfg(feature = "embeddings")]
pub(crate) use error::{ModelError, model_error};
#[cfg(any(feature = "embeddings", feature = "postgres"))]
pub(crate) use vector::unit;
