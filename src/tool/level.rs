//! The three levels of fixing.

use serde::{Deserialize, Serialize};

/// How much a fix may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Exactly the same calls are valid, and the model is told the same things.
    Lossless,
    /// Annotations go and long descriptions lose what a caller does not need. Every valid call stays valid.
    #[default]
    Standard,
    /// Every description is cut to its length limit, even if a caller loses something.
    Unsafe,
}
