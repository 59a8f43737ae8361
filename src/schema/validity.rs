//! Whether a schema is valid and compiles, by the `jsonschema` crate.

use std::borrow::Cow;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, ValidationError, Validator};
use serde_json::Value;

use super::dialect::Dialect;
use super::outline::Outline;

const MOST_COMPILED_REFERENCES: usize = 1000;

/// The first fault of a schema.
#[derive(Clone, Debug)]
pub(crate) struct Invalid {
    /// From the schema's root.
    pub pointer: String,
    pub message: String,
    pub is_reference: bool,
    /// Regular expression engines disagree, so another may well take it.
    pub is_pattern: bool,
}

/// Compiles the usual metaschema, which the first check would otherwise wait for.
pub(crate) fn warm_up() {
    meets_metaschema(&Value::Bool(true), Dialect::Draft2020);
}

/// With `openapi`, types may be in capitals, as Gemini's `parameters` spells them.
pub(crate) fn check_validity(outline: &Outline<'_>, dialect: Dialect, openapi: bool) -> Result<(), Invalid> {
    let Some(root) = outline.root() else { return Ok(()) };
    let schema = if openapi { Cow::Owned(as_json_schema(root.value)) } else { Cow::Borrowed(root.value) };
    if !needs_compiling(outline) && meets_metaschema(&schema, dialect) {
        return Ok(());
    }
    compile(&schema, dialect).map(drop).map_err(|error| Invalid {
        pointer: error.instance_path().to_string(),
        is_reference: matches!(error.kind(), ValidationErrorKind::Referencing(_)),
        is_pattern: matches!(error.kind(), ValidationErrorKind::Format { format } if format == "regex"),
        message: describe(&error),
    })
}

/// Whether the schema accepts each instance, unless it does not compile.
pub(crate) fn accepts(outline: &Outline<'_>, instances: &[Value]) -> Option<Vec<bool>> {
    let validator = compile(outline.root()?.value, Dialect::of(outline)).ok()?;
    Some(instances.iter().map(|instance| validator.is_valid(instance)).collect())
}

/// Compiling costs three times the metaschema check, and finds more only in patterns and in references that the outline
/// could not follow. Along a chain of references its time is quadratic.
fn needs_compiling(outline: &Outline<'_>) -> bool {
    let references = outline.references();
    let has_pattern = || outline.nodes.iter().any(|node| node.has("pattern") || node.has("patternProperties"));
    references.links.len() <= MOST_COMPILED_REFERENCES && (!references.are_plain || has_pattern())
}

fn meets_metaschema(schema: &Value, dialect: Dialect) -> bool {
    match dialect {
        Dialect::Draft4 => jsonschema::draft4::meta::is_valid(schema),
        Dialect::Draft6 => jsonschema::draft6::meta::is_valid(schema),
        Dialect::Draft7 => jsonschema::draft7::meta::is_valid(schema),
        Dialect::Draft2019 => jsonschema::draft201909::meta::is_valid(schema),
        Dialect::Draft2020 | Dialect::Unknown => jsonschema::draft202012::meta::is_valid(schema),
    }
}

/// Building checks the schema against its metaschema first, and then finds dangling references and bad patterns.
pub(super) fn compile(schema: &Value, dialect: Dialect) -> Result<Validator, ValidationError<'static>> {
    let draft = match dialect {
        Dialect::Draft4 => Draft::Draft4,
        Dialect::Draft6 => Draft::Draft6,
        Dialect::Draft7 => Draft::Draft7,
        Dialect::Draft2019 => Draft::Draft201909,
        Dialect::Draft2020 | Dialect::Unknown => Draft::Draft202012,
    };
    jsonschema::options().offline().with_draft(draft).should_validate_formats(false).build(schema)
}

/// The value itself, if it is short.
pub(super) fn describe_value(value: &Value) -> String {
    let shown = if value.is_object() { "this object".to_owned() } else { value.to_string() };
    if shown.len() > 60 { "this value".to_owned() } else { shown }
}

fn describe(error: &ValidationError<'_>) -> String {
    let shown = describe_value(error.instance());
    match (error.kind(), error.instance_path().as_str().rsplit('/').next()) {
        (ValidationErrorKind::AnyOf { .. }, Some("type")) => format!("{shown} is not a JSON Schema type"),
        (ValidationErrorKind::AnyOf { .. }, Some(keyword)) => format!("{shown} is not a valid `{keyword}`"),
        (ValidationErrorKind::Format { format }, _) if format == "regex" => {
            format!("{shown} is a pattern that some validators cannot compile")
        }
        _ => error.masked_with(shown).to_string(),
    }
}

/// Gemini's JSON writes types in capitals and may write 64-bit counts as strings.
pub(crate) fn as_json_schema(schema: &Value) -> Value {
    let mut copy = schema.clone();
    let outline = Outline::new(Some(schema), "");
    for node in &outline.nodes {
        let Some(members) = copy.pointer_mut(&outline.pointer(node)).and_then(Value::as_object_mut) else { continue };
        for (keyword, value) in members {
            match (keyword.as_str(), value.as_str()) {
                ("type", Some(name)) => *value = name.to_lowercase().into(),
                (_, Some(count)) if keyword.starts_with("min") || keyword.starts_with("max") => {
                    *value = count.parse::<u64>().map_or_else(|_| count.into(), Value::from);
                }
                _ => {}
            }
        }
    }
    copy
}
