//! Which tools stay out of the prompt.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::conversation::toolset_defers;
use crate::tool::Tool;

/// Whether a tool is deferred, by itself or by the MCP toolset that lists it.
pub(super) fn is_deferred(root: &Value, tool: &Tool) -> bool {
    let holder = tool.pointer().rsplit_once("/tools/").and_then(|(pointer, _)| root.pointer(pointer));
    tool.is_deferred() || holder.is_some_and(|toolset| toolset_defers(toolset, tool))
}

/// The tools that the history of a request has loaded into the prompt.
pub(super) fn loaded_by(request: &Value) -> FxHashSet<&str> {
    let (mut names, mut pending) = (FxHashSet::default(), vec![request]);
    while let Some(value) = pending.pop() {
        match value["type"].as_str() {
            Some("tool_reference") => names.extend(value["tool_name"].as_str().or(value["name"].as_str())),
            Some("tool_removal" | "tool_use") => {}
            _ => {
                pending.extend(value.as_array().into_iter().flatten());
                pending.extend(value.as_object().into_iter().flat_map(|members| members.values()));
            }
        }
    }
    names
}
