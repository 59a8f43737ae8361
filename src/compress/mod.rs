//! One tool in, verified edits out.

/// How much a fix may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Nothing is lost.
    Lossless,
    /// The recipe.
    #[default]
    Standard,
    /// The caps always hold.
    Unsafe,
}

/// What a fix does.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How much a fix may change.
    pub level: Level,
}
