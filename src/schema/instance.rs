//! Whether a subschema refuses a value, such as its own `default`.
//!
//! Compiling the whole schema for each value would cost more than the rest of the linter. So this follows the structure
//! itself, and leaves single keywords to the `jsonschema` crate. What it cannot judge passes.

use serde_json::{Value, json};

use super::node::Node;
use super::outline::Outline;
use super::types::Types;

/// References can form circles and fan out, so a check gives up after this many subschemas.
const MOST_VISITS: usize = 256;

const ASSERTIONS: &[&str] = &[
    "const",
    "enum",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "minItems",
    "maxItems",
    "uniqueItems",
    "required",
    "minProperties",
    "maxProperties",
];

/// The keyword, in the node or below it, that refuses the value.
pub(crate) fn refusing_keyword<'a>(outline: &Outline<'a>, node: &Node<'a>, value: &Value) -> Option<&'a str> {
    Check { outline, visits: 0 }.node(node, value)
}

struct Check<'o, 'a> {
    outline: &'o Outline<'a>,
    visits: usize,
}

impl<'a> Check<'_, 'a> {
    fn node(&mut self, node: &Node<'a>, value: &Value) -> Option<&'a str> {
        self.visits += 1;
        if self.visits > MOST_VISITS || (value.is_null() && node.value["nullable"] == true) {
            return None;
        }
        node.members.iter().find_map(|(keyword, held)| self.keyword(node, keyword, held, value))
    }

    fn schema(&mut self, schema: &Value, value: &Value) -> Option<&'a str> {
        self.node(self.outline.node_of(schema)?, value)
    }

    fn keyword(&mut self, node: &Node<'a>, keyword: &'a str, held: &Value, value: &Value) -> Option<&'a str> {
        let outline = self.outline;
        let is_refused = match keyword {
            "$ref" => return self.node(&outline.nodes[outline.references().target_of(node)?], value),
            "allOf" => return held.as_array()?.iter().find_map(|branch| self.schema(branch, value)),
            "items" if !node.has("prefixItems") => {
                return value.as_array()?.iter().find_map(|item| self.schema(held, item));
            }
            "properties" => {
                return value.as_object()?.iter().find_map(|(key, member)| self.schema(held.get(key)?, member));
            }
            "additionalProperties" if *held == false && !node.has("patternProperties") => {
                value.as_object()?.keys().any(|key| node.value["properties"].get(key).is_none())
            }
            "anyOf" | "oneOf" => held.as_array()?.iter().all(|branch| self.schema(branch, value).is_some()),
            "type" => !Types::named(held)?.overlaps(Types::of(value)),
            "enum" if held.as_array()?.iter().any(|listed| is_listed_as(value, listed)) => false,
            _ if ASSERTIONS.contains(&keyword) && Types::constrained_by(keyword).overlaps(Types::of(value)) => {
                !jsonschema::draft202012::new(&json!({keyword: held})).ok()?.is_valid(value)
            }
            _ => false,
        };
        is_refused.then_some(keyword)
    }
}

/// Gemini lists an enum of numbers as strings.
fn is_listed_as(value: &Value, listed: &Value) -> bool {
    listed == value || (value.is_number() && listed.as_str() == Some(&value.to_string()))
}
