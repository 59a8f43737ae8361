//! Tools and tool lists that a provider or a client refuses.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, described, titled};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/fixtures/faults/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// "severity rule pointer" for each error and warning that has no fix.
fn faults(text: &str) -> Vec<String> {
    let report = Sandbox::with(&[]).pipe("--lossless --format json -", text).json();
    let findings = report["findings"].as_array().unwrap().iter();
    let line = |finding: &Value| ["severity", "rule", "pointer"].map(|key| finding[key].as_str().unwrap()).join(" ");
    findings.filter(|finding| finding["fix"].is_null() && finding["severity"] != "note").map(line).collect()
}

#[track_caller]
fn check(value: Value, expected: &[&str]) {
    assert_eq!(faults(&value.to_string()), expected, "{value}");
}

fn with_parameter(schema_key: &str, parameter: Value) -> Value {
    json!({"name": "bake", "description": "Bakes.", schema_key: {"type": "object", "properties": {"loaf": parameter}}})
}

fn function(name: &str) -> Value {
    json!({"type": "function", "name": name, "description": name, "parameters": {"type": "object", "properties": {}}})
}

#[test]
fn each_saved_fault_is_reported_at_its_place() {
    let cases: &[(&str, &[&str])] = &[
        ("reports/bedrock-root-not-object", &["warning invalid-schema /toolConfig/tools/0/toolSpec/inputSchema/json"]),
        ("reports/deferred-tool-without-search", &["error unsupported-keyword /tools/1/defer_loading"]),
        (
            "reports/gemini-empty-enum-value",
            &["warning unsupported-keyword /functionDeclarations/0/parameters/properties/state/enum"],
        ),
        ("reports/mcp-annotation-not-boolean", &["error malformed-tool /result/tools/0/annotations/destructiveHint"]),
        ("reports/name-taken-by-built-in", &["error duplicate-name /tools/1/name"]),
        (
            "reports/openai-pattern-unicode-property",
            &["warning unsupported-keyword /0/parameters/properties/label/pattern"],
        ),
        ("reports/output-schema-unchecked", &["error dangling-ref /tools/0/outputSchema/properties/next/$ref"]),
        (
            "reports/strict-schema-without-type",
            &["warning strict-mode /0/function/parameters/properties/readings/items"],
        ),
        ("reports/tool-shape-of-other-api", &["error malformed-tool /tools/0/function"]),
        (
            "providers/bedrock_strict",
            &[
                "error strict-mode /tools/0/toolSpec/inputSchema/json",
                "error strict-mode /tools/0/toolSpec/inputSchema/json",
                "error strict-mode /tools/0/toolSpec/inputSchema/json/properties/n/minimum",
            ],
        ),
        ("providers/mcp_name", &["warning invalid-name /tools/0/name"]),
        ("providers/mcp_header", &["error unsupported-keyword /tools/0/inputSchema/properties/n/x-mcp-header"; 2]),
        ("providers/mcp_header2", &["error unsupported-keyword /tools/0/inputSchema/properties/r/x-mcp-header"]),
        ("providers/mcp_header3", &[]),
        ("providers/interactions", &[]),
        ("providers/additional_tools", &[]),
        (
            "providers/gemini_name",
            &["error invalid-name /functionDeclarations/0/parametersJsonSchema/properties/max-count"],
        ),
    ];
    for (name, expected) in cases {
        assert_eq!(faults(&fixture(name)), *expected, "{name}");
    }
    let of_rule =
        |name, rule: &str| Vec::from_iter(faults(&fixture(name)).into_iter().filter(|line| line.contains(rule)));
    assert_eq!(
        of_rule("providers/anthropic_strict", "strict-mode"),
        [(0, "uniqueItems"), (1, "oneOf"), (2, "not")]
            .map(|(tool, key)| format!("error strict-mode /tools/{tool}/input_schema/properties/p/{key}"))
    );
    assert_eq!(
        of_rule("providers/async", "invalid-name"),
        [0, 1].map(|tool| format!("error invalid-name /tools/{tool}/name"))
    );
}

#[test]
fn a_malformed_entry_is_reported_whatever_is_wrong_with_it() {
    let schema = json!({"type": "object"});
    let broken = [
        json!(null),
        json!("slice"),
        json!([]),
        json!({}),
        json!({"name": "slice", "description": "Slices."}),
        json!({"name": 7, "inputSchema": schema}),
        json!({"description": "Slices.", "inputSchema": schema}),
        json!({"type": "function", "function": "slice"}),
        json!({"type": "function", "name": "slice", "parameters": "{}"}),
    ];
    let anthropic = with_parameter("input_schema", json!({"type": "string"}));
    for good in [described("bake", "Bakes."), anthropic, function("bake")] {
        for entry in &broken {
            check(json!({"tools": [good, entry]}), &["error malformed-tool /tools/1"]);
        }
    }
    check(json!({"tools": [{"description": "Slices.", "inputSchema": schema}]}), &["warning malformed-tool /tools/0"]);
    check(
        json!([{"name": "bake", "description": ["Bakes."], "inputSchema": schema}]),
        &["error malformed-tool /0/description"],
    );
}

#[test]
fn entries_that_are_no_functions_are_in_order() {
    let namespace = json!({"type": "namespace", "name": "oven", "tools": [function("heat")]});
    let tools = json!([function("bake"), {"type": "web_search"}, {"type": "custom", "name": "note"}, namespace]);
    check(json!({"model": "gpt-5.4", "input": "", "tools": tools}), &[]);
    let declaration = with_parameter("parameters", json!({"type": "string"}));
    check(json!({"contents": [], "tools": [{"googleSearch": {}}, {"functionDeclarations": [declaration]}]}), &[]);
    check(json!({"tools": ["web_search", declaration, {"name": "rest"}]}), &[]);
    assert_eq!(faults(&format!("{}\n{{\"kind\": \"note\"}}\n7\n", described("bake", "Bakes."))), [""; 0]);
}

#[test]
fn a_malformed_entry_outlasts_a_fix_and_can_be_ignored() {
    let sandbox = Sandbox::with(&[("a.json", &format!("[{}, null]", titled("a").0))]);
    let report = sandbox.run("--fix --format json").json();
    assert_eq!(report["findings"][0]["column"], sandbox.read("a.json").find("null").unwrap() + 1);
    sandbox.run("--add-ignores");
    sandbox.run("").says(0, &["1 finding ignored"]);
}

#[test]
fn a_request_takes_only_its_own_shape_of_tool() {
    let wrong = ["error malformed-tool /tools/0"];
    check(json!({"model": "gpt-5.4", "messages": [], "tools": [function("bake")]}), &wrong);
    check(json!({"model": "claude-sonnet-4-6", "messages": [], "tools": [described("bake", "Bakes.")]}), &wrong);
    check(json!({"contents": [], "tools": [function("bake")]}), &wrong);
    let added = json!({"type": "additional_tools", "tools": [described("bake", "Bakes.")]});
    check(json!({"model": "gpt-5.4", "input": [added]}), &["error malformed-tool /input/0/tools/0"]);
    // Without a model, it may be a data set's record.
    check(json!({"messages": [], "tools": [function("bake")]}), &[]);
}

#[test]
fn whatever_is_deferred_needs_the_search_tool() {
    let mut deferred = function("heat");
    deferred["defer_loading"] = true.into();
    let namespace = json!({"type": "namespace", "name": "oven", "tools": [deferred]});
    let server = json!({"type": "mcp", "server_label": "mill", "defer_loading": true});
    let request = |tools| json!({"model": "gpt-5.4", "input": "", "tools": tools});
    check(
        request(json!([namespace, server])),
        &[
            "error unsupported-keyword /tools/0/tools/0/defer_loading",
            "error unsupported-keyword /tools/1/defer_loading",
        ],
    );
    check(request(json!([namespace, server, {"type": "tool_search"}])), &[]);
}

#[test]
fn an_escaped_backslash_is_no_unicode_property() {
    let mut tool = with_parameter("parameters", json!({"type": "string", "pattern": r"^c:\\program"}));
    tool["type"] = "function".into();
    check(tool, &[]);
}

#[test]
fn an_output_schema_has_to_be_valid() {
    let mut tool = described("bake", "Bakes.");
    tool["outputSchema"] = json!({"type": "object", "properties": {"loaves": {"type": "int"}}});
    check(tool, &["error invalid-schema /outputSchema/properties/loaves/type"]);
}

#[test]
fn a_header_is_used_once_and_only_on_a_plain_property() {
    let header = |name| json!({"type": "string", "x-mcp-header": name});
    let at = "error unsupported-keyword /inputSchema/properties/loaf";
    let nested = json!({"type": "object", "properties": {"a": header("Oven"), "b": header("oven")}});
    check(with_parameter("inputSchema", nested), &[&format!("{at}/properties/b/x-mcp-header")]);
    let list = json!({"type": "array", "items": header("Oven")});
    check(with_parameter("inputSchema", list), &[&format!("{at}/items/x-mcp-header")]);
}

#[test]
fn a_fix_folds_no_union_into_what_the_provider_refuses() {
    let fixed = |text: &str| {
        let ran = Sandbox::with(&[]).pipe("--fix -", text);
        assert!(!ran.stderr.contains("unverified-fix"), "{}", ran.stderr);
        ran.stdout
    };
    let with_header = fixed(&fixture("providers/mcp_header2"));
    assert!(with_header.contains("anyOf") && !with_header.contains("title"));
    assert!(
        fixed(&fixture("providers/mcp_header3"))
            .contains(r#""type":"string","x-mcp-header":"Region","enum":["us","eu"]"#)
    );
    let choice = with_parameter("parameters", json!({"anyOf": [{"const": ""}, {"const": "rye"}]}));
    assert!(fixed(&json!({"functionDeclarations": [choice]}).to_string()).contains("anyOf"));
    let union = json!({"anyOf": [{"pattern": "^a", "type": "string"}, {"pattern": "^b", "type": "string"}]});
    let mut strict = with_parameter("input_schema", json!({"type": "string", "allOf": [union]}));
    strict["strict"] = true.into();
    assert!(fixed(&strict.to_string()).contains("allOf"));
}

#[test]
fn a_description_that_clients_cut_is_reported_whatever_is_accepted() {
    let tool = |length| described("bake", &"é".repeat(length)).to_string();
    let sandbox = Sandbox::with(&[("a.json", &tool(2048))]);
    assert_eq!(sandbox.rules("--lossless"), [""; 0]);
    sandbox.write("a.json", tool(2049));
    assert_eq!(sandbox.rules("--lossless"), ["cut-description"]);
    sandbox.run("--add-ignores");
    assert_eq!(sandbox.rules(""), ["cut-description"]);
}
