//! Sets of JSON types.

use std::ops::{BitAnd, BitOr};

use serde_json::Value;

/// The values that a `type` keyword admits. `number` includes `integer`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const STRING: Self = Self(4);
    pub const ARRAY: Self = Self(8);
    pub const OBJECT: Self = Self(16);
    pub const INTEGER: Self = Self(32);
    pub const NUMBER: Self = Self(32 | 64);
    pub const ALL: Self = Self(127);

    /// Reads a `type` keyword, in any letter case as Gemini does. `None` if it names anything unknown.
    pub fn named(keyword: &Value) -> Option<Self> {
        let known = [
            ("string", Self::STRING),
            ("object", Self::OBJECT),
            ("integer", Self::INTEGER),
            ("number", Self::NUMBER),
            ("boolean", Self::BOOLEAN),
            ("array", Self::ARRAY),
            ("null", Self::NULL),
        ];
        let one = |name: &Value| {
            let name = name.as_str()?;
            known.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|(_, types)| *types)
        };
        match keyword {
            Value::Array(names) => names.iter().try_fold(Self::NONE, |all, name| Some(all | one(name)?)),
            name => one(name),
        }
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
            Value::Number(number) if number.as_f64().is_some_and(|number| number.fract() == 0.0) => Self::INTEGER,
            Value::Number(_) => Self::NUMBER.without(Self::INTEGER),
        }
    }

    /// The types that a keyword constrains. Values of any other type pass it.
    pub fn constrained_by(keyword: &str) -> Self {
        match keyword {
            "minLength" | "maxLength" | "pattern" => Self::STRING,
            "format" => Self::STRING | Self::NUMBER,
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => Self::NUMBER,
            "items" | "prefixItems" | "additionalItems" | "minItems" | "maxItems" | "uniqueItems" | "contains"
            | "minContains" | "maxContains" => Self::ARRAY,
            "properties"
            | "patternProperties"
            | "additionalProperties"
            | "propertyNames"
            | "required"
            | "minProperties"
            | "maxProperties"
            | "dependentRequired"
            | "propertyOrdering" => Self::OBJECT,
            _ => Self::ALL,
        }
    }

    /// "a string", for messages.
    pub fn phrase(value: &Value) -> &'static str {
        match value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(_) => "an array",
            Value::Object(_) => "an object",
        }
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self & other != Self::NONE
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
