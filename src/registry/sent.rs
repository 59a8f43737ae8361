//! Tools as they are sent to a model.

use serde::{Deserialize, Serialize};

use crate::tool::Provider;

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct SentTool {
    /// Its element of a tool list, minified.
    pub json: String,
    pub tokens: usize,
    /// Where the API wants the tool in a list inside the tool array, the JSON that comes before that list.
    pub group: Option<String>,
    pub provider: Option<Provider>,
}

impl SentTool {
    /// Whether the tools are written for different APIs, so that none takes them all.
    pub fn mix_providers(tools: &[&Self]) -> bool {
        let mut providers = tools.iter().filter_map(|tool| tool.provider);
        providers.next().is_some_and(|first| providers.any(|provider| provider != first))
    }

    /// The elements of a tool array.
    pub fn elements(tools: &[&Self]) -> Vec<String> {
        let element = |neighbours: &[&Self]| {
            let list = Vec::from_iter(neighbours.iter().map(|tool| tool.json.as_str())).join(",");
            neighbours[0].group.as_ref().map(|opening| format!("{opening}[{list}]}}")).unwrap_or(list)
        };
        tools.chunk_by(|a, b| a.group.is_some() && a.group == b.group).map(element).collect()
    }
}
