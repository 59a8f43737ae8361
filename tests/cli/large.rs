//! Large files and folders, which are linted a piece at a time, come out as small ones do.

use schemacomp::{Options, Syntax, compress_text};
use serde_json::{Value, json};

use crate::sandbox::{GUARDED, HELPDESK, Sandbox, described, titled};

/// So many values that the tools after them are folded.
fn padding() -> Value {
    vec![0; 20_000].into()
}

fn every_envelope() -> Vec<Value> {
    let tool = &serde_json::from_str::<Value>(HELPDESK).unwrap()["tools"][0];
    let (text, schema) = (&tool["description"], &tool["inputSchema"]);
    vec![
        tool.clone(),
        tool.clone(),
        described("guarded", GUARDED),
        json!({"name": "a", "input_schema": schema, "description": text}),
        json!({"type": "function", "function": {"name": "b", "parameters": schema}}),
        json!({"type": "function", "name": "c", "strict": true, "parameters": schema}),
        json!({"toolSpec": {"name": "d", "inputSchema": {"json": schema}}}),
        json!({"name": "e", "parameters": {"type": "OBJECT", "title": "E", "properties": {"at": {"type": "STRING"}}}}),
    ]
}

#[test]
fn a_folded_file_is_fixed_and_reported_as_a_whole_one() {
    let (tools, lookalike) = (every_envelope(), json!({"tool_calls": every_envelope()}));
    let listed = json!({"padding": padding(), "tools": tools});
    let texts = [
        format!("{listed:#}").replace("\"title\"", "// The generator's.\n\"title\""),
        listed.to_string(),
        [padding()].iter().chain(&tools).map(|record| format!("{record}\n")).collect(),
        json!([padding(), lookalike, tools]).to_string(),
    ];
    for text in texts {
        let whole = compress_text(&text, Syntax::Json, &Options::default()).unwrap();
        assert!(whole.tools == tools.len() && whole.tokens_after < whole.tokens_before);
        let expected = whole.findings.iter().map(|finding| json!([finding.rule.name(), finding.position()]));
        let sandbox = Sandbox::with(&[("tools.json", &text)]);
        let places = |arguments: &str| -> Vec<_> {
            let report = sandbox.run(arguments).json();
            let findings = report["findings"].as_array().unwrap().iter();
            findings.map(|finding| json!([finding["rule"], [finding["line"], finding["column"]]])).collect()
        };
        assert_eq!(places("--format json"), expected.collect::<Vec<_>>());
        let left = places("--fix --format json");
        assert!(sandbox.read("tools.json") == whole.output);
        assert_eq!(left, places("--format json"));
    }
}

#[test]
fn single_tool_files_are_one_list_across_batches() {
    let (tool, large) = (titled("twin").1, format!("{}[{}]", " ".repeat(1 << 20), titled("other").1));
    let sandbox = Sandbox::with(&[("a.json", &tool), ("b.json", &large), ("c.json", &tool), ("below/d.json", &tool)]);
    assert_eq!(sandbox.rules(""), ["duplicate-name"]);
}

#[test]
fn a_brief_report_counts_the_findings_that_it_lets_go() {
    let sandbox = Sandbox::with(&[]);
    for number in 0..30 {
        let long = described("long", &format!("{GUARDED}{}", " Never wait.".repeat(number)));
        sandbox.write(&format!("{number:02}.json"), format!("[{}, {long}]", titled("short").0));
    }
    sandbox.run("").says(1, &["60 findings, 30 fixable", "… and 29 more;", "29.json:1:", "… and 25 more;"]);
    sandbox.run("--fix").says(1, &["fixed 30 findings, 30 left", "29.json:1:"]);
}
