//! What providers bill and cache, on the inputs in `fixtures/faults` and others of their kinds.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

fn fixture(name: &str) -> String {
    fs::read_to_string(format!("{}/fixtures/faults/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn log(name: &str) -> Vec<Value> {
    fixture(&format!("{name}.jsonl")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn run(arguments: &str, lines: &[Value]) -> Ran {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Sandbox::with(&[("log.jsonl", &text)]).run(arguments)
}

#[track_caller]
fn audit(lines: &[Value]) -> Value {
    let ran = run("audit --format json log.jsonl", lines);
    ran.says(0, &[]);
    ran.json()
}

/// Calls, input, cache reads and output.
#[track_caller]
fn totals(lines: &[Value]) -> [u64; 4] {
    let report = audit(lines);
    ["calls", "input_tokens", "cache_read_tokens", "output_tokens"].map(|key| report["totals"][key].as_u64().unwrap())
}

#[track_caller]
fn assert_costs(lines: &[Value], dollars: f64) {
    let cost = audit(lines)["totals"]["cost_usd"].as_f64().unwrap();
    assert!((cost - dollars).abs() < dollars * 1e-6, "{cost} is not {dollars} for {lines:?}");
}

fn causes(report: &Value) -> Vec<&str> {
    report["cache_problems"].as_array().unwrap().iter().map(|problem| problem["cause"].as_str().unwrap()).collect()
}

fn second_call_reads_the_first(lines: &[Value]) -> bool {
    let calls = &audit(lines)["calls"];
    calls[1]["cache_read_tokens"] == calls[0]["input_tokens"]
}

#[test]
fn all_that_is_billed_is_counted_once() {
    for (name, expected) in [
        ("reports/usage-compaction-iterations", [1, 100_100, 0, 2160]),
        ("reports/usage-gemini-tool-prompt", [1, 8240, 0, 90]),
        ("reports/usage-repeated-response", [2, 19_335, 18_500, 240]),
        ("providers/compaction", [1, 203_000, 0, 4500]),
        ("providers/gemini_tool_use", [1, 10_336, 0, 76]),
        ("providers/anth_batch", [1, 9, 0, 1]),
        ("agent/sse-string", [1, 5000, 0, 1]),
    ] {
        assert_eq!(totals(&log(name)), expected, "{name}");
    }
}

#[test]
fn a_repeated_response_is_billed_at_its_final_counts() {
    let mut lines = log("reports/usage-repeated-response");
    lines[0]["message"]["usage"]["output_tokens"] = 1.into();
    lines.swap(1, 3);
    lines.push(lines[0].clone());
    assert_eq!(totals(&lines), [2, 19_335, 18_500, 240]);
    assert_costs(&lines, (35.0 * 3.0 + 18_500.0 * 0.3 + 800.0 * 3.75 + 240.0 * 15.0) / 1e6);
    assert_eq!(audit(&lines)["calls"][0]["output_tokens"], 180);

    let tools = fixture("providers/mcp_deferred.json");
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let project = Sandbox::with(&[("tools.json", &tools), ("log.jsonl", &text)]);
    project.run("budget tools.json --usage log.jsonl").says(0, &["the median of 2 calls"]);
}

#[test]
fn different_requests_are_different_calls_whatever_their_ids() {
    let call = |text| json!({"request": {"input": text}, "response": {"id": "mock", "usage": {"prompt_tokens": 5}}});
    assert_eq!(totals(&[call("One"), call("Two"), call("Two")]), [2, 10, 0, 0]);
}

#[test]
fn each_pass_is_priced_by_its_own_model() {
    let pass = |model: Option<&str>| json!({"model": model, "input_tokens": 1_000_000, "output_tokens": 0});
    let passes = [pass(None), pass(Some("claude-opus-5"))];
    let stream = json!([
        {"type": "message_start", "message": {"model": "claude-haiku-4-5", "usage": pass(None)}},
        {"type": "message_delta", "usage": {"output_tokens": 0, "iterations": passes}},
    ]);
    assert_costs(&[stream], 1.0 + 5.0);
}

#[test]
fn tiers_regions_and_snapshots_have_their_own_prices() {
    for (name, dollars) in [("tiers", 8.0), ("batch", 2.0), ("anth_batch", 35e-6), ("us", 0.33), ("4o", 0.5)] {
        assert_costs(&log(&format!("providers/{name}")), dollars);
    }
    let openai = json!({"prompt_tokens": 100_000});
    let gemini = |tier| json!({"promptTokenCount": 100_000, "trafficType": tier});
    let claude = |speed: &str, geo: &str| json!({"input_tokens": 100_000, "speed": speed, "inference_geo": geo});
    let fast = json!({"model": "claude-opus-5", "speed": "fast", "messages": []});
    let priority = json!({"model": "gpt-4.1", "service_tier": "priority", "input": "Hi"});
    for (line, dollars) in [
        (json!({"model": "gpt-5", "service_tier": "flex", "usage": openai}), 0.0625),
        (json!({"request": priority, "response": {"usage": openai}}), 0.35),
        (json!({"request": priority, "response": {"service_tier": "default", "usage": openai}}), 0.2),
        (
            json!({"custom_id": "a", "response": {"status_code": 200, "body": {"model": "gpt-4.1", "usage": openai}}}),
            0.1,
        ),
        (json!({"request": fast, "response": {"usage": claude("fast", "us")}}), 1.1),
        (json!({"request": fast, "response": {"usage": claude("standard", "global")}}), 0.5),
        (json!({"recordId": "a", "modelOutput": {"model": "claude-opus-5", "usage": {"input_tokens": 100_000}}}), 0.25),
        (json!({"modelVersion": "gemini-2.5-flash", "usageMetadata": gemini("ON_DEMAND_FLEX")}), 0.015),
        (json!({"modelVersion": "gemini-2.5-flash", "usageMetadata": gemini("ON_DEMAND")}), 0.03),
    ] {
        assert_costs(&[line], dollars);
    }
}

#[test]
fn a_tier_without_a_known_price_is_not_priced_as_standard() {
    let line = json!({"model": "gpt-6.1-sol", "service_tier": "ultrafast", "usage": {"prompt_tokens": 9}});
    run("audit log.jsonl", &[line]).says(0, &["unknown", "`ultrafast-factor` under [models.\"gpt-6.1-sol\"]"]);
}

#[test]
fn a_batch_may_be_in_two_files() {
    let [request, result] = [0, 1].map(|line| log("providers/anth_batch")[line].to_string());
    let project = Sandbox::with(&[("requests.jsonl", &request), ("results.jsonl", &result)]);
    let report = project.run("audit --format json results.jsonl requests.jsonl").json();
    assert_eq!(json!([report["totals"]["calls"], report["calls"][0]["api"]]), json!([1, "anthropic"]));
}

#[test]
fn a_run_of_tool_blocks_is_one_place_in_the_look_back() {
    let mut lines = log("providers/lookback");
    assert!(second_call_reads_the_first(&lines));
    let texts = (0..20).map(|number| json!({"type": "text", "text": format!("Step {number}.")}));
    lines[1]["messages"][1]["content"].as_array_mut().unwrap().splice(..0, texts);
    assert!(!second_call_reads_the_first(&lines));
}

#[test]
fn a_cache_lasts_as_long_as_the_request_or_the_model_says() {
    for (name, hours) in [("providers/ttl12h", 12), ("providers/gpt55", 24)] {
        let mut lines = log(name);
        assert!(second_call_reads_the_first(&lines) && causes(&audit(&lines)).is_empty(), "{name}");
        for (seconds, is_read) in [(hours * 3600, true), (hours * 3600 + 1, false)] {
            lines[1]["timestamp"] = (lines[0]["timestamp"].as_u64().unwrap() + seconds).into();
            assert_eq!(second_call_reads_the_first(&lines), is_read, "{name}");
        }
    }
}

#[test]
fn a_change_of_speed_loses_the_system_prompt_too() {
    let mut lines = log("providers/speed");
    for line in &mut lines {
        line["system"] = json!([{"type": "text", "text": line["system"], "cache_control": {"type": "ephemeral"}}]);
    }
    let report = audit(&lines);
    assert_eq!(report["totals"]["cache_read_tokens"], 0);
    assert!(causes(&report).contains(&"changed-setting"));
    lines[1]["speed"] = "standard".into();
    assert!(second_call_reads_the_first(&lines));
}

#[test]
fn a_stream_that_ends_in_an_exception_is_a_failed_call() {
    let mut lines = log("providers/bedrock_err");
    let events = json!([{"messageStart": {}}, {"modelStreamErrorException": {"message": "Broke off"}}]);
    lines.push(json!({"request": lines[0]["request"], "response": {"stream": events}}));
    lines.extend(log("providers/us"));
    let totals = &audit(&lines)["totals"];
    assert_eq!([&totals["calls"], &totals["failed_calls"]], [1, 2]);
}

#[test]
fn a_thread_keeps_its_tools_and_its_cache() {
    let mut requests = log("providers/thread");
    assert_eq!(causes(&audit(&requests)), [""; 0]);
    requests.iter_mut().for_each(|request| request["cache_control"] = json!({"type": "ephemeral"}));
    let response = |id, read, written| {
        let usage = json!({"input_tokens": 3, "cache_read_input_tokens": read, "cache_creation_input_tokens": written});
        json!({"id": id, "usage": usage})
    };
    let report =
        audit(&[requests[0].clone(), response("msg_1", 0, 4000), requests[1].clone(), response("msg_2", 4000, 90)]);
    assert_eq!(causes(&report), [""; 0]);
    assert_eq!(report["totals"]["conversations"], 1);
    assert_eq!(report["health"]["tools_per_call"]["value"], 4.0);
}

#[test]
fn a_deferred_tool_counts_once_it_is_loaded() {
    let counts = |request: &Value| {
        let report = run("tokens --format json log.jsonl", std::slice::from_ref(request)).json();
        ["tool_count", "deferred_tool_count"].map(|key| report[key].as_u64().unwrap())
    };
    let mut request: Value = serde_json::from_str(&fixture("providers/mcp_deferred.json")).unwrap();
    assert_eq!(counts(&request), [1, 1]);

    request["tools"][2]["tools"] = ["feed", "count"].map(|name| json!({"name": name, "input_schema": {}})).into();
    assert_eq!(counts(&request), [1, 2]);
    request["tools"][2]["configs"] = json!({"feed": {"defer_loading": false}});
    assert_eq!(counts(&request), [2, 1]);

    request["tools"][1]["defer_loading"] = true.into();
    assert_eq!(counts(&request), [1, 2]);
    let found = json!({"type": "tool_result", "content": [{"type": "tool_reference", "tool_name": "big"}]});
    request["messages"][0]["content"] = json!([found]);
    assert_eq!(counts(&request), [2, 1]);
}

#[test]
fn an_audit_counts_the_tools_that_a_toolset_does_not_defer() {
    let input = |names: &[&str], default: bool, configs: Value| {
        let tools: Value = names.iter().map(|name| json!({"name": name, "input_schema": {}})).collect();
        let toolset = json!({"type": "mcp_toolset", "tools": tools, "default_config": {"defer_loading": default}, "configs": configs});
        let mut request: Value = serde_json::from_str(&fixture("providers/mcp_deferred.json")).unwrap();
        request["tools"][2] = toolset;
        totals(&[request])[1]
    };
    let (both, one) = (["feed", "count"], input(&["feed"], false, json!({})));
    assert!(input(&both, true, json!({})) < one);
    assert_eq!(input(&both, true, json!({"feed": {"defer_loading": false}})), one);
    assert_eq!(input(&both, false, json!({"count": {"defer_loading": true}})), one);
}

#[test]
fn each_share_names_its_calls_and_a_failure_names_the_rest() {
    let (raw, trimmed) = (log("agent/gate-raw"), log("agent/gate-trim"));
    let gate = "budget log.jsonl --usage log.jsonl --model gpt-4.1";
    run("audit log.jsonl", &raw).says(0, &["of all calls together"]);
    run("audit --check -q log.jsonl", &trimmed).says(1, &["rises when the rest shrinks"]);
    let before = run(gate, &raw);
    before.says(0, &["of the median call's input", "this share is of one call"]);
    assert!(!before.stdout.contains("shrank"));
    run(gate, &trimmed).says(1, &["If the rest shrank", "--max-tokens"]);
}

#[test]
fn a_limit_without_tools_gives_no_verdict() {
    let project = Sandbox::with(&[("package.json", "{}")]);
    project.run("budget --allow-empty").says(0, &[]);
    for limit in ["--max-tokens 500", "--max-share 10 --prompt-tokens 900"] {
        project.run(&format!("budget --allow-empty {limit}")).fails_with("no tools found");
    }
    project.write("schemacomp.toml", "[budget]\nmax-tokens = 500");
    project.run("budget --allow-empty").fails_with("no tools found");
}

#[test]
fn empty_stdin_fails_even_beside_other_input() {
    let project = Sandbox::with(&[("log.jsonl", &fixture("providers/thread.jsonl"))]);
    for arguments in ["audit -", "audit log.jsonl -", "budget log.jsonl --prompt -"] {
        project.pipe(arguments, " \n").fails_with("stdin is empty");
    }
}
