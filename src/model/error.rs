//! Why a model cannot be used.

pub(crate) fn model_error(cause: impl std::fmt::Display) -> ModelError {
    ModelError::Model(cause.to_string())
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ModelError {
    #[error("cannot download {url}: {cause}")]
    Download { url: String, cause: String },
    #[error("{0}")]
    Model(String),
}
