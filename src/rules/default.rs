//! `default`

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Context, Facts, Fix, Level, Report, SideEffect};
use crate::document::Edit;
use crate::prose::{self, Subject};
use crate::schema::{Node, Outline};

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

/// A default as a description states it: a plain word bare, anything else as JSON.
pub(crate) fn shown_default(value: &Value) -> String {
    let is_plain = |word: &str| {
        word.starts_with(char::is_alphabetic)
            && word.ends_with(char::is_alphanumeric)
            && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '/' | '.'))
            && !matches!(word.to_lowercase().as_str(), "true" | "false" | "null" | "none")
    };
    value.as_str().filter(|word| is_plain(word)).map_or_else(|| value.to_string(), str::to_owned)
}

/// Whether the text has the word "default" and the value, in any quotes.
pub(crate) fn is_default_stated(text: &str, value: &Value) -> bool {
    let shown = shown_default(value);
    let unquoted = value.as_str().filter(|string| !string.trim().is_empty() && !shown.contains('\\'));
    prose::states_default(text, &shown) || unquoted.is_some_and(|string| prose::states_default(text, string))
}

fn fix(cx: &Context<'_>, node: &Node<'_>, value: &Value, pointer: &str) -> Result<Fix, &'static str> {
    let shown = shown_default(value);
    let description = match node.get("description") {
        Some(Value::String(text)) => Some(text.as_str()),
        Some(_) => return Err("the description is not text"),
        None => None,
    };
    let cap = cx.settings.cap_of(node);
    let shortened = |text: &str| {
        let facts = Facts::of(cx.inspected, node);
        prose::shorten(text, cap, &Subject { default: None, ..facts.subject() }, true)
    };
    if description.is_some_and(|text| is_default_stated(text, value) && is_default_stated(&shortened(text).text, value))
    {
        return Ok(Fix::remove(pointer));
    }
    if node.is_root() {
        return Err("it is the default of no parameter");
    }
    if node.has("$ref") && !cx.inspected.allows_ref_siblings() {
        return Err("no description may stand beside this `$ref`");
    }
    if has_exponent(value) {
        return Err("the number has no one plain spelling");
    }
    let description_pointer = cx.inspected.outline.pointer_to(node, "description");
    let stated = prose::with_default(description, &shown);
    let fits = |text: &str| text.chars().count() <= cap;
    // A description that is too long anyway takes the default if shortening then brings both under the cap.
    let will_fit = || {
        let will_shorten = description.is_some_and(|text| !fits(text))
            && (cx.would_fix)("long-parameter-description", &description_pointer);
        will_shorten.then(|| shortened(&stated).text).is_some_and(|text| fits(&text) && is_default_stated(&text, value))
    };
    if !fits(&stated) && !will_fit() {
        return Err("stating it would push the description past its cap");
    }
    let mut fix = Fix::rewrite("State it in the description", &description_pointer, stated);
    fix.edits.push(Edit::Remove(pointer.to_owned()));
    Ok(Fix { may_cost: true, ..fix })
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
