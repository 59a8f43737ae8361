//! `additional-properties`

use std::cell::LazyCell;

use serde_json::Value;

use super::context::Context;
use super::finding::{Fix, Report, SideEffect};
use crate::schema::{Node, Outline};
use crate::tool::Level;

const KEYWORD: &str = "additionalProperties";

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    let fragile = LazyCell::new(|| fragile_nodes(outline));
    for node in &outline.nodes {
        let closes = match node.get(KEYWORD) {
            Some(Value::Bool(allowed)) => !allowed,
            Some(Value::Object(schema)) if schema.is_empty() => false,
            Some(Value::Object(_)) => {
                report.keep(outline.pointer_to(node, KEYWORD), "it is the schema of a map's values");
                continue;
            }
            _ => continue,
        };
        if (closes && cx.level == Level::Lossless) || cx.keeps_as_target(node, KEYWORD, report) {
            continue;
        }
        let pointer = outline.pointer_to(node, KEYWORD);
        if let Some(reason) = need(cx, node, closes) {
            report.keep(pointer, reason);
        } else if !closes {
            report.remove(pointer, "objects allow other properties anyway");
        } else if fragile[node.id] {
            report.keep(
                pointer,
                "under `oneOf`, `not`, `if` or `contains`, opening an object can turn a valid call away",
            );
        } else {
            let fix = Fix { side_effect: Some(SideEffect::OpenedObject), ..Fix::remove(&pointer) };
            report.fix(pointer, "only a strict tool needs `additionalProperties: false`", fix);
        }
    }
}

fn need(cx: &Context<'_>, node: &Node<'_>, closes: bool) -> Option<&'static str> {
    let inspected = cx.inspected;
    if inspected.tool.is_strict() {
        Some("the tool is strict")
    } else if !closes && inspected.tool.may_become_strict() {
        Some("without it, OpenAI Responses would close the object")
    } else if inspected.outline.tracks_evaluation {
        Some("`unevaluatedProperties` depends on it")
    } else if closes && node.has("patternProperties") {
        Some("`patternProperties` depends on it")
    } else if node.has("$ref") && !inspected.dialect.allows_ref_siblings() {
        Some("this dialect ignores what stands beside a `$ref`")
    } else {
        None
    }
}

/// The nodes where accepting more can make the whole schema accept less.
pub(super) fn fragile_nodes(outline: &Outline<'_>) -> Vec<bool> {
    let mut starts =
        outline.nodes.iter().filter(|node| matches!(node.keyword, "oneOf" | "not" | "if" | "contains")).peekable();
    if outline.references().are_plain || outline.references().links.is_empty() {
        outline.reachable_from(starts.map(|node| node.id))
    } else {
        vec![starts.peek().is_some() || outline.references().leave_the_outline(); outline.nodes.len()]
    }
}
