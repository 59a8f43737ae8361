//! Tests of the module as its callers see it.

mod brackets;
mod context;
mod forced;
mod guards;
mod hints;
mod lossless;
mod meaning;
mod properties;
mod purposes;
mod qualifiers;
mod shortening;
mod terse;
mod unworded;
mod wrapping;

use super::Subject;

fn tool(name: &str) -> Subject<'_> {
    Subject { name, is_tool: true, ..Subject::default() }
}

fn parameter(name: &str) -> Subject<'_> {
    Subject { name, required: Some(false), ..Subject::default() }
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.to_owned()).collect()
}
