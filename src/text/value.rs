//! Comparing, searching and joining JSON values.

use serde_json::{Map, Value};

/// Whether two values are equal and have their keys in the same order, which `==` ignores.
pub(crate) fn same_in_order(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| l.0 == r.0 && same_in_order(l.1, r.1))
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| same_in_order(l, r))
        }
        _ => left == right,
    }
}

/// As [`Map::get`]. Most objects have a handful of keys, and comparing those is quicker than hashing one.
pub(crate) fn member<'v>(members: &'v Map<String, Value>, key: &str) -> Option<&'v Value> {
    if members.len() > 12 {
        return members.get(key);
    }
    members.iter().find(|(own, _)| *own == key).map(|(_, value)| value)
}

/// The members of several objects as one object, in order.
pub(crate) fn joined<const N: usize>(objects: [Value; N]) -> Value {
    let members = |object| if let Value::Object(members) = object { members } else { Map::new() };
    objects.into_iter().flat_map(members).collect()
}
