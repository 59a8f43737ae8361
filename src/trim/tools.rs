//! Reordering and thinning a tool list around the cache markers in it.

use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::conversation::Offer;

/// Sorts by name, with deferred tools last. No tool crosses a marker, so each marker covers the same tools as before.
pub(super) fn sort(offers: &mut Vec<Offer>) {
    // The declarations in one of Gemini's entries stay together, under their first name.
    let mut first_names = FxHashMap::default();
    for offer in offers.iter() {
        first_names.entry(offer.entry).and_modify(|name| *name = offer.name.min(*name)).or_insert(offer.name);
    }
    offers.sort_by_key(|offer| offer.is_deferred() && !offer.marks.any());
    change_between_markers(offers, |run| {
        run.sort_by_key(|offer| (offer.is_deferred(), first_names[&offer.entry], offer.entry, offer.name));
    });
}

/// Drops the functions that are not in `names`. Deferred tools cost nothing, and stay.
pub(super) fn keep_only(offers: &mut Vec<Offer>, names: &FxHashSet<&str>) {
    change_between_markers(offers, |run| run.retain(|offer| !is_optional(offer) || names.contains(offer.name)));
}

/// Whether selection may leave the offer out.
pub(super) fn is_optional(offer: &Offer) -> bool {
    offer.is_function() && !offer.is_deferred()
}

/// Changes each run of offers that ends at a marker, and puts the marker back at its end.
fn change_between_markers<'a>(offers: &mut Vec<Offer<'a>>, change: impl Fn(&mut Vec<Offer<'a>>)) {
    let before = take(offers);
    for run in before.split_inclusive(|offer| offer.marks.any()) {
        let mut run = run.to_vec();
        let markers = run.last_mut().map(|last| (take(&mut last.marks), take(&mut last.marker_entries)));
        change(&mut run);
        let last_in_prompt = run.iter().rposition(|offer| !offer.is_deferred()).unwrap_or(run.len().saturating_sub(1));
        if let Some((last, markers)) = run.get_mut(last_in_prompt).zip(markers) {
            (last.marks, last.marker_entries) = markers;
        }
        offers.append(&mut run);
    }
}
