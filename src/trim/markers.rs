//! Placing cache markers.

use super::outcome::Skipped;
use crate::conversation::{Api, Block, Content, Estimate, Marks, Request, Role};
use crate::tokens::Counter;

const MOST_MARKERS: usize = 4;

/// Marks the places worth caching that are long enough and not marked yet, while the limit allows.
pub(super) fn mark(
    request: &mut Request,
    counter: &Counter,
    estimate: &Estimate,
    last_pruned_turn: usize,
) -> Result<(), Skipped> {
    if !takes_markers(request, counter)? {
        return Ok(());
    }
    let mut marks: Vec<_> = request.marks().collect();
    if let Some(last) = marks.last_mut() {
        *last += request.automatic_marks();
    }
    let taken = request.stray_marks.count + marks.iter().map(|marks| marks.count).sum::<usize>();
    let lengths = estimate.prefix_lengths();
    let mut places = places(request, counter, &marks, last_pruned_turn);
    places.retain(|&item| lengths[item] >= counter.cache_minimum().unwrap_or_default());
    for item in places.into_iter().take(MOST_MARKERS.saturating_sub(taken)) {
        // A five-minute marker may not come before a one-hour marker.
        let added = Marks { count: 1, hour: marks[item..].iter().any(|later| later.hour), added: true };
        match item.checked_sub(request.offers.len()) {
            Some(block) => request.blocks[block].marks = added,
            None => request.offers[item].marks = added,
        }
    }
    Ok(())
}

/// A model that has no markers refuses a request with one, so they go only where they are known to be taken.
fn takes_markers(request: &Request, counter: &Counter) -> Result<bool, Skipped> {
    let is_known_to = counter.model().cache_markers;
    match request.api {
        Api::Anthropic => Ok(true),
        Api::Gemini => Ok(false),
        Api::Chat if request.is_for_claude() => Ok(is_known_to),
        Api::Responses if request.is_for_claude() => Err(Skipped::MarkersInUnknownFormat),
        Api::Chat | Api::Responses => Ok(is_known_to && counter.model().name.contains("gpt")),
        Api::Bedrock if is_known_to || request.marks().any(Marks::any) => Ok(true),
        Api::Bedrock => Err(Skipped::MarkersOnUnknownModel),
    }
}

/// The items to mark, as indices into offers and then blocks, with the most valuable first.
fn places(request: &Request, counter: &Counter, marks: &[Marks], last_pruned_turn: usize) -> Vec<usize> {
    let is_claude = request.api == Api::Anthropic || counter.model().name.contains("claude");
    let can_be_marked = |item: usize| match item.checked_sub(request.offers.len()) {
        Some(block) => block_can_be_marked(request, &request.blocks[block], is_claude),
        None => is_claude && request.api != Api::Chat && !request.offers[item].is_deferred(),
    };
    let last_in = |start: usize, end: usize| (start..end).rev().find(|&item| can_be_marked(item));
    let has_marker = |start: usize, end: usize| marks[start..end].iter().any(|marks| marks.any());

    let (system, end) = (request.offers.len(), marks.len());
    let history = system + request.system_len();
    // With no tools and no reply so far, nothing suggests that another call will repeat this message.
    let will_go_on = !request.offers.is_empty() || request.turns() > 0;
    let latest = last_in(history, end).filter(|&item| will_go_on && !has_marker(item, end));
    // The next pruning changes everything after the results that are pruned now.
    let pruned_end = system + request.blocks.partition_point(|block| block.turn <= last_pruned_turn);
    let settled = last_in(history, pruned_end).filter(|&item| last_pruned_turn > 0 && !marks[item].any());
    let whole = |start, end| last_in(start, end).filter(|_| !has_marker(start, end));
    let settled = settled.filter(|&item| Some(item) != last_in(history, end));
    [latest, whole(system, history), whole(0, system), settled].into_iter().flatten().collect()
}

fn block_can_be_marked(request: &Request, block: &Block, is_claude: bool) -> bool {
    let is_openai = matches!(request.api, Api::Chat | Api::Responses);
    let is_in_a_message = block.message.is_some() && request.body[request.api.messages_key()].is_array();
    match &block.content {
        _ if request.is_temporary(block) => false,
        Content::Text(text) if text.trim().is_empty() => false,
        Content::Text(_) if is_openai => is_in_a_message && block.role != Role::Model,
        Content::Text(_) => true,
        // OpenAI's marker goes on a text part, which the results of its oldest and its own tools cannot have.
        Content::Result(result) if is_openai => {
            let ends_in_text =
                result.pieces.last().and_then(|piece| piece.value.as_str()).is_some_and(|text| !text.is_empty());
            // OpenRouter, which spells Claude's names in this way, moves the marker to where Claude takes it.
            let is_passed_on = !is_claude || request.model.is_some_and(|model| model.contains("anthropic/"));
            ends_in_text && is_passed_on && result.id.is_some() && block.value["type"] != "shell_call_output"
        }
        Content::Result(result) => is_claude && !result.is_for_code,
        Content::Call(call) => is_claude && !is_openai && !call.is_from_code,
        _ => false,
    }
}
