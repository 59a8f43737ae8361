//! Telling a tool, and its envelope, from an object's shape and place.

use serde_json::{Map, Value};

use super::apis::{ApiShape, is_function_key};
use super::envelope::Envelope;
use crate::schema::Types;

/// What surrounds an object.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings<'a> {
    /// The key of the object, or of the array that it is in. Empty at the top.
    pub key: &'a str,
    /// The object that has that key.
    pub holder: Option<&'a Map<String, Value>>,
}

impl Envelope {
    /// The envelope of an object that is a tool if it has a name, and the pointer from it to its input schema.
    pub(super) fn of(object: &Map<String, Value>, place: Surroundings<'_>) -> Option<(Self, &'static str)> {
        let has = |key: &str| object.contains_key(key);
        if place.key == "toolSpec" {
            return Some((Self::Bedrock, "/inputSchema/json"));
        }
        if has("modelDescription") && (has("inputSchema") || place.key == "languageModelTools") {
            return Some((Self::VsCode, "/inputSchema"));
        }
        if let Some(schema) = object.get("inputSchema") {
            return Some(if is_wrapper(schema) {
                (Self::Bare, "/inputSchema/json")
            } else {
                (Self::Mcp, "/inputSchema")
            });
        }
        let by_schema_key = [
            (Self::Anthropic, "/input_schema"),
            (Self::GeminiJsonSchema, "/parametersJsonSchema"),
            (Self::GeminiJsonSchema, "/parameters_json_schema"),
        ];
        let named = by_schema_key.into_iter().find(|(_, pointer)| has(&pointer[1..]));
        named.or_else(|| Some((Self::of_function(object, place)?, "/parameters")))
    }

    /// `parameters` is a common key, so it takes a schema under it or a provider's envelope around it.
    fn of_function(object: &Map<String, Value>, place: Surroundings<'_>) -> Option<Self> {
        let parameters = object.get("parameters").unwrap_or(&Value::Null);
        let has_schema = is_object_schema(parameters);
        let is_function = |object: &Map<String, Value>| object.get("type").is_some_and(|kind| kind == "function");
        let may_have_schema = parameters.is_null() || parameters.is_object();
        let has_only_known_keys = || may_have_schema && object.keys().all(|key| is_function_key(key));
        // APIs gain keys, so a function in its usual place is a tool whatever else it has.
        let is_flat_function = || match place.key {
            _ if has_schema => true,
            "tools" => may_have_schema && !object.contains_key("function") && !object.contains_key("arguments"),
            "" => object.get("parameters").is_some_and(Value::is_null) || has_only_known_keys(),
            _ => false,
        };
        match place.key {
            "functionDeclarations" | "function_declarations" => Some(Self::GeminiOpenApi),
            "function"
                if !object.contains_key("arguments") && (has_schema || place.holder.is_some_and(is_function)) =>
            {
                Some(Self::OpenAiChat)
            }
            "functions" if has_schema || (has_only_known_keys() && place.holder.is_some_and(has_legacy_functions)) => {
                Some(Self::OpenAiLegacy)
            }
            _ if is_function(object) && is_flat_function() => {
                let api = place.holder.and_then(ApiShape::of);
                let is_gemini = api.is_some_and(|api| api.takes.contains(&Self::GeminiInteractions));
                Some(if is_gemini { Self::GeminiInteractions } else { Self::OpenAiResponses })
            }
            _ if has_schema && parameters["type"] == "OBJECT" => Some(Self::GeminiOpenApi),
            _ => has_schema.then_some(Self::Bare),
        }
    }
}

/// Whether an object looks like a tool. If so, it loses all that is not needed to find it and to check its list.
pub(crate) fn fold(object: &mut Value) -> bool {
    const SCHEMA_KEYS: [&str; 5] =
        ["inputSchema", "input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema"];
    let has_schema = |key: &&str| is_object_schema(&object[*key]) || is_wrapper(&object[*key]);
    if !object["name"].is_string() || !SCHEMA_KEYS.iter().any(has_schema) {
        return false;
    }
    // A provider limits what the strict tools of one request hold in all.
    let may_be_strict = !matches!(object["strict"], Value::Null | Value::Bool(false));
    for member in object.as_object_mut().filter(|_| !may_be_strict).into_iter().flat_map(Map::values_mut) {
        *member = match &*member {
            Value::Array(_) => Value::Array(Vec::new()),
            Value::Object(_) if is_wrapper(member) => Value::from_iter([("json", Map::new())]),
            Value::Object(_) if member["type"] == "OBJECT" => Value::from_iter([("type", "OBJECT")]),
            Value::Object(_) if is_object_schema(member) => Value::from_iter([("type", "object")]),
            Value::Object(_) => Map::new().into(),
            _ => continue,
        };
    }
    true
}

/// Whether the value is the object in which Bedrock keeps a schema.
fn is_wrapper(value: &Value) -> bool {
    value.as_object().is_some_and(|members| members.len() == 1 && members.contains_key("json"))
}

fn has_legacy_functions(holder: &Map<String, Value>) -> bool {
    // A few are enough to tell, and looking at all of them for each one would be quadratic.
    let first_few = holder["functions"].as_array().into_iter().flatten().take(16);
    holder.contains_key("messages") || first_few.map(|function| &function["parameters"]).any(is_object_schema)
}

fn is_object_schema(value: &Value) -> bool {
    match (value["type"].as_str(), value["properties"].as_object()) {
        (Some(kind), _) if kind.eq_ignore_ascii_case("object") => true,
        // A recorded call can have an argument named `properties` too.
        (_, Some(properties)) => {
            properties.values().all(|property| property.is_object() || property.is_boolean())
                && (properties.is_empty() || properties.values().any(reads_as_schema))
        }
        _ => false,
    }
}

fn reads_as_schema(value: &Value) -> bool {
    Types::named(&value["type"]).is_some()
        || value.as_object().is_some_and(Map::is_empty)
        || ["description", "$ref"].iter().any(|keyword| value[keyword].is_string())
        || ["enum", "anyOf", "oneOf", "allOf"].iter().any(|keyword| value[keyword].is_array())
}
