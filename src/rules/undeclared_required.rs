//! `undeclared-required`

use serde_json::Value;

use super::finding::{Report, Severity};
use super::settings::RuleSettings;
use crate::schema::{Node, keywords};
use crate::tool::Inspected;

pub(super) fn check(inspected: &Inspected<'_>, _: &RuleSettings, report: &mut Report) {
    let outline = &inspected.outline;
    for node in outline.nodes.iter().filter(|node| node.has("required") && stands_alone(node)) {
        let names = node.value["required"].as_array().into_iter().flatten().enumerate();
        for (index, name) in names.filter_map(|(index, name)| Some((index, name.as_str()?))) {
            if node.get("properties").and_then(|properties| properties.get(name)).is_none() {
                let pointer = format!("{}/{index}", outline.pointer_to(node, "required"));
                let is_closed = node.get("additionalProperties") == Some(&Value::Bool(false));
                let severity = if is_closed { Severity::Error } else { Severity::Warning };
                report.flag(severity, pointer, format!("`{name}` is required but is not among the `properties`"));
            }
        }
    }
}

/// Whether no other schema could declare the node's properties.
fn stands_alone(node: &Node<'_>) -> bool {
    let is_composed =
        |keyword| keywords::is_combinator(keyword) || matches!(keyword, "$ref" | "if" | "patternProperties");
    let is_whole_value =
        matches!(node.keyword, "" | "properties" | "items") || (node.is_definition() && node.has("properties"));
    is_whole_value
        && !node.keywords().any(is_composed)
        && !node.get("additionalProperties").is_some_and(Value::is_object)
}
