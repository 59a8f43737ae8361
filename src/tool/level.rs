//! The three levels of fixing.

use serde::{Deserialize, Serialize};

/// How much a fix may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Exactly the same calls are valid, and the model is told the same things.
    Lossless,
    /// Annotations go and descriptions are capped. Every valid call stays valid, and no guard is lost.
    #[default]
    Standard,
    /// The caps hold even where a guard has to go.
    Unsafe,
}
