//! The check of a rewritten tool against the original. It does not trust the rules, and shares no rewriting with them.

mod compare;
mod form;
mod loosening;
mod normal_form;
mod prose_check;
mod read_back;
mod rewording;
#[cfg(test)]
mod tests;

use crate::text::pointer;
use crate::tool::limits::Breach;
use crate::tool::{Inspected, Level};
pub(crate) use form::Fault;
pub(crate) use read_back::Intended;
pub(crate) use rewording::{Rewording, dropped_literals};

/// Checks that `new` keeps the promises of `level` towards `old`.
pub(crate) fn tool(old: &Inspected<'_>, new: &Inspected<'_>, level: Level) -> Result<(), Fault> {
    same_envelope(old, new)?;
    prose_check::tool_description(old, new, level)?;
    compare::schemas(old, new, level)?;
    prose_check::invents_nothing(old, new, level)?;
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

/// Only the description and the input schema may differ.
fn same_envelope(old: &Inspected<'_>, new: &Inspected<'_>) -> Result<(), Fault> {
    let (before, after) = (old.tool.value(), new.tool.value());
    let editable = [old.tool.description_pointer(), old.tool.schema_pointer()];
    let replacements = editable.iter().filter_map(|at| pointer::get(before, at).zip(pointer::get(after, at)));
    if Intended::new(before, replacements).is(after) {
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
