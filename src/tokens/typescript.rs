//! A tool as the TypeScript-like text that OpenAI puts in the prompt. The renderer is unpublished: this layout is fitted
//! to recorded bills.

use std::ptr;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::definition::{Definition, minified};

/// References may multiply a schema's size by this much. Past it they print as `any`, so that 26 definitions that each
/// use the next twice do not become 2^26.
const MOST_GROWTH: usize = 32;
/// No reference is inlined below this many levels, which bounds the stack.
const DEEPEST_REFERENCE: usize = 64;
/// Keywords that are billed, in a form that the recordings do not reveal.
const BOUNDS: [&str; 10] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
];

/// The text starts with the `;` that ends the previous tool, because that and a following `//` are one token. The counts
/// of tools then add up to the count of their list.
pub(super) fn render(definition: Definition) -> String {
    let root = definition.schema.unwrap_or(&Value::Null);
    let mut writer = Writer { root, text: ";\n\n".to_owned(), inlining: vec![root], allowance: None, depth: 0 };
    writer.comment(definition.description);
    writer.push(["type ", definition.name, " = ("]);
    let takes_arguments = properties(root).is_some() || root.get("$ref").is_some() || branches(root).is_some();
    if takes_arguments {
        writer.push(["_: "]);
        writer.annotations(root);
        writer.schema(root);
    }
    writer.push([") => any"]);
    writer.text
}

struct Writer<'a> {
    root: &'a Value,
    text: String,
    /// The targets of the references being inlined.
    inlining: Vec<&'a Value>,
    /// The bytes of schema that may still be inlined, worked out at the first reference.
    allowance: Option<usize>,
    depth: usize,
}

impl<'a> Writer<'a> {
    fn push<const N: usize>(&mut self, parts: [&str; N]) {
        self.text.extend(parts);
    }

    fn comment(&mut self, text: &str) {
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            self.push(["// ", line, "\n"]);
        }
    }

    fn annotations(&mut self, schema: &Value) {
        for text in ["title", "description"].iter().filter_map(|key| schema[key].as_str()) {
            self.comment(text);
        }
    }

    fn schema(&mut self, schema: &'a Value) {
        self.depth += 1;
        if let Some(target) = self.enter(schema) {
            self.annotations(target);
            self.schema(target);
            self.inlining.pop();
        } else if let Some(values) = schema["enum"].as_array() {
            self.joined(values, " | ", |writer, value| writer.push([&minified(value)]));
        } else if let Some(value) = schema.get("const") {
            self.push([&minified(value)]);
        } else {
            self.typed(schema);
        }
        self.depth -= 1;
    }

    /// Starts to inline what the schema refers to, unless that is missing, recursive or past the bounds.
    fn enter(&mut self, schema: &Value) -> Option<&'a Value> {
        let fragment = schema["$ref"].as_str()?.strip_prefix('#')?;
        let target = self.root.pointer(&percent_decode_str(fragment).decode_utf8().ok()?)?;
        let allowance = self.allowance.get_or_insert_with(|| MOST_GROWTH * minified(self.root).len());
        if *allowance == 0 || self.depth > DEEPEST_REFERENCE || self.inlining.iter().any(|&open| ptr::eq(open, target))
        {
            return None;
        }
        *allowance = allowance.saturating_sub(minified(target).len());
        self.inlining.push(target);
        Some(target)
    }

    fn typed(&mut self, schema: &'a Value) {
        let Some((branches, separator)) = branches(schema) else { return self.own_types(schema) };
        if let Some(properties) = properties(schema) {
            self.object(schema, properties);
            self.push([" & "]);
        }
        self.joined(branches, separator, |writer, branch| {
            writer.annotations(branch);
            writer.schema(branch);
        });
    }

    fn own_types(&mut self, schema: &'a Value) {
        let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
        // A list that repeats `object` must not repeat the properties, at every level.
        let mut seen = FxHashSet::default();
        let names =
            types.iter().map(|name| name.as_str().map(str::to_lowercase)).filter(|name| seen.insert(name.clone()));
        let has_one_type = types.len() == 1;
        self.joined(names, " | ", |writer, name| match (name.as_deref(), properties(schema)) {
            (Some("integer"), _) => writer.push(["number"]),
            (Some("array"), _) => {
                writer.annotations(&schema["items"]);
                writer.schema(&schema["items"]);
                writer.push(["[]"]);
            }
            (Some("object"), Some(properties)) => writer.object(schema, properties),
            (None, Some(properties)) if has_one_type => writer.object(schema, properties),
            (name, _) => writer.push([name.unwrap_or("any")]),
        });
    }

    fn joined<T>(&mut self, items: impl IntoIterator<Item = T>, separator: &str, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push([separator]);
            }
            write(self, item);
        }
    }

    fn object(&mut self, schema: &Value, properties: &'a Map<String, Value>) {
        let required: FxHashSet<_> =
            schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        self.push(["{\n"]);
        for (name, property) in properties {
            self.annotations(property);
            self.push([name, if required.contains(name.as_str()) { ": " } else { "?: " }]);
            self.schema(property);
            self.push([","]);
            self.trailing_comment(property);
            self.push(["\n"]);
        }
        self.push(["}"]);
    }

    fn trailing_comment(&mut self, property: &Value) {
        for key in ["default"].into_iter().chain(BOUNDS) {
            match property.get(key) {
                Some(Value::String(text)) => self.push([" // ", key, ": ", text]),
                Some(value) => self.push([" // ", key, ": ", &minified(value)]),
                None => {}
            }
        }
    }
}

fn properties(schema: &Value) -> Option<&Map<String, Value>> {
    schema["properties"].as_object().filter(|properties| !properties.is_empty())
}

fn branches(schema: &Value) -> Option<(&Vec<Value>, &'static str)> {
    [("anyOf", " | "), ("oneOf", " | "), ("allOf", " & ")]
        .into_iter()
        .find_map(|(key, separator)| Some((schema[key].as_array()?, separator)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::tokens::count;

    fn rendered(description: &str, schema: &Value) -> String {
        render(Definition { name: "find", description, schema: Some(schema) })
    }

    #[test]
    fn prints_prose_types_and_defaults_but_no_boilerplate() {
        let schema = json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "type": "object",
            "properties": {
                "query": {"type": "string", "title": "Query", "description": "Words to find."},
                "limit": {"type": ["integer", "null"], "default": 10, "maximum": 50},
                "sort": {"enum": ["new", "old"]},
                "near": {"type": "array", "items": {"$ref": "#/$defs/a%20place"}},
            },
            "required": ["query"],
            "additionalProperties": false,
            "$defs": {"a place": {"properties": {"id": {"anyOf": [{"const": 0}, {"type": "STRING"}]}}}},
        });
        let expected = ";\n\n// Find notes.\n// Slow.\ntype find = (_: {\n// Query\n// Words to find.\nquery: string,\n\
            limit?: number | null, // default: 10 // maximum: 50\nsort?: \"new\" | \"old\",\n\
            near?: {\nid?: 0 | string,\n}[],\n}) => any";
        assert_eq!(rendered("  Find notes.\n\n  Slow.", &schema), expected);
    }

    #[test]
    fn a_tool_without_properties_takes_no_argument() {
        for schema in [json!({"type": "object", "properties": {}}), json!(7), json!([])] {
            assert_eq!(rendered("", &schema), ";\n\ntype find = () => any");
        }
    }

    #[test]
    fn counts_of_tools_add_up_to_the_count_of_their_list() {
        let tools = [rendered("Find notes.", &json!({})), rendered("", &json!({})), rendered("Again.", &json!({}))];
        assert_eq!(tools.iter().map(|tool| count(tool)).sum::<usize>(), count(&tools.concat()));
    }

    #[test]
    fn recursive_and_dangling_references_print_as_any() {
        let schema = json!({"properties": {"parent": {"$ref": "#"}, "lost": {"$ref": "#/nowhere"}}});
        assert_eq!(rendered("", &schema), ";\n\ntype find = (_: {\nparent?: any,\nlost?: any,\n}) => any");
    }

    #[test]
    fn references_that_fan_out_or_chain_grow_the_text_by_a_bounded_factor() {
        for (levels, names) in [(26, &["left", "right"][..]), (5000, &["next"])] {
            let level = |index: usize| {
                let next = json!({"$ref": format!("#/$defs/{}", index + 1)});
                let properties: Map<_, _> = names.iter().map(|&name| (name.to_owned(), next.clone())).collect();
                (index.to_string(), json!({"properties": properties}))
            };
            let schema = json!({"$ref": "#/$defs/0", "$defs": (0..levels).map(level).collect::<Map<_, _>>()});
            assert!(rendered("", &schema).len() < MOST_GROWTH * minified(&schema).len());
        }
    }

    #[test]
    fn a_repeated_type_is_printed_once() {
        let schema = json!({"properties": {"tags": {"type": ["array", "ARRAY"], "items": {"type": "string"}}}});
        assert!(rendered("", &schema).contains("tags?: string[],"));
    }
}
