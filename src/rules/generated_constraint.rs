//! `generated-constraint`

use std::cell::LazyCell;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use super::additional_properties::fragile_nodes;
use super::context::Context;
use super::finding::{Fix, Report};
use crate::schema::Node;
use crate::tool::Edit;

/// JavaScript's `Number.MAX_SAFE_INTEGER`.
const LARGEST_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

#[derive(Deserialize)]
struct Table {
    generated: Vec<Generated>,
}

#[derive(Deserialize)]
struct Generated {
    format: String,
    patterns: Vec<String>,
    /// A short pattern for what they demand beyond the format.
    rest: Option<String>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("generated_patterns.toml")).expect("the bundled patterns are well formed")
});

pub(super) fn check(cx: &Context<'_>, report: &mut Report) {
    let outline = &cx.inspected.outline;
    let fragile = LazyCell::new(|| fragile_nodes(outline));
    for node in &outline.nodes {
        for (keyword, value) in node.members {
            let (message, rest) = match (keyword.as_str(), value.as_f64()) {
                ("minimum", Some(bound)) if bound == -LARGEST_SAFE_INTEGER => (ONLY_A_RANGE, None),
                ("maximum", Some(LARGEST_SAFE_INTEGER)) => (ONLY_A_RANGE, None),
                ("pattern", _) if let Some(known) = generated(node) => (ONLY_THE_FORMAT, known.rest.as_deref()),
                _ => continue,
            };
            let pointer = outline.pointer_to(node, keyword);
            if fragile[node.id] {
                report.keep(
                    pointer,
                    "under `oneOf`, `not`, `if` or `contains`, accepting more can turn a valid call away",
                );
            } else if let Some(reason) = need(cx, node, rest.is_some()) {
                report.keep(pointer, reason);
            } else if let Some(rest) = rest {
                let fix = Fix::new("Keep only what it adds", vec![Edit::Set(pointer.clone(), rest.into())]);
                report.fix(pointer, format!("{message}, and adds only `{rest}`"), fix);
            } else {
                report.remove(pointer, message);
            }
        }
    }
}

const ONLY_A_RANGE: &str = "the bound is only the range of JavaScript's integers";
const ONLY_THE_FORMAT: &str = "the generated `pattern` spells out the `format` beside it";

fn generated(node: &Node<'_>) -> Option<&'static Generated> {
    let (format, pattern) = (node.text("format")?, node.text("pattern")?);
    TABLE.generated.iter().find(|known| known.format == format && known.patterns.iter().any(|own| own == pattern))
}

fn need(cx: &Context<'_>, node: &Node<'_>, leaves_a_pattern: bool) -> Option<&'static str> {
    let inspected = cx.inspected;
    let is_flag = |keyword| node.get(keyword).is_some_and(Value::is_boolean);
    if leaves_a_pattern && (inspected.tool.is_strict() || inspected.tool.may_become_strict()) {
        Some("a strict tool's arguments are generated from the pattern, so it must describe the whole value")
    } else if is_flag("exclusiveMinimum") || is_flag("exclusiveMaximum") {
        Some("`exclusiveMinimum` or `exclusiveMaximum` depends on it")
    } else if inspected.outline.tracks_evaluation {
        Some("`unevaluatedProperties` or `unevaluatedItems` may depend on it")
    } else if node.has("$ref") && !inspected.dialect.allows_ref_siblings() {
        Some("this dialect ignores what stands beside a `$ref`")
    } else {
        None
    }
}
