//! Turning the difference between two views of a request into edits of its text.

use serde_json::{Value, json};

use crate::conversation::{Api, Block, MARKER_KEYS, Marks, Offer, Request, ToolResult};
use crate::text::pointer;
use crate::tool::{Draft, Edit, EditError};

/// The body of `before`, edited to send what `after` does. `tools` are the drafts of its compressed definitions.
pub(super) fn draft(before: &Request, after: &Request, tools: Vec<Draft>) -> Result<Draft, EditError> {
    let mut draft = Draft::new("", before.body);
    tools.into_iter().try_for_each(|tool| draft.graft(tool))?;
    for block in &after.blocks {
        if let Some(result) = block.result().filter(|result| result.replacement.is_some()) {
            draft.apply(&result_edits(&after.block_pointer(block), result))?;
        }
    }
    // From the end, as one of Bedrock's markers shifts the blocks after it.
    for block in after.blocks.iter().rev().filter(|block| block.marks.added) {
        mark_block(&mut draft, after, block)?;
    }
    if !before.offers.is_empty() {
        defer_tools(&mut draft, before, after)?;
        arrange_declarations(&mut draft, after)?;
        arrange_tools(&mut draft, before, after)?;
    }
    Ok(draft)
}

fn result_edits(block: &str, result: &ToolResult) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (piece, new) in result.pieces.iter().zip(result.sent()) {
        push_differences(format!("{block}{}", piece.pointer), piece.value, new, &mut edits);
    }
    edits
}

/// Sets only what differs, so that the numbers around a shortened string keep their digits.
fn push_differences(at: String, old: &Value, new: &Value, edits: &mut Vec<Edit>) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            for ((key, old), new) in old.iter().zip(new.values()) {
                push_differences(pointer::child(&at, key), old, new, edits);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                push_differences(format!("{at}/{index}"), old, new, edits);
            }
        }
        _ if old != new => edits.push(Edit::Set(at, new.clone())),
        _ => {}
    }
}

/// The key and the value of a new marker.
fn marker(request: &Request, marks: Marks) -> (&'static str, Value) {
    let [anthropic, openai, bedrock] = MARKER_KEYS;
    let (key, mut marker) = match request.api {
        Api::Chat if request.is_for_claude() => (anthropic, json!({"type": "ephemeral"})),
        Api::Chat | Api::Responses => return (openai, json!({"mode": "explicit"})),
        Api::Bedrock => (bedrock, json!({"type": "default"})),
        Api::Anthropic | Api::Gemini => (anthropic, json!({"type": "ephemeral"})),
    };
    if marks.hour {
        marker["ttl"] = "1h".into();
    }
    (key, marker)
}

fn mark_block(draft: &mut Draft, request: &Request, block: &Block) -> Result<(), EditError> {
    let (key, marker) = marker(request, block.marks);
    let content = request.content_pointer(block);
    if request.api == Api::Bedrock {
        return draft.insert(&format!("{content}/{}", block.index.unwrap_or_default() + 1), json!({key: marker}));
    }
    // OpenAI's formats take a marker only on a text part, and so inside a result.
    let inner = block.result().filter(|_| request.api != Api::Anthropic).and_then(|result| result.pieces.last());
    let target = match (inner, block.index) {
        (Some(piece), _) => request.block_pointer(block) + piece.pointer.trim_end_matches("/text"),
        (None, Some(_)) => request.block_pointer(block),
        (None, None) => content,
    };
    let text_type = if request.api == Api::Responses { "input_text" } else { "text" };
    let edit = match draft.value().pointer(&target) {
        Some(text @ Value::String(_)) => Edit::Set(target, json!([{"type": text_type, "text": text, key: marker}])),
        _ => Edit::Set(pointer::child(&target, key), marker),
    };
    draft.apply(&[edit])
}

/// The offers of each entry of the tool list.
fn entries<'r, 'a>(request: &'r Request<'a>) -> impl Iterator<Item = &'r [Offer<'a>]> {
    request.offers.chunk_by(|a, b| a.entry == b.entry)
}

/// Flags the functions that are newly deferred, and appends the search tool if that is new.
fn defer_tools(draft: &mut Draft, before: &Request, after: &Request) -> Result<(), EditError> {
    let last_entry = before.offers.last().map(|offer| offer.entry);
    for offer in &after.offers {
        if Some(offer.entry) > last_entry {
            draft.insert(&format!("{}/{}", after.tools_pointer(), offer.entry), offer.value.clone())?;
        }
        for function in offer.functions.iter().filter(|function| offer.newly_deferred.contains(&function.name())) {
            draft.apply(&[Edit::Set(pointer::child(function.pointer(), "defer_loading"), true.into())])?;
        }
    }
    Ok(())
}

fn arrange_declarations(draft: &mut Draft, request: &Request) -> Result<(), EditError> {
    for offers in entries(request) {
        if let Some((key, _)) = offers[0].declaration {
            let order: Vec<_> = offers.iter().filter_map(|offer| Some(offer.declaration?.1)).collect();
            draft.rearrange(&format!("{}/{}/{key}", request.tools_pointer(), offers[0].entry), &order)?;
        }
    }
    Ok(())
}

fn arrange_tools(draft: &mut Draft, before: &Request, after: &Request) -> Result<(), EditError> {
    let list = after.tools_pointer();
    let mut length = draft.value().pointer(list).and_then(Value::as_array).map_or(0, Vec::len);
    // Markers before the first tool stay there.
    let mut order: Vec<_> = (0..before.offers[0].entry).collect();
    for offer in entries(after).map(|offers| &offers[0]) {
        order.push(offer.entry);
        if after.api != Api::Bedrock {
            draft.apply(&marker_edits(after, offer))?;
        } else if offer.marks.added {
            let (key, marker) = marker(after, offer.marks);
            draft.insert(&format!("{list}/{length}"), json!({key: marker}))?;
            order.push(length);
            length += 1;
        } else {
            order.extend(&offer.marker_entries);
        }
    }
    draft.rearrange(list, &order)
}

/// Gives a tool its new marker or the one that has passed to it, and takes away one that has passed on.
fn marker_edits(request: &Request, offer: &Offer) -> Vec<Edit> {
    let at = |entry: usize, key: &str| format!("{}/{entry}/{key}", request.tools_pointer());
    if offer.marks.added {
        let (key, marker) = marker(request, offer.marks);
        return vec![Edit::Set(at(offer.entry, key), marker)];
    }
    let source = offer.marker_entries.first().copied();
    let list = pointer::get(request.body, request.tools_pointer());
    let marker_of = |entry: usize, key: &str| list?.get(entry)?.get(key).filter(|marker| marker.is_object());
    let edit = |key| match (source.and_then(|source| marker_of(source, key)), marker_of(offer.entry, key)) {
        (new, old) if new == old => None,
        (Some(new), _) => Some(Edit::Set(at(offer.entry, key), new.clone())),
        (None, _) => Some(Edit::Remove(at(offer.entry, key))),
    };
    MARKER_KEYS.into_iter().filter_map(edit).collect()
}
