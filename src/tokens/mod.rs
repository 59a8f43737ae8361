//! Token counts, provider renderings and model facts.

mod counter;
mod models;
mod o200k;
mod spaced;
#[cfg(test)]
mod tests;
mod typescript;

use serde::Serialize;
use serde_json::Value;

use crate::tool::Tool;
pub(crate) use counter::{Call, Counter, ToolChoice};
pub(crate) use models::{Model, Models, Overrides, Terms, Tier};
pub use o200k::count;

/// The parts of a tool that reach the model.
#[derive(Clone, Copy, Serialize)]
struct Definition<'a> {
    name: &'a str,
    description: &'a str,
    #[serde(rename = "inputSchema", skip_serializing_if = "Option::is_none")]
    schema: Option<&'a Value>,
}

impl<'a> Definition<'a> {
    fn of(tool: &Tool<'a>) -> Self {
        Self { name: tool.name(), description: tool.description().unwrap_or_default(), schema: tool.schema() }
    }
}

pub(crate) fn minified(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("JSON values have only string keys")
}
