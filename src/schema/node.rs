//! One subschema, and where it stands in its parent.

use serde_json::{Map, Value};

use super::keywords;
use super::types::Types;
use crate::text::member;

pub(crate) struct Node<'a> {
    /// The index in [`Outline::nodes`].
    pub id: usize,
    pub value: &'a Value,
    pub members: &'a Map<String, Value>,
    pub parent: Option<usize>,
    /// The parent's keyword that holds this node. Empty at the root.
    pub keyword: &'a str,
    /// The nearest property or definition name at or above this node.
    pub name: &'a str,
    /// For a property, whether its object requires it.
    pub required: Option<bool>,
    /// How many JSON levels below the root it sits.
    pub depth: usize,
    /// One past the last descendant.
    pub end: usize,
    pub(super) key: Key<'a>,
}

impl<'a> Node<'a> {
    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        member(self.members, keyword)
    }

    pub fn has(&self, keyword: &str) -> bool {
        self.get(keyword).is_some()
    }

    pub fn text(&self, keyword: &str) -> Option<&'a str> {
        self.get(keyword)?.as_str()
    }

    pub fn keywords(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.members.keys().map(String::as_str)
    }

    /// Whether `type` names this type.
    pub fn declares(&self, types: Types) -> bool {
        self.get("type").and_then(Types::named).is_some_and(|named| named.overlaps(types))
    }

    pub fn is_root(&self) -> bool {
        self.parent.is_none()
    }

    pub fn is_definition(&self) -> bool {
        keywords::is_definitions(self.keyword)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Only,
    Index(usize),
    Name(&'a str),
}
