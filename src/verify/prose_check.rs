//! Checking that descriptions keep to the floor in `statements`, and that defaults stay known.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::form::{Fault, Form, Pair};
use crate::prose::is_default_stated;
use crate::statements::{Vocabulary, lost_qualifier, lost_rule};
use crate::tool::{Inspected, Level};

/// The words with which a keyword's value joins a description.
const JOINING_WORDS: &str = "default example";
/// With one of these, a schema itself says what a value must be.
const BOUNDS: [&str; 8] = ["enum", "const", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];

pub(super) fn tool_description(old: &Inspected<'_>, new: &Inspected<'_>, level: Level) -> Result<(), Fault> {
    match (old.tool.description(), new.tool.description()) {
        (before, after) if before == after => Ok(()),
        (Some(_), Some(after)) if level == Level::Unsafe && !after.is_empty() => Ok(()),
        (Some(before), Some(after)) if !after.is_empty() => {
            // A line on a parameter may have moved to that parameter.
            let lines = new.outline.nodes.iter().map(|node| (node.name, node.text("description").unwrap_or_default()));
            let told = || lines.fold(after.to_owned(), |told, (name, text)| told + ".\n" + name + ": " + text);
            let is_bounded = || old.outline.nodes.iter().any(|node| is_bounded(node.value));
            keeps_to_floor(before, after, false).or_else(|_| keeps_to_floor(before, &told(), is_bounded()))
        }
        _ => Err("the tool's description would be lost".to_owned()),
    }
}

/// Every word of every new description must stand somewhere in the old tool.
pub(super) fn invents_nothing(old: &Inspected<'_>, new: &Inspected<'_>, level: Level) -> Result<(), Fault> {
    fn texts<'a>(tool: &Inspected<'a>) -> impl Iterator<Item = &'a str> {
        tool.tool.description().into_iter().chain(tool.outline.nodes.iter().filter_map(|node| node.text("description")))
    }
    // A forced cut may end inside a word.
    if level == Level::Unsafe {
        return Ok(());
    }
    let (before, after): (FxHashSet<_>, FxHashSet<_>) = (texts(old).collect(), texts(new).collect());
    let vocabulary = |with_unchanged: bool| {
        let mut known = Vocabulary::of(JOINING_WORDS);
        before.iter().filter(|text| with_unchanged || !after.contains(*text)).for_each(|text| known.add(text));
        for (keyword, value) in old.outline.nodes.iter().flat_map(|node| node.members) {
            if matches!(keyword.as_str(), "title" | "default" | "examples" | "example") {
                known.add(value.as_str().unwrap_or_default());
                known.add(&value.to_string());
            }
        }
        known
    };
    let first_new_word = |with_unchanged: bool| {
        let known = LazyCell::new(|| vocabulary(with_unchanged));
        texts(new).filter(|text| !before.contains(text)).find_map(|text| known.lacks(text).next())
    };
    // The texts that changed all but always have the words, which spares reading the others.
    match first_new_word(false).and_then(|_| first_new_word(true)) {
        Some(word) => Err(format!("a description would gain the word \"{word}\"")),
        None => Ok(()),
    }
}

pub(super) fn annotations<'a>(
    old: &Inspected<'_>,
    pair: &Pair<'a>,
    old_form: &Form<'a>,
    new_form: &Form<'a>,
    level: Level,
) -> Result<(), Fault> {
    if level == Level::Unsafe {
        return Ok(());
    }
    let told = || descriptions(new_form).collect::<Vec<_>>().join(".\n");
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
            let has_references = || !old.outline.references().links.is_empty();
            let is_bounded = || is_bounded(pair.old) || (has_references() && old.tool.schema().is_some_and(is_bounded));
            keeps_to_floor(text, successor, false).or_else(|_| keeps_to_floor(text, &told(), is_bounded()))?;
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

fn is_bounded(schema: &Value) -> bool {
    match schema {
        Value::Object(members) => {
            members.iter().any(|(key, value)| BOUNDS.contains(&key.as_str()) || is_bounded(value))
        }
        Value::Array(branches) => branches.iter().any(is_bounded),
        _ => false,
    }
}

fn keeps_to_floor(before: &str, after: &str, is_bounded: bool) -> Result<(), Fault> {
    if after.starts_with(before) {
        Ok(())
    } else if let Some(rule) = lost_rule(before, after, is_bounded) {
        Err(format!("the rule \"{rule}\" would be lost"))
    } else if let Some(word) = lost_qualifier(before, after) {
        Err(format!("a statement would lose its \"{word}\""))
    } else {
        Ok(())
    }
}
