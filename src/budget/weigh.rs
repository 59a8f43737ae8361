//! Weighing all that the tool lists of one file put in a prompt.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::deferred::{is_deferred, loaded_by};
use super::entries::other_entries;
use super::inventory::{Inventory, Weight, prose_tokens};
use super::rest::{Origin, requests_in};
use crate::formats::Document;
use crate::text::lines::LineIndex;
use crate::text::pointer::ancestry;
use crate::tokens::Counter;
use crate::tool::Tool;

/// The inventory of a file that holds `tools`. `after_fix` gives the tokens that a fix leaves of the tool at an index.
pub(crate) fn weigh(
    file: &str,
    document: &Document,
    tools: &[Tool],
    counter: &Counter,
    after_fix: impl Fn(usize) -> Option<usize> + Sync,
) -> Inventory {
    let lines = LineIndex::new(document.text());
    let line_of = |pointer: &str| lines.position(document.span(pointer).start).line;
    let origin = |pointer: &str| Origin::Request { file: file.to_owned(), line: line_of(pointer) };
    let (pointers, requests): (Vec<_>, Vec<_>) = requests_in(document.value(), counter, origin).into_iter().unzip();
    let numbers: FxHashMap<&str, usize> = pointers.iter().map(String::as_str).zip(0..).collect();
    let request_of = |pointer: &str| ancestry(pointer).find_map(|above| numbers.get(above)).copied();
    let root = document.value();
    let loaded: Vec<_> =
        pointers.iter().map(|request| root.pointer(request).map(loaded_by).unwrap_or_default()).collect();
    let is_in_prompt = |tool: &Tool| {
        !is_deferred(root, tool)
            || request_of(tool.pointer()).is_some_and(|request| loaded[request].contains(tool.name()))
    };
    let weight = |name: &str, pointer: &str, tokens| Weight {
        name: name.to_owned(),
        file: file.to_owned(),
        line: line_of(&format!("{pointer}/name")),
        tokens,
        prose: 0,
        after_fix: tokens,
        request: request_of(pointer),
    };

    let in_prompt = tools.par_iter().enumerate().filter(|(_, tool)| is_in_prompt(tool));
    let weights = in_prompt.map(|(index, tool)| {
        let tokens = counter.tool(tool);
        let (prose, after_fix) = (prose_tokens(tool, tokens, counter), after_fix(index).unwrap_or(tokens));
        Weight { prose, after_fix, ..weight(tool.name(), tool.pointer(), tokens) }
    });
    let mut inventory = Inventory { tools: weights.collect(), requests, files: 1, ..Inventory::default() };
    inventory.deferred = tools.len() - inventory.tools.len();
    inventory.with_uncounted_examples =
        tools.iter().filter(|tool| is_in_prompt(tool) && counter.leaves_out_examples(tool)).count();
    // In a request body, `instructions` is the system prompt.
    if let Some(text) = root["instructions"].as_str().filter(|_| pointers.is_empty()) {
        let (tokens, line) = (counter.text(text), line_of("/instructions"));
        inventory.instructions.push(Weight { prose: tokens, line, ..weight("(instructions)", "", tokens) });
    }

    for entry in other_entries(root, tools, &pointers) {
        if entry.is_deferred() {
            inventory.deferred += 1;
        } else if entry.is_countable() {
            let tokens = counter.json(&entry.own_json());
            let prose = counter.text(entry.description()).min(tokens);
            inventory.tools.push(Weight { prose, ..weight(entry.name(), &entry.pointer, tokens) });
            inventory.counted_as_json += 1;
        } else {
            inventory.skipped.entries.push(format!("{file}:{}", line_of(&entry.pointer)));
        }
    }
    inventory
}
