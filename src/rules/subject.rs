//! What a schema already says about the thing that a description describes.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde_json::Value;

use super::shown_default;
use crate::prose::Subject;
use crate::schema::{Node, keywords};
use crate::tool::Inspected;

/// These keep a large shared definition from being read anew for each of its uses.
const MOST_NODES: usize = 32;
const MOST_VALUES: usize = 256;
/// What generators call the objects that they group a call's parameters in.
const REQUEST_PARTS: [&str; 4] = ["path", "query", "body", "params"];

/// Owns what a [`Subject`] borrows.
#[derive(Default, Hash)]
pub(crate) struct Facts<'a> {
    name: &'a str,
    is_tool: bool,
    owner: &'a str,
    has_owner_beside: bool,
    type_name: Option<&'a str>,
    values: Vec<String>,
    bounds: Vec<String>,
    format: Option<&'a str>,
    has_pattern: bool,
    required: Option<bool>,
    default: Option<String>,
    defaulted: Vec<&'a str>,
}

impl<'a> Facts<'a> {
    pub fn of_tool(inspected: &Inspected<'a>) -> Self {
        let mut everything = Self::default();
        inspected.outline.nodes.iter().for_each(|node| everything.learn(node));
        let outline = &inspected.outline;
        let states_default = |node: &&Node<'a>| {
            node.get("default").is_some_and(|value| !value.is_null())
                || node.text("description").is_some_and(|text| text.contains("Default: "))
        };
        let parameters = outline.root().into_iter().flat_map(|root| outline.children(root));
        let parameters = parameters.filter(|node| node.keyword == "properties");
        let defaulted = parameters.filter(states_default).map(|node| node.name).take(MOST_VALUES).collect();
        Self { name: inspected.tool.name(), is_tool: true, values: everything.values, defaulted, ..Self::default() }
    }

    pub fn of(inspected: &Inspected<'a>, node: &Node<'_>) -> Self {
        let node = &inspected.outline.nodes[node.id];
        if node.is_root() {
            return Self::of_tool(inspected);
        }
        let mut facts = Self {
            name: if node.keyword == "properties" { node.name } else { "" },
            owner: owner(inspected, node),
            has_owner_beside: inspected
                .outline
                .parent(node)
                .and_then(|object| object.get("properties"))
                .is_some_and(|all| all.get("owner").is_some()),
            type_name: node.text("type"),
            // A server that turns the tool strict makes every property required, and then "optional" is news.
            required: node.required.filter(|required| *required || !inspected.tool.may_become_strict()),
            default: node.get("default").filter(|value| !value.is_null()).map(shown_default),
            ..Self::default()
        };
        let outline = &inspected.outline;
        let mut related = vec![node];
        for index in 0..MOST_NODES {
            let Some(&node) = related.get(index) else { break };
            facts.learn(node);
            let describes_same_value =
                |child: &&Node<'_>| keywords::is_combinator(child.keyword) || child.keyword == "items";
            related.extend(outline.children(node).take(MOST_NODES).filter(describes_same_value));
            if node.has("$ref") {
                related.extend(outline.references().target_of(node).map(|id| &outline.nodes[id]));
            }
        }
        facts
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject {
            name: self.name,
            is_tool: self.is_tool,
            owner: self.owner,
            has_owner_beside: self.has_owner_beside,
            type_name: self.type_name,
            values: &self.values,
            bounds: &self.bounds,
            format: self.format,
            has_pattern: self.has_pattern,
            required: self.required,
            default: self.default.as_deref(),
            defaulted: &self.defaulted,
        }
    }

    /// Under what a [`Memo`](super::Memo) knows a description that has these facts.
    pub(super) fn key(&self, text: &str) -> u64 {
        FxBuildHasher.hash_one((text, self))
    }

    fn learn(&mut self, node: &Node<'a>) {
        let bare = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        for (keyword, value) in node.members {
            let room = MOST_VALUES - self.values.len();
            match (keyword.as_str(), value) {
                ("enum", Value::Array(values)) => self.values.extend(values.iter().take(room).map(bare)),
                ("const", _) if room > 0 => self.values.push(bare(value)),
                ("minimum" | "maximum" | "minLength" | "maxLength" | "minItems" | "maxItems", Value::Number(bound)) => {
                    self.bounds.push(bound.to_string());
                }
                ("format", Value::String(format)) => self.format = self.format.or(Some(format)),
                ("pattern", _) => self.has_pattern = true,
                _ => {}
            }
        }
    }
}

/// The name that the model reads above a property: its object's, or its tool's where that object is only a part of the
/// request.
fn owner<'a>(inspected: &Inspected<'a>, node: &Node<'a>) -> &'a str {
    let outline = &inspected.outline;
    let is_call = |object: &Node<'_>| {
        object.is_root() || (REQUEST_PARTS.contains(&object.name) && outline.parent(object).is_some_and(Node::is_root))
    };
    match outline.parent(node) {
        Some(object) if is_call(object) => inspected.tool.name(),
        Some(object) if object.keyword == "properties" && node.keyword == "properties" => object.name,
        _ => "",
    }
}
