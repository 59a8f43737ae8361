//! Following an outline's references.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::keywords;
use super::outline::Outline;
use super::references::{Link, References, Target};
use crate::text::pointer;

impl<'a> References<'a> {
    fn of(outline: &Outline<'a>) -> Self {
        let mut references = Self::default();
        let (mut has_identifier, mut has_inner_base, mut is_dynamic) = (false, false, false);
        let mut texts = Vec::new();
        for node in &outline.nodes {
            references.links_before.push(texts.len());
            for (keyword, value) in node.members {
                match (keyword.as_str(), value) {
                    ("$ref", Value::String(text)) => texts.push((node.id, text.as_str(), false)),
                    ("$dynamicRef" | "$recursiveRef", Value::String(text)) => {
                        is_dynamic = true;
                        texts.push((node.id, text, true));
                    }
                    ("$id" | "id", Value::String(_)) if node.is_root() => {}
                    ("$id" | "id", Value::String(id)) => {
                        has_identifier = true;
                        has_inner_base |= !id.starts_with('#');
                    }
                    (keyword, _) if IDENTIFIERS.contains(&keyword) => has_identifier = true,
                    (keyword, _) if keywords::holds(keyword).is_none() => {
                        mentions(keyword, value, &mut |text| texts.push((node.id, text, true)));
                    }
                    _ => {}
                }
            }
        }
        references.links_before.push(texts.len());
        for (from, text, is_mention) in texts {
            let (target, path) = if has_inner_base { (Target::Unfollowed, Vec::new()) } else { follow(outline, text) };
            let passed = path.iter().filter_map(|value| outline.node_of(value));
            let definitions = passed.filter(|node| node.is_definition()).map(|node| node.id).collect();
            references.add(Link { from, text, is_mention, target, path, definitions });
        }
        let is_plain = |link: &Link<'_>| {
            matches!(link.target, Target::Node(_) | Target::Boolean)
                || (link.is_mention && link.target == Target::Missing)
        };
        references.are_plain = !has_identifier && !is_dynamic && references.links.iter().all(is_plain);
        references
    }

    fn add(&mut self, link: Link<'a>) {
        self.on_a_path.extend(link.path.iter().map(|value| std::ptr::from_ref(*value)));
        if let (Target::Unfollowed, Some((_, fragment))) = (link.target, link.text.split_once("#/")) {
            let decoded = format!("/{}", percent_decode_str(fragment).decode_utf8_lossy());
            self.unplaced_steps.extend(pointer::tokens(&decoded).map(String::from));
        }
        self.links.push(link);
    }
}

/// Keywords that name a place or move the base that references start from.
const IDENTIFIERS: &[&str] = &["$id", "$anchor", "$dynamicAnchor", "$recursiveAnchor"];

impl<'a> Outline<'a> {
    pub fn references(&self) -> &References<'a> {
        self.references.get_or_init(|| References::of(self))
    }

    /// Which nodes apply once those in `starts` do, through nesting and references. A definition that a reference
    /// enters counts whole.
    pub fn reachable_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut reached = vec![false; self.nodes.len()];
        let mut pending: Vec<usize> = starts.into_iter().collect();
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut reached[id], true) {
                continue;
            }
            let node = &self.nodes[id];
            pending.extend(self.children(node).filter(|child| !child.is_definition()).map(|child| child.id));
            for link in self.references().from(node) {
                pending.extend(&link.definitions);
                if let Target::Node(target) = link.target {
                    pending.push(target);
                }
            }
        }
        reached
    }

    /// Whether a subschema contains itself through references.
    pub fn is_recursive(&self) -> bool {
        let successors = |node| {
            let nested = self.children(node).filter(|child| !child.is_definition()).map(|child| child.id);
            nested.chain(self.references().target_of(node))
        };
        let mut entries = vec![0_usize; self.nodes.len()];
        self.nodes.iter().flat_map(successors).for_each(|id| entries[id] += 1);
        // Peeling off the nodes that nothing leads to leaves the cycles.
        let mut unentered: Vec<usize> = (0..entries.len()).filter(|id| entries[*id] == 0).collect();
        while let Some(id) = unentered.pop() {
            for next in successors(&self.nodes[id]) {
                entries[next] -= 1;
                unentered.extend((entries[next] == 0).then_some(next));
            }
        }
        entries.iter().any(|count| *count > 0)
    }
}

fn follow<'a>(outline: &Outline<'a>, text: &str) -> (Target, Vec<&'a Value>) {
    let Some(fragment) = text.strip_prefix('#').filter(|rest| rest.is_empty() || rest.starts_with('/')) else {
        return (Target::Unfollowed, Vec::new());
    };
    let mut path = Vec::new();
    let mut value = outline.nodes[0].value;
    for step in pointer::tokens(&percent_decode_str(fragment).decode_utf8_lossy()) {
        let next = match value {
            Value::Array(items) => step.parse().ok().and_then(|index: usize| items.get(index)),
            _ => value.get(&*step),
        };
        let Some(next) = next else { return (Target::Missing, Vec::new()) };
        path.push(next);
        value = next;
    }
    let target = match outline.node_of(value) {
        Some(node) => Target::Node(node.id),
        None if value.is_boolean() => Target::Boolean,
        None => Target::Other,
    };
    (target, path)
}

/// Finds the references inside a keyword that JSON Schema does not define.
fn mentions<'a>(key: &str, value: &'a Value, found: &mut impl FnMut(&'a str)) {
    match value {
        Value::String(text) if key == "$ref" || text.starts_with("#/") => found(text),
        Value::Array(items) => items.iter().for_each(|item| mentions(key, item, found)),
        Value::Object(members) => members.iter().for_each(|(key, member)| mentions(key, member, found)),
        _ => {}
    }
}
