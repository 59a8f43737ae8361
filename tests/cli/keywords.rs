//! The rules that trade a keyword for a sentence, or drop what a generator wrote.

use schemacomp::{Level, Options, compress_tool};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const ZOD: &str = include_str!("../../fixtures/cases/generated-constraints-left.json");

/// The parameter after a fix, in a tool whose `$comment` pays for a new sentence.
fn fixed(parameter: &Value) -> Value {
    let schema = json!({"$comment": "Written by hand, and then generated anew.", "properties": {"p": parameter}});
    let output = compress_tool(&json!({"name": "bake", "inputSchema": schema}), &Options::default()).unwrap().output;
    assert!(output["inputSchema"].get("$comment").is_none(), "left as it was: {output}");
    output["inputSchema"]["properties"]["p"].clone()
}

#[test]
fn defaults_stay_where_stating_them_would_grow_the_tool() {
    let tool = |more: &str| {
        let parameters = r#"{"a":{"type":"integer","default":1},"b":{"type":"integer","default":2},"c":{"default":3}}"#;
        format!(
            r#"{{"name":"bake","description":"Bakes.","inputSchema":{{"type":"object",{more}"properties":{parameters}}}}}"#
        )
    };
    for flags in ["", "--model gpt-4o", "--unsafe-fixes"] {
        let sandbox = Sandbox::with(&[("a.json", &tool(r#""required":[],"#))]);
        assert_eq!(sandbox.rules(flags), ["no-op-keyword"], "{flags}");
        sandbox.run(&format!("--fix {flags}"));
        assert_eq!(sandbox.read("a.json"), tool(""));
        sandbox.run("-v").says(0, &["would make the tool larger"]);
    }
    // `trim` fixes tools without counting them.
    let request = format!(
        r#"{{"model":"claude-sonnet-4-5","max_tokens":9,"messages":[{{"role":"user","content":"Hi"}}],"tools":[{}]}}"#,
        tool(r#""required":[],"#).replace("inputSchema", "input_schema")
    );
    let schema = &Sandbox::with(&[]).pipe("trim -", &request).json()["tools"][0]["input_schema"];
    assert_eq!((schema.get("required"), &schema["properties"]["c"]), (None, &json!({"default": 3})));
}

#[test]
fn a_default_is_stated_once() {
    for (description, default) in [
        ("How long to bake (default: one hour).", json!(3600)),
        ("Steam the crust. On by default.", json!(true)),
        ("Loaves to bake, a dozen if omitted.", json!(12)),
        ("烘烤时间，默认一小时", json!(3600)),
    ] {
        let parameter = json!({"description": description, "default": default});
        assert_eq!(fixed(&parameter), parameter);
    }
    let stated = fixed(&json!({"description": "Minutes to bake. Defaults to 40.", "default": 40}));
    assert_eq!((stated.get("default"), stated["description"].as_str().unwrap().matches("40").count()), (None, 1));
}

#[test]
fn an_example_that_alone_shows_a_format_joins_the_description() {
    for (parameter, expected) in [
        (json!({"examples": ["OVEN-142", "OVEN-7"]}), "Example: OVEN-142."),
        (json!({"description": "When to bake", "example": "0 9 * * 1"}), "When to bake. Example: \"0 9 * * 1\"."),
        (
            json!({"description": "Who pays.", "examples": ["cus_81"], "example": "cus_81"}),
            "Who pays. Example: cus_81.",
        ),
        (json!({"examples": [["rack/2"]]}), "Example: [\"rack/2\"]."),
    ] {
        assert_eq!(fixed(&parameter), json!({"description": expected}));
    }
    let no_room = json!({"description": "Which oven bakes it, as printed on the brass plate just beside its door.", "example": "OVEN-142"});
    assert_eq!(fixed(&no_room), no_room);
}

#[test]
fn other_examples_just_go() {
    for (parameter, example) in [
        (json!({"type": "string"}), json!("What is in the oven at 5?")),
        (json!({"type": "integer"}), json!(142)),
        (json!({"format": "date"}), json!("2024-05-20")),
        (json!({"type": "array", "items": {"pattern": "^OVEN-"}}), json!(["OVEN-142"])),
        (json!({"description": "Day to bake, as YYYY-MM-DD."}), json!("2024-05-20")),
        (json!({"description": "Where to bake, such as OVEN-142."}), json!("OVEN-142")),
    ] {
        let mut with_example = parameter.clone();
        with_example["examples"] = json!([example]);
        assert_eq!(fixed(&with_example), parameter);
    }
}

#[test]
fn every_listed_pattern_passes_verification() {
    let table: Value = toml::from_str(include_str!("../../src/rules/generated_patterns.toml")).unwrap();
    for known in table["generated"].as_array().unwrap() {
        for pattern in known["patterns"].as_array().unwrap() {
            let string = json!({"type": "string", "format": known["format"], "pattern": pattern});
            assert_eq!(fixed(&string).get("pattern"), known.get("rest"), "{pattern}");
            let optional = fixed(&json!({"anyOf": [string, {"type": "null"}]}));
            assert_eq!(optional.to_string().contains("pattern"), known.get("rest").is_some(), "{optional}");
        }
    }
}

#[test]
fn generated_constraints_stay_when_lossless_and_a_strict_tool_keeps_a_whole_pattern() {
    let mut tool: Value = serde_json::from_str(ZOD).unwrap();
    let old = tool["input_schema"]["properties"].clone();
    let properties = |tool: &Value, level| {
        compress_tool(tool, &Options::default().level(level)).unwrap().output["input_schema"]["properties"].take()
    };
    assert_eq!(properties(&tool, Level::Lossless), old);
    assert_eq!(properties(&tool, Level::Standard)["when"]["pattern"], "Z$");
    tool["strict"] = true.into();
    let strict = properties(&tool, Level::Standard);
    assert_eq!((&strict["when"], strict["id"].get("pattern")), (&old["when"], None));
}
