//! Compressing the tool definitions of a request, once for each tool list.

use std::sync::Arc;

use serde_json::Value;

use super::options::Options;
use super::piece;
use crate::conversation::{Content, Digest, Memo, Offer, Request, Unmarked};
use crate::formats::Document;
use crate::lint;
use crate::tool::Draft;

/// Parsed JSON takes about this many times the characters in it, here twice over.
const BYTES_PER_CHARACTER: usize = 24;

struct CompressedOffers {
    /// For each offer that changed.
    replacements: Vec<Option<Replacement>>,
    drafts: Vec<Draft>,
}

pub(super) struct Compressor(Memo<Arc<CompressedOffers>>);

impl Default for Compressor {
    fn default() -> Self {
        Self(Memo::with_megabytes(16))
    }
}

impl Compressor {
    pub(super) fn compress(&mut self, request: &mut Request, options: &Options) {
        let compressed = self.of(request, None, options);
        let mut replacements = compressed.replacements.iter();
        let mut replace = |offers: &mut [Offer]| {
            for (offer, replacement) in offers.iter_mut().zip(&mut replacements) {
                if let Some((functions, digest)) = replacement {
                    (offer.replacement, offer.digest) = (Some(Arc::clone(functions)), *digest);
                }
            }
        };
        replace(&mut request.offers);
        for block in &mut request.blocks {
            if let Content::Tools(offers) = &mut block.content {
                replace(offers);
                block.digest = block.content.digest(block.role, block.value);
            }
        }
    }

    /// The edits that [`Self::compress`] then stands for. The request's text can forbid some.
    pub(super) fn drafts(&mut self, request: &Request, text: &Document, options: &Options) -> Vec<Draft> {
        self.of(request, Some(text), options).drafts.clone()
    }

    fn of(&mut self, request: &Request, text: Option<&Document>, options: &Options) -> Arc<CompressedOffers> {
        // A draft holds its tool's place and marker too.
        let markers = |value: &'_ Value| value.get("cache_control").map(Value::to_string);
        let places: Vec<_> =
            request.all_offers().map(|offer| (offer.entry, offer.declaration, markers(offer.value))).collect();
        let lists = request.blocks.iter().filter(|block| !block.offers().is_empty());
        let lists: Vec<_> = lists.map(|block| (block.message, block.offers().len())).collect();
        let digests = request.all_offers().map(|offer| offer.digest);
        let key = digests.fold(Digest::of((request.api, request.tools_pointer(), lists, places)), Digest::then);
        self.0.get_or_make(key, || {
            let characters: usize = request.all_offers().map(|offer| piece::size(offer.value)).sum();
            (Arc::new(CompressedOffers::of(request, text, options)), characters * BYTES_PER_CHARACTER)
        })
    }
}

impl CompressedOffers {
    fn of(request: &Request, text: Option<&Document>, options: &Options) -> Self {
        let tools: Vec<_> = request.all_offers().flat_map(|offer| offer.functions.iter().cloned()).collect();
        let mut drafts = match text {
            Some(text) => lint::drafts(text, &tools, &options.compression, None),
            None => lint::drafts_of_values(&tools, &options.compression),
        };
        let mut remaining = drafts.iter();
        let replacements = request.all_offers().map(|offer| {
            let own: Vec<_> = remaining.by_ref().take(offer.functions.len()).collect();
            let values: Arc<[_]> = own.iter().map(|draft| draft.value().clone()).collect();
            let digest = values.iter().map(|value| Digest::of(Unmarked(value))).collect();
            own.iter().any(|draft| draft.is_changed()).then_some((values, digest))
        });
        let replacements = replacements.collect();
        drafts.retain(Draft::is_changed);
        Self { replacements, drafts }
    }
}

/// New values for the pieces of a result, and the digest that they give it.
pub(super) type Replacement = (Arc<[Value]>, Digest);
