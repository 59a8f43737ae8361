//! What can go wrong in selection.

/// Why a [`Selector`](super::Selector) could not be built, or could not answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The value holds no tool.
    #[error("no tools found")]
    NoTools,
    /// `requires` or `always` names a tool that the registry lacks.
    #[error("{place} names `{name}`, which is not among the tools{}", did_you_mean(.nearest.as_deref()))]
    #[non_exhaustive]
    UnknownTool {
        /// Where the name stands.
        place: String,
        /// The unknown name.
        name: String,
        /// A known name that is much like it.
        nearest: Option<String>,
    },
    /// The named tool has a `requires` that is neither a name nor a list of names.
    #[error("`requires` of `{0}` must be a tool's name or a list of names")]
    MalformedRequires(String),
    /// The embedding model could not be downloaded.
    #[error("cannot download {url}: {cause}")]
    #[non_exhaustive]
    Download {
        /// The file's address.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The embedding model could not be read, stored or run.
    #[error("cannot use the embedding model: {0}")]
    Model(String),
}

fn did_you_mean(nearest: Option<&str>) -> String {
    nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
