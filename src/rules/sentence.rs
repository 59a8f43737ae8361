//! Turning a keyword into a sentence of the description beside it.

use serde_json::Value;

use super::context::Context;
use super::finding::Fix;
use crate::schema::Node;

/// The fix that replaces `keyword` with what `add` writes into the description, or why the keyword has to stay.
pub(super) fn replace(
    cx: &Context<'_>,
    node: &Node<'_>,
    keyword: &str,
    add: impl FnOnce(Option<&str>) -> String,
) -> Result<Fix, &'static str> {
    if node.is_root() {
        return Err("it belongs to no parameter");
    }
    if node.has("$ref") && !cx.inspected.allows_ref_siblings() {
        return Err("no description may stand beside this `$ref`");
    }
    let text = match node.get("description") {
        None => add(None),
        Some(Value::String(text)) => add(Some(text)),
        Some(_) => return Err("the description is not text"),
    };
    if text.chars().count() > cx.settings.cap_of(node) {
        return Err("the description has no room for it under its cap");
    }
    let outline = &cx.inspected.outline;
    Ok(Fix::as_sentence(&outline.pointer_to(node, keyword), &outline.pointer_to(node, "description"), text))
}
