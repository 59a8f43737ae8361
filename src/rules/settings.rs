//! What rules can be told.

use serde::{Deserialize, Serialize};

use crate::schema::Node;
use crate::tool::Provider;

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

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub tool_cap: usize,
    pub parameter_cap: usize,
    /// Where empty, each tool is held to its own provider's limits.
    pub targets: Vec<Provider>,
    /// Names, or words of names, that `abbreviated-name` leaves alone.
    pub allowed_names: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { tool_cap: 150, parameter_cap: 80, targets: Vec::new(), allowed_names: Vec::new() }
    }
}

impl Settings {
    pub fn cap_of(&self, node: &Node<'_>) -> usize {
        if node.is_root() { self.tool_cap } else { self.parameter_cap }
    }
}
