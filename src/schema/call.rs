//! Checking a call's arguments against a tool's schema.

use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use super::dialect::Dialect;
use super::instance::refusing_keyword;
use super::outline::Outline;
use super::validity::{compile, describe_value};
use crate::text::pointer;

const MOST_FAULTS: usize = 10;

pub(crate) struct CallChecker {
    schema: Value,
    /// `None` if the schema does not compile.
    validator: Option<Validator>,
}

impl CallChecker {
    pub fn new(schema: &Value) -> Self {
        let validator = compile(schema, Dialect::of(&Outline::new(Some(schema), ""))).ok();
        Self { schema: schema.clone(), validator }
    }

    /// The first faults, in words. A schema that does not compile is held to the parts of it that can be judged.
    pub fn faults(&self, arguments: &Value) -> Vec<String> {
        let Some(validator) = &self.validator else {
            let outline = Outline::new(Some(&self.schema), "");
            let keyword = outline.root().and_then(|root| refusing_keyword(&outline, root, arguments));
            return Vec::from_iter(keyword.map(|keyword| format!("they do not meet a `{keyword}` of the schema")));
        };
        let in_words = |error: ValidationError<'_>| {
            let fault = error.masked_with(describe_value(error.instance()));
            error
                .instance_path()
                .as_str()
                .strip_prefix('/')
                .map_or_else(|| fault.to_string(), |at| format!("{at}: {fault}"))
        };
        validator
            .iter_errors(arguments)
            .filter(|error| !self.is_nullable(error))
            .take(MOST_FAULTS)
            .map(in_words)
            .collect()
    }

    /// Servers that are made from OpenAPI take a null where the schema says `nullable`.
    fn is_nullable(&self, error: &ValidationError<'_>) -> bool {
        let subschema = pointer::parent(error.schema_path().as_str()).and_then(|at| self.schema.pointer(at));
        error.instance().is_null() && subschema.is_some_and(|subschema| subschema["nullable"] == true)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_each_fault_and_takes_a_null_that_is_nullable() {
        let properties = json!({"n": {"type": "integer"}, "due": {"$ref": "#/$defs/day"}, "to": {"type": "string"}});
        let day = json!({"type": "string", "nullable": true});
        let checker = CallChecker::new(&json!({"properties": properties, "required": ["n"], "$defs": {"day": day}}));
        assert_eq!(checker.faults(&json!({"n": 1, "due": null})), [""; 0]);
        let mut faults = checker.faults(&json!({"to": null}));
        faults.sort();
        assert_eq!(faults, [r#""n" is a required property"#, r#"to: null is not of type "string""#]);
    }

    #[test]
    fn a_schema_that_does_not_compile_still_counts() {
        let checker = CallChecker::new(&json!({"properties": {"id": {"pattern": "("}}, "required": ["id"]}));
        assert_eq!(checker.faults(&json!({"id": "7"})), [""; 0]);
        assert_eq!(checker.faults(&json!({})), ["they do not meet a `required` of the schema"]);
    }
}
