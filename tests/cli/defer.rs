//! `schemacomp trim --defer`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const PIN: &str = "[selection]\nalways = ['ask']";

/// The request that is sent, and the log.
fn deferred(config: &str, request: &Value) -> (Value, String) {
    let flags = ["trim", "--defer", "--no-compress", "--no-sort-tools", "--no-cache-markers"];
    let output = Sandbox::with(&[("schemacomp.toml", config)]).feed(&flags, request.to_string());
    (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn with(mut value: Value, key: &str, member: Value) -> Value {
    value[key] = member;
    value
}

fn lazily(tool: Value) -> Value {
    with(tool, "defer_loading", json!(true))
}

fn claude_tool(name: &str) -> Value {
    json!({"name": name, "description": "Does its job.", "input_schema": {"type": "object"}})
}

fn claude(model: &str, tools: Value) -> Value {
    json!({"model": model, "max_tokens": 9, "tools": tools, "messages": [{"role": "user", "content": "Hi"}]})
}

fn function(name: &str) -> Value {
    json!({"type": "function", "name": name, "parameters": {"type": "object"}})
}

fn responses(model: &str, tools: Value) -> Value {
    json!({"model": model, "tools": tools, "input": "Hi"})
}

fn claude_search() -> Value {
    json!({"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"})
}

#[test]
fn defers_all_but_the_pinned_and_moves_the_marker_to_a_loaded_tool() {
    let marked = |tool| with(tool, "cache_control", json!({"type": "ephemeral", "ttl": "1h"}));
    let request = claude("claude-sonnet-4-6", json!([claude_tool("ask"), claude_tool("a"), marked(claude_tool("b"))]));
    let (a, b) = (lazily(claude_tool("a")), lazily(claude_tool("b")));
    let (sent, log) = deferred(PIN, &request);
    assert_eq!(sent["tools"], json!([claude_search(), marked(claude_tool("ask")), a, b]));
    assert!(log.contains("defer"), "{log}");
    assert_eq!(deferred(PIN, &sent).0, sent);
    assert_eq!(deferred("", &request).0["tools"], json!([marked(claude_search()), lazily(claude_tool("ask")), a, b]));
}

#[test]
fn with_the_other_steps_no_deferred_tool_is_marked_and_a_second_run_changes_nothing() {
    let long = |name| with(claude_tool(name), "description", json!("word ".repeat(2000)));
    let request = claude("claude-opus-5", json!([long("z"), long("ask"), long("b")]));
    let sandbox = Sandbox::with(&[("schemacomp.toml", PIN)]);
    let once = sandbox.feed(&["trim", "--defer", "--no-compress"], request.to_string()).stdout;
    let sent: Value = serde_json::from_slice(&once).unwrap();
    let states = sent["tools"].as_array().unwrap().iter();
    let states: Vec<_> =
        states.map(|tool| (tool["defer_loading"] == true, tool["cache_control"].is_object())).collect();
    assert_eq!(states, [(false, false), (false, true), (true, false), (true, false)]);
    assert_eq!(sandbox.feed(&["trim", "--defer", "--no-compress"], once.clone()).stdout, once);
}

#[test]
fn a_forced_tool_stays_loaded_and_namespaces_are_entered() {
    let namespace = |tools| json!({"type": "namespace", "name": "crm", "description": "Customers.", "tools": tools});
    let web = json!({"type": "web_search"});
    let tools = json!([function("a"), function("b"), web, namespace(json!([function("ask"), function("c")]))]);
    let request = with(responses("gpt-5.4", tools), "tool_choice", json!({"type": "function", "name": "b"}));
    let inner = namespace(json!([function("ask"), lazily(function("c"))]));
    let (sent, _) = deferred(PIN, &request);
    assert_eq!(sent["tools"], json!([{"type": "tool_search"}, lazily(function("a")), function("b"), web, inner]));
    assert_eq!(deferred(PIN, &sent).0, sent);
}

#[test]
fn does_nothing_but_note_it_where_the_provider_would_refuse() {
    let chat_tools = json!([{"type": "function", "function": {"name": "a"}}]);
    let on_bedrock = json!("bedrock-2023-05-31");
    for request in [
        claude("claude-sonnet-4-20250514", json!([claude_tool("a")])),
        claude("glm-5", json!([claude_tool("a")])),
        with(claude("claude-opus-5", json!([claude_tool("a")])), "anthropic_version", on_bedrock),
        claude("claude-opus-5", json!([claude_tool("own_search"), lazily(claude_tool("a"))])),
        claude("claude-opus-5", json!([claude_tool("tool_search_tool_bm25"), claude_tool("a")])),
        responses("gpt-5.2", json!([function("a")])),
        responses("gpt-5.4-nano", json!([function("a")])),
        responses("claude-opus-5", json!([function("a")])),
        json!({"model": "gpt-5.6", "tools": chat_tools, "messages": [{"role": "user", "content": "Hi"}]}),
    ] {
        let (sent, log) = deferred("", &request);
        assert_eq!(sent, request);
        assert!(log.contains("defer is skipped"), "{request}: {log}");
    }
}
