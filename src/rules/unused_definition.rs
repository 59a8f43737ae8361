//! `unused-definition`

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::context::Context;
use super::finding::{Fix, Report};
use crate::schema::{Node, keywords};
use crate::text::pointer;

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    let holders: Vec<_> = outline.nodes.iter().filter(|node| node.keywords().any(keywords::is_definitions)).collect();
    if holders.is_empty() {
        return;
    }
    let references = outline.references();
    let wanted = outline.reachable_from([0]);
    let is_left =
        |node: &&Node<'_>| node.is_definition() && !wanted[node.id] && !(cx.would_fix)(&outline.pointer(node));
    // A definition that stays for any reason keeps what it refers to.
    let staying = outline.reachable_from(outline.nodes.iter().filter(is_left).map(|node| node.id));
    let live_links = references.links.iter().filter(|link| wanted[link.from] || staying[link.from]);
    let used: FxHashSet<*const Value> =
        live_links.flat_map(|link| &link.path).map(|value| std::ptr::from_ref(*value)).collect();

    for holder in holders.into_iter().filter(|holder| wanted[holder.id]) {
        for (keyword, definitions) in holder.members.iter().filter(|(keyword, _)| keywords::is_definitions(keyword)) {
            let container = outline.pointer_to(holder, keyword);
            let entries = definitions.as_object().into_iter().flatten();
            for (name, _) in entries.filter(|(_, value)| !used.contains(&std::ptr::from_ref(*value))).rev() {
                let pointer = pointer::child(&container, name);
                if references.are_plain {
                    let fix = Fix { may_empty: Some(container.clone()), ..Fix::remove(&pointer) };
                    report.fix(pointer, format!("nothing refers to `{name}`"), fix);
                } else {
                    report.keep(pointer, "a reference, anchor or `$id` could reach it");
                }
            }
        }
    }
}
