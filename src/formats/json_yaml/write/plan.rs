//! Compares a draft with its source, and says for each part which text can be copied. Knows nothing of layout.

use rayon::prelude::*;
use serde_json::{Map, Value};

use super::hidden;
use super::item::{Item, ItemContent};
use crate::formats::json_yaml::parsed::Document;
use crate::formats::json_yaml::tree::{KeyRole, TextNode};
use crate::text::{pointer, same_in_order};
use crate::tool::{Draft, Placement, Trace};

/// Fewer are planned sooner than another thread wakes.
const LEAST_DRAFTS_A_THREAD: usize = 64;

/// A value as it was read.
#[derive(Clone, Copy)]
struct Original<'a> {
    node: &'a TextNode<'a>,
    value: &'a Value,
}

pub(super) struct Planner<'a>(pub(super) &'a Document<'a>);

impl<'a> Planner<'a> {
    /// The plan for the whole document. A draft whose base is not in the text is left out.
    pub(super) fn document(&self, drafts: impl IntoIterator<Item = &'a Draft>) -> Item<'a> {
        let mut root = Item::untouched(&self.0.root, &self.0.value, None, 0);
        let changed: Vec<_> = drafts.into_iter().filter(|draft| draft.is_changed()).collect();
        let plans: Vec<_> =
            changed.par_iter().with_min_len(LEAST_DRAFTS_A_THREAD).map(|draft| self.draft(draft)).collect();
        for (draft, plan) in changed.into_iter().zip(plans) {
            let found = pointer::tokens(draft.base()).try_fold(&mut root, |item, token| item.open(&token));
            if let Some(item) = found {
                *item = Item { key: item.key, slot: item.slot, ..plan };
            }
        }
        root
    }

    pub(super) fn draft(&self, draft: &'a Draft) -> Item<'a> {
        self.item(draft.value(), Some(draft.trace()), self.original(draft.base()))
    }

    /// The entries of a container that is the same as its `source`.
    pub(super) fn untouched_items(source: &'a TextNode<'a>, value: &'a Value) -> Vec<Item<'a>> {
        let item = |(slot, node): (usize, &'a TextNode<'a>)| {
            let key = source.form.is_object().then_some(node.key.as_ref());
            Item::untouched(node, key.map_or(&value[slot], |key| &value[key]), key, slot)
        };
        source.children.iter().enumerate().map(item).collect()
    }

    fn original(&self, at: &str) -> Option<Original<'a>> {
        let value = pointer::get(&self.0.value, at)?;
        Some(Original { node: self.0.root.find(at)?, value })
    }

    /// The plan for `value`, which stands in the place of `former`.
    fn item(&self, value: &'a Value, trace: Option<&'a Trace>, former: Option<Original<'a>>) -> Item<'a> {
        let original = trace.and_then(|trace| trace.moved_from.as_deref()).map_or(former, |at| self.original(at));
        Item {
            key: None,
            slot: None,
            former: former.map(|former| former.node),
            model: original.map(|original| original.node),
            content: self.content(value, trace, original),
        }
    }

    fn content(&self, value: &'a Value, trace: Option<&'a Trace>, original: Option<Original<'a>>) -> ItemContent<'a> {
        let source = original.filter(|original| match value {
            Value::Object(_) => original.node.form.is_object(),
            Value::Array(_) => original.node.form.is_array(),
            _ => false,
        });
        // An edited container may equal its source and still hold moved text, such as a number's other spelling.
        if (source.is_none() || !trace.is_some_and(Trace::has_children))
            && let Some(original) = original.filter(|original| same_in_order(original.value, value))
        {
            return ItemContent { value, source: Some(original.node), items: None };
        }
        let mut items = match value {
            Value::Object(members) => self.members(members, trace, source),
            Value::Array(elements) => self.elements(elements, trace, source),
            _ => return ItemContent { value, source: None, items: None },
        };
        let Some(Original { node, .. }) = source else {
            return ItemContent { value, source: None, items: Some(items) };
        };
        fill_vacant_slots(&mut items, node);
        let is_untouched = items.len() == node.children.len()
            && items.iter().enumerate().all(|(slot, item)| item.is_untouched_at(slot));
        ItemContent { value, source: Some(node), items: (!is_untouched).then_some(items) }
    }

    fn elements(&self, elements: &'a [Value], trace: Option<&'a Trace>, source: Option<Original<'a>>) -> Vec<Item<'a>> {
        let item = |(index, value)| {
            let trace = trace.and_then(|trace| trace.element(index));
            let slot = match trace.map_or(Placement::Same, |trace| trace.place) {
                Placement::Same => Some(index),
                Placement::Element(slot) => Some(slot),
                Placement::New | Placement::Vacant => None,
            };
            let former = slot.zip(source).and_then(|(slot, source)| {
                Some(Original { node: source.node.children.get(slot)?, value: source.value.get(slot)? })
            });
            Item { slot: former.and(slot), ..self.item(value, trace, former) }
        };
        elements.iter().enumerate().map(item).collect()
    }

    fn members(
        &self,
        members: &'a Map<String, Value>,
        trace: Option<&'a Trace>,
        source: Option<Original<'a>>,
    ) -> Vec<Item<'a>> {
        let item = |(key, value): (&'a String, &'a Value)| {
            let trace = trace.and_then(|trace| trace.member(key));
            let source = source.filter(|_| trace.is_none_or(|trace| trace.place == Placement::Same));
            let slot = source.and_then(|source| source.node.position(key));
            let former = slot.zip(source).and_then(|(slot, source)| {
                Some(Original { node: &source.node.children[slot], value: pointer::step(source.value, key)? })
            });
            Item { key: Some(key), slot, ..self.item(value, trace, former) }
        };
        let items = members.iter().map(item).collect();
        match source {
            Some(source) if source.node.children.iter().any(|child| child.role != KeyRole::Ordinary) => {
                hidden::restore(items, source.node, source.value)
            }
            _ => items,
        }
    }
}

/// Gives new entries the positions of removed ones, so that they inherit the layout around them.
fn fill_vacant_slots<'a>(items: &mut [Item<'a>], source: &'a TextNode<'a>) {
    let mut is_taken = taken_slots(items, source);
    // An entry that was moved within its container is the same entry under another key or index.
    for item in items.iter_mut().filter(|item| item.slot.is_none()) {
        let Some(model) = item.model else { continue };
        let slot = source.children.partition_point(|child| child.start < model.start);
        if source.children.get(slot).is_some_and(|child| child.is(model)) && !is_taken[slot] {
            (item.slot, item.former, is_taken[slot]) = (Some(slot), Some(model), true);
        }
    }
    let mut next = 0;
    for item in items {
        if item.slot.is_none() && is_taken.get(next) == Some(&false) {
            (item.slot, is_taken[next]) = (Some(next), true);
        }
        next = item.slot.map_or(next, |slot| slot + 1);
    }
}

/// For each entry of `source`, whether one of `items` stands in its position.
pub(super) fn taken_slots(items: &[Item], source: &TextNode) -> Vec<bool> {
    let mut is_taken = vec![false; source.children.len()];
    for slot in items.iter().filter_map(|item| item.slot) {
        is_taken[slot] = true;
    }
    is_taken
}

impl<'a> Item<'a> {
    /// The plan for one entry of an otherwise untouched container.
    fn open(&mut self, token: &str) -> Option<&mut Self> {
        let ItemContent { value, source, items } = &mut self.content;
        let source = (*source)?;
        let slot = source.position(token)?;
        items.get_or_insert_with(|| Planner::untouched_items(source, value)).get_mut(slot)
    }

    fn is_untouched_at(&self, slot: usize) -> bool {
        let keeps_key = |node: &TextNode| self.key.is_none_or(|key| key == node.key);
        self.slot == Some(slot) && self.content.items.is_none() && self.in_place().is_some_and(keeps_key)
    }
}
