//! `schemacomp rewrite`, as a worksheet and with a model.

use serde_json::{Value, json};

use crate::mock_model::{MockModel, Reply, Request, reply, says};
use crate::rewrites_file::{FILE, SHORT, mailbox};
use crate::sandbox::{GUARDED, Ran, Sandbox, described};

fn lines(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.read(FILE).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn input(request: &Request) -> Value {
    serde_json::from_str(request.body["messages"][1]["content"].as_str().unwrap()).unwrap()
}

pub fn flags(mock: &MockModel) -> String {
    format!("--llm openai:m --llm-url {} --llm-jobs 1", mock.url)
}

/// Writes `tries` in turn, and reviews by whether the case of the address is still there.
fn careful(request: &Request, tries: &[&str]) -> Reply {
    let input = input(request);
    says(match input["new"].as_str() {
        Some(new) if new.contains("case") => json!({"lacks": []}),
        Some(_) => json!({"lacks": ["the letter case"]}),
        None => json!({"new": tries[input["refused"].as_array().map_or(0, Vec::len).min(tries.len() - 1)]}),
    })
}

#[test]
fn a_worksheet_is_written_checked_and_applied() {
    let sandbox = Sandbox::with(&[("tools.json", &mailbox())]);
    sandbox.run("tools.json").says(1, &["Reword it with `schemacomp rewrite`"]);
    sandbox.run("rewrite --dry-run").says(0, &["Would rewrite 1 description."]);
    assert!(!sandbox.path(FILE).exists());
    sandbox.run("rewrite").says(1, &["0 refused, 1 to write", "replace each \"new\": null", "tools.json"]);
    let empty =
        json!({"tool": "delete_mailbox", "cap": 150, "schema": {"type": "object"}, "old": GUARDED, "new": null});
    assert_eq!(lines(&sandbox), [empty]);

    let blank = sandbox.read(FILE);
    sandbox.write(FILE, blank.replace("null", "\"Deletes 25 mailboxes.\""));
    sandbox.run("rewrite").says(1, &["is refused: it has `25`", "1 refused, 0 to write"]);
    let filled = blank.replace("null", &format!("  \"{SHORT}\"")).replace('\n', "\r\n");
    sandbox.write(FILE, &filled);
    sandbox.run("rewrite").says(0, &["1 rewrite ready"]);
    assert_eq!(sandbox.read("tools.json"), mailbox());
    sandbox.run("rewrite --fix").says(0, &[]);
    assert!(sandbox.read("tools.json").contains(SHORT));
    sandbox.run("rewrite").says(0, &["Nothing to rewrite"]);
    assert_eq!(sandbox.read(FILE), filled);
}

#[test]
fn an_empty_line_follows_its_description_and_other_tools_lines_stay() {
    let other = json!({"tool": "elsewhere", "old": "Text.", "new": null});
    let padded = described("delete_mailbox", &format!("  {GUARDED}\n\n")).to_string();
    let sandbox = Sandbox::with(&[("tools.json", &padded), (FILE, &other.to_string())]);
    sandbox.run("rewrite --fix").says(1, &[]);
    let fixed: Value = serde_json::from_str(&sandbox.read("tools.json")).unwrap();
    let olds: Vec<_> = lines(&sandbox).iter().map(|line| line["old"].clone()).collect();
    assert_eq!(olds, [other["old"].clone(), fixed["description"].clone()]);
}

#[test]
fn a_text_that_the_fix_moves_is_rewritten_where_it_lands() {
    let text = format!(
        "{GUARDED}\n\nArgs:\n    address: Never pass an alias. Do not pass a group. It must belong to one of the caller's own domains."
    );
    let schema = json!({"type": "object", "properties": {"address": {"type": "string"}}});
    let tool = json!({"name": "delete_mailbox", "description": text, "inputSchema": schema});
    let sandbox = Sandbox::with(&[("tools.json", &tool.to_string())]);
    sandbox.run("rewrite").says(1, &["2 to write"]);
    let own = "No alias or group; in a domain of the caller's.";
    let filled =
        sandbox.read(FILE).replacen("null", &json!(SHORT).to_string(), 1).replace("null", &json!(own).to_string());
    sandbox.write(FILE, filled);
    sandbox.run("rewrite --fix").says(0, &[]);
    let fixed: Value = serde_json::from_str(&sandbox.read("tools.json")).unwrap();
    assert_eq!([&fixed["description"], &fixed["inputSchema"]["properties"]["address"]["description"]], [SHORT, own]);
}

#[test]
fn a_model_is_told_each_fault_until_its_rewrite_passes() {
    let tries = ["Deletes a mailbox.", "Deletes a mailbox. Never under hold; not twice.", SHORT];
    let mock = MockModel::start(move |request, _| careful(request, &tries));
    let sandbox = Sandbox::with(&[("tools.json", &mailbox())]);
    sandbox.run(&format!("rewrite --dry-run {}", flags(&mock))).says(0, &["2 calls, about"]);
    assert!(mock.requests().is_empty());
    sandbox.run(&format!("rewrite --fix {}", flags(&mock))).says(0, &["6 calls, 6,000 tokens in and 60 out"]);
    assert!(sandbox.read("tools.json").contains(SHORT));
    let refused = &input(&mock.requests()[3])["refused"];
    assert!(refused[0]["fault"].as_str().unwrap().starts_with("it has lost \"Never"));
    assert_eq!(refused[1]["fault"], "it lacks: the letter case");
}

#[test]
fn a_line_stays_empty_if_no_try_passes_or_the_reviewer_passes_anything() {
    let lossy = "Deletes a mailbox. Never under hold; not twice.";
    let strict = MockModel::start(move |request, _| careful(request, &[lossy]));
    let lax = MockModel::start(move |_, _| says(json!({"new": lossy, "lacks": []})));
    let babbling = MockModel::start(|_, _| says("la la"));
    for (mock, status, message) in [
        (strict, 1, "left empty: delete_mailbox: it lacks: the letter case"),
        (lax, 2, "m cannot review rewrites"),
        (babbling, 2, "m gives no usable answer; the last time, the answer was \"la la\""),
    ] {
        let sandbox = Sandbox::with(&[("tools.json", &mailbox())]);
        sandbox.run(&format!("rewrite {}", flags(&mock))).says(status, &[message]);
        assert_eq!(lines(&sandbox)[0]["new"], Value::Null);
    }
}

#[test]
fn a_model_that_fails_leaves_the_rewrites_so_far_and_no_changed_tool() {
    let tools = json!([described("delete_mailbox", GUARDED), described("delete_archive", GUARDED)]).to_string();
    let mock = MockModel::start(|request, earlier| match earlier {
        4 => reply("400 Bad", json!({"error": {"message": "No more."}})),
        _ => careful(request, &[SHORT]),
    });
    let sandbox = Sandbox::with(&[("tools.json", &tools)]);
    sandbox
        .run(&format!("rewrite --fix {}", flags(&mock)))
        .says(2, &["answered 400: No more.", "run the command again"]);
    assert_eq!(Vec::from_iter(lines(&sandbox).iter().map(|line| line["new"].as_str())), [Some(SHORT), None]);
    assert_eq!(sandbox.read("tools.json"), tools);
    sandbox.run(&format!("rewrite {}", flags(&mock))).says(0, &["1 call,", "2 rewrites ready"]);
}

#[test]
fn a_run_without_a_usable_answer_does_not_offer_to_go_on() {
    let (sandbox, mock) = (Sandbox::with(&[("tools.json", &mailbox())]), MockModel::start(|_, _| says("la la")));
    let ran = sandbox.run(&format!("rewrite {}", flags(&mock)));
    ran.says(2, &["no usable answer"]);
    assert!(!ran.stderr.contains("are kept"), "{}", ran.stderr);
}

#[test]
fn a_missing_key_names_its_variable() {
    let sandbox = Sandbox::with(&[("tools.json", &mailbox())]);
    let mut command = sandbox.command("rewrite --llm anthropic:claude");
    Ran::of(command.env_remove("ANTHROPIC_API_KEY")).fails_with("set ANTHROPIC_API_KEY");
    assert!(!sandbox.path(FILE).exists());
}

#[test]
fn a_providers_key_does_not_go_to_another_server() {
    let (sandbox, mock) =
        (Sandbox::with(&[("tools.json", &mailbox())]), MockModel::start(|request, _| careful(request, &[SHORT])));
    let mut command = sandbox.command(&format!("rewrite {}", flags(&mock)));
    Ran::of(command.env("OPENAI_API_KEY", "sesame")).says(0, &[]);
    assert!(mock.requests().iter().all(|request| !request.head.contains("sesame")));
}
