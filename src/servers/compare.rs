//! Whether a server serves what a fix intended.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::formats::code::squashed;
use crate::text::pointer;
use crate::tool;

/// The places at which `now` is not as `intended`, with a tool's name in place of its number.
///
/// The SDK has the last word on a description's white space, and on the order of tools and of sets.
pub(super) fn differences(intended: &Value, now: &Value) -> Vec<String> {
    let tools = tool::find(intended);
    let descriptions = tools.iter().flat_map(|tool| tool.descriptions()).map(|one| squashed(one.text)).collect();
    Comparison { descriptions }.at("", intended, now)
}

struct Comparison {
    descriptions: FxHashSet<String>,
}

impl Comparison {
    fn at(&self, place: &str, intended: &Value, now: &Value) -> Vec<String> {
        let is_same = match (intended, now) {
            (Value::Object(intended), Value::Object(now)) if intended.len() == now.len() => {
                let within = |(key, member): (&String, &Value)| match now.get(key) {
                    Some(other) => self.at(&pointer::child(place, key), member, other),
                    None => vec![pointer::child(place, key)],
                };
                return intended.iter().flat_map(within).collect();
            }
            (Value::Array(intended), Value::Array(now)) if intended.len() == now.len() => {
                let within = |(index, (item, other)): (usize, (&Value, &Value))| {
                    let name = item["name"].as_str().map_or_else(|| index.to_string(), str::to_owned);
                    self.at(&pointer::child(place, &name), item, other)
                };
                return in_order(intended).into_iter().zip(in_order(now)).enumerate().flat_map(within).collect();
            }
            (Value::String(intended), Value::String(now)) if place.ends_with("/description") => {
                // A model that describes both an input and an output changes in both.
                squashed(intended) == squashed(now)
                    || (place.contains("/outputSchema/") && self.descriptions.contains(&squashed(now)))
            }
            _ => intended == now,
        };
        if is_same { Vec::new() } else { vec![place.to_owned()] }
    }
}

fn in_order(items: &[Value]) -> Vec<&Value> {
    let mut items: Vec<_> = items.iter().collect();
    items.sort_by_key(|item| [item, &item["name"], &item["function"]["name"]].map(Value::as_str));
    items
}
