//! The verifier is handed rewrites that no rule makes, to show that it can fail.

use serde_json::{Value, json};

use super::read_back::Intended;
use crate::tool::Level::{self, Lossless, Standard, Unsafe};
use crate::tool::{self, Inspected};

fn verify_tools(old: &Value, new: &Value, level: Level) -> Result<(), String> {
    let tool = tool::find(old).remove(0);
    let limits = tool.limits(&[]);
    super::tool(&Inspected::new(tool.clone(), &limits), &Inspected::new(tool.with_value(new), &limits), level)
}

fn verify(old: &Value, new: &Value, level: Level) -> Result<(), String> {
    verify_tools(&json!({"name": "t", "inputSchema": old}), &json!({"name": "t", "inputSchema": new}), level)
}

#[track_caller]
fn refused(old: Value, new: Value, level: Level, expected: &str) {
    let fault = verify(&old, &new, level).expect_err("the rewrite passed");
    assert!(fault.contains(expected), "{fault}");
}

fn with_property(schema: Value) -> Value {
    json!({"type": "object", "properties": {"a": schema}})
}

#[test]
fn a_lost_enum_value() {
    let (old, new) = (with_property(json!({"enum": ["x", "y"]})), with_property(json!({"enum": ["x"]})));
    refused(old, new, Unsafe, "`enum` would change at /inputSchema/properties/a");
}

#[test]
fn a_renamed_parameter() {
    refused(json!({"properties": {"address": {}}}), json!({"properties": {"addr": {}}}), Unsafe, "`properties`");
}

#[test]
fn reordered_properties() {
    refused(
        json!({"properties": {"a": {}, "b": {}}}),
        json!({"properties": {"b": {}, "a": {}}}),
        Unsafe,
        "`properties`",
    );
}

#[test]
fn a_dropped_required_entry() {
    refused(json!({"required": ["a", "b"]}), json!({"required": ["a"]}), Unsafe, "`required` would change");
    refused(json!({"required": ["a"]}), json!({}), Unsafe, "`required` would be lost");
}

#[test]
fn a_changed_type_or_bound() {
    refused(json!({"type": "integer"}), json!({"type": "number"}), Unsafe, "a type would change");
    refused(json!({"minLength": 1}), json!({}), Unsafe, "`minLength`");
    refused(
        json!({"additionalProperties": {"type": "integer"}}),
        json!({}),
        Unsafe,
        "a type would change at /inputSchema/additionalProperties",
    );
}

#[test]
fn only_the_range_of_safe_integers_may_go() {
    let (bounded, free) = (json!({"type": "integer", "maximum": (1_u64 << 53) - 1}), json!({"type": "integer"}));
    assert_eq!(verify(&bounded, &free, Standard), Ok(()));
    refused(bounded.clone(), free.clone(), Lossless, "`maximum` would be lost");
    refused(free.clone(), bounded.clone(), Unsafe, "would be added");
    refused(json!({"type": "integer", "maximum": 1_u64 << 53}), free.clone(), Unsafe, "`maximum`");
    refused(json!({"type": "integer", "minimum": (1_u64 << 53) - 1}), free.clone(), Unsafe, "`minimum`");
    refused(json!({"not": bounded}), json!({"not": free}), Unsafe, "`maximum`");
    let other = json!({"minimum": 1e16});
    refused(json!({"oneOf": [bounded, other]}), json!({"oneOf": [free, other]}), Unsafe, "`maximum`");
}

#[test]
fn a_pattern_that_says_more_than_its_format() {
    let time = |pattern: &str| json!({"format": "date-time", "pattern": pattern});
    let (any_zone, utc, bare) =
        (time(r"^[\d-]+T[\d:.]+(Z|[+-][\d:]+)$"), time(r"^[\d-]+T[\d:.]+Z$"), json!({"format": "date-time"}));
    assert_eq!((verify(&any_zone, &bare, Standard), verify(&utc, &time("Z$"), Standard)), (Ok(()), Ok(())));
    refused(any_zone.clone(), bare.clone(), Lossless, "`pattern` would be lost");
    refused(json!({"not": any_zone}), json!({"not": bare}), Unsafe, "`pattern` would be lost");
    refused(any_zone, time("Z$"), Unsafe, "`pattern` would change");
    refused(utc, bare, Unsafe, "`pattern` would be lost");
    refused(json!({"format": "uuid", "pattern": "^.{14}4"}), json!({"format": "uuid"}), Unsafe, "`pattern`");
    refused(json!({"pattern": "."}), json!({}), Unsafe, "`pattern`");
}

#[test]
fn edited_data() {
    refused(json!({"const": {"title": "x"}}), json!({"const": {}}), Unsafe, "`enum` would change");
}

#[test]
fn a_dangling_reference() {
    let uses = json!({"a": {"$ref": "#/$defs/A"}});
    refused(
        json!({"properties": uses, "$defs": {"A": {"type": "string"}}}),
        json!({"properties": uses}),
        Unsafe,
        "would",
    );
    let unused = |target: &str| json!({"$defs": {"A": {"$ref": "#/$defs/B"}, target: {}}});
    refused(unused("B"), unused("C"), Unsafe, "a reference would dangle");
}

#[test]
fn an_opened_object() {
    let (closed, open) = (json!({"type": "object", "additionalProperties": false}), json!({"type": "object"}));
    assert_eq!(verify(&closed, &open, Standard), Ok(()));
    refused(closed.clone(), open.clone(), Lossless, "must stay closed");
    refused(open.clone(), closed.clone(), Unsafe, "would be closed");
    let other = json!({"type": "object", "required": ["b"]});
    refused(json!({"oneOf": [closed, other]}), json!({"oneOf": [open, other]}), Unsafe, "must stay closed");
    for keyword in ["not", "if", "contains"] {
        let by_reference = |target: &Value| json!({keyword: {"$ref": "#/$defs/A"}, "$defs": {"A": target}});
        refused(by_reference(&closed), by_reference(&open), Unsafe, "must stay closed");
    }
}

#[test]
fn keywords_merged_out_of_their_scope() {
    let old = json!({"properties": {"a": {}}, "allOf": [{"additionalProperties": {"type": "string"}}]});
    refused(
        old,
        json!({"properties": {"a": {}}, "additionalProperties": {"type": "string"}}),
        Unsafe,
        "`additionalProperties`",
    );
    let old = json!({"anyOf": [{"type": "integer", "minimum": 5}, {"type": "number"}]});
    refused(old, json!({"type": "number", "minimum": 5}), Unsafe, "would");
    refused(json!({"oneOf": [{"const": 1}, {"enum": [1, 2]}]}), json!({"enum": [1, 1, 2]}), Unsafe, "would");
}

#[test]
fn a_dialect_that_mattered() {
    let new = json!({"$ref": "#/definitions/A", "maxLength": 2, "definitions": {"A": {}}});
    let mut old = new.clone();
    old["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    refused(old, new, Unsafe, "`$schema` would go");
}

#[test]
fn a_lost_rule_or_default() {
    let described = |text: &str| with_property(json!({"description": text}));
    let (old, new) = (described("The file's content. Do not base64-encode it."), described("The file's content."));
    assert_eq!(verify(&old, &new, Unsafe), Ok(()));
    refused(old, new, Standard, "Do not base64-encode it");
    refused(with_property(json!({"default": 30})), described("Seconds to wait."), Standard, "stated nowhere");
    refused(with_property(json!({"default": 30})), described("Default: 30."), Lossless, "stated nowhere");
}

#[test]
fn a_line_that_moved_to_its_parameter_keeps_its_condition_and_its_rule() {
    let tool = |text: &str, heat: &str, fan: &str| {
        let properties = json!({"heat": {"description": heat}, "must_turn": {"description": fan}});
        json!({"name": "t", "description": text, "inputSchema": {"properties": properties}})
    };
    let old = tool("Bake.\nArgs:\n  heat: If set, warms the oven\n  must_turn: Trays to rotate", "", "");
    assert_eq!(verify_tools(&old, &tool("Bake.", "If set, warms the oven", "Trays to rotate"), Standard), Ok(()));
    let fault = verify_tools(&old, &tool("Bake.", "Warms the oven", "Trays to rotate"), Standard).unwrap_err();
    assert!(fault.contains("\"If\""), "{fault}");
}

#[test]
fn a_changed_envelope() {
    let tool = |name: &str, title: &str| json!({"name": name, "title": title, "inputSchema": {}});
    for new in [tool("get_usr", "User"), tool("get_user", "")] {
        assert!(verify_tools(&tool("get_user", "User"), &new, Unsafe).unwrap_err().contains("beside the schema"));
    }
}

#[test]
fn a_schema_that_the_provider_would_refuse() {
    let strict = |schema| json!({"type": "function", "name": "t", "strict": true, "parameters": schema});
    let old = strict(json!({"type": "object", "properties": {}, "additionalProperties": false}));
    let fault = verify_tools(&old, &strict(json!({"type": "object", "properties": {}})), Unsafe).unwrap_err();
    assert!(fault.contains("the provider would refuse an object without"), "{fault}");
}

#[test]
fn a_schema_that_is_no_longer_valid() {
    refused(json!({"title": "A"}), json!({"title": 5}), Unsafe, "would be invalid");
}

#[test]
fn text_that_reads_back_otherwise() {
    let old = json!({"first": 1, "tool": {"a": 1, "b": 2, "c": 3}});
    let intended = json!({"a": 1, "b": 2});
    let reads_back = |new| Intended::new(&old, [(&old["tool"], &intended)]).is(&new);
    assert!(reads_back(json!({"first": 1, "tool": {"a": 1, "b": 2}})));
    assert!(!reads_back(json!({"first": 1, "tool": {"b": 2, "a": 1}})));
    assert!(!reads_back(json!({"first": 2, "tool": {"a": 1, "b": 2}})));
}
