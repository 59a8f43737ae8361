//! The three tools of `--lazy`.

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::call::{CALL_ANY, CALL_READ, FIND};
use super::entries::{Catalogue, Entry};
use super::search;
use super::summary::{self, Group, Room};
use crate::mcp::object::Json;
use crate::mcp::proxy::Event;
use crate::tokens::Counter;

pub(in crate::mcp) const OWN_TOOLS: [&str; 3] = [FIND, CALL_READ, CALL_ANY];

const HOW_TO_FIND: &str = "Finds tools, and returns their definitions. Use it before you call a tool, and before you \
    say that there is none. Describe one task in a few words, or give exact names for their full text.";
/// Some clients cut a description at 2,048 characters. The tokens keep the whole list under 750.
const ROOM: Room = Room { characters: 2048 - HOW_TO_FIND.len(), tokens: 400 };

/// The three tools, and the pinned ones.
pub(in crate::mcp) fn list(catalogue: &Catalogue) -> Vec<Json> {
    let call = json!({
        "type": "object",
        "properties": {"name": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}},
        "required": ["name"],
    });
    let own = [
        json!({
            "name": FIND,
            "description": format!("{HOW_TO_FIND}{}", summary::of(groups(catalogue), ROOM)),
            "inputSchema": {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
            "annotations": {"readOnlyHint": true, "openWorldHint": false},
        }),
        json!({
            "name": CALL_READ,
            "description": format!("Calls a read-only tool from {FIND}. Use it whenever a tool's callWith names it."),
            "inputSchema": call,
            "annotations": {"readOnlyHint": true},
        }),
        json!({
            "name": CALL_ANY,
            "description": format!("Calls any tool from {FIND}, also one that changes or deletes data."),
            "inputSchema": call,
            "annotations": {"readOnlyHint": false, "destructiveHint": true},
        }),
    ];
    let pinned = catalogue.live().filter(|entry| entry.is_pinned).map(|entry| catalogue.listed(entry));
    let list: Vec<_> = own.iter().flat_map(to_raw_value).chain(pinned).collect();
    let tokens = list.iter().map(|tool| tokens(tool)).sum();
    (catalogue.policy.treatment.log)(Event::Lazy { tools: catalogue.live().count(), listed: list.len(), tokens });
    list
}

fn tokens(tool: &RawValue) -> usize {
    let value: Value = serde_json::from_str(tool.get()).unwrap_or_default();
    Counter::default().tools(&crate::tool::find(&value))
}

fn groups(catalogue: &Catalogue) -> Vec<Group<'_>> {
    let is_alone = catalogue.shelves.len() == 1;
    let group = |server| Group { server: if is_alone { "" } else { server }, tools: Vec::new() };
    let mut groups: Vec<_> = catalogue.shelves.iter().map(|shelf| group(&shelf.server)).collect();
    for entry in catalogue.live().filter(|entry| !entry.is_pinned) {
        let (server, lazy) = (&catalogue.shelves[entry.shelf].server, catalogue.policy.lazy.as_ref());
        let enrichment = lazy.and_then(|lazy| search::enrichment(&lazy.selection, server, entry.own_name()));
        let category = enrichment.and_then(|it| it.category.as_deref()).or(entry.tool().value["category"].as_str());
        groups[entry.shelf].tools.push((&entry.name, category));
    }
    groups
}

/// A JSON array of definitions, and perhaps a note. The error is for the model.
pub(in crate::mcp) fn find(catalogue: &Catalogue, query: &str) -> Result<Vec<String>, String> {
    let (Some(selector), Some(lazy)) = (catalogue.selector(), &catalogue.policy.lazy) else {
        return Ok(vec!["[]".to_owned(), "There are no tools.".to_owned()]);
    };
    let named = named(catalogue, query);
    let choices = match named.is_empty() {
        true => selector.select(query, lazy.selection.k()).map_err(|error| error.to_string())?,
        false => selector.named(&named),
    };
    let is_guess = named.is_empty() && choices.iter().all(|choice| choice.score == 0.0);
    let note = is_guess.then(|| "No tool has a word of the query, so these may not fit. Try other words.".to_owned());
    let definition = |entry: &Entry| match named.contains(&entry.name.as_str()) {
        true => entry.in_full(),
        false => entry.in_brief(&catalogue.policy),
    };
    let definitions: Vec<_> =
        choices.iter().filter_map(|choice| catalogue.entry(choice.name)).map(definition).collect();
    Ok([format!("[{}]", definitions.join(",\n"))].into_iter().chain(note).collect())
}

/// The tools that the query names, if it is nothing but names. A name that clashes stands for all who have it.
fn named<'a>(catalogue: &'a Catalogue, query: &str) -> Vec<&'a str> {
    let having = |name: &str| {
        let entries = catalogue.live().filter(|entry| entry.name == name || entry.own_name() == name);
        Some(entries.map(|entry| entry.name.as_str()).collect::<Vec<_>>()).filter(|names| !names.is_empty())
    };
    let words = query.split(|c: char| c == ',' || c == '`' || c.is_whitespace()).filter(|word| !word.is_empty());
    having(query.trim()).or_else(|| Some(words.map(having).collect::<Option<Vec<_>>>()?.concat())).unwrap_or_default()
}
