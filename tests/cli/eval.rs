//! `schemacomp eval`, against a model that needs one sentence to call a tool rightly.

use serde_json::{Value, json};

use crate::mock_model::{MockModel, Reply, Request, reply, says};
use crate::rewrite::{flags, input};
use crate::sandbox::Sandbox;

const WHOLE: &str = "How long to bake. Counted in minutes.";

fn tools(description: &str) -> String {
    let schema = json!({"type": "object", "properties": {"time": {"type": "integer", "description": description}}});
    json!([{"name": "bake", "description": "Bakes a loaf.", "inputSchema": schema}]).to_string()
}

/// The query is a count of hours.
fn baker(request: &Request, _: usize) -> Reply {
    let Some(tools) = request.body.get("tools").map(Value::to_string) else {
        let hours = input(request)["number"].as_u64().unwrap();
        let time = if hours == 2 { json!("long") } else { json!(60 * hours) };
        return says(json!({"query": hours.to_string(), "arguments": {"time": time, "note": "x"}, "free": ["note"]}));
    };
    let hours: u64 = request.body["messages"][1]["content"].as_str().unwrap().parse().unwrap();
    let (time, billed) = if tools.contains("minutes") { (60 * hours, 100) } else { (hours, 90) };
    let calls = json!([{"function": {"name": "bake", "arguments": json!({"time": time}).to_string()}}]);
    reply("200 OK", json!({"choices": [{"message": {"tool_calls": calls}}], "usage": {"prompt_tokens": billed}}))
}

fn sandbox() -> Sandbox {
    let task = |hours: u64| {
        format!("{}\n", json!({"query": hours.to_string(), "tool": "bake", "arguments": {"time": 60 * hours}}))
    };
    let tasks: String = (0..8).map(task).collect();
    Sandbox::with(&[("tools.json", &tools(WHOLE)), ("cut.json", &tools("How long to bake.")), ("tasks.jsonl", &tasks)])
}

#[test]
fn a_loss_is_scored_traced_to_its_description_and_gated() {
    let (sandbox, mock) = (sandbox(), MockModel::start(baker));
    let eval = |more: &str| sandbox.run(&format!("eval tools.json --tasks tasks.jsonl {} {more}", flags(&mock)));
    eval("--against cut.json --dry-run").says(0, &["Would ask 8 tasks twice: 16 calls"]);
    assert!(mock.requests().is_empty());
    let report = eval("--against cut.json --format json").json();
    assert_eq!(report["tasks"], 8);
    assert_eq!(report["before"], json!({"correct": 8, "input_tokens": 800}));
    assert_eq!(report["after"], json!({"correct": 1, "input_tokens": 720}));
    assert_eq!(report["changed"].as_array().unwrap().len(), 7);
    let behind = json!([{"tool": "bake", "parameter": "time", "before": WHOLE, "after": "How long to bake."}]);
    assert_eq!(report["changed"][0]["descriptions"], behind);
    eval("--against cut.json --max-drop 87").says(1, &["a drop of 87.5 points", "unlikely to be chance (p = 0.016"]);
    eval("--against cut.json --max-drop 87.5").says(0, &["broke: line 2: 1", "after, wrong time: bake {\"time\":1}"]);
    eval("--max-drop 0").says(0, &["the two sides are the same", "No task changed."]);
}

#[test]
fn the_second_side_is_the_fix_with_its_rewrites() {
    let (sandbox, mock) = (sandbox(), MockModel::start(baker));
    sandbox.write("schemacomp-rewrites.jsonl", json!({"old": WHOLE, "new": "How long."}).to_string());
    let report = sandbox.run(&format!("eval tools.json --tasks tasks.jsonl --format json {}", flags(&mock))).json();
    assert_eq!([&report["before"]["correct"], &report["after"]["correct"]], [8, 1]);
    assert_eq!(sandbox.read("tools.json"), tools(WHOLE));
}

#[test]
fn generated_tasks_aim_at_the_lost_text_are_valid_and_overwrite_nothing() {
    let (sandbox, mock) = (sandbox(), MockModel::start(baker));
    let command = format!("eval tools.json --against cut.json --tasks new.jsonl --generate 2 {}", flags(&mock));
    sandbox.run(&command).says(0, &["wrote 2 model-written tasks", "2 of 2", "0 of 2"]);
    assert_eq!(input(&mock.requests()[0])["text"], json!(["Counted in minutes."]));
    let task = |hours: u64| json!({"query": hours.to_string(), "tool": "bake", "arguments": {"time": 60 * hours}});
    sandbox.run(&command).fails_with("--generate needs a new file");
    assert_eq!(sandbox.read("new.jsonl"), format!("{}\n{}\n", task(1), task(3)));
}

#[test]
fn bad_tasks_and_a_model_that_calls_nothing_give_no_score() {
    let (sandbox, mock) = (sandbox(), MockModel::start(|_, _| says("la la")));
    let command = format!("eval tools.json --tasks tasks.jsonl --max-drop 5 {}", flags(&mock));
    sandbox.run("eval tools.json --tasks tasks.jsonl").fails_with("eval needs a model");
    sandbox.run(&command).fails_with("m calls none of the tools; the last time, the answer was \"la la\"");
    sandbox.write("tasks.jsonl", "{\"query\": \"1\", \"tool\": \"bake\"}\n{\"query\": \"1\", \"tool\": \"boil\"}\n");
    sandbox.run(&command).fails_with("tasks.jsonl:2: `tool` names none of the tools");
    assert_eq!(mock.requests().len(), 8);
}
