//! Where a schema's references lead. None is ever fetched or expanded.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::node::Node;

#[derive(Default)]
pub(crate) struct References<'a> {
    /// In the order of the nodes that hold them.
    pub links: Vec<Link<'a>>,
    /// Whether every reference is a pointer from the root to a subschema, so that all of them can be accounted for.
    pub are_plain: bool,
    /// For each node, and one more, how many links the nodes before it hold.
    pub(super) links_before: Vec<usize>,
    pub(super) on_a_path: FxHashSet<*const Value>,
    /// The steps of the pointers that were not followed, any of which could be anywhere.
    pub(super) unplaced_steps: FxHashSet<String>,
}

pub(crate) struct Link<'a> {
    /// The node that holds it.
    pub from: usize,
    pub text: &'a str,
    /// Not the node's own `$ref`, but one inside an extension or a discriminator's mapping.
    pub is_mention: bool,
    pub target: Target,
    /// The values that the pointer passes, after the root and up to the target.
    pub path: Vec<&'a Value>,
    /// The definitions among them.
    pub definitions: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Node(usize),
    Boolean,
    /// A value that is not in a subschema's place.
    Other,
    Missing,
    /// An anchor, another document, or a pointer below an `$id`.
    Unfollowed,
}

impl<'a> References<'a> {
    /// Whether a reference may point at or into what the node has under this keyword.
    pub fn reach_into(&self, node: &Node<'_>, keyword: &str) -> bool {
        !self.links.is_empty()
            && (self.unplaced_steps.contains(keyword)
                || node.get(keyword).is_some_and(|value| self.on_a_path.contains(&std::ptr::from_ref(value))))
    }

    /// Whether a reference may use the node, or something inside it, from elsewhere.
    pub fn lead_to(&self, node: &Node<'_>) -> bool {
        self.on_a_path.contains(&std::ptr::from_ref(node.value)) || !(self.are_plain || self.links.is_empty())
    }

    /// Whether a reference leads to a schema whose own keywords no rule has seen.
    pub fn leave_the_outline(&self) -> bool {
        self.links.iter().any(|link| link.target == Target::Other)
    }

    /// The `$ref`s whose pointer leads to nothing.
    pub fn dangling(&self) -> impl Iterator<Item = &Link<'a>> {
        self.links.iter().filter(|link| link.target == Target::Missing && !link.is_mention)
    }

    /// The links that a node holds itself.
    pub fn from(&self, node: &Node<'_>) -> &[Link<'a>] {
        &self.links[self.links_before[node.id]..self.links_before[node.id + 1]]
    }

    /// The subschema that the node's `$ref` leads to.
    pub fn target_of(&self, node: &Node<'_>) -> Option<usize> {
        self.from(node).iter().find_map(|link| match link.target {
            Target::Node(id) if !link.is_mention => Some(id),
            _ => None,
        })
    }
}
