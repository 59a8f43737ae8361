//! `schemacomp audit` as a process.

use std::process::Output;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SESSION: &str = include_str!("../../fixtures/logs/coding-agent.json");

/// Runs a command on stdin, in a folder that holds only `config`.
fn run(config: &str, arguments: &[&str], input: impl Into<Vec<u8>>) -> Output {
    Sandbox::with(&[("schemacomp.toml", config)]).feed(&[arguments, &["-"]].concat(), input)
}

fn report(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

fn lines(values: impl IntoIterator<Item = Value>) -> String {
    values.into_iter().map(|value| format!("{value}\n")).collect()
}

/// Every call of the session, as an agent would have logged it.
fn calls() -> String {
    let session: Value = serde_json::from_str(SESSION).unwrap();
    let messages = session["messages"].as_array().unwrap();
    lines((1..=messages.len()).step_by(2).map(|length| {
        let mut request = session.clone();
        request["messages"] = messages[..length].into();
        request
    }))
}

#[test]
fn the_predicted_saving_is_what_a_trimmed_log_then_costs() {
    let predicted = report(&run("", &["audit", "--replay", "--format", "json", "--top-k", "3"], SESSION));
    let trimmed = run("", &["trim", "--top-k", "3"], calls()).stdout;
    let actual = report(&run("", &["audit", "--format", "json"], trimmed));
    for key in ["input_tokens", "cache_read_tokens", "cache_write_tokens", "input_equivalent_tokens"] {
        assert_eq!(predicted["savings"]["all"][key], actual["totals"][key], "{key}");
    }
    assert!(predicted["savings"]["all"]["saved_percent"].as_f64().unwrap() > 50.0);
}

#[test]
fn logged_and_estimated_calls_are_labelled_and_a_bad_line_spoils_only_the_status() {
    let usage = json!({"prompt_tokens": 900, "completion_tokens": 40, "prompt_tokens_details": {"cached_tokens": 512}});
    let log =
        lines([json!({"model": "gpt-4o", "usage": usage}), json!("noise"), json!({"model": "gpt-4o", "input": "Hi"})]);
    let output = run("", &["audit", "--format", "json"], log);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains(":2: neither a request"));

    let report = report(&output);
    let figures =
        |call: &Value| json!([call["line"], call["usage"], call["input_tokens"], call["estimated_input_tokens"]]);
    assert_eq!(figures(&report["calls"][0]), json!([1, "logged", 900, null]));
    assert_eq!(figures(&report["calls"][1]), json!([3, "estimated", 8, 8]));
    assert_eq!(report["totals"]["input_equivalent_tokens"], 388 + 512 / 2 + 8);
    assert_eq!(report["errors"][0]["line"], 2);
}

#[test]
fn a_list_of_tools_is_one_bad_line() {
    let output = run("", &["audit"], lines([json!([{"name": "bake"}, {"name": "cool"}])]));
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("neither a request").count(), 1);
}

#[test]
fn check_fails_on_a_missed_target() {
    let status = |config, flags: &[&str]| run(config, &[&["audit"], flags].concat(), calls()).status.code();
    assert_eq!(status("", &[]), Some(0));
    assert_eq!(status("", &["--check"]), Some(1));
    assert_eq!(status("[audit]\nmin-cache-hit-rate = 0\nmax-tools-per-call = 9", &["--check"]), Some(0));
    assert_eq!(status("[audit]\nmin-cache-hit-rate = 170", &[]), Some(2));
}

#[test]
fn a_break_is_quoted_as_plain_text() {
    let request = |time| json!({"model": "gpt-4o", "instructions": format!("\u{1b}[2JIt is {time}."), "input": "Hi"});
    let output = run("", &["audit", "--color", "always"], lines([request("10:15"), request("10:16")]));
    let text = anstream::adapter::strip_bytes(&output.stdout).into_vec();
    let text = String::from_utf8(text).unwrap();
    let quoted = "first at line 2, in the system prompt, against line 1\n      was \\u{1b}[2JIt is 10:15.\n      now \\u{1b}[2JIt is 10:16.";
    assert!(text.contains("a timestamp: 1 call") && text.contains(quoted), "{text}");
}

#[test]
fn a_log_without_calls_is_a_failure() {
    let output = run("", &["audit"], "\n");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
}

#[test]
fn a_label_or_a_time_that_cannot_be_read_makes_a_bad_line() {
    let labels =
        [("expected_tools", json!([{"name": "a"}])), ("timestamp", json!("noon")), ("expected_tools", json!("a"))];
    let log = lines(labels.map(|(key, value)| json!({"request": {"input": "Hi"}, key: value})));
    let report = report(&run("", &["audit", "--format", "json"], log));
    assert_eq!([&report["errors"][0]["line"], &report["errors"][1]["line"], &report["calls"][0]["line"]], [1, 2, 3]);
}
