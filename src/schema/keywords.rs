//! What each keyword holds.

/// Where a keyword keeps subschemas.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    /// One subschema, or an array of them.
    Schemas,
    /// An object of subschemas by name.
    NamedSchemas,
    /// A value that is data, however much it looks like a schema.
    Data,
}

/// `None` for a keyword that no dialect defines.
pub(crate) fn holds(keyword: &str) -> Option<Holds> {
    Some(match keyword {
        "properties" | "patternProperties" | "dependentSchemas" | "dependencies" => Holds::NamedSchemas,
        _ if is_definitions(keyword) => Holds::NamedSchemas,
        "items"
        | "prefixItems"
        | "additionalItems"
        | "unevaluatedItems"
        | "contains"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "propertyNames"
        | "anyOf"
        | "oneOf"
        | "allOf"
        | "not"
        | "if"
        | "then"
        | "else" => Holds::Schemas,
        "type" | "description" | "required" | "enum" | "const" | "default" | "title" | "examples" | "example"
        | "format" | "pattern" | "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf"
        | "minLength" | "maxLength" | "minItems" | "maxItems" | "uniqueItems" | "minContains" | "maxContains"
        | "minProperties" | "maxProperties" | "dependentRequired" | "deprecated" | "readOnly" | "writeOnly"
        | "contentEncoding" | "contentMediaType" | "nullable" | "propertyOrdering" | "$schema" | "$id" | "$ref"
        | "$comment" | "$anchor" | "$dynamicRef" | "$dynamicAnchor" | "$recursiveRef" | "$recursiveAnchor"
        | "$vocabulary" => Holds::Data,
        _ => return None,
    })
}

pub(crate) fn is_definitions(keyword: &str) -> bool {
    matches!(keyword, "$defs" | "definitions")
}

pub(crate) fn is_combinator(keyword: &str) -> bool {
    matches!(keyword, "anyOf" | "oneOf" | "allOf")
}

/// Whether a keyword only says something about a schema, and decides nothing about a call.
pub(crate) fn is_annotation(keyword: &str) -> bool {
    matches!(keyword, "description" | "title" | "default" | "examples" | "example" | "$comment")
}
