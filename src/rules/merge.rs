//! Moving one subschema's keywords into another that applies to the same value.

use crate::schema::{Node, keywords};
use crate::text::same_in_order;
use crate::tool::limits::Check;
use crate::tool::{Edit, Inspected};

/// Keywords whose meaning depends on which of their group stand beside them.
const INTERACTING: &[&[&str]] = &[
    &["properties", "patternProperties", "additionalProperties"],
    &["items", "prefixItems", "additionalItems"],
    &["contains", "minContains", "maxContains"],
    &["if", "then", "else"],
    &["minimum", "exclusiveMinimum"],
    &["maximum", "exclusiveMaximum"],
    &["nullable", "type"],
];

/// Why no subschema of this tool can move.
pub(super) fn obstacle_to_restructuring(inspected: &Inspected<'_>) -> Option<&'static str> {
    if !inspected.outline.references().are_plain {
        Some("a reference, anchor or `$id` could reach inside")
    } else if inspected.outline.tracks_evaluation {
        Some("`unevaluatedProperties` or `unevaluatedItems` depends on where keywords stand")
    } else if !inspected.reads_as_2020() {
        Some("the schema depends on its dialect")
    } else {
        None
    }
}

/// The moves that bring `guest`'s keywords, those `left_out` aside, into `host` in place of its keyword `replaced`.
pub(super) fn moves(
    inspected: &Inspected<'_>,
    guest: &Node<'_>,
    left_out: &[&str],
    host: &Node<'_>,
    replaced: &str,
) -> Result<Vec<Edit>, String> {
    let staying = || host.keywords().filter(|keyword| *keyword != replaced);
    let mut moving = Vec::new();
    for (keyword, value) in guest.members.iter().filter(|(keyword, _)| !left_out.contains(&keyword.as_str())) {
        if (keyword == replaced && keyword != "$ref") || keywords::is_definitions(keyword) || keyword == "$schema" {
            return Err(format!("`{keyword}` cannot move"));
        }
        let group = INTERACTING.iter().find(|group| group.contains(&keyword.as_str())).copied().unwrap_or_default();
        if let Some(other) = staying().find(|other| other != keyword && group.contains(other)) {
            return Err(format!("`{keyword}` and `{other}` would interact"));
        }
        match host.get(keyword).filter(|_| keyword != replaced) {
            // Equal numbers may only be equal once rounded.
            Some(own) if (own.is_string() || own.is_boolean()) && same_in_order(own, value) => {}
            Some(_) => return Err(format!("both have `{keyword}`")),
            None if host.is_root() && is_refused_at_root(inspected, keyword) => {
                return Err(format!("the provider refuses `{keyword}` at the root"));
            }
            None => moving.push(keyword),
        }
    }
    let has_ref = guest.has("$ref") || staying().any(|keyword| keyword == "$ref");
    if has_ref && moving.len() + staying().count() > 1 && !inspected.allows_ref_siblings() {
        return Err("nothing may stand beside this `$ref`".to_owned());
    }
    let has_any_of = moving.iter().any(|keyword| *keyword == "anyOf") || staying().any(|keyword| keyword == "anyOf");
    for check in inspected.checks() {
        match check {
            Check::NotInAllOf(refused)
                if inspected.outline.shares_all_of(host) && moving.iter().any(|keyword| refused.contains(keyword)) =>
            {
                return Err("the provider refuses its keywords in `allOf`".to_owned());
            }
            Check::NotBesideAnyOf(refused)
                if has_any_of && refused.iter().any(|keyword| guest.has(keyword) || host.has(keyword)) =>
            {
                return Err("the provider refuses its keywords beside `anyOf`".to_owned());
            }
            _ => {}
        }
    }
    let outline = &inspected.outline;
    let step = |keyword: &String| Edit::Move {
        from: outline.pointer_to(guest, keyword),
        to: outline.pointer_to(host, keyword),
    };
    Ok(moving.into_iter().map(step).collect())
}

fn is_refused_at_root(inspected: &Inspected<'_>, keyword: &str) -> bool {
    inspected
        .checks()
        .any(|check| matches!(check, Check::NotAtRoot(refused) if refused.iter().any(|name| name == keyword)))
}
