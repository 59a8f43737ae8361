//! The check of a rewritten tool against the original. It does not trust the rules, and shares no rewriting with them.

mod compare;
mod form;
mod normal_form;
mod prose_check;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::document::{pointer, same_in_order};
use crate::rules::Level;
use crate::tool::{Breach, Inspected};

/// Why a rewrite cannot be trusted.
pub(crate) type Fault = String;

/// Checks that `new` keeps the promises of `level` towards `old`.
pub(crate) fn tool(old: &Inspected<'_>, new: &Inspected<'_>, level: Level) -> Result<(), Fault> {
    same_envelope(old, new)?;
    prose_check::tool_description(old, new, level)?;
    compare::schemas(old, new, level)?;
    let dangling = |tool: &Inspected<'_>| tool.outline.references().dangling().count();
    if dangling(new) > dangling(old) {
        return Err("a reference would dangle".to_owned());
    }
    if let Err(fault) = new.validity()
        && old.validity().is_ok()
    {
        return Err(format!("the schema would be invalid: {}", fault.message));
    }
    no_new_breach(old, new)
}

/// Whether text that was written and parsed again holds `old` with exactly these values replaced, in the same order.
pub(crate) fn document(old: &Value, replacements: &[(&Value, &Value)], new: &Value) -> bool {
    let by_address: FxHashMap<_, _> = replacements.iter().map(|(old, new)| (std::ptr::from_ref(*old), *new)).collect();
    same_but_for(old, &by_address, new)
}

fn same_but_for(old: &Value, replacements: &FxHashMap<*const Value, &Value>, new: &Value) -> bool {
    match (replacements.get(&std::ptr::from_ref(old)), old, new) {
        (Some(intended), ..) => same_in_order(intended, new),
        (_, Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same_but_for(old, replacements, new))
        }
        (_, Value::Object(old), Value::Object(new)) => {
            old.keys().eq(new.keys())
                && old.values().zip(new.values()).all(|(old, new)| same_but_for(old, replacements, new))
        }
        _ => old == new,
    }
}

/// Only the description and the input schema may differ.
fn same_envelope(old: &Inspected<'_>, new: &Inspected<'_>) -> Result<(), Fault> {
    let (before, after) = (old.tool.value(), new.tool.value());
    let editable = [old.tool.description_pointer(), old.tool.schema_pointer()];
    let replacements: Vec<_> =
        editable.iter().filter_map(|at| pointer::get(before, at).zip(pointer::get(after, at))).collect();
    if document(before, &replacements, after) {
        Ok(())
    } else {
        Err("the name or a field beside the schema would change".to_owned())
    }
}

fn no_new_breach(old: &Inspected<'_>, new: &Inspected<'_>) -> Result<(), Fault> {
    if new.breaches().is_empty() {
        return Ok(());
    }
    fn kind(breach: &Breach) -> (*const (), &str) {
        (std::ptr::from_ref(breach.limit).cast(), &breach.what)
    }
    let known: rustc_hash::FxHashSet<_> = old.breaches().iter().map(kind).collect();
    match new.breaches().iter().find(|breach| !known.contains(&kind(breach))) {
        Some(breach) => Err(format!("the provider would refuse {}", breach.what)),
        None => Ok(()),
    }
}
