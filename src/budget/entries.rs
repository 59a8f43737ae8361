//! The entries of a tool list that the linter passes over. Many of them reach the model all the same.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::conversation::is_deferred_toolset;
use crate::text::pointer::ancestry;
use crate::tool::Tool;

/// The members under which Chat and Bedrock put a definition.
const WRAPPERS: [&str; 3] = ["function", "custom", "toolSpec"];
const DEFINING_KEYS: [&str; 6] =
    ["name", "parameters", "inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema"];

/// A free-text tool, a namespace, a faulty definition, a built-in tool or a cache point.
pub(super) struct OtherEntry<'a> {
    pub pointer: String,
    value: &'a Value,
}

impl OtherEntry<'_> {
    pub fn name(&self) -> &str {
        self.definition()["name"].as_str().unwrap_or("(no name)")
    }

    pub fn description(&self) -> &str {
        self.definition()["description"].as_str().unwrap_or_default()
    }

    pub fn is_deferred(&self) -> bool {
        self.value["defer_loading"] == true
            || self.definition()["defer_loading"] == true
            || is_deferred_toolset(self.value)
    }

    /// Whether the file holds what the model reads of it. The text of a built-in tool is the provider's.
    pub fn is_countable(&self) -> bool {
        let has = |key: &str| self.definition().get(key).is_some();
        has("description")
            || match self.value["type"].as_str() {
                Some(kind) => matches!(kind, "function" | "custom" | "namespace"),
                None => DEFINING_KEYS.into_iter().any(has),
            }
    }

    /// The entry without the tools of a namespace, which count one by one.
    pub fn own_json(&self) -> Value {
        let is_own = |key: &str| key != "tools" || !is_namespace(self.value);
        let members = self.value.as_object().into_iter().flatten().filter(|(key, _)| is_own(key));
        members.map(|(key, member)| (key.clone(), member.clone())).collect()
    }

    fn definition(&self) -> &Value {
        WRAPPERS.iter().map(|key| &self.value[key]).find(|inner| inner.is_object()).unwrap_or(self.value)
    }
}

/// The entries other than `tools` in every list that holds one of them, and in the lists of the `requests`.
pub(super) fn other_entries<'a>(root: &'a Value, tools: &[Tool], requests: &[String]) -> Vec<OtherEntry<'a>> {
    let with_tools: FxHashSet<&str> = tools.iter().flat_map(|tool| ancestry(tool.pointer())).collect();
    let mut lists: BTreeSet<String> = tools.iter().filter_map(Tool::list_pointer).map(str::to_owned).collect();
    let groups = with_tools.iter().filter(|pointer| root.pointer(pointer).is_some_and(is_group));
    lists.extend(groups.filter_map(|group| ancestry(group).nth(1)).map(str::to_owned));
    lists.extend(requests.iter().flat_map(|at| ["tools", "toolConfig/tools"].map(|list| format!("{at}/{list}"))));

    let mut entries = Vec::new();
    // A namespace's list sorts after the list that holds it, so none is read twice.
    while let Some(list) = lists.pop_first() {
        for (index, value) in root.pointer(&list).and_then(Value::as_array).into_iter().flatten().enumerate() {
            let pointer = format!("{list}/{index}");
            if is_namespace(value) {
                lists.insert(format!("{pointer}/tools"));
            } else if with_tools.contains(pointer.as_str()) {
                continue;
            }
            entries.push(OtherEntry { pointer, value });
        }
    }
    entries
}

fn is_namespace(value: &Value) -> bool {
    value["type"] == "namespace" && value["tools"].is_array()
}

/// Whether the value is an entry of a tool list with a list of its own.
fn is_group(value: &Value) -> bool {
    is_namespace(value) || value["functionDeclarations"].is_array() || value["function_declarations"].is_array()
}
