//! `no-op-keyword`

use serde_json::{Value, json};

use super::context::Context;
use super::finding::{Fix, Report};
use crate::schema::{Dialect, Node, keywords};
use crate::tool::Edit;

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let (outline, dialect) = (&cx.inspected.outline, cx.inspected.dialect);
    if dialect == Dialect::Unknown {
        return;
    }
    for node in outline.nodes.iter().filter(|node| dialect.allows_ref_siblings() || !node.has("$ref")) {
        for (keyword, value) in node.members {
            let pointer = || outline.pointer_to(node, keyword);
            if let Some(reason) = need(cx, node, keyword, value) {
                report.keep(pointer(), reason);
            } else if keyword == "$comment" && value.is_string() {
                report.remove(pointer(), "`$comment` is for the schema's maintainers");
            } else if is_no_op(keyword, value, dialect) && !cx.keeps_as_target(node, keyword, report) {
                report.remove(pointer(), format!("`{keyword}: {value}` changes nothing"));
            } else if keyword == "type" && value.as_array().is_some_and(|names| names.len() == 1) {
                let edits = vec![Edit::Set(pointer(), value[0].clone())];
                report.fix(pointer(), "a list of one type needs no list", Fix::new("Name the type", edits));
            }
        }
    }
}

/// MCP hosts pass schemas on to any provider, so what one of them needs stays in every envelope.
fn need(cx: &Context<'_>, node: &Node<'_>, keyword: &str, value: &Value) -> Option<&'static str> {
    match keyword {
        "properties" if is_empty(value) && node.is_root() => Some("OpenAI needs `properties`, even empty"),
        "items" if is_empty(value) => Some("OpenAI and Gemini need `items`, even empty"),
        "required" if is_empty(value) && cx.inspected.tool.is_strict() => Some("the tool is strict"),
        _ => None,
    }
}

fn is_no_op(keyword: &str, value: &Value, dialect: Dialect) -> bool {
    match keyword {
        "required" => value.is_array() && is_empty(value),
        "patternProperties" => value.is_object() && is_empty(value),
        "minLength" | "minItems" | "minProperties" => *value == 0,
        "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" | "nullable" => *value == false,
        "propertyNames" => dialect > Dialect::Draft4 && *value == json!({"type": "string"}),
        _ => keywords::is_definitions(keyword) && value.is_object() && is_empty(value),
    }
}

fn is_empty(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(serde_json::Map::is_empty)
}
