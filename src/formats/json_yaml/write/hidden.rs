//! Members that are in the text but not, as such, in the value: a YAML `<<`, and all but one of a repeated key.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::item::Item;
use crate::formats::json_yaml::tree::{KeyRole, TextNode};

/// Turns the members of a value into those of its text, given the object's `source` and the `original` value of that.
pub(super) fn restore<'a>(members: Vec<Item<'a>>, source: &'a TextNode<'a>, original: &Value) -> Vec<Item<'a>> {
    let verbatim = |slot: usize| {
        let node = &source.children[slot];
        Item::untouched(node, &Value::Null, Some(&node.key), slot)
    };
    let mut merge = source.children.iter().position(|child| child.role == KeyRole::Merge);
    let mut repeats: HashMap<&str, Vec<usize>> = HashMap::new();
    for (slot, child) in source.children.iter().enumerate().filter(|(_, child)| child.role == KeyRole::Repeated) {
        repeats.entry(&child.key).or_default().push(slot);
    }

    // `placed` decides the order of the value's keys. The others only have to stay where they were among them.
    let (mut placed, mut others) = (Vec::new(), BTreeMap::new());
    for member in members {
        let key = member.key.unwrap_or_default();
        if source.position(key).is_none() && original.get(key).is_some() {
            placed.extend(merge.take().map(verbatim));
        } else if let Some([first, between @ .., last]) = member.slot.and(repeats.get(key)).map(Vec::as_slice) {
            placed.push(verbatim(*first));
            others.extend(between.iter().map(|&slot| (slot, verbatim(slot))));
            others.insert(*last, member);
        } else {
            placed.push(member);
        }
    }
    others.extend(merge.map(|slot| (slot, verbatim(slot))));

    let appended = placed.split_off(placed.iter().rposition(|item| item.slot.is_some()).map_or(0, |last| last + 1));
    let mut items = Vec::new();
    for item in placed {
        items.extend(others.extract_if(..item.slot.unwrap_or(0), |_, _| true).map(|(_, other)| other));
        items.push(item);
    }
    items.extend(others.into_values().chain(appended));
    items
}
