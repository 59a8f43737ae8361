//! `echo-description`

use super::context::Context;
use super::finding::{Fix, Report};
use super::subject;
use crate::prose;
use crate::schema::{Node, keywords};

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    for node in &outline.nodes {
        let Some(text) = node.text("description") else { continue };
        let pointer = || outline.pointer_to(node, "description");
        if text.is_empty() {
            report.remove(pointer(), "the description is empty");
        } else if enclosing_description(cx, node) == Some(text) && !text.contains("Default: ") {
            report.remove(pointer(), "the description repeats the one above it");
        } else if !node.is_root() && !cx.settings.rewrites.accepts(text) {
            match without_echoes(cx, node, text) {
                Some(rest) if rest.is_empty() => {
                    report.remove(pointer(), "the description only repeats the name or the schema")
                }
                Some(rest) => {
                    let fix = Fix::rewrite("Drop the repetition", &pointer(), rest);
                    report.fix(pointer(), "part of the description repeats the schema", fix);
                }
                None => {}
            }
        }
    }
}

fn without_echoes(cx: &Context<'_>, node: &Node<'_>, text: &str) -> Option<String> {
    let subject = subject::of(cx.inspected, node);
    let key = subject.key(text);
    if cx.memo.borrow().free_of_echoes.contains(&key) {
        return None;
    }
    let rest = prose::without_echoes(text, &subject);
    if rest.is_none() {
        cx.memo.borrow_mut().free_of_echoes.insert(key);
    }
    rest
}

/// The description that the model reads just before this node's, and that already covers the node.
fn enclosing_description<'a>(cx: &Context<'a>, node: &Node<'a>) -> Option<&'a str> {
    let outline = &cx.inspected.outline;
    match outline.parent(node) {
        _ if outline.references().lead_to(node) => None,
        None => cx.inspected.tool.description(),
        Some(parent) if keywords::is_combinator(node.keyword) || node.keyword == "items" => parent.text("description"),
        Some(_) => None,
    }
}
