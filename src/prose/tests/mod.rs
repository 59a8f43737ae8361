//! Tests of the module as its callers see it.

mod arguments;
mod lossless;
mod properties;
mod shorten;
mod units;

use super::subject::Subject;

fn tool(name: &str) -> Subject<'_> {
    Subject { name, is_tool: true, ..Subject::default() }
}

fn parameter(name: &str) -> Subject<'_> {
    Subject { name, required: Some(false), ..Subject::default() }
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.to_owned()).collect()
}
