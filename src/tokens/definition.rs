//! What is counted of a tool.

use serde::Serialize;
use serde_json::Value;

use crate::tool::Tool;

/// The parts of a tool that reach the model.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Definition<'a> {
    pub name: &'a str,
    pub description: &'a str,
    #[serde(rename = "inputSchema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<&'a Value>,
}

impl<'a> Definition<'a> {
    pub fn of(tool: &Tool<'a>) -> Self {
        Self { name: tool.name(), description: tool.description().unwrap_or_default(), schema: tool.schema() }
    }
}

pub(crate) fn minified(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("JSON values have only string keys")
}
