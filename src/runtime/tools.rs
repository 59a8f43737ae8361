//! Reading what a program passes as its tools. A file may hold anything beside them, but here that is a mistake.

use std::collections::BTreeSet;
use std::iter::successors;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::error::Error;
use crate::formats::{Document, Syntax};
use crate::schema::Types;
use crate::text::pointer;
use crate::tool;

/// The keys that hold a function or its schema.
const OF_FUNCTIONS: &[&str] = &["function", "toolSpec", "inputSchema", "input_schema", "parameters", "properties"];

/// Takes a tool, a list of them, or a value that holds some. A list may be empty, and may hold a provider's own tools.
pub(super) fn parse(text: &str) -> Result<Document<'_>, Error> {
    let document = Document::parse(text, Syntax::Json).map_err(|error| Error::at("", error))?;
    check(document.value())?;
    Ok(document)
}

fn check(root: &Value) -> Result<(), Error> {
    let tools = tool::find(root);
    let places = tools.iter().filter_map(|tool| tool.list_pointer()).chain(["", "/tools"]).collect::<BTreeSet<_>>();
    let lists: Vec<_> = places.into_iter().filter_map(|at| Some((at, pointer::get(root, at)?.as_array()?))).collect();
    if tools.is_empty() && lists.is_empty() {
        return Err(not_a_tool(String::new(), root));
    }
    let holders: FxHashSet<&str> =
        tools.iter().flat_map(|tool| successors(Some(tool.pointer()), |at| pointer::parent(at))).collect();
    for (list, entries) in lists {
        for (index, entry) in entries.iter().enumerate() {
            let at = format!("{list}/{index}");
            if !holders.contains(at.as_str()) && !is_built_in(entry) {
                return Err(not_a_tool(at, entry));
            }
        }
    }
    Ok(())
}

/// Most APIs know their own tools by a `type`. Gemini and Bedrock know them by a key, as in `{"googleSearch": {}}`.
fn is_built_in(entry: &Value) -> bool {
    let Some(members) = entry.as_object() else { return false };
    if let Some(kind) = entry["type"].as_str() {
        return kind != "function" && Types::named(&entry["type"]).is_none();
    }
    let mut given = members.iter().filter(|(_, value)| !value.is_null()).peekable();
    given.peek().is_some() && given.all(|(key, value)| value.is_object() && !OF_FUNCTIONS.contains(&key.as_str()))
}

fn not_a_tool(at: String, value: &Value) -> Error {
    if value.is_object() {
        Error::at(
            at,
            "not a tool, which has a string `name` and a schema as `inputSchema`, `input_schema` or `parameters`",
        )
    } else {
        Error::at(at, format!("{} is not a tool", Types::phrase(value)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_tools_pass_and_the_rest_is_placed() {
        let tool = json!({"name": "a", "inputSchema": {"type": "object"}});
        let cases = [
            (tool.clone(), None),
            (json!([]), None),
            (json!({"tools": []}), None),
            (json!({"result": {"tools": [tool]}, "ids": [1]}), None),
            (json!([{"type": "web_search"}, {"googleSearch": {}, "retrieval": null}, {"cachePoint": {}}]), None),
            (json!("a"), Some("")),
            (json!({"name": "a"}), Some("")),
            (json!([tool, null]), Some("/1")),
            (json!([tool, {}]), Some("/1")),
            (json!([{"type": "object", "properties": {}}]), Some("/0")),
            (json!([{"type": "function", "function": {}}]), Some("/0")),
            (json!({"tools": [{"inputSchema": {"type": "object"}}]}), Some("/tools/0")),
            (json!([{"functionDeclarations": [{"name": "a"}, 3]}]), Some("/0/functionDeclarations/1")),
        ];
        for (value, place) in cases {
            assert_eq!(check(&value).err().and_then(|error| error.pointer).as_deref(), place, "{value}");
        }
    }
}
