//! One tool definition, whatever envelope it comes in.

use serde_json::Value;

use super::envelope::Envelope;
use super::provider::Provider;
use crate::text::{member, pointer};

/// A tool definition, borrowed from the value in which it was found.
#[derive(Clone, Debug)]
pub(crate) struct Tool<'a> {
    pub(super) value: &'a Value,
    pub(super) pointer: String,
    pub(super) envelope: Envelope,
    /// Where the input schema sits, relative to the tool.
    pub(super) schema_pointer: &'static str,
}

impl<'a> Tool<'a> {
    /// Takes the place of a tool for an entry of a tool list that is none.
    pub(super) fn stand_in(value: &'a Value, pointer: String) -> Self {
        Self { value, pointer, envelope: Envelope::Bare, schema_pointer: "/parameters" }
    }

    /// The object that holds the name.
    pub fn value(&self) -> &'a Value {
        self.value
    }

    /// Where [`Self::value`] sits in the value that was searched.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// Where the tool's element of a tool list sits, with the wrapper that Chat and Bedrock put around it.
    pub fn entry_pointer(&self) -> &str {
        match self.pointer.rsplit_once('/') {
            Some((entry, _)) if self.envelope.is_wrapped() => entry,
            _ => &self.pointer,
        }
    }

    /// Where the list that holds the tool sits, unless the tool is the whole document.
    pub fn list_pointer(&self) -> Option<&str> {
        self.entry_pointer().rsplit_once('/').map(|(list, _)| list)
    }

    /// The same tool after a rewrite of its value.
    pub fn with_value<'b>(&self, value: &'b Value) -> Tool<'b> {
        Tool { value, pointer: self.pointer.clone(), envelope: self.envelope, schema_pointer: self.schema_pointer }
    }

    pub fn envelope(&self) -> Envelope {
        self.envelope
    }

    pub fn name(&self) -> &'a str {
        self.field("name").as_str().unwrap_or_default()
    }

    /// The description that the model reads.
    pub fn description(&self) -> Option<&'a str> {
        self.field(&self.description_pointer()[1..]).as_str()
    }

    /// Where the description sits, relative to the tool.
    pub fn description_pointer(&self) -> &'static str {
        if self.envelope == Envelope::VsCode { "/modelDescription" } else { "/description" }
    }

    /// The input schema as written, which in a faulty tool need not be an object.
    pub fn schema(&self) -> Option<&'a Value> {
        pointer::get(self.value, self.schema_pointer).filter(|schema| !schema.is_null())
    }

    /// Where the input schema sits, relative to the tool.
    pub fn schema_pointer(&self) -> &'static str {
        self.schema_pointer
    }

    /// The same tool with the schema of its result in place of its input schema, if it has one.
    pub fn output(&self) -> Option<Self> {
        let places: &[&str] = match self.envelope {
            Envelope::Mcp => &["/outputSchema"],
            Envelope::OpenAiResponses => &["/output_schema"],
            Envelope::GeminiOpenApi => &["/response", "/responseJsonSchema", "/response_json_schema"],
            Envelope::GeminiJsonSchema => &["/responseJsonSchema", "/response_json_schema"],
            _ => &[],
        };
        let schema_pointer = places.iter().find(|place| self.field(&place[1..]).is_object())?;
        Some(Self { schema_pointer, ..self.clone() })
    }

    pub fn is_strict(&self) -> bool {
        // YAML 1.1 readers such as PyYAML take these words for `true`.
        let is_yes = |word: &str| ["yes", "on"].iter().any(|yes| word.eq_ignore_ascii_case(yes));
        let strict = self.field("strict");
        *strict == true || strict.as_str().is_some_and(is_yes)
    }

    /// Whether the server may turn the tool strict by itself, as OpenAI Responses does unless told not to.
    pub fn may_become_strict(&self) -> bool {
        self.envelope == Envelope::OpenAiResponses && *self.field("strict") != false
    }

    /// Whether the tool stays out of the prompt until the model searches for it.
    pub fn is_deferred(&self) -> bool {
        *self.field("defer_loading") == true
    }

    /// The provider that the envelope belongs to, where it tells.
    pub fn provider(&self) -> Option<Provider> {
        match self.envelope {
            Envelope::Bare if self.is_strict() => Some(Provider::OpenAi),
            envelope => envelope.provider(),
        }
    }

    fn field(&self, key: &str) -> &'a Value {
        self.value.as_object().and_then(|members| member(members, key)).unwrap_or(&Value::Null)
    }
}
