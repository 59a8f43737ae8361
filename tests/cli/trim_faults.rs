//! Requests that `trim` must neither damage nor turn into an error, from `fixtures/faults`.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

const TIGHT: &str = "--head 600";
const PRUNE_ALL: &str = "--keep-turns 0 --prune-every 1";

fn text(name: &str) -> String {
    std::fs::read_to_string(format!("{}/fixtures/faults/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn lines(text: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

fn fault(name: &str) -> Value {
    lines(&text(name)).remove(0)
}

fn run(config: &str, arguments: &str, input: &str) -> Ran {
    Sandbox::with(&[("schemacomp.toml", config)]).pipe(arguments, input)
}

fn trim(flags: &str, request: &Value) -> Value {
    run("", &format!("trim {flags}"), &request.to_string()).json()
}

fn audit(flags: &str, log: &str) -> Value {
    run("", &format!("audit - --format json {flags}"), log).json()
}

fn names(tools: &Value) -> Vec<&str> {
    let tools = tools.as_array().unwrap().iter();
    tools
        .filter_map(|tool| [tool, &tool["function"], &tool["toolSpec"]].iter().find_map(|at| at["name"].as_str()))
        .collect()
}

fn output(request: &Value, message: usize) -> &str {
    request["messages"][message]["content"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

#[test]
fn a_fresh_result_arrives_whole_and_a_tight_cut_keeps_whole_rows() {
    let request = fault("agent/fresh-result.json");
    assert_eq!(output(&trim("", &request), 2), output(&request, 2));
    let rows = |request: &Value| serde_json::from_str::<Vec<Value>>(output(request, 2)).unwrap();
    let (whole, cut) = (rows(&request), trim(TIGHT, &request));
    assert_eq!(cut, trim("--tail 200", &request));
    assert_eq!(cut, run("[trim]\nhead = 600", "trim", &request.to_string()).json());
    let (kept, notes): (Vec<_>, Vec<_>) = rows(&cut).into_iter().partition(|row| whole.contains(row));
    assert_eq!(notes.len(), 1);
    assert!(notes[0].as_str().unwrap().starts_with(&format!("[... {} rows, ", whole.len() - kept.len())));
}

#[test]
fn lossless_drops_nothing_and_audit_promises_no_more() {
    let mut request = fault("providers/status_failed.json");
    request["messages"][2]["content"][0]["content"] = "A line.\n".repeat(5000).into();
    for flags in ["--lossless", "--lossless --head 9 --top-k 1"] {
        let flags = format!("{flags} --no-cache-markers");
        let sent = trim(&flags, &request);
        assert_eq!((&sent["messages"], names(&sent["tools"]).len()), (&request["messages"], 4));
        let savings = &audit(&flags, &request.to_string())["savings"];
        assert_eq!(savings["all"]["input_tokens"], savings["as_sent"]["input_tokens"].as_u64().unwrap());
    }
    run("", "trim --lossless --head 9", &request.to_string()).says(0, &["truncate is skipped: the lossless level"]);
    assert!(!run("", "trim --lossless", &request.to_string()).stderr.contains("skipped"));
}

#[test]
fn the_tool_that_takes_the_answer_stays() {
    for (name, description, place) in [
        ("final_result", "The final response which ends this conversation", 15),
        ("final_result_Refund", "A refund.", 0),
        ("wrap_up", "Gives the final answer.", 3),
        ("Verdict", "", 3),
        ("hand_over", "", 15),
    ] {
        let mut request = fault("agent/final-result.json");
        let tools = request["tools"].as_array_mut().unwrap();
        (tools[15]["function"]["name"], tools[15]["function"]["description"]) = (name.into(), description.into());
        tools.swap(place, 15);
        let sent = trim("--top-k 2", &request);
        assert!(names(&sent["tools"]).contains(&name) && names(&sent["tools"]).len() == 3, "{name}");
        assert_eq!(trim("--top-k 2", &sent), sent);
    }
}

#[test]
fn claude_in_chat_format_gets_the_markers_that_audit_counts_on() {
    let log = text("agent/openrouter-claude.jsonl");
    let sent = run("", "trim", &log).stdout;
    for message in [0, 5] {
        assert_eq!(lines(&sent)[2]["messages"][message]["content"][0]["cache_control"], json!({"type": "ephemeral"}));
    }
    let (promised, kept) = (audit("", &log), audit("", &sent));
    assert_eq!(promised["savings"]["all"]["input_equivalent_tokens"], kept["totals"]["input_equivalent_tokens"]);
    assert!(kept["totals"]["cache_read_tokens"].as_u64() > Some(0));

    let mut request = lines(&log).remove(0);
    let call = json!({"id": "1", "type": "function", "function": {"name": "f", "arguments": "{}"}});
    request["messages"].as_array_mut().unwrap().extend([
        json!({"role": "assistant", "content": null, "tool_calls": [call]}),
        json!({"role": "tool", "tool_call_id": "1", "content": "Done."}),
    ]);
    assert!(trim("", &request)["messages"][3]["content"][0]["cache_control"].is_object());
    request["model"] = "claude-sonnet-4-6".into();
    let sent = trim("", &request);
    assert_eq!([&sent["messages"][2], &sent["messages"][3]], [&request["messages"][2], &request["messages"][3]]);
}

#[test]
fn a_message_that_will_be_cleared_gets_no_marker() {
    let request = fault("providers/clear_at.json");
    let sent = trim("", &request);
    assert_eq!(sent["messages"][3], request["messages"][3]);
    assert!(sent["messages"][2]["content"][0]["cache_control"].is_object());
}

#[test]
fn a_tool_that_is_added_or_removed_stays_defined() {
    for (file, list) in [("tool_removal", "/tools"), ("tool_removal_bedrock", "/toolConfig/tools")] {
        let removal = fault(&format!("providers/{file}.json")).to_string();
        for request in [removal.replace("removal", "addition").replace("Removal", "Addition"), removal] {
            let sent = run("", "trim --top-k 1", &request).json();
            assert_eq!(names(sent.pointer(list).unwrap()), ["drop_table", "get_weather"]);
        }
    }
}

#[test]
fn a_thread_keeps_its_tools_and_its_exemptions() {
    let log = text("providers/thread.jsonl");
    let ran = run(&text("providers/running.toml"), &format!("trim --top-k 1 {TIGHT}"), &log);
    ran.says(0, &["top-k is skipped: the provider keeps the history"]);
    let sent = lines(&ran.stdout);
    assert_eq!((names(&sent[0]["tools"]).len(), &sent[1]), (4, &lines(&log)[1]));
}

#[test]
fn every_result_of_a_running_call_belongs_to_its_tool() {
    let request = fault("providers/running.json");
    let exempt = run(&text("providers/running.toml"), &format!("trim {TIGHT} {PRUNE_ALL}"), &request.to_string());
    assert_eq!(output(&exempt.json(), 4), output(&request, 4));
    assert!(output(&trim(PRUNE_ALL, &request), 4).starts_with("[pruned: get_weather({\"q\":\"x\"})"));
}

#[test]
fn a_failed_status_is_an_error() {
    let sent = trim(PRUNE_ALL, &fault("providers/status_failed.json"));
    assert!(output(&sent, 2).contains("failed with") && output(&sent, 2) == output(&sent, 4));
}

#[test]
fn tools_in_the_input_are_tools_wherever_they_stand() {
    let mut opening = fault("providers/additional_tools.json");
    opening["input"][0]["tools"][0]["parameters"]["title"] = "Arguments".into();
    let (mut listed, mut later) = (opening.clone(), opening.clone());
    listed["tools"] = listed["input"].as_array_mut().unwrap().remove(0)["tools"].take();
    later["input"].as_array_mut().unwrap().reverse();
    let figures = |request: &Value| {
        let sandbox = Sandbox::with(&[("request.json", &request.to_string())]);
        let audit = sandbox.run("audit request.json --format json").json();
        let reports = ["tokens", "budget"].map(|command| sandbox.run(&format!("{command} request.json")).stdout);
        (audit["parts"].clone(), audit["never_called"].clone(), audit["savings"]["all"].clone(), reports)
    };
    for request in [&opening, &later] {
        assert_eq!(figures(request), figures(&listed));
        assert!(!trim("", request).to_string().contains("Arguments"));
    }
    opening["input"][1]["content"] = "Send an email.".into();
    assert_eq!(names(&trim("--top-k 1", &opening)["input"][0]["tools"]), ["send_mail"]);
}

#[test]
fn a_result_with_an_output_schema_stays_whole() {
    let mut request = fault("providers/output_schema.json");
    for (flags, is_whole) in [(TIGHT, true), (PRUNE_ALL, true), (TIGHT, false)] {
        if !is_whole {
            request["tools"][0]["output_schema"] = Value::Null;
        }
        assert_eq!(trim(flags, &request)["input"][2] == request["input"][2], is_whole);
    }
}

#[test]
fn markers_go_to_the_models_that_take_them() {
    let count = |request: &str, key: &str| run("", "trim", request).stdout.matches(key).count();
    let first_sonnet = text("providers/bedrock_old.json");
    assert_eq!(count(&first_sonnet, "cachePoint"), 0);
    assert_eq!(count(&first_sonnet.replace("20240620-v1", "20241022-v2"), "cachePoint"), 2);
    assert_eq!(count(&text("providers/nova.json"), "cachePoint"), 2);
    for model in ["gpt-6.1-sol", "gpt-6-sol", "gpt-6-astra", "gpt-5.6-luna"] {
        assert_eq!(count(&text(&format!("providers/{model}.json")), "prompt_cache_breakpoint"), 2, "{model}");
    }
}
