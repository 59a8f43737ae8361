//! Checking that a rewritten text holds what was intended, in the same order.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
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

    /// Whether `text` is plain JSON that spells the value. It is compared as it is read, which builds nothing.
    pub fn is_json(&self, text: &str) -> bool {
        let mut reader = serde_json::Deserializer::from_str(text);
        self.expect(self.old).deserialize(&mut reader).and_then(|()| reader.end()).is_ok()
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

    fn expect(&'a self, old: &'a Value) -> Expected<'a> {
        Expected::Value(self.replacement(old).unwrap_or(old), self)
    }
}

/// What has to come next in the text. The reader itself refuses a container that goes on for longer.
#[derive(Clone, Copy)]
enum Expected<'a> {
    Key(&'a str),
    Value(&'a Value, &'a Intended<'a>),
}

impl Expected<'_> {
    fn equals<T, E: de::Error>(self, read: T) -> Result<(), E>
    where
        Value: PartialEq<T>,
    {
        require(matches!(self, Self::Value(value, _) if *value == read))
    }
}

fn require<E: de::Error>(holds: bool) -> Result<(), E> {
    if holds { Ok(()) } else { Err(E::custom("not as intended")) }
}

impl<'de> DeserializeSeed<'de> for Expected<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Expected<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the intended value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.equals(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, read: bool) -> Result<(), E> {
        self.equals(read)
    }

    fn visit_u64<E: de::Error>(self, read: u64) -> Result<(), E> {
        self.equals(read)
    }

    fn visit_i64<E: de::Error>(self, read: i64) -> Result<(), E> {
        self.equals(read)
    }

    fn visit_f64<E: de::Error>(self, read: f64) -> Result<(), E> {
        // As a bare float it would equal an integer too.
        self.equals(Value::from(read))
    }

    fn visit_str<E: de::Error>(self, read: &str) -> Result<(), E> {
        if let Self::Key(key) = self { require(key == read) } else { self.equals(read) }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut read: A) -> Result<(), A::Error> {
        let Self::Value(Value::Array(elements), intended) = self else { return require(false) };
        elements.iter().try_for_each(|element| require(read.next_element_seed(intended.expect(element))?.is_some()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut read: A) -> Result<(), A::Error> {
        let Self::Value(Value::Object(members), intended) = self else { return require(false) };
        members.iter().try_for_each(|(key, value)| {
            require(read.next_entry_seed(Self::Key(key), intended.expect(value))?.is_some())
        })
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
        assert!(intended.is_json(right) && intended.is(&serde_json::from_str(right).unwrap()));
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
            assert!(!intended.is_json(&text) && !intended.is(&serde_json::from_str(&text).unwrap()), "{text}");
        }
        assert!(!intended.is_json(&format!("{right} 1")));
    }
}
