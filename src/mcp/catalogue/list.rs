//! One server's tools.

use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::mcp::object::Object;
use crate::mcp::proxy::Treatment;
use crate::schema::CallChecker;

#[derive(Default)]
pub(in crate::mcp) struct ToolList {
    /// As the server wrote them.
    texts: Vec<String>,
    /// The first of each name.
    pub(super) tools: Vec<Listed>,
    compressed: OnceLock<Vec<String>>,
}

pub(super) struct Listed {
    pub name: String,
    pub is_read_only: bool,
    /// Its place among the texts.
    position: usize,
    /// What is searched. It always has a schema.
    pub value: Value,
    checker: OnceLock<CallChecker>,
}

impl ToolList {
    pub fn new(texts: &[String]) -> Self {
        let (mut tools, mut indices) = (Vec::<Listed>::new(), HashMap::new());
        for (position, text) in texts.iter().enumerate() {
            let tool = Object::parse(text).unwrap_or_default();
            let Some(name) = tool.text("name") else { continue };
            let is_read_only = tool.object("annotations").is_true("readOnlyHint");
            let index = *indices.entry(name.clone()).or_insert(tools.len());
            if let Some(first) = tools.get_mut(index) {
                // There is no telling which of the two a call would run.
                first.is_read_only &= is_read_only;
                continue;
            }
            let outline = |_| json!({"name": name, "description": tool.text("description")});
            let mut value: Value = serde_json::from_str(text).unwrap_or_else(outline);
            if !value["inputSchema"].is_object() {
                value["inputSchema"] = json!({"type": "object"});
            }
            tools.push(Listed { name, is_read_only, position, value, checker: OnceLock::new() });
        }
        Self { texts: texts.to_vec(), tools, compressed: OnceLock::new() }
    }

    pub fn is_of(&self, texts: &[String]) -> bool {
        self.texts == texts
    }

    #[cfg(feature = "http")]
    pub fn schema_of(&self, name: &str) -> Option<&Value> {
        self.tools.iter().find(|tool| tool.name == name).map(|tool| &tool.value["inputSchema"])
    }

    pub(super) fn original(&self, tool: &Listed) -> &str {
        &self.texts[tool.position]
    }

    /// The tool as `--fix` leaves it in the whole list.
    pub(super) fn compressed(&self, tool: &Listed, treatment: &Treatment) -> &str {
        &self.compressed.get_or_init(|| treatment.compressed(&self.texts))[tool.position]
    }
}

impl Listed {
    /// What is wrong with the arguments by the original schema.
    pub fn faults(&self, arguments: &Value) -> Vec<String> {
        let schema = &self.value["inputSchema"];
        self.checker.get_or_init(|| CallChecker::new(schema)).faults(arguments)
    }
}
