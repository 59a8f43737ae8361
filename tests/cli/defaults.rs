//! Defaults that contradict their description or their schema.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Checks that exactly the conflicting parameters are reported, and that a fix leaves their defaults.
fn check(conflicting: Vec<Value>, agreeing: Vec<Value>) {
    let all: Vec<_> = conflicting.iter().chain(&agreeing).collect();
    let properties: serde_json::Map<_, _> =
        all.iter().enumerate().map(|(n, &schema)| (format!("p{n}"), schema.clone())).collect();
    let definitions = json!({"Crust": {"enum": ["soft", "hard"]}, "Loop": {"$ref": "#/$defs/Loop"}});
    let tool =
        json!({"name": "bake", "inputSchema": {"type": "object", "properties": properties, "$defs": definitions}});
    let sandbox = Sandbox::with(&[("a.json", &tool.to_string())]);
    let report = sandbox.run("--format json").json();
    let findings = report["findings"].as_array().unwrap();
    sandbox.run("--fix");
    let fixed: Value = serde_json::from_str(&sandbox.read("a.json")).unwrap();
    let is_wrong = |(n, schema): &(usize, &Value)| {
        let at = format!("/inputSchema/properties/p{n}/default");
        let is_reported =
            findings.iter().any(|finding| finding["rule"] == "conflicting-default" && finding["pointer"] == at);
        is_reported != (*n < conflicting.len()) || (is_reported && fixed.pointer(&at) != Some(&schema["default"]))
    };
    let wrong: Vec<_> = all.into_iter().enumerate().filter(is_wrong).map(|(_, schema)| schema.to_string()).collect();
    assert_eq!(wrong, [""; 0]);
    assert_ne!(fixed, tool);
}

fn told(description: &str, default: impl Into<Value>) -> Value {
    json!({"description": description, "default": default.into()})
}

#[test]
fn a_default_is_held_against_its_description() {
    let order = |description| json!({"enum": ["asc", "desc", "name"], "description": description, "default": "desc"});
    let conflicting = vec![
        told("Loaves. Defaults to 10.", 20),
        told("Loaves (default: 10, max: 100)", 100),
        told("Loaves (default 10)", 1),
        told("The default value is 0.5", 0.7),
        told("10 by default.", 20),
        told("Defaults to 10 loaves if omitted.", 20),
        told("Default is 30 seconds.", 60),
        told("The default proofing time is 30s.", 60),
        told("**Default:** `1,000`", 100),
        told("Slice it. Default=True", false),
        told("The baker's branch, defaults to 'main'.", "master"),
        told("Default: main.", "master"),
        order("Order: asc (default) or desc."),
        order("Defaults to asc when omitted."),
    ];
    let agreeing = vec![
        told("Defaults to 10.", 10.0),
        told("Defaults to 1,000.", 1000),
        told("Default is -1, at most 5.", -1),
        told("In milliseconds. Defaults to 30 seconds.", 30_000),
        told("Loaves on a page (0 for the default of 100)", 0),
        told("Default: 10MB", 10_485_760),
        told("Default: 60 * 60", 3600),
        told("Defaults to 5 for rye and 10 otherwise.", 10),
        told("Pages. `per_page` defaults to 30.", 1),
        told("Set to true to skip the default oven.", false),
        told("If true, the default is used.", false),
        told("Defaults to the current branch.", "HEAD"),
        told("Defaults to English.", "en"),
        told("Defaults to descending.", "desc"),
        told("Default is 50.", Value::Null),
        order("Order: asc or desc (default)."),
        order("The default name order."),
    ];
    check(conflicting, agreeing);
}

#[test]
fn a_default_is_held_against_its_schema() {
    let conflicting = vec![
        json!({"type": "integer", "default": "10"}),
        json!({"type": "integer", "default": 1.5}),
        json!({"type": "integer", "minimum": 1, "default": 0}),
        json!({"type": "string", "pattern": "^[a-z]+$", "default": "Rye"}),
        json!({"$ref": "#/$defs/Crust", "default": "burnt"}),
        json!({"anyOf": [{"type": "string"}, {"type": "null"}], "default": 3}),
        json!({"type": "array", "items": {"$ref": "#/$defs/Crust"}, "default": ["soft", "burnt"]}),
        json!({"type": "object", "properties": {"heat": {"maximum": 250}}, "default": {"heat": 300}}),
    ];
    let agreeing = vec![
        json!({"type": "string", "default": null}),
        json!({"type": "number", "enum": [1, 2], "default": 1.0}),
        json!({"anyOf": [{"$ref": "#/$defs/Crust"}, {"type": "null"}], "default": "soft"}),
        json!({"$ref": "#/$defs/Loop", "default": 1}),
    ];
    check(conflicting, agreeing);
}
