//! `schemacomp trim` as a process.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const BINARY: &str = env!("CARGO_BIN_EXE_schemacomp");
const SESSION: &str = include_str!("../../fixtures/logs/coding-agent.json");

/// Runs `trim` in a folder that holds only `config`.
fn run(config: &str, flags: &[&str], input: impl Into<Vec<u8>>) -> Output {
    Sandbox::with(&[("schemacomp.toml", config)]).feed(&[&["trim"], flags].concat(), input)
}

fn trimmed(config: &str, flags: &[&str], request: &Value) -> Value {
    serde_json::from_slice(&run(config, flags, request.to_string()).stdout).unwrap()
}

fn session() -> Value {
    serde_json::from_str(SESSION).unwrap()
}

fn result(request: &Value, turn: usize) -> &str {
    request["messages"][2 * turn]["content"][0]["content"].as_str().unwrap()
}

fn tool_names(request: &Value) -> Vec<&str> {
    request["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

fn stderr(output: &Output) -> &str {
    std::str::from_utf8(&output.stderr).unwrap()
}

#[test]
fn every_step_shows_in_a_long_session() {
    let (before, after) = (session(), trimmed("", &[], &session()));
    assert_eq!(
        result(&after, 8),
        r#"[pruned: run_tests({"target":"tests/"}) returned 116 lines; failing: tests/test_invoice.py::test_total_matches_lines]"#
    );
    assert_eq!(result(&after, 13), result(&before, 13));
    assert!(tool_names(&after).is_sorted() && after["tools"][0]["input_schema"].get("title").is_none());
    for marked in ["/tools/8", "/system/0", "/messages/16/content/0", "/messages/28/content/0"] {
        assert_eq!(after.pointer(marked).unwrap()["cache_control"], json!({"type": "ephemeral"}), "{marked}");
    }
}

#[test]
fn with_every_step_off_the_bytes_come_back() {
    let off = ["--no-compress", "--no-truncate", "--no-prune", "--no-sort-tools", "--no-cache-markers"];
    assert_eq!(run("", &off, SESSION).stdout, SESSION.as_bytes());
}

#[test]
fn a_tool_can_have_limits_of_its_own_and_a_flag_beats_the_file() {
    let config =
        "[trim]\nhead = 50\n[trim.tools.read_file]\ntruncate = false\nprune = false\n[trim.tools.run_tests]\ntail = 3";
    let (before, after) = (session(), trimmed(config, &["--head", "3"], &session()));
    assert_eq!([result(&after, 3), result(&after, 9)], [result(&before, 3), result(&before, 9)]);
    assert!(result(&after, 13).starts_with("===\n[... ") && result(&after, 13).ends_with(" ...]\n==="));
}

#[test]
fn selection_keeps_the_best_the_forced_and_the_pinned() {
    let mut request = session();
    request["messages"] = json!([{"role": "user", "content": "Download this web page."}]);
    request["tool_choice"] = json!({"type": "tool", "name": "git_log"});
    let after = trimmed("[selection]\nalways = ['run_tests']", &["--top-k", "1"], &request);
    assert_eq!(tool_names(&after), ["fetch_url", "git_log", "run_tests"]);
}

#[test]
fn a_model_that_binds_thinking_is_not_pruned_and_the_user_is_told() {
    let output = run("", &["--top-k", "1", "--head", "600"], SESSION.replace("claude-sonnet-4-6", "claude-opus-5-5"));
    let after: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(result(&after, 2).contains("characters omitted") && tool_names(&after).len() == 9);
    for step in ["top-k", "prune"] {
        assert!(stderr(&output).contains(&format!("note: {step} is skipped: the model binds signed thinking")));
    }
}

#[test]
fn bedrock_gets_cache_points_only_for_a_model_that_takes_them() {
    let request = json!({"system": [{"text": "Be brief. ".repeat(500)}], "messages": []});
    assert_eq!(trimmed("", &[], &request), request);
    let marked = trimmed("", &["--model", "us.anthropic.claude-sonnet-4-5-20250929-v1:0"], &request);
    assert_eq!(marked["system"][1], json!({"cachePoint": {"type": "default"}}));
}

#[test]
fn numbers_and_escapes_around_an_edit_keep_their_spelling() {
    let request = |log: &str| {
        let response = format!(r#"{{"id": 123456789012345678901234567890, "n": 1.50, "s": "\u00e9", "log": "{log}"}}"#);
        format!(r#"{{"contents": [{{"parts": [{{"functionResponse": {{"name": "run", "response": {response}}}}}]}}]}}"#)
            + "\n"
    };
    let output = run("", &["--head", "1", "--tail", "1"], request(&"x".repeat(102)));
    assert_eq!(String::from_utf8(output.stdout).unwrap(), request(r"x\n[... 100 characters omitted ...]\nx"));
}

#[test]
fn a_bad_line_is_named_and_passed_on() {
    let output = run("", &["--format", "json"], "{\"input\": \"Hi\"}\n{oops\n[1]\n{\"request\": {\"input\": \"Bye\"}}");
    assert_eq!(output.stdout, b"{\"input\": \"Hi\"}\n{oops\n[1]\n{\"input\": \"Bye\"}\n");
    assert_eq!(output.status.code(), Some(2));
    let lines: Vec<_> = stderr(&output).lines().collect();
    assert!(lines[0].contains(":2: not valid JSON") && lines[1].contains(":3: not a request"), "{lines:?}");
    let totals: Value = serde_json::from_str(lines[2]).unwrap();
    assert_eq!([&totals["requests"], &totals["bad_lines"]], [2, 2]);
}

#[test]
fn each_line_is_answered_before_the_next_is_read() {
    let mut command = Command::new(BINARY);
    let mut child =
        command.args(["trim", "--isolated", "-q"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut requests = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for request in [r#"{"input": "One"}"#, r#"{"input": "Two"}"#] {
        writeln!(requests, "{request}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), request);
    }
    drop(requests);
    assert!(child.wait().unwrap().success());
}

#[test]
fn markers_inside_blocks_count_and_set_the_lifetime() {
    let hour = json!({"type": "ephemeral", "ttl": "1h"});
    let texts = json!([{"type": "text", "text": "A fact.", "cache_control": hour}]);
    let found = json!({"type": "search_result", "content": texts});
    let mut request = session();
    request["system"] = "Be brief. ".repeat(900).into();
    request["messages"] = json!([{"role": "user", "content": [
        {"type": "tool_result", "tool_use_id": "1", "content": [found]},
        {"type": "document", "source": {"type": "content", "content": texts}},
        {"type": "text", "text": "Go."}]}]);
    let after = trimmed("", &[], &request);
    assert_eq!((after.to_string().matches("cache_control").count(), &after["system"][0]["cache_control"]), (4, &hour));
    request["messages"][0]["content"][2] = found;
    assert_eq!(trimmed("", &[], &request).to_string().matches("cache_control").count(), 4);
}

#[test]
fn a_result_that_goes_to_code_stays_whole() {
    let mut request = session();
    for (turn, caller) in [(8, "code_execution_20250825"), (13, "code_execution_20250825"), (3, "direct")] {
        let call = request["messages"][2 * turn - 1]["content"].as_array_mut().unwrap().last_mut().unwrap();
        call["caller"] = json!({"type": caller});
    }
    let after = trimmed("", &[], &request);
    assert_eq!([&after["messages"][16], &after["messages"][26]], [&request["messages"][16], &request["messages"][26]]);
    assert!(result(&after, 3).starts_with("[pruned: "));
}

#[test]
fn a_marker_outlives_its_tool_and_does_not_decide_a_bound_order() {
    let sent = |model: &str, flags: &[&str], lifetimes: [Option<&str>; 3]| {
        let tools = ["zip", "add", "list"].into_iter().zip(lifetimes).map(|(name, lifetime)| {
            let mut tool = json!({"name": name, "input_schema": {"type": "object"}});
            if let Some(lifetime) = lifetime {
                tool["cache_control"] = json!({"type": "ephemeral", "ttl": lifetime});
            }
            tool
        });
        let request = json!({"model": model, "tools": tools.collect::<Value>(), "messages": [{"role": "user", "content": "add"}]});
        let after = trimmed("", flags, &request);
        after["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| json!([tool["name"], tool["cache_control"]["ttl"]]))
            .collect::<Value>()
    };
    for lifetimes in [[Some("1h"), None, None], [Some("1h"), Some("5m"), None]] {
        assert_eq!(sent("claude-sonnet-4-6", &["-k", "1"], lifetimes), json!([["add", "1h"]]));
    }
    for [a, b, c] in [[None; 3], [Some("1h"), None, None], [Some("1h"), Some("5m"), None]] {
        assert_eq!(sent("claude-opus-5-5", &[], [a, b, c]), json!([["add", a], ["list", b], ["zip", c]]));
    }
}
