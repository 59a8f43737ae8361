//! The plan for writing one value.

use serde_json::Value;

use crate::formats::json_yaml::tree::TextNode;

/// How to write one value.
pub(super) struct ItemContent<'a> {
    pub(super) value: &'a Value,
    /// The text to start from; `None` if the value is spelled anew.
    pub(super) source: Option<&'a TextNode<'a>>,
    /// The entries of a container that is new or differs from its source.
    pub(super) items: Option<Vec<Item<'a>>>,
}

/// How to write one entry of a container.
pub(super) struct Item<'a> {
    pub(super) key: Option<&'a str>,
    /// The index of the source's entry in whose position this one stands.
    pub(super) slot: Option<usize>,
    /// That entry, if this is still the same one. Otherwise it was removed, and its comments go with it.
    pub(super) former: Option<&'a TextNode<'a>>,
    /// The entry that the value came from, even if it was replaced since. A new string follows its quoting.
    pub(super) model: Option<&'a TextNode<'a>>,
    pub(super) content: ItemContent<'a>,
}

impl<'a> Item<'a> {
    /// The source's entry, if the value is still written from it.
    pub(super) fn in_place(&self) -> Option<&'a TextNode<'a>> {
        self.former.filter(|former| self.content.source.is_some_and(|source| source.is(former)))
    }

    /// The source's entry, if the value was moved here.
    pub(super) fn moved_in(&self) -> Option<&'a TextNode<'a>> {
        self.model.filter(|model| !self.former.is_some_and(|former| former.is(model)))
    }

    pub(super) fn untouched(node: &'a TextNode<'a>, value: &'a Value, key: Option<&'a str>, slot: usize) -> Self {
        let content = ItemContent { value, source: Some(node), items: None };
        Self { key, slot: Some(slot), former: Some(node), model: Some(node), content }
    }
}
