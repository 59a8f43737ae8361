//! The descriptions of a tool that differ between the two sides.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::toolset::Toolset;
use crate::tool::{Tool, parameter_at};

#[derive(Clone, Serialize)]
pub(super) struct ChangedText<'a> {
    pub tool: &'a str,
    /// `None` for the tool's own description.
    pub parameter: Option<String>,
    pub before: &'a str,
    /// `None` if it is gone.
    pub after: Option<&'a str>,
}

pub(super) fn changed_texts<'a>(name: &str, before: &Toolset<'a>, after: &Toolset<'a>) -> Vec<ChangedText<'a>> {
    let Some(tool) = before.tool(name) else { return Vec::new() };
    let later = after.tool(name).map(Tool::descriptions).unwrap_or_default();
    let unchanged: HashSet<_> = later.iter().map(|description| description.text).collect();
    // A fix moves subschemas, so places are matched by their parameter.
    let by_parameter: HashMap<_, _> = later.iter().rev().map(|own| (parameter_at(&own.pointer), own.text)).collect();
    let changed = tool.descriptions().into_iter().filter(|description| !unchanged.contains(description.text));
    changed
        .map(|description| {
            let parameter = parameter_at(&description.pointer);
            let after = by_parameter.get(&parameter).copied();
            ChangedText { tool: tool.name(), parameter, before: description.text, after }
        })
        .collect()
}
