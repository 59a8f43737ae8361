//! What rules can be told.

use std::sync::Arc;

use super::rewrites::Rewrites;
use crate::schema::Node;
use crate::tool::Provider;

#[derive(Clone, Debug)]
pub(crate) struct RuleSettings {
    pub tool_cap: usize,
    pub parameter_cap: usize,
    /// Where empty, each tool is held to its own provider's limits.
    pub targets: Vec<Provider>,
    /// Names, or words of names, that `abbreviated-name` leaves alone.
    pub allowed_names: Vec<String>,
    pub rewrites: Arc<Rewrites>,
}

impl Default for RuleSettings {
    fn default() -> Self {
        Self {
            tool_cap: 150,
            parameter_cap: 80,
            targets: Vec::new(),
            allowed_names: Vec::new(),
            rewrites: Arc::default(),
        }
    }
}

impl RuleSettings {
    pub fn cap_of(&self, node: &Node<'_>) -> usize {
        if node.is_root() { self.tool_cap } else { self.parameter_cap }
    }
}
