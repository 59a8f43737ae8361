//! Whether a server serves what a fix intended.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::formats::code::squashed;
use crate::text::pointer;
use crate::tool;

/// The first place at which `now` is not as `intended`, with a tool's name in place of its number.
///
/// The SDK has the last word on a description's white space, and on the order of tools and of sets.
pub(super) fn difference(intended: &Value, now: &Value) -> Option<String> {
    let tools = tool::find(intended);
    let descriptions = tools.iter().flat_map(|tool| tool.descriptions()).map(|one| squashed(one.text)).collect();
    Comparison { descriptions }.at("", intended, now)
}

struct Comparison {
    descriptions: FxHashSet<String>,
}

impl Comparison {
    fn at(&self, place: &str, intended: &Value, now: &Value) -> Option<String> {
        let is_same = match (intended, now) {
            (Value::Object(intended), Value::Object(now)) if intended.len() == now.len() => {
                return intended.iter().find_map(|(key, member)| match now.get(key) {
                    Some(other) => self.at(&pointer::child(place, key), member, other),
                    None => Some(pointer::child(place, key)),
                });
            }
            (Value::Array(intended), Value::Array(now)) if intended.len() == now.len() => {
                let mut pairs = in_order(intended).into_iter().zip(in_order(now)).enumerate();
                return pairs.find_map(|(index, (item, other))| {
                    let name = item["name"].as_str().map_or_else(|| index.to_string(), str::to_owned);
                    self.at(&pointer::child(place, &name), item, other)
                });
            }
            (Value::String(intended), Value::String(now)) if place.ends_with("/description") => {
                // A model that describes both an input and an output changes in both.
                squashed(intended) == squashed(now)
                    || (place.contains("/outputSchema/") && self.descriptions.contains(&squashed(now)))
            }
            _ => intended == now,
        };
        (!is_same).then(|| place.to_owned())
    }
}

fn in_order(items: &[Value]) -> Vec<&Value> {
    let mut items: Vec<_> = items.iter().collect();
    items.sort_by_key(|item| [item, &item["name"], &item["function"]["name"]].map(Value::as_str));
    items
}
