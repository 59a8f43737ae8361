//! Which tools stay out of the prompt.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::tool::Tool;

/// Whether a tool is deferred, by itself or by the MCP toolset that lists it.
pub(super) fn is_deferred(root: &Value, tool: &Tool) -> bool {
    let holder = tool.pointer().rsplit_once("/tools/").and_then(|(pointer, _)| root.pointer(pointer));
    tool.is_deferred() || holder.is_some_and(|toolset| defers(toolset, &toolset["configs"][tool.name()]))
}

/// Whether an entry is an MCP toolset that defers all its tools.
pub(super) fn is_deferred_toolset(entry: &Value) -> bool {
    let mut configs = entry["configs"].as_object().into_iter().flatten().map(|(_, config)| config);
    defers(entry, &Value::Null) && configs.all(|config| defers(entry, config))
}

fn defers(toolset: &Value, config: &Value) -> bool {
    let stated = config["defer_loading"].as_bool().or(toolset["default_config"]["defer_loading"].as_bool());
    toolset["type"] == "mcp_toolset" && stated == Some(true)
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
