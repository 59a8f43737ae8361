//! `conflicting-default`

use super::default_claims;
use super::finding::{Report, Severity};
use super::settings::RuleSettings;
use crate::schema::{self, Node, Outline};
use crate::tool::Inspected;

pub(super) fn check(inspected: &Inspected<'_>, _: &RuleSettings, report: &mut Report) {
    let outline = &inspected.outline;
    for node in outline.nodes.iter().filter(|_| !inspected.is_parameter_map()) {
        if let Some(message) = conflict(outline, node) {
            report.flag(Severity::Warning, outline.pointer_to(node, "default"), message);
        }
    }
}

/// What the node's `default` contradicts, as a sentence.
pub(super) fn conflict<'a>(outline: &Outline<'a>, node: &Node<'a>) -> Option<String> {
    // Generators write `null` for "left out", whatever the type is and whatever the tool then does.
    let value = node.get("default").filter(|value| !value.is_null())?;
    let shown = || Some(value.to_string()).filter(|text| text.len() <= 60).unwrap_or_else(|| "a value".to_owned());
    if let Some(keyword) = schema::refusing_keyword(outline, node, value) {
        return Some(format!("the `default` is {}, which its own `{keyword}` refuses", shown()));
    }
    let claim = default_claims::contradiction(node, value)?;
    Some(format!("the `default` is {}, but the description says {claim}", shown()))
}
