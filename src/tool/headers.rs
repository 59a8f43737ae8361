//! MCP's `x-mcp-header`, which copies an argument into an HTTP header. Clients drop a tool that misuses it.

use rustc_hash::FxHashSet;

use crate::schema::{Node, Outline};

pub(crate) const HEADER: &str = "x-mcp-header";

/// What an HTTP header's name may have besides letters and digits.
const PUNCTUATION: &str = "!#$%&'*+-.^_`|~";

/// Reports each fault with its pointer.
pub(super) fn check(outline: &Outline<'_>, types: &[String], mut report: impl FnMut(String, String)) {
    let mut seen = FxHashSet::default();
    for node in outline.nodes.iter().filter(|node| node.has(HEADER)) {
        let mut refuse = |fault: &str| report(outline.pointer_to(node, HEADER), format!("an `{HEADER}` {fault}"));
        match node.text(HEADER).filter(|name| is_header_name(name)) {
            None => refuse("that is not a valid name for an HTTP header"),
            Some(name) if !seen.insert(name.to_ascii_lowercase()) => refuse("that another parameter has too"),
            Some(_) => {}
        }
        if !node.text("type").is_some_and(|own| types.iter().any(|allowed| allowed == own)) {
            refuse(&format!("on a parameter whose `type` is not exactly one of {}", types.join(", ")));
        }
        if !is_plain_property(outline, node) {
            refuse("that is not reached through `properties` alone");
        }
    }
}

fn is_header_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || PUNCTUATION.contains(c))
}

fn is_plain_property<'a>(outline: &Outline<'a>, node: &Node<'a>) -> bool {
    let mut ancestry = std::iter::successors(Some(node), |node| outline.parent(node));
    !node.is_root() && ancestry.all(|node| node.is_root() || node.keyword == "properties")
}
