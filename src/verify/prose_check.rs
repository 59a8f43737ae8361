//! Checking that descriptions keep their guards, and that defaults stay known.

use serde_json::Value;

use super::Fault;
use super::compare::Pair;
use super::form::Form;
use crate::prose;
use crate::rules::{Facts, Level, is_default_stated};
use crate::tool::Inspected;

pub(super) fn tool_description(old: &Inspected<'_>, new: &Inspected<'_>, level: Level) -> Result<(), Fault> {
    match (old.tool.description(), new.tool.description()) {
        (before, after) if before == after => Ok(()),
        (Some(_), Some(after)) if level == Level::Unsafe && !after.is_empty() => Ok(()),
        (Some(before), Some(after)) if !after.is_empty() => keeps_guards(before, after, &Facts::of_tool(old)),
        _ => Err("the tool's description would be lost".to_owned()),
    }
}

pub(super) fn annotations<'a>(
    old: &Inspected<'_>,
    new: &Inspected<'_>,
    pair: &Pair<'a>,
    old_form: &Form<'a>,
    new_form: &Form<'a>,
    level: Level,
) -> Result<(), Fault> {
    if level == Level::Unsafe {
        return Ok(());
    }
    let told = || descriptions(new_form).collect::<Vec<_>>().join("\n");
    for (index, schema) in old_form.annotated.iter().enumerate() {
        // Most keep their place, and looking there first keeps a long union from taking quadratic time.
        let candidates = || new_form.annotated.get(index).into_iter().chain(&new_form.annotated);
        let is_kept = |keyword| candidates().any(|after| after.get(keyword) == schema.get(keyword));
        if let Some(text) = schema["description"].as_str()
            && !is_kept("description")
            && !is_said_above(old, pair, text)
        {
            // The text may have been shortened where it stood, or after it moved next to other keywords.
            let successor = candidates().next().and_then(|after| after["description"].as_str()).unwrap_or_default();
            keeps_guards(text, successor, &node_facts(old, schema))
                .or_else(|_| keeps_guards(text, &told(), &node_facts(old, schema)))
                .or_else(|_| keeps_guards(text, &told(), &node_facts(new, pair.new)))?;
        }
        if let Some(default) = schema.get("default").filter(|default| !default.is_null())
            && !is_kept("default")
            && (level == Level::Lossless || !descriptions(new_form).any(|text| is_default_stated(text, default)))
        {
            return Err("a default would be stated nowhere".to_owned());
        }
    }
    Ok(())
}

fn descriptions<'a>(form: &Form<'a>) -> impl Iterator<Item = &'a str> {
    form.annotated.iter().filter_map(|schema| schema["description"].as_str())
}

/// Whether the tool or the enclosing schema had the same text, whose own check then covers it.
fn is_said_above(old: &Inspected<'_>, pair: &Pair<'_>, text: &str) -> bool {
    let same_words = |other: &str| other.split_whitespace().eq(text.split_whitespace());
    match &pair.enclosing {
        Some(enclosing) => descriptions(enclosing).any(same_words),
        None => {
            old.tool.schema().is_some_and(|root| std::ptr::eq(root, pair.old))
                && old.tool.description().is_some_and(same_words)
        }
    }
}

fn node_facts<'a>(tool: &Inspected<'a>, schema: &Value) -> Facts<'a> {
    tool.outline.node_of(schema).map(|node| Facts::of(tool, node)).unwrap_or_default()
}

fn keeps_guards(before: &str, after: &str, facts: &Facts<'_>) -> Result<(), Fault> {
    match prose::lost_guards(before, after, &facts.subject()).first() {
        Some(guard) => Err(format!("the guard \"{guard}\" would be lost")),
        None => Ok(()),
    }
}
