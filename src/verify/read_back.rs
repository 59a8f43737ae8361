//! Checking that a rewritten text holds what was intended, in the same order.

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::text::same_in_order;

/// A value with some of its parts replaced.
pub(crate) struct Intended<'a> {
    old: &'a Value,
    by_address: FxHashMap<*const Value, &'a Value>,
}

impl<'a> Intended<'a> {
    /// Each replacement is a part of `old` and what takes its place.
    pub fn new(old: &'a Value, replacements: impl IntoIterator<Item = (&'a Value, &'a Value)>) -> Self {
        Self { old, by_address: replacements.into_iter().map(|(old, new)| (std::ptr::from_ref(old), new)).collect() }
    }

    pub fn is(&self, new: &Value) -> bool {
        self.part_is(self.old, new)
    }

    fn replacement(&self, old: &Value) -> Option<&'a Value> {
        self.by_address.get(&std::ptr::from_ref(old)).copied()
    }

    fn part_is(&self, old: &Value, new: &Value) -> bool {
        match (self.replacement(old), old, new) {
            (Some(intended), ..) => same_in_order(intended, new),
            (_, Value::Array(old), Value::Array(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.part_is(old, new))
            }
            (_, Value::Object(old), Value::Object(new)) => {
                old.keys().eq(new.keys()) && old.values().zip(new.values()).all(|(old, new)| self.part_is(old, new))
            }
            _ => old == new,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_intended_value_in_its_order_passes() {
        let (old, new) = (json!({"a": [1, -2, 0.5], "b": {"c": "x"}, "d": null}), json!({"c": "é", "e": true}));
        let intended = Intended::new(&old, [(&old["b"], &new)]);
        let right = r#"{"a": [1, -2, 0.50], "b": {"c": "\u00e9", "e": true}, "d": null}"#;
        assert!(intended.is(&serde_json::from_str(right).unwrap()));
        for (part, wrong) in [
            ("[1,", "[1.0,"),
            ("-2", "2"),
            ("0.50", "0.51"),
            (", 0.50", ""),
            ("0.50", "0.50, 3"),
            (r#""\u00e9", "e": true"#, r#""x""#),
            (r#""c": "\u00e9", "e": true"#, r#""e": true, "c": "\u00e9""#),
            ("true", "false"),
            (r#""d""#, r#""D""#),
            ("null", "{}"),
            ("null", "[]"),
            ("null", r#"null, "f": 1"#),
        ] {
            let text = right.replace(part, wrong);
            assert!(!intended.is(&serde_json::from_str(&text).unwrap()), "{text}");
        }
    }
}
