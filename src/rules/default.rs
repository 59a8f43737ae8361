//! `default`

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::context::Context;
use super::finding::{Fix, Report, SideEffect};
use super::{conflicting_default, sentence};
use crate::prose::{self, is_default_stated, shown_default};
use crate::schema::{Node, Outline};
use crate::tool::Level;

/// Signs, in lower case, that a description may already say what happens when its parameter is left out.
#[rustfmt::skip]
const SIGNS_OF_A_DEFAULT: &[&str] = &[
    "default", "omit", "unset", "unspecified", "absent", "if missing", "if empty", "left out", "left empty", "left blank",
    "not provided", "not specified", "not set", "not given", "not supplied", "not passed", "unless", "otherwise",
    "falls back", "fallback", "défaut", "defecto", "predeterminad", "predefinit", "padrão", "standard", "standaard",
    "domyśln", "varsayılan", "умолчани", "默认", "缺省", "預設", "默認", "デフォルト", "既定", "省略", "기본",
];

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    let required_definitions = LazyCell::new(|| definitions_of_required(outline));
    for node in &outline.nodes {
        let Some(value) = node.get("default").filter(|value| value.is_null() || cx.level > Level::Lossless) else {
            continue;
        };
        if cx.keeps_as_target(node, "default", report) {
            continue;
        }
        let pointer = outline.pointer_to(node, "default");
        if node.required == Some(true) || (node.is_definition() && required_definitions.contains(&node.id)) {
            report.keep(pointer, "the parameter is required, so the host may fill it in");
        } else if conflicting_default::conflict(outline, node).is_some() {
            report.keep(pointer, "it contradicts its description or its schema");
        } else if value.is_null() {
            report.remove(pointer, "`default: null` says no more than leaving the parameter out");
        } else {
            match fix(cx, node, value, &pointer) {
                Ok(fix) => {
                    let message = if fix.proposed.is_some() {
                        "`default` belongs in the description"
                    } else {
                        "the description already states the `default`"
                    };
                    report.fix(
                        pointer,
                        message,
                        Fix { side_effect: Some(SideEffect::DroppedDefault), restates: true, ..fix },
                    );
                }
                Err(reason) => report.keep(pointer, reason),
            }
        }
    }
}

fn fix(cx: &Context<'_>, node: &Node<'_>, value: &Value, pointer: &str) -> Result<Fix, &'static str> {
    let description = node.text("description").unwrap_or_default();
    if is_default_stated(description, value) {
        return Ok(Fix::remove(pointer));
    }
    let lower_case = description.to_lowercase();
    if SIGNS_OF_A_DEFAULT.iter().any(|sign| lower_case.contains(sign)) {
        return Err("the description may state it in other words");
    }
    if has_exponent(value) {
        return Err("the number has no one plain spelling");
    }
    sentence::replace(cx, node, "default", |text| prose::with_default(text, &shown_default(value)))
}

/// Whether JSON writers would spell a number in it with an exponent, each in its own way.
fn has_exponent(value: &Value) -> bool {
    match value {
        Value::Number(number) if number.is_f64() => {
            number.as_f64().is_some_and(|n| n != 0.0 && !(1e-4..1e16).contains(&n.abs()))
        }
        Value::Array(items) => items.iter().any(has_exponent),
        Value::Object(members) => members.values().any(has_exponent),
        _ => false,
    }
}

fn definitions_of_required(outline: &Outline<'_>) -> FxHashSet<usize> {
    let required = outline.nodes.iter().filter(|node| node.required == Some(true));
    required.filter_map(|node| outline.references().target_of(node)).collect()
}
