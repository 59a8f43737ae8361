//! The parts of a request that the newer generation repeats in HTTP headers.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::transport::common::http_header::{
    BASE64_HEADER_PREFIX, BASE64_HEADER_SUFFIX, HEADER_MCP_METHOD, HEADER_MCP_NAME, HEADER_MCP_PARAM_PREFIX,
};
use serde_json::Value;

use crate::mcp::catalogue::ToolList;
use crate::mcp::object::Object;

pub(super) fn headers(request: &Object, tools: &ToolList) -> Vec<(String, String)> {
    let (method, params) = (request.text("method").unwrap_or_default(), request.object("params"));
    let name = params.text(if method == "resources/read" { "uri" } else { "name" });
    let mut headers = Vec::from_iter(name.iter().map(|name| (HEADER_MCP_NAME.to_owned(), encoded(name))));
    if let Some(schema) = name.filter(|_| method == "tools/call").and_then(|name| tools.schema_of(&name)) {
        push_arguments(schema, &params.object("arguments"), &mut headers);
    }
    headers.push((HEADER_MCP_METHOD.to_owned(), method));
    headers
}

fn push_arguments(schema: &Value, arguments: &Object, headers: &mut Vec<(String, String)>) {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        let Some(argument) = arguments.raw(key) else { continue };
        match property["x-mcp-header"].as_str() {
            Some(name) => {
                let value = arguments.text(key).unwrap_or_else(|| argument.get().to_owned());
                headers.push((format!("{HEADER_MCP_PARAM_PREFIX}{name}"), encoded(&value)));
            }
            None => push_arguments(property, &arguments.object(key), headers),
        }
    }
}

fn encoded(value: &str) -> String {
    let is_plain = value.trim() == value && value.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain && !(value.starts_with(BASE64_HEADER_PREFIX) && value.ends_with(BASE64_HEADER_SUFFIX)) {
        return value.to_owned();
    }
    format!("{BASE64_HEADER_PREFIX}{}{BASE64_HEADER_SUFFIX}", BASE64_STANDARD.encode(value))
}
