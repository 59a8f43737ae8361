//! Leaving tools out of the prompt until the provider's own tool search loads them.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::outcome::Skipped;
use super::{output_tool, tools};
use crate::conversation::{Api, Digest, Offer, Request};
use crate::tokens::{Counter, ToolChoice};

static ANTHROPIC_SEARCH: LazyLock<Value> =
    LazyLock::new(|| json!({"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"}));
static OPENAI_SEARCH: LazyLock<Value> = LazyLock::new(|| json!({"type": "tool_search"}));

/// The history plays no part, so every call of a conversation sends the same list.
pub(super) fn defer(request: &mut Request, counter: Option<&Counter>, always: &[String]) -> Result<(), Skipped> {
    let search = search_tool(request, counter).ok_or(Skipped::NoToolSearch)?;
    let is_search = |offer: &&Offer| offer.value["type"].as_str().is_some_and(|kind| kind.starts_with("tool_search"));
    let present = request.offers.iter().find(is_search).map(|offer| offer.value);
    let has_own_search = match present {
        Some(search) => search["execution"] == "client",
        // Anthropic lets any tool load deferred ones, and deferring that tool would lose them. It also refuses two tools
        // of one name.
        None => {
            let tells_of_search = |offer: &Offer| offer.is_deferred() || offer.value["name"] == search["name"];
            request.api == Api::Anthropic && request.offers.iter().any(tells_of_search)
        }
    };
    if has_own_search {
        return Err(Skipped::OwnToolSearch);
    }
    let mut loaded = request.chosen_tools();
    loaded.extend(output_tool::recognised(&request.offers, matches!(request.tool_choice(), ToolChoice::Any)));
    for offer in request.offers.iter_mut().filter(|offer| offer.is_function() || offer.value["type"] == "namespace") {
        let undecided = offer.functions.iter().filter(|function| !function.value()["defer_loading"].is_boolean());
        let names = undecided.map(|function| function.name());
        offer.newly_deferred =
            names.filter(|name| !loaded.contains(name) && !always.iter().any(|it| it == name)).collect();
        if !offer.newly_deferred.is_empty() {
            offer.digest = offer.digest.then(Digest::of(&offer.newly_deferred));
        }
    }
    if present.is_none() && request.offers.iter().any(|offer| offer.functions.iter().any(|it| offer.defers(it))) {
        let entry = request.offers.iter().map(|offer| offer.entry + 1).max().unwrap_or_default();
        request.offers.insert(0, Offer::of_provider(entry, search));
    }
    tools::move_markers_off_deferred(&mut request.offers);
    Ok(())
}

/// A model without tool search refuses the request, so it must be known to have it.
fn search_tool(request: &Request, counter: Option<&Counter>) -> Option<&'static Value> {
    let counter = counter.filter(|counter| counter.model().tool_search)?;
    let name = counter.model().name.to_lowercase();
    let is_of =
        |own: &str, other: &str| name.contains(own) || (counter.fallback_note().is_none() && !name.contains(other));
    let is_on_bedrock =
        request.body["anthropic_version"].as_str().is_some_and(|version| version.starts_with("bedrock"));
    match request.api {
        Api::Anthropic if is_of("claude", "gpt") && !is_on_bedrock => Some(&ANTHROPIC_SEARCH),
        Api::Responses if is_of("gpt", "claude") => Some(&OPENAI_SEARCH),
        _ => None,
    }
}
