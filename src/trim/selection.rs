//! Sending only the tools that a conversation calls for.
//!
//! The set is the best K for each of the user's messages, with every tool that was called, forced or pinned, and
//! the one that takes the final answer. It is worked out from the request alone, and can only grow as the
//! history does.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::outcome::Skipped;
use super::output_tool;
use super::tools::{self, is_optional};
use crate::conversation::{Digest, Memo, Offer, Request, Role};
use crate::select::{Builder, Options, Reason, Selector};
use crate::tokens::ToolChoice;

/// An index takes about this much for each tool.
const BYTES_PER_TOOL: usize = 16 << 10;

/// The indexes of recent tool lists, and their answers to recent messages.
pub(super) struct Selectors {
    indexes: Memo<Option<Arc<Selector>>>,
    answers: Memo<Arc<[String]>>,
}

impl Default for Selectors {
    fn default() -> Self {
        Self { indexes: Memo::with_megabytes(8), answers: Memo::with_megabytes(2) }
    }
}

impl Selectors {
    /// Thins the tools by the conversation as it stood after `turns` replies.
    pub(super) fn select(
        &mut self,
        request: &mut Request,
        turns: usize,
        k: usize,
        options: &Options,
    ) -> Result<(), Skipped> {
        if request.is_kept_by_server() {
            return Err(Skipped::ServerHistory);
        }
        let opening = request.blocks.iter().take_while(|block| block.turn == 0);
        if !opening
            .filter(|block| block.role == Role::User)
            .filter_map(|block| block.text())
            .any(|text| !text.trim().is_empty())
        {
            return Err(Skipped::NoQuery);
        }
        let seen = request.beginning(request.blocks.partition_point(|block| block.turn <= turns));
        let queries = seen.user_texts();
        let mut kept = pinned(&seen, options);
        let must_call = matches!(request.tool_choice(), ToolChoice::Any);
        let outputs = output_tool::recognised(&request.offers, must_call);
        let guess = output_tool::likeliest(&request.offers).filter(|_| must_call && outputs.is_empty());
        kept.extend(outputs);
        let mut candidates: Vec<_> = request.offers.iter().filter(|offer| is_optional(offer)).collect();
        // No selection holds more than this, so a list that has been through one is never thinned again.
        let most = k.saturating_mul(queries.len()).saturating_add(usize::from(guess.is_some()));
        let is_counted = |offer: &&&Offer| !kept.contains(offer.name) && !is_required(offer.name, options);
        if candidates.iter().filter(is_counted).count() <= most {
            return Ok(());
        }
        kept.extend(guess);
        // Ties go by order, which must not depend on the client's.
        candidates.sort_by_key(|offer| offer.name);
        let list: Digest = candidates.iter().map(|offer| offer.digest).collect();
        let answers: Vec<_> = queries.iter().map(|query| self.best(list, &candidates, query, k, options)).collect();
        kept.extend(answers.iter().flat_map(|names| names.iter().map(String::as_str)));
        // A later call to a tool outside the set shows that the conversation did not run with this selection.
        let is_missing =
            |name: &str| !kept.contains(name) && candidates.binary_search_by_key(&name, |offer| offer.name).is_ok();
        if !request.called().chain(request.named_tools()).any(is_missing) {
            tools::keep_only(&mut request.offers, &kept);
        }
        Ok(())
    }

    fn best(&mut self, list: Digest, candidates: &[&Offer], query: &str, k: usize, options: &Options) -> Arc<[String]> {
        self.answers.get_or_make(list.then(Digest::of(query)), || {
            let index = self.indexes.get_or_make(list, || {
                let builder = Builder::of(&Value::Null, candidates.iter().flat_map(|offer| offer.sent()));
                (builder.options(options).lenient().build().ok().map(Arc::new), candidates.len() * BYTES_PER_TOOL)
            });
            let choices = index.as_ref().and_then(|index| index.select(query, k).ok()).unwrap_or_default();
            let wanted =
                choices.iter().filter(|choice| choice.reason == Reason::Ranked || is_required(choice.name, options));
            let names: Arc<[_]> = wanted.map(|choice| choice.name.to_owned()).collect();
            let bytes = names.iter().map(|name| size_of::<String>() + name.len()).sum();
            (names, bytes)
        })
    }
}

/// The tools that are sent whatever the user asks.
fn pinned<'a>(request: &Request<'a>, options: &'a Options) -> FxHashSet<&'a str> {
    let always = options.always.iter().map(String::as_str);
    request.called().chain(request.named_tools()).chain(always).chain(sharing_an_entry(request)).collect()
}

/// An entry of Gemini's that also holds one of its own tools cannot go, so one declaration stays in it.
fn sharing_an_entry<'a>(request: &Request<'a>) -> Vec<&'a str> {
    let is_shared = |offers: &&[Offer]| {
        let entry = request.body["tools"][offers[0].entry].as_object();
        let members = entry.map_or(0, |entry| entry.values().filter(|value| !value.is_null()).count());
        offers[0].declaration.is_some() && members > 1
    };
    let entries = request.offers.chunk_by(|a, b| a.entry == b.entry).filter(is_shared);
    entries.filter_map(|offers| offers.iter().map(|offer| offer.name).min()).collect()
}

fn is_required(name: &str, options: &Options) -> bool {
    options.tools.values().any(|tool| tool.requires.iter().any(|required| required == name))
}
