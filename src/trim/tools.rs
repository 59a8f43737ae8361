//! Reordering and thinning a tool list around the cache markers in it.

use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::conversation::{Marks, Offer};

/// Sorts by name, with deferred tools last. No tool crosses a marker, so each marker covers the same tools as before.
pub(super) fn sort(offers: &mut Vec<Offer>) {
    offers.sort_by_key(|offer| offer.is_deferred() && !offer.marks.any());
    change_between_markers(offers, |run| sort_by_name(run));
}

/// Sorts to one order wherever the markers are, as a client may move them. Each then covers as many tools as before.
pub(super) fn sort_across_markers(offers: &mut [Offer]) {
    let markers: Vec<_> = offers.iter_mut().filter(|offer| !offer.is_deferred()).map(take_markers).collect();
    sort_by_name(offers);
    for (offer, markers) in offers.iter_mut().zip(markers) {
        (offer.marks, offer.marker_entries) = markers;
    }
}

fn sort_by_name(offers: &mut [Offer]) {
    // The declarations in one of Gemini's entries stay together, under their first name.
    let mut first_names = FxHashMap::default();
    for offer in offers.iter() {
        first_names.entry(offer.entry).and_modify(|name| *name = offer.name.min(*name)).or_insert(offer.name);
    }
    offers.sort_by_cached_key(|offer| (offer.is_deferred(), first_names[&offer.entry], offer.entry, offer.name));
}

/// Drops the functions that are not in `names`. Deferred tools cost nothing, and stay.
pub(super) fn keep_only(offers: &mut Vec<Offer>, names: &FxHashSet<&str>) {
    change_between_markers(offers, |run| run.retain(|offer| !is_optional(offer) || names.contains(offer.name)));
}

/// A deferred tool takes no marker. Each goes to the loaded tool before it, so it covers what it did.
pub(super) fn move_markers_off_deferred(offers: &mut [Offer]) {
    let mut loaded = offers.iter().position(|offer| !offer.is_deferred());
    for index in 0..offers.len() {
        if !offers[index].is_deferred() {
            loaded = Some(index);
        } else if let (markers, Some(loaded)) = (take_markers(&mut offers[index]), loaded)
            && !offers[loaded].marks.any()
        {
            (offers[loaded].marks, offers[loaded].marker_entries) = markers;
        }
    }
}

/// Whether selection may leave the offer out.
pub(super) fn is_optional(offer: &Offer) -> bool {
    offer.is_function() && !offer.is_deferred()
}

/// Changes each run of offers that ends at a marker, and puts the marker back at its end.
///
/// A marker that is left with no tool before it passes to the next run. One that would fall on another merges with it,
/// and the earlier of the two, which lasts at least as long, stays.
fn change_between_markers<'a>(offers: &mut Vec<Offer<'a>>, change: impl Fn(&mut Vec<Offer<'a>>)) {
    let mut unplaced = None;
    for run in take(offers).split_inclusive(|offer| offer.marks.any()) {
        let mut run = run.to_vec();
        let own = run.last_mut().filter(|last| last.marks.any() && !last.is_deferred()).map(take_markers);
        unplaced = unplaced.or(own);
        change(&mut run);
        offers.append(&mut run);
        if let Some(last) = offers.iter_mut().rfind(|offer| !offer.is_deferred())
            && let Some(markers) = unplaced.take()
            && !last.marks.any()
        {
            (last.marks, last.marker_entries) = markers;
        }
    }
}

fn take_markers(offer: &mut Offer) -> (Marks, Vec<usize>) {
    (take(&mut offer.marks), take(&mut offer.marker_entries))
}
