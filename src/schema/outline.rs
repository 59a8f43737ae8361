//! The real subschemas of a schema, so that a parameter called `title` is never taken for the keyword.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::keywords::{self, Holds};
use super::node::{Key, Node};
use super::references::References;
use crate::text::pointer;

/// Every subschema that is an object, parents before their children.
pub(crate) struct Outline<'a> {
    base: &'a str,
    pub nodes: Vec<Node<'a>>,
    /// Whether `unevaluatedProperties` or `unevaluatedItems` appears, which makes harmless keywords matter.
    pub tracks_evaluation: bool,
    ids: OnceCell<FxHashMap<*const Value, usize>>,
    pub(super) references: OnceCell<References<'a>>,
}

impl<'a> Outline<'a> {
    /// `base` is put before every pointer.
    pub fn new(schema: Option<&'a Value>, base: &'a str) -> Self {
        let mut outline = Self {
            base,
            nodes: Vec::new(),
            tracks_evaluation: false,
            ids: OnceCell::new(),
            references: OnceCell::new(),
        };
        if let Some(schema) = schema {
            outline.add(schema, None, "", Key::Only, None);
        }
        outline
    }

    pub fn root(&self) -> Option<&Node<'a>> {
        self.nodes.first()
    }

    pub fn parent(&self, node: &Node<'_>) -> Option<&Node<'a>> {
        node.parent.map(|id| &self.nodes[id])
    }

    /// The node and all below it.
    pub fn subtree(&self, node: &Node<'_>) -> &[Node<'a>] {
        &self.nodes[node.id..node.end]
    }

    pub fn children<'s>(&'s self, node: &Node<'_>) -> impl Iterator<Item = &'s Node<'a>> + use<'s, 'a> {
        let end = node.end;
        let child_at = move |id: usize| self.nodes[..end].get(id);
        std::iter::successors(child_at(node.id + 1), move |child| child_at(child.end))
    }

    /// The node for a value inside this schema.
    pub fn node_of(&self, value: &Value) -> Option<&Node<'a>> {
        let ids =
            self.ids.get_or_init(|| self.nodes.iter().map(|node| (std::ptr::from_ref(node.value), node.id)).collect());
        ids.get(&std::ptr::from_ref(value)).map(|id| &self.nodes[*id])
    }

    /// Whether the node is a branch of an `allOf` that has others.
    pub fn shares_all_of(&self, node: &Node<'_>) -> bool {
        let branches = || self.parent(node)?.get("allOf")?.as_array();
        node.keyword == "allOf" && branches().is_some_and(|branches| branches.len() > 1)
    }

    /// How many properties and array items the node is inside, as written.
    pub fn nesting_level(&self, node: &Node<'_>) -> usize {
        let ancestry = std::iter::successors(self.nodes.get(node.id), |node| self.parent(node));
        ancestry.filter(|node| matches!(node.keyword, "properties" | "items")).count()
    }

    pub fn pointer(&self, node: &Node<'_>) -> String {
        let Some(parent) = self.parent(node) else { return self.base.to_owned() };
        let holder = self.pointer_to(parent, node.keyword);
        match node.key {
            Key::Only => holder,
            Key::Index(index) => format!("{holder}/{index}"),
            Key::Name(name) => pointer::child(&holder, name),
        }
    }

    pub fn pointer_to(&self, node: &Node<'_>, keyword: &str) -> String {
        pointer::child(&self.pointer(node), keyword)
    }

    fn add(&mut self, value: &'a Value, parent: Option<usize>, keyword: &'a str, key: Key<'a>, required: Option<bool>) {
        let Some(members) = value.as_object() else { return };
        let id = self.nodes.len();
        let (name, depth) = match (parent.map(|id| &self.nodes[id]), key) {
            (None, _) => ("", 0),
            (Some(parent), Key::Only) => (parent.name, parent.depth + 1),
            (Some(parent), Key::Name(name)) if keyword != "patternProperties" => (name, parent.depth + 2),
            (Some(parent), _) => (parent.name, parent.depth + 2),
        };
        self.nodes.push(Node { id, value, members, parent, keyword, name, required, depth, end: id, key });
        for (keyword, held) in members {
            self.tracks_evaluation |= keyword.starts_with("unevaluated");
            match (keywords::holds(keyword), held) {
                (Some(Holds::NamedSchemas), Value::Object(named)) => self.add_named(id, keyword, named),
                (Some(Holds::Schemas), Value::Array(list)) => {
                    for (index, child) in list.iter().enumerate() {
                        self.add(child, Some(id), keyword, Key::Index(index), None);
                    }
                }
                (Some(Holds::Schemas), child) => self.add(child, Some(id), keyword, Key::Only, None),
                _ => {}
            }
        }
        self.nodes[id].end = self.nodes.len();
    }

    fn add_named(&mut self, parent: usize, keyword: &'a str, named: &'a Map<String, Value>) {
        let required: Option<FxHashSet<&str>> = (keyword == "properties").then(|| {
            let listed = self.nodes[parent].get("required").and_then(Value::as_array);
            listed.into_iter().flatten().filter_map(Value::as_str).collect()
        });
        for (name, child) in named {
            let is_required = required.as_ref().map(|names| names.contains(name.as_str()));
            self.add(child, Some(parent), keyword, Key::Name(name), is_required);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn visits_subschemas_and_nothing_that_only_looks_like_one() {
        let schema = json!({
            "properties": {"a/b": {"items": {"const": {"properties": {"x": {}}}}}, "items": true},
            "required": ["a/b"],
            "anyOf": [true, {"default": {"items": {}}}],
            "x-extra": {"properties": {"y": {}}},
        });
        let outline = Outline::new(Some(&schema), "/s");
        let seen: Vec<_> = outline.nodes.iter().map(|node| (outline.pointer(node), node.name, node.required)).collect();
        let expected = [
            ("/s", "", None),
            ("/s/properties/a~1b", "a/b", Some(true)),
            ("/s/properties/a~1b/items", "a/b", None),
            ("/s/anyOf/1", "", None),
        ];
        assert_eq!(seen, expected.map(|(pointer, name, required)| (pointer.to_owned(), name, required)));
    }
}
