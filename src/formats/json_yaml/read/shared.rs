//! What the two readers have in common.

use std::collections::HashSet;

use serde_json::Value;

use crate::formats::json_yaml::tree::{KeyRole, Landmarks, TextNode};
use crate::text::pointer;
use crate::tool::DuplicateKey;

/// A value and where it stands.
pub(super) type Parsed<'t> = (Value, TextNode<'t>);

/// Marks the members that share a key, and notes all but the first of each.
pub(super) fn mark_repeated(members: &mut [TextNode], landmarks: &mut Landmarks) {
    let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
    for member in members.iter().filter(|member| member.role != KeyRole::Merge) {
        if !seen.insert(member.key.clone()) {
            repeated.insert(member.key.clone());
            landmarks.repeated_keys.0.push(member.start);
        }
    }
    for member in members.iter_mut().filter(|member| member.role != KeyRole::Merge && repeated.contains(&member.key)) {
        member.role = KeyRole::Repeated;
    }
}

pub(crate) fn duplicate_keys(root: &TextNode, landmarks: &Landmarks) -> Vec<DuplicateKey> {
    fn collect(node: &TextNode, at: &mut String, landmarks: &Landmarks, found: &mut Vec<DuplicateKey>) {
        let repeated = &landmarks.repeated_keys;
        for (index, child) in node.children.iter().enumerate().filter(|(_, c)| repeated.any_in(c.start..c.end)) {
            let parent_len = at.len();
            if node.form.is_object() {
                pointer::push(at, &child.key);
            } else {
                pointer::push(at, &index.to_string());
            }
            if child.role == KeyRole::Repeated && repeated.contains(child.start) {
                found.push(DuplicateKey { pointer: at.clone(), span: child.start..child.end });
            }
            collect(child, at, landmarks, found);
            at.truncate(parent_len);
        }
    }
    let mut found = Vec::new();
    collect(root, &mut String::new(), landmarks, &mut found);
    found
}

/// A library's message in the style of ours.
pub(super) fn uncapitalised(message: &str) -> String {
    let mut characters = message.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}
