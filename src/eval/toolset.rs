//! The tools on one side of the comparison.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use crate::model::chat::Function;
use crate::project::Failure;
use crate::schema::{self, Outline};
use crate::tool::{Envelope, Tool};

#[derive(Default)]
pub(crate) struct Toolset<'a> {
    pub(super) tools: Vec<Tool<'a>>,
    /// The same, as a model is offered them.
    pub(super) functions: Vec<Function<'a>>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> Toolset<'a> {
    /// A tool that is there twice counts once. Two different tools cannot share a name.
    pub fn new(tools: impl IntoIterator<Item = Tool<'a>>) -> Result<Self, Failure> {
        let mut set = Self::default();
        for tool in tools {
            let (name, description) = (tool.name(), tool.description());
            match set.tool(name) {
                Some(first) if (first.description(), first.schema()) == (description, tool.schema()) => continue,
                Some(_) => {
                    return Err(Failure::new(format!("two tools are named `{name}`; give the paths of one list")));
                }
                None => set.indices.insert(name, set.tools.len()),
            };
            let parameters = match tool.schema() {
                Some(schema) if tool.envelope() == Envelope::GeminiOpenApi => schema::as_json_schema(schema),
                Some(schema) => schema.clone(),
                None => json!({"type": "object", "properties": {}}),
            };
            set.functions.push(Function { name, description, parameters, is_strict: tool.is_strict() });
            set.tools.push(tool);
        }
        Ok(set)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        json!(self.functions) == json!(other.functions)
    }

    pub(super) fn tool(&self, name: &str) -> Option<&Tool<'a>> {
        self.indices.get(name).map(|&index| &self.tools[index])
    }

    pub(super) fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.indices.get(name).map(|&index| &self.functions[index])
    }

    pub(super) fn is_valid_call(&self, name: &str, arguments: &Value) -> bool {
        self.function(name).is_some_and(|function| arguments.is_object() && accepts(&function.parameters, arguments))
    }

    /// Whether each plain value suits its parameter. A task may name only a part of the call, or of an object in it.
    pub(super) fn takes_values(&self, name: &str, arguments: &Map<String, Value>) -> bool {
        let keywords = self.function(name).and_then(|function| function.parameters.as_object()).into_iter().flatten();
        let per_value =
            keywords.filter(|(key, _)| ["$schema", "$defs", "definitions", "properties"].contains(&key.as_str()));
        let plain = arguments.iter().filter(|(_, value)| value.is_string() || value.is_number() || value.is_boolean());
        let owned = |(key, value): (&String, &Value)| (key.clone(), value.clone());
        accepts(&per_value.map(owned).collect(), &plain.map(owned).collect())
    }
}

/// A schema that does not compile refuses nothing.
fn accepts(schema: &Value, instance: &Value) -> bool {
    schema::accepts(&Outline::new(Some(schema), ""), std::slice::from_ref(instance)).is_none_or(|verdicts| verdicts[0])
}
