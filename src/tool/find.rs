//! Finding the tools in a value, at any depth.

use std::fmt::Write;

use serde_json::{Map, Value};

use super::definition::Tool;
use super::envelope::Envelope;
use super::recognise::Surroundings;

/// What to tell a user whose files hold no tool.
pub(crate) const KNOWN_SHAPES: &str = "A tool is an object with a string `name` and one of `inputSchema` (MCP, Bedrock, \
    VS Code), `input_schema` (Anthropic), `parametersJsonSchema` (Gemini) or an object schema under `parameters` (OpenAI, \
    Gemini). A logged `request` with its `response` is left to `schemacomp audit`.";

/// Members that record a call or a result, or choose among tools. Whatever they hold is not a definition.
const USES_OF_TOOLS: &[&str] = &[
    "tool_calls",
    "tool_choice",
    "toolChoice",
    "function_call",
    "functionCall",
    "function_response",
    "functionResponse",
    "toolUse",
    "toolResult",
];
const RECORD_TYPES: &[&str] = &["tool_use", "server_tool_use", "mcp_tool_use", "tool_result", "function_call"];

/// The keys under which APIs keep a tool or a list of them.
const TOOL_PLACES: &[&str] = &[
    "tools",
    "function",
    "functions",
    "toolSpec",
    "functionDeclarations",
    "function_declarations",
    "languageModelTools",
];

/// In document order.
#[derive(Default)]
pub(super) struct Found<'a> {
    pub tools: Vec<Tool<'a>>,
    /// Objects that have a tool's schema and place, but no name.
    pub nameless: Vec<Tool<'a>>,
}

/// Every tool definition in `root`, in document order.
pub(crate) fn find(root: &Value) -> Vec<Tool<'_>> {
    survey(root).tools
}

/// Whether a list in `root` has an entry that would be a tool if it had a name.
pub(crate) fn has_nameless(root: &Value) -> bool {
    survey(root)
        .nameless
        .iter()
        .any(|tool| tool.list_pointer().and_then(|list| root.pointer(list)).is_some_and(Value::is_array))
}

pub(super) fn survey(root: &Value) -> Found<'_> {
    let mut found = Found::default();
    search(root, Surroundings::default(), &mut String::new(), &mut found);
    found
}

/// Whether text that failed to parse was probably meant to hold tools.
pub(crate) fn mentions_schema_key(text: &str) -> bool {
    let has_key = |key: &str| {
        text.match_indices(key).any(|(at, _)| {
            let is_whole = !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '.' || c == '_');
            is_whole && text[at + key.len()..].starts_with(['"', '\'', ':'])
        })
    };
    let keys =
        ["inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema", "functionDeclarations"];
    // `parameters` alone is in every pipeline and chart.
    let has_schema = || has_key("properties") || text.contains("\"object\"") || text.contains("type: object");
    keys.into_iter().any(has_key) || (has_key("parameters") && has_schema())
}

fn search<'a>(value: &'a Value, place: Surroundings<'a>, pointer: &mut String, found: &mut Found<'a>) {
    let length = pointer.len();
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate().filter(|(_, item)| is_container(item)) {
                let _ = write!(pointer, "/{index}");
                search(item, place, pointer, found);
                pointer.truncate(length);
            }
        }
        Value::Object(object) if !is_record(object) => {
            let tool = || {
                let (envelope, schema_pointer) = Envelope::of(object, place)?;
                Some(Tool { value, pointer: pointer.clone(), envelope, schema_pointer })
            };
            if value["name"].is_string() {
                if let Some(tool) = tool() {
                    return found.tools.push(tool);
                }
            } else if TOOL_PLACES.contains(&place.key) && needs_name(value) {
                found.nameless.extend(tool().filter(|tool| tool.schema().is_some()));
            }
            for (key, member) in object {
                if is_container(member) && !USES_OF_TOOLS.contains(&key.as_str()) {
                    pointer.push('/');
                    pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
                    search(member, Surroundings { key, holder: Some(object) }, pointer, found);
                    pointer.truncate(length);
                }
            }
        }
        _ => {}
    }
}

/// A built-in tool is known by its type, and some frameworks know a tool by an `id`.
fn needs_name(entry: &Value) -> bool {
    matches!(entry["type"].as_str(), None | Some("function" | "custom")) && entry["id"].is_null()
}

fn is_container(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

/// Whether the object tells what happened. Rewriting it would falsify the record.
fn is_record(object: &Map<String, Value>) -> bool {
    let text = |key| object.get(key).and_then(Value::as_str);
    (object.contains_key("request") && object.contains_key("response"))
        || text("object") == Some("response")
        || text("type").is_some_and(|kind| RECORD_TYPES.contains(&kind))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn found(value: &Value) -> Vec<(Envelope, String, bool)> {
        find(value)
            .iter()
            .map(|tool| (tool.envelope(), tool.entry_pointer().to_owned(), tool.schema().is_some()))
            .collect()
    }

    #[test]
    fn knows_every_envelope() {
        let schema = json!({"type": "object"});
        let cases = [
            (json!({"result": {"tools": [{"name": "a", "inputSchema": schema}]}}), Envelope::Mcp, "/result/tools/0"),
            (
                json!([{"type": "function", "function": {"name": "a", "parameters": schema}}]),
                Envelope::OpenAiChat,
                "/0",
            ),
            (json!({"functions": [{"name": "a", "parameters": schema}]}), Envelope::OpenAiLegacy, "/functions/0"),
            (
                json!([{"type": "namespace", "name": "n", "tools": [{"type": "function", "name": "a", "parameters": schema}]}]),
                Envelope::OpenAiResponses,
                "/0/tools/0",
            ),
            (json!({"name": "a", "input_schema": schema}), Envelope::Anthropic, ""),
            (json!({"name": "a", "parameters": {"type": "OBJECT"}}), Envelope::GeminiOpenApi, ""),
            (json!({"name": "a", "parameters_json_schema": schema}), Envelope::GeminiJsonSchema, ""),
            (json!([{"toolSpec": {"name": "a", "inputSchema": {"json": schema}}}]), Envelope::Bedrock, "/0"),
            (json!({"a/b": {"name": "a", "modelDescription": "A.", "inputSchema": schema}}), Envelope::VsCode, "/a~1b"),
            (json!({"name": "a", "parameters": {"type": "dict", "properties": {}}}), Envelope::Bare, ""),
        ];
        for (value, envelope, entry) in cases {
            assert_eq!(found(&value), [(envelope, entry.to_owned(), true)], "{value}");
        }
    }

    #[test]
    fn a_function_in_an_envelope_needs_no_schema() {
        let cases = [
            (json!([{"type": "function", "function": {"name": "a"}}]), Envelope::OpenAiChat, "/0"),
            (
                json!({"tools": [{"type": "function", "name": "a", "parameters": null}]}),
                Envelope::OpenAiResponses,
                "/tools/0",
            ),
            (json!({"messages": [], "functions": [{"name": "a"}]}), Envelope::OpenAiLegacy, "/functions/0"),
            (json!({"functionDeclarations": [{"name": "a"}]}), Envelope::GeminiOpenApi, "/functionDeclarations/0"),
        ];
        for (value, envelope, entry) in cases {
            assert_eq!(found(&value), [(envelope, entry.to_owned(), false)], "{value}");
        }
    }

    #[test]
    fn lookalikes_are_not_tools() {
        let tool = json!({"name": "a", "input_schema": {"type": "object"}});
        for value in [
            json!({"tool_calls": [{"type": "function", "function": {"name": "a", "arguments": "{}"}}]}),
            json!({"tool_choice": {"type": "function", "function": {"name": "a"}}}),
            json!({"type": "tool_use", "name": "register", "input": tool}),
            json!({"name": "create_page", "parameters": {"properties": {"title": "Minutes"}}}),
            json!({"name": "add_row", "parameters": {"title": "Minutes", "properties": {"State": {"select": "Done"}}}}),
            json!({"name": "deploy", "parameters": [{"name": "region", "type": "string"}]}),
            json!({"name": "stack", "parameters": {"size": {"type": "string", "default": "small"}}}),
            json!([{"type": "function", "name": "transfer", "inputs": [], "outputs": []}]),
            json!({"functions": [{"name": "resize", "description": "Resizes uploads."}]}),
            json!({"request": {"tools": [tool]}, "response": {}}),
            json!({"tools": [{"type": "web_search_20250305", "name": "web_search"}, {"cachePoint": {"type": "default"}}]}),
        ] {
            assert_eq!(found(&value), [], "{value}");
        }
    }
}
