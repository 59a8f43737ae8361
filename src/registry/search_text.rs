//! The text by which a tool is found.

use serde_json::Value;

use super::enrichment::Enrichment;
use crate::schema::Outline;
use crate::tool::Tool;

const LABEL_KEYS: [&str; 2] = ["category", "tags"];
const EXAMPLE_KEYS: [&str; 4] = ["useCases", "use_cases", "use-cases", "phrasings"];

/// Whether a member of a tool, or of the wrapper around it, is for selection alone. No provider takes these.
pub(crate) fn is_enrichment(key: &str) -> bool {
    key == "requires" || LABEL_KEYS.contains(&key) || EXAMPLE_KEYS.contains(&key)
}

#[derive(Default, serde::Serialize)]
pub(crate) struct SearchText<'a> {
    pub name: &'a str,
    pub description: &'a str,
    /// Title, category and tags.
    pub labels: Vec<&'a str>,
    pub parameter_names: Vec<&'a str>,
    /// The parameters' descriptions and allowed values.
    pub parameter_text: Vec<&'a str>,
    /// Use cases and phrasings.
    pub examples: Vec<&'a str>,
    /// The queries of the runs that called it, oldest first.
    pub past_queries: Vec<&'a str>,
    pub requires: Vec<&'a str>,
    pub has_malformed_requires: bool,
}

impl<'a> SearchText<'a> {
    /// `element` is the tool with its wrapper, if it has one.
    pub fn of(tool: &Tool<'a>, element: &'a Value) -> Self {
        let description = tool.description().unwrap_or_default();
        let mut entry = Self { name: tool.name(), description, ..Self::default() };
        entry.labels.extend(tool.value()["title"].as_str().or(tool.value()["annotations"]["title"].as_str()));
        entry.read_enrichment(tool.value());
        if tool.entry_pointer() != tool.pointer() {
            entry.read_enrichment(element);
        }
        entry.read_parameters(tool.schema());
        entry
    }

    pub fn enrich(&mut self, enrichment: &'a Enrichment) {
        let Enrichment { tags, category, use_cases, phrasings, requires, generated: _ } = enrichment;
        self.labels.extend(category.iter().chain(tags).map(String::as_str));
        self.examples.extend(use_cases.iter().chain(phrasings).map(String::as_str));
        self.requires.extend(requires.iter().map(String::as_str));
    }

    fn read_enrichment(&mut self, object: &'a Value) {
        self.labels.extend(LABEL_KEYS.iter().flat_map(|key| one_or_many(&object[key])).filter_map(Value::as_str));
        self.examples.extend(EXAMPLE_KEYS.iter().flat_map(|key| one_or_many(&object[key])).filter_map(Value::as_str));
        for name in one_or_many(&object["requires"]) {
            self.requires.extend(name.as_str());
            self.has_malformed_requires |= !name.is_string();
        }
    }

    fn read_parameters(&mut self, schema: Option<&'a Value>) {
        for node in Outline::new(schema, "").nodes {
            if node.keyword == "properties" {
                self.parameter_names.push(node.name);
            }
            let values = ["enum", "const"].into_iter().filter_map(|keyword| node.get(keyword)).flat_map(one_or_many);
            self.parameter_text.extend(node.text("description").into_iter().chain(values.filter_map(Value::as_str)));
        }
    }
}

/// A copy of the tool's element of a tool list, fit to send.
pub(crate) fn without_enrichment(tool: &Tool, element: &Value) -> Value {
    let mut copy = element.clone();
    for pointer in ["", &tool.pointer()[tool.entry_pointer().len()..]] {
        if let Some(Value::Object(object)) = copy.pointer_mut(pointer) {
            object.retain(|key, _| !is_enrichment(key));
        }
    }
    copy
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}
